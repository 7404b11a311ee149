from typing import Any

from django.contrib.auth.views import LoginView, PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.urls import reverse_lazy

from triage.access import is_exposed, is_over_limit

ATTEMPTS_PER_MINUTE = 10


class SignIn(LoginView):
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if is_exposed(request) and is_over_limit(request, "sign-in", ATTEMPTS_PER_MINUTE):
            # An unbound form, since showing a bound one would check the password.
            context = self.get_context_data(form=self.get_form_class()(request), is_limited=True)
            return self.render_to_response(context, status=429)
        return super().post(request, *args, **kwargs)


class ChangePassword(SuccessMessageMixin, PasswordChangeView):  # type: ignore[type-arg]
    template_name = "registration/password.html"
    success_url = reverse_lazy("home")
    success_message = "Your password is changed."
