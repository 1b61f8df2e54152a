from typing import Any, ClassVar

from django.contrib.auth.base_user import BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.passwords import RehashingUser


class UserManager(BaseUserManager["User"]):
    def create_user(self, email: str, password: str | None = None, **fields: Any) -> "User":
        user = self.model(email=email.lower(), **fields)
        user.set_password(password)
        user.save(using=self._db)
        return user

    def create_superuser(self, email: str, password: str | None = None, **fields: Any) -> "User":
        return self.create_user(email, password, is_staff=True, is_superuser=True, **fields)


class User(RehashingUser, PermissionsMixin):
    # Null for a guest, so that any number of them fit the unique constraints.
    email = models.EmailField(gettext_lazy("email"), unique=True, null=True, default="")  # noqa: DJ001
    is_active = models.BooleanField(gettext_lazy("active"), default=True)
    is_staff = models.BooleanField(gettext_lazy("staff"), default=False)
    date_joined = models.DateTimeField(gettext_lazy("date joined"), default=timezone.now)
    # When one of their apps last signed out. It is part of the stamp on access tokens.
    signed_out_at = models.DateTimeField(null=True, editable=False)

    # The `AccessToken` of a user who is known only by its signature, for `require_open` to check.
    unchecked_token: Any = None

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        verbose_name = gettext_lazy("user")
        verbose_name_plural = gettext_lazy("users")
        constraints = [models.UniqueConstraint(Lower("email"), name="user_email_any_case")]

    def __str__(self) -> str:
        return self.email or _("Guest %(number)s") % {"number": self.pk}

    @cached_property
    def is_guest(self) -> bool:
        return self.email is None

    def refresh_from_db(
        self, using: Any = None, fields: Any = None, *args: Any, **kwargs: Any
    ) -> None:
        """A user known only by a token's signature reads all its fields when one is asked for."""
        if fields and (deferred := self.get_deferred_fields()).intersection(fields):
            fields = deferred.union(fields)
        super().refresh_from_db(using, fields, *args, **kwargs)


class ConfirmedElsewhere(models.Model):
    """An address whose link was opened by someone who was not signed in to its account.

    The mailbox's owner may have confirmed an account that a stranger made.
    """

    address = models.OneToOneField("account.EmailAddress", models.CASCADE, primary_key=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.address)


class ApiKey(models.Model):
    """Lets a warehouse or ERP act as a user, with that user's permissions. Stored as a hash."""

    user = models.ForeignKey(
        User, models.CASCADE, related_name="api_keys", verbose_name=gettext_lazy("user")
    )
    name = models.CharField(
        gettext_lazy("name"),
        max_length=100,
        help_text=gettext_lazy("What uses it, such as Warehouse."),
    )
    hint = models.CharField(gettext_lazy("starts with"), max_length=12, editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(
        gettext_lazy("created at"), default=timezone.now, editable=False
    )
    revoked_at = models.DateTimeField(gettext_lazy("revoked at"), null=True, editable=False)

    class Meta:
        verbose_name = gettext_lazy("API key")
        verbose_name_plural = gettext_lazy("API keys")

    def __str__(self) -> str:
        return self.name


class FormerGuest(models.Model):
    """A guest whose orders joined an account, and who holds rows of own apps that could not."""

    guest = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    account = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Former guest {self.guest_id}"
