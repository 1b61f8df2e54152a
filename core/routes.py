"""The kinds of address that are told apart before Django has found a view for them.

Whoever adds or moves a URL need look only here. In each table the first match counts.
"""

import re
from collections.abc import Callable


def _router(**routes: str) -> Callable[[str], str | None]:
    match = re.compile("|".join(f"(?P<{name}>{route})" for name, route in routes.items())).match
    return lambda text: found.lastgroup if (found := match(text)) else None


_HEADLESS = r"/_allauth/\w+/v1/auth"

# From "METHOD /path" to the name of a `server.priorities.Priority`.
priority_name = _router(
    HEALTH=r"\w+ /(healthz|metrics)$",
    GATEWAY=r"\w+ /(webhooks|payments)/",
    # An order's own page is where it is paid, and where its payment is watched.
    PAYING=r"\w+ (/api/v1)?/orders/\d+/",
    UPLOADS=(
        r"POST /admin/(catalog/product/photos|branding/(branding|page/pictures))/"
        r"|POST /admin/(branding/homesection|catalog/drop)/(add|\d+/change)/"
        r"|POST /api/v1/staff/products/\d+/images/"
    ),
    STAFF=r"\w+ /(admin/(?!login/)|api/v1/staff/)",
    ORDERING=r"POST /api/v1/orders/|\w+ (/api/v1)?/(cart|checkout)/",
    SIGNING_IN=r"(?!GET /accounts/(login|signup)/$)\w+ /(accounts|_allauth|admin)/",
    POLLING=r"GET /queue/position/",
    # With the queue go all other writes, such as likes and coupon claims.
    JOINING=r"\w+ /(queue|api/v1/(waiting-room|proof-of-work))/|POST|PUT|PATCH|DELETE",
)

# From the path of an account form to its rate in `SHOP_ADDRESS_RATES`.
address_rate_name = _router(
    code=rf"/accounts/login/code/$|{_HEADLESS}/code/request",
    sign_in=rf"/(accounts|admin)/(\w+/)?login/|{_HEADLESS}/(login|code/confirm|provider/token)",
    sign_up=rf"/accounts/(3rdparty/)?signup/|{_HEADLESS}/(provider/)?signup",
    password_reset=rf"/accounts/password/reset/|{_HEADLESS}/password/",
)

is_headless_sign_up = re.compile(f"{_HEADLESS}/signup").match

# The forms that spend a code, a link or an old password.
works_only_once = re.compile(
    r"/accounts/((login|reauthenticate)/code/confirm|2fa/(re)?authenticate|confirm-email"
    r"|password/(change|set|reset/key))/|/admin/(password_change|accounts/user/\d+/password)/"
).match
