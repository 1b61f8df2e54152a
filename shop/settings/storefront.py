from shop.settings.environment import switch

SHOP_STOREFRONT = switch("SHOP_STOREFRONT", default=True)
