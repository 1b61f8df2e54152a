from django.conf.locale import LANG_INFO
from django.core.exceptions import ImproperlyConfigured

from shop.settings.environment import env
from shop.settings.selling import SHOP_URL

_given = env.str("SHOP_LANGUAGES", "").lower().replace("_", "-").replace(",", " ").split()
SHOP_LANGUAGES = list(dict.fromkeys(_given)) or ["en"]
if _unknown := [code for code in SHOP_LANGUAGES if "name" not in LANG_INFO.get(code, {})]:
    raise ImproperlyConfigured(
        f"SHOP_LANGUAGES must be language codes such as ko,en, and {_unknown[0]!r} is not one."
    )

FORMAT_MODULE_PATH = "shop.formats"
LANGUAGE_CODE = SHOP_LANGUAGES[0]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LANGUAGE_COOKIE_SAMESITE = "Lax"
LANGUAGE_COOKIE_SECURE = SHOP_URL.startswith("https:")
