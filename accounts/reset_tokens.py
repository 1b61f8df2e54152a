"""Apart from `accounts.forms`, because allauth's forms import this while they load."""

from allauth.account.forms import EmailAwarePasswordResetTokenGenerator


class ResetTokenGenerator(EmailAwarePasswordResetTokenGenerator):
    """Using a link proves the address, so only those of the shop's `ResetPasswordForm` count."""

    key_salt = "accounts.password-reset"
