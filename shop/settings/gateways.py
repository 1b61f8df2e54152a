"""Payment gateways."""

from shop.settings.environment import env

SHOP_GATEWAY = env.str("SHOP_GATEWAY", "sandbox")
