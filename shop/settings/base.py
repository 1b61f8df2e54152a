from shop.settings.environment import env
from shop.settings.social import SOCIALACCOUNT_PROVIDERS

INSTALLED_APPS = [
    "shop",
    "backoffice",
    "storefront",
    "operations",
    "spreadsheets",
    "privacy",
    "reports",
    "invoices",
    "newsletter",
    "drops",
    "orders",
    "branding",
    "coupons",
    "likes",
    "payments",
    "waiting_room",
    "catalog",
    "audience",
    "inventory",
    "accounts",
    "core",
    "unfold",
    "unfold.contrib.forms",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.sitemaps",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.headless",
    "allauth.mfa",
    "corsheaders",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]
if SOCIALACCOUNT_PROVIDERS:
    INSTALLED_APPS += [
        "allauth.socialaccount",
        *(f"allauth.socialaccount.providers.{name}" for name in SOCIALACCOUNT_PROVIDERS),
    ]
SHIPPED_APPS = tuple(INSTALLED_APPS)
# `shop.installing` adds these to INSTALLED_APPS, so that a settings module may still change them.
SHOP_APPS = env.str("SHOP_APPS", "").replace(",", " ").split()

SHIPPED_MIDDLEWARE = (
    "shop.logs.with_trace_id",
    "shop.middleware.name_visitor",
    "shop.middleware.guard_caches",
    "shop.health.healthz",
    "django.middleware.security.SecurityMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "shop.middleware.choose_language",
    "shop.middleware.shed_load",
    # Requests under /api/v1/ go straight to their view from here, unless a shop adds middleware.
    "shop.middleware.api_shortcut",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "storefront.sharing.own_page_after_redirect",
    "backoffice.base.content_policy.admin_content_policy",
    "accounts.double_taps.repeat_first_answer",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "accounts.sessions.read_user_with_session",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "storefront.demand.note_demand",
    "storefront.redirects.redirect_missing_pages",
    "shop.middleware.RefusalPages",
    "accounts.middleware.AccountRefusals",
)
MIDDLEWARE = list(SHIPPED_MIDDLEWARE)
# Middleware of the shop's own that need not see every request. Any other turns the fast paths off.
SHOP_SKIPPABLE_MIDDLEWARE = env.list("SHOP_SKIPPABLE_MIDDLEWARE", default=[])

ROOT_URLCONF = "shop.urls"
WSGI_APPLICATION = "shop.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": env.list("SHOP_TEMPLATE_DIRS", default=[]),
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "storefront.pages.site",
            ],
        },
    },
]

# Served from the installed apps, so there is no collectstatic step to forget.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

USE_TZ = True
