from django.contrib.auth.views import LoginView
from django.urls import path
from django.views.generic import TemplateView

page = TemplateView.as_view(template_name="base.html")

urlpatterns = [
    path("", page, name="home"),
    path("threads/<owner>/<name>/<int:number>", page, name="thread"),
    path("sign-in", LoginView.as_view(), name="login"),
]
