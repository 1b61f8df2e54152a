from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _

from shop.settings.languages import SHOP_LANGUAGES
from shop.settings.selling import SHOP_STOREFRONT

_LIGHTNESS = {50: 97, 100: 94, 200: 89, 300: 82, 400: 73, 500: 65, 600: 56, 700: 49, 800: 42}

UNFOLD = {
    "SITE_TITLE": "backoffice.branding.header.name",
    "SITE_HEADER": "backoffice.branding.header.name",
    "SITE_ICON": "backoffice.branding.header.own_icon",
    "SITE_SYMBOL": "bolt",
    "SITE_URL": "/" if SHOP_STOREFRONT else None,
    "SITE_FAVICONS": [{"rel": "icon", "href": "backoffice.branding.header.icon"}],
    "DASHBOARD_CALLBACK": "backoffice.dashboard.add_dashboard",
    "LOGIN": {"form": "backoffice.sign_in.AdminSignInForm"},
    "ACCOUNT": {
        "navigation": [
            {"title": _("Change password"), "link": reverse_lazy("admin:password_change")},
            {"title": _("Two-step sign-in"), "link": reverse_lazy("mfa_index")},
        ]
    },
    "SHOW_LANGUAGES": len(SHOP_LANGUAGES) > 1,
    "LANGUAGES": {"navigation": "core.languages.language_choices"},
    "SIDEBAR": {"navigation": "backoffice.menu.navigation"},
    "STYLES": ["/static/shop/admin.css"],
    "SCRIPTS": ["/static/shop/admin.js"],
    "COLORS": {
        "primary": {
            str(shade): f"oklch({lightness}% {0.19 if shade > 300 else 0.04} 35)"
            for shade, lightness in {**_LIGHTNESS, 900: 36, 950: 26}.items()
        }
    },
}
