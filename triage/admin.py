"""Django's admin, for accounts, tokens, tombstones and saved searches.

Threads and repositories are not here: they change only through the pipeline.
"""

from typing import TYPE_CHECKING, Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse

from triage.models import SavedSearch, Token, Tombstone
from triage.pipeline.repositories import lift_tombstone
from triage.search.managing import managed_tokens, token_holders

if TYPE_CHECKING:
    ModelAdmin = admin.ModelAdmin[Any]
    BaseUserAdmin = UserAdmin[User]
else:
    ModelAdmin, BaseUserAdmin = admin.ModelAdmin, UserAdmin

RIGHTS = ("is_active", "is_staff", "is_superuser")


class Site(admin.AdminSite):
    site_header = site_title = "tracekb"
    index_title = "Accounts and records"
    enable_nav_sidebar = False

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """The site's own page limits the attempts, so no password is taken here."""
        if self.has_permission(request):
            return redirect("admin:index")
        if request.user.is_authenticated:
            raise PermissionDenied("Only staff can change the base.")
        return redirect_to_login(request.GET.get("next", reverse("admin:index")))

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("password_change")


site = Site()


class StaffAdmin(ModelAdmin):
    """All staff may list and delete. Django's permissions for each model are not used."""

    def has_module_permission(self, request: HttpRequest) -> bool:
        return site.has_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return site.has_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return site.has_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(User, site=site)
class AccountAdmin(BaseUserAdmin):
    """For superusers alone. None can take their own rights away, so one always remains."""

    fieldsets = [
        (None, {"fields": ["username", "password", "email"]}),
        ("Rights", {"fields": RIGHTS}),
        ("Dates", {"fields": ["last_login", "date_joined"]}),
    ]
    list_display = ["username", "email", *RIGHTS, "last_login"]
    list_filter = RIGHTS

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser and obj != request.user

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["last_login", "date_joined", *(RIGHTS if obj == request.user else ())]


@admin.register(Token, site=site)
class TokenAdmin(StaffAdmin):
    list_display = ["__str__", "user", "created_at"]
    fields = ["user", "name"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return site.has_permission(request)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Token]:
        return managed_tokens(request.user)

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        holders = token_holders(request.user).order_by("username")
        return db_field.formfield(queryset=holders, initial=request.user.pk)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.secret = obj.issue()

    def response_add(
        self, request: HttpRequest, obj: Any, post_url_continue: Any = None
    ) -> HttpResponse:
        """No redirect: a message would carry the secret in a cookie."""
        context = {**site.each_context(request), "title": "Your new token", "token": obj}
        return TemplateResponse(request, "admin/new_token.html", context)


@admin.register(Tombstone, site=site)
class TombstoneAdmin(StaffAdmin):
    list_display = ["key", "created_at"]
    fields = ["key", "created_at"]
    search_fields = ["key"]
    ordering = ["-created_at"]

    def delete_model(self, request: HttpRequest, obj: Tombstone) -> None:
        lift_tombstone(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Tombstone]) -> None:
        for tombstone in queryset:
            lift_tombstone(tombstone)


@admin.register(SavedSearch, site=site)
class SavedSearchAdmin(StaffAdmin):
    list_display = ["key", "ending", "created_at"]
    fields = ["key", "created_at", "options", "text"]
    search_fields = ["key", "text"]
    ordering = ["-created_at"]
    list_per_page = 20  # a paste can have megabytes

    def ending(self, search: SavedSearch) -> str:
        return search.text.rstrip().rpartition("\n")[2][:120]
