from shop.settings.environment import env, host_names, switch, whole_number
from shop.settings.selling import SHOP_URL

SHOP_STOREFRONT = switch("SHOP_STOREFRONT", default=True)

# Where a buyer sees an order. A headless shop names its own page, with {order} for the id.
SHOP_ORDER_URL = env.str("SHOP_ORDER_URL", SHOP_URL + "/orders/{order}/" if SHOP_STOREFRONT else "")

# None leaves the choice to `core.shared_pages.shared_seconds`.
SHOP_PAGE_CACHE_SECONDS = (
    whole_number("SHOP_PAGE_CACHE_SECONDS", 0, minimum=0)
    if env.str("SHOP_PAGE_CACHE_SECONDS", "").strip()
    else None
)

# Other sites whose scripts, styles, fonts and players the storefront may load.
SHOP_CONTENT_HOSTS = host_names("SHOP_CONTENT_HOSTS")
