from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from core.errors import Forbidden, Invalid, NotAuthenticated, Unavailable


class EmailTaken(Invalid):
    code = "email_taken"

    def __init__(self, *, param: str = "email") -> None:
        super().__init__(_("A user is already registered with this email address."), param=param)


class MailNotSent(Unavailable):
    code = "mail_not_sent"

    def __init__(self) -> None:
        super().__init__(_("We could not send you the email. Please try again in a few minutes."))


class AccountClosed(NotAuthenticated):
    def __init__(self) -> None:
        super().__init__(_("This account has been closed."))


class TokenEnded(NotAuthenticated):
    def __init__(self) -> None:
        super().__init__(_("The token is invalid or has expired."))


class AccountRequired(Forbidden):
    code = "account_required"
    default_detail = gettext_lazy("Sign in or sign up to do this.")


class SignInRefused(Forbidden):
    """The code or the provider's word was good, but does not open this account."""

    code = "sign_in_refused"

    def __init__(self, detail: str = "", *, next_url: str | None = None) -> None:
        super().__init__(detail)
        self.next_url = next_url


class StaffNeedPassword(SignInRefused):
    default_detail = gettext_lazy("Staff accounts sign in with their password only.")


class SignInTooOld(Forbidden):
    default_detail = gettext_lazy("To keep your account safe, sign out and in again first.")


class SecondStepRequired(Forbidden):
    code = "second_step_required"
    default_detail = gettext_lazy("Staff need a code from their authenticator app to do this.")


class TwoStepIsForStaff(SignInRefused):
    default_detail = gettext_lazy("Two-step sign-in is for staff accounts only.")


class AuthenticatorUnreadable(SignInRefused):
    default_detail = gettext_lazy(
        "Your authenticator cannot be checked, because the shop's secret key has changed. "
        "Ask whoever runs the server to reset your two-step sign-in."
    )


class ReauthenticationRequired(Forbidden):
    code = "reauthentication_required"
    default_detail = gettext_lazy("Confirm that it is you, by signing in or reauthenticating.")
