from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from allauth.account import admin as allauth_admin
from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.apps import apps
from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import HttpRequest
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm

from accounts.api_keys import issue_key, revoke_keys
from accounts.models import ApiKey, User
from accounts.services import change_email
from accounts.signals import account_changed
from accounts.two_step import reset_two_step
from backoffice.base.model_admin import (
    LongListMixin,
    NothingToDo,
    ReadOnlyMixin,
    ShopAdmin,
    act_on_each,
)
from core.errors import WrongState

import_module("allauth.mfa.admin")  # Its page would show the secret of every authenticator.
admin.site.unregister([Authenticator, Group, EmailAddress])
if apps.is_installed("allauth.socialaccount"):
    # Keys come from the environment, and only customers themselves connect their accounts.
    import_module("allauth.socialaccount.admin")
    admin.site.unregister(list(apps.get_app_config("socialaccount").get_models()))


@admin.register(EmailAddress)
class EmailAddressAdmin(ReadOnlyMixin, LongListMixin, allauth_admin.EmailAddressAdmin, ShopAdmin):
    actions = None

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("accounts.delete_user")  # They go with their user.


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin, ShopAdmin):
    compressed_fields = False  # The two lists of permissions need the whole width.

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return _is_superuser(request)  # Or members could give their own group anything.


@admin.register(User)
class UserAdmin(LongListMixin, auth_admin.UserAdmin, ShopAdmin):
    form, add_form, change_password_form = UserChangeForm, UserCreationForm, AdminPasswordChangeForm
    list_display = ["email", "is_active", "is_staff", "date_joined"]
    list_filter = ["is_staff", "is_active"]
    search_fields = ["email"]
    ordering = ["-id"]
    actions = ["reset_two_step_sign_in"]
    most_deleted_at_once = 200  # Their orders stay locked until the last of them is erased.
    compressed_fields = False
    fieldsets = [
        (None, {"fields": ["email", "password", "is_active", "date_joined", "last_login"]}),
        (
            gettext_lazy("Staff"),
            {"fields": ["is_staff", "is_superuser", "groups", "user_permissions"]},
        ),
    ]
    add_fieldsets = [(None, {"fields": ["email", "password1", "password2"]})]
    readonly_fields = ["date_joined", "last_login"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).exclude(email=None)  # Guests.

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        powers = ["is_staff", "is_superuser", "groups", "user_permissions"]
        return [*self.readonly_fields, *([] if _is_superuser(request) else powers)]

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return _may_touch(request, obj) and super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return _may_touch(request, obj) and super().has_delete_permission(request, obj)

    def save_model(self, request: HttpRequest, obj: Any, form: ModelForm, change: bool) -> None:
        obj.email = obj.email.lower()
        with _keeping_an_owner():
            if change and "email" in form.changed_data:
                change_email(user=obj, email=obj.email)
            super().save_model(request, obj, form, change)
            if change and "is_active" in form.changed_data:
                account_changed.send(User, user_id=obj.pk)
        if "email" in form.changed_data:  # allauth would still sign the old address in.
            EmailAddress.objects.filter(user=obj).exclude(email=obj.email).delete()

    def has_reset_permission(self, request: HttpRequest) -> bool:
        return _is_superuser(request)

    @admin.action(description=gettext_lazy("Reset two-step sign-in"), permissions=["reset"])
    def reset_two_step_sign_in(self, request: HttpRequest, users: QuerySet[User]) -> None:
        def reset(user: User) -> None:
            if not reset_two_step(user):
                raise NothingToDo(_("%(user)s has not set up two-step sign-in.") % {"user": user})
            self.log_change(request, user, _("Reset two-step sign-in."))

        act_on_each(request, users, reset, done=_("Authenticators removed"))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Whoever may delete an account may erase all that goes with it."""
        refused = {str(user) for user in objs if not self.has_delete_permission(request, user)}
        return [str(user) for user in objs], {}, refused, []

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        self.delete_queryset(request, User.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        with _keeping_an_owner():
            import_string(settings.SHOP_ACCOUNT_ERASER)(queryset, actor=str(request.user))


@admin.register(ApiKey)
class ApiKeyAdmin(ShopAdmin):
    list_display = ["name", "user", "hint", "created_at", "revoked_at"]
    list_select_related = ["user"]
    actions = ["revoke"]
    already_saved_message = gettext_lazy(
        "This form was sent twice, and saved once. A new key is shown only the first time: "
        "if you missed it, revoke it and add another."
    )

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        owners, own = User.objects.filter(is_staff=True), request.user.get_username()
        kwargs["queryset"] = owners if _is_superuser(request) else owners.filter(email=own)
        return super().formfield_for_foreignkey(db_field, request, **kwargs)

    def get_readonly_fields(self, request: HttpRequest, obj: ApiKey | None = None) -> list[str]:
        return ["user", "hint", "created_at", "revoked_at"] if obj else []

    def save_model(self, request: HttpRequest, obj: Any, form: ModelForm, change: bool) -> None:
        if change:
            super().save_model(request, obj, form, change)
        else:
            messages.warning(
                request,
                _("Copy the key now. It is shown only once: %(key)s") % {"key": issue_key(obj)},
            )

    @admin.action(description=gettext_lazy("Revoke"), permissions=["change"])
    def revoke(self, request: HttpRequest, keys: QuerySet[ApiKey]) -> None:
        if count := revoke_keys(keys):
            messages.success(request, _("Keys revoked: %(count)d.") % {"count": count})
        else:
            messages.warning(request, _("Nothing was changed: they were revoked already."))


@contextmanager
def _keeping_an_owner() -> Iterator[None]:
    """The owners are locked, or two of them could each step down and count on the other."""
    owners = User.objects.filter(is_superuser=True, is_staff=True, is_active=True)
    before = list(owners.order_by("pk").select_for_update(no_key=True))
    if any(owner.has_usable_password() for owner in before):
        # An account that was made for tokens cannot sign in here.
        owners = owners.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX)
    yield
    if before and not owners.exists():
        raise WrongState(
            _("The shop needs one superuser who can sign in here. Appoint another one first.")
        )


def _may_touch(request: HttpRequest, user: User | None) -> bool:
    """Whoever sets a colleague's password has that colleague's permissions."""
    return _is_superuser(request) or not (user and (user.is_staff or user.is_superuser))


def _is_superuser(request: HttpRequest) -> bool:
    return getattr(request.user, "is_superuser", False)
