from shop.settings.environment import switch, whole_number
from shop.settings.selling import SHOP_NAME, SHOP_RATE_LIMITS, SHOP_STOREFRONT

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ["MinimumLength", "CommonPassword", "NumericPassword"]
]
PASSWORD_HASHERS = [
    "accounts.hashers.Argon2PasswordHasher",
    "accounts.hashers.PBKDF2PasswordHasher",
    "django.contrib.auth.hashers.PBKDF2SHA1PasswordHasher",
    "django.contrib.auth.hashers.BCryptSHA256PasswordHasher",
    "django.contrib.auth.hashers.ScryptPasswordHasher",
]
# In each process. There is a web process for each core, so one apiece can keep them all busy.
SHOP_HASHES_AT_ONCE = whole_number("SHOP_HASHES_AT_ONCE", 1)

_DAY = 24 * 3600
SESSION_COOKIE_AGE = whole_number("SHOP_SESSION_DAYS", 30) * _DAY
SHOP_STAFF_SESSION_SECONDS = whole_number("SHOP_STAFF_SESSION_DAYS", 14) * _DAY

# A minute, for each network address. A mobile carrier puts thousands of people behind one.
SHOP_ADDRESS_RATES = {
    "sign_in": whole_number("SHOP_SIGN_INS_PER_MINUTE", 2000),
    "wrong_password": whole_number("SHOP_WRONG_PASSWORDS_PER_MINUTE", 200),
    "sign_up": whole_number("SHOP_SIGN_UPS_PER_MINUTE", 600),
    "guest": whole_number("SHOP_GUESTS_PER_MINUTE", 2000),
    "visitor": 600,  # Strangers whose refusals the report counts. The rest are only not counted.
    "code": whole_number("SHOP_CODES_PER_MINUTE", 600),
    "password_reset": whole_number("SHOP_PASSWORD_RESETS_PER_MINUTE", 200),
    "withdrawal": 30,
    "early_access_code": whole_number("SHOP_WRONG_EARLY_CODES_PER_MINUTE", 200),
}
# In ten minutes, over all products.
SHOP_WRONG_EARLY_CODES_PER_ACCOUNT = whole_number("SHOP_WRONG_EARLY_CODES_PER_ACCOUNT", 5)
# In five minutes, from all addresses together.
SHOP_WRONG_PASSWORDS_PER_ACCOUNT = whole_number("SHOP_WRONG_PASSWORDS_PER_ACCOUNT", 5)
_MAILS_PER_RECIPIENT = f"{whole_number('SHOP_MAILS_PER_RECIPIENT', 5)}/m/key"

SESSION_ENGINE = "accounts.session_store"
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/" if SHOP_STOREFRONT else "account_email"

# Called as `handler(user=..., old=..., new=...)` inside the transaction that changes an address.
SHOP_EMAIL_CHANGE_HANDLERS = [
    "orders.emails.readdress_orders",
    "orders.customers.contacts.forget_former_address",
    "privacy.former_staff.note_earlier_address",
]

# Called as `eraser(users, actor=...)` when users are deleted in the admin.
SHOP_ACCOUNT_ERASER = "privacy.erasing.erase_accounts"

ACCOUNT_ADAPTER = "branding.adapter.BrandedAccountAdapter"
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_EMAIL_SUBJECT_PREFIX = f"{SHOP_NAME}: "
ACCOUNT_EMAIL_VERIFICATION = (
    "mandatory" if switch("SHOP_REQUIRE_VERIFIED_EMAIL", default=False) else "optional"
)
ACCOUNT_LOGIN_BY_CODE_ENABLED = switch("SHOP_SIGN_IN_BY_CODE", default=True)
ACCOUNT_LOGIN_BY_CODE_TIMEOUT = 10 * 60  # Mail is slow when a crowd asks for it.
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_LOGOUT_REDIRECT_URL = "/" if SHOP_STOREFRONT else "account_login"
# allauth counts under a lock, and refuses whoever waits a second for it, as a crowd on one
# address would. So `accounts.limits` counts addresses, and allauth only users and recipients.
_ALLAUTH_LIMITS = {
    **dict.fromkeys(["login", "login_failed", "signup", "reset_password_from_key"]),
    **dict.fromkeys(["request_login_code", "reset_password"], _MAILS_PER_RECIPIENT),
}
ACCOUNT_RATE_LIMITS = _ALLAUTH_LIMITS if SHOP_RATE_LIMITS else False
ACCOUNT_PASSWORD_RESET_TOKEN_GENERATOR = "accounts.reset_tokens.ResetTokenGenerator"
ACCOUNT_REAUTHENTICATION_REQUIRED = True
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_SIGNUP_FORM_CLASS = "branding.signup.ConsentForm"
ACCOUNT_USER_MODEL_USERNAME_FIELD = None

SHOP_REQUIRE_STAFF_TWO_STEP = switch("SHOP_REQUIRE_STAFF_TWO_STEP", default=False)
MFA_ADAPTER = "accounts.two_step.TwoStepAdapter"
MFA_ALLOW_UNVERIFIED_EMAIL = True  # Only staff can set it up, and they are appointed.
MFA_FORMS = {
    "activate_totp": "accounts.two_step_forms.ActivateAppForm",
    "authenticate": "accounts.two_step_forms.AuthenticateForm",
    "reauthenticate": "accounts.two_step_forms.ReauthenticateForm",
}
MFA_TOTP_ISSUER = SHOP_NAME
MFA_TOTP_TOLERANCE = 1  # A code that changed while it was being typed still works.

HEADLESS_CLIENTS = ["app"]
# `api.base.sign_in_schema` reads it. Its own page is off, because that loads scripts from a CDN.
HEADLESS_SERVE_SPECIFICATION = True
HEADLESS_SPECIFICATION_TEMPLATE_NAME = None
HEADLESS_TOKEN_STRATEGY = "accounts.tokens.StampedTokens"
HEADLESS_JWT_ALGORITHM = "HS256"
HEADLESS_JWT_ACCESS_TOKEN_EXPIRES_IN = 15 * 60
HEADLESS_JWT_REFRESH_TOKEN_EXPIRES_IN = SESSION_COOKIE_AGE
