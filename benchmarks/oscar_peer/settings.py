"""django-oscar at its best: no debugging, no middleware, token sign-in and lasting connections."""

import os
import warnings

import oscar
from oscar.defaults import *  # noqa: F403

warnings.filterwarnings("ignore", module="haystack")  # It has no search index to update here.

SECRET_KEY = "for-a-benchmark-on-loopback"
ALLOWED_HOSTS = ["127.0.0.1"]
SITE_ID = 1
ROOT_URLCONF = "oscar_peer.urls"
STATIC_URL = "/static/"
INSTALLED_APPS = [*oscar.INSTALLED_APPS, "rest_framework", "rest_framework.authtoken", "oscarapi"]
MIDDLEWARE: list[str] = []
HAYSTACK_CONNECTIONS = {"default": {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"}}
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": "oscar",
        "USER": "rushcart",
        "HOST": os.environ["PGHOST"],
        "CONN_MAX_AGE": None,
        "ATOMIC_REQUESTS": True,  # As Oscar's own guide asks.
    }
}
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["rest_framework.authentication.TokenAuthentication"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
}
