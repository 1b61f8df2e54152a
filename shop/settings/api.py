from shop.settings.environment import whole_number

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["accounts.authentication.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["api.base.parsing.BoundedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "api.base.parsing.OnlyRenderer",
    "DEFAULT_PAGINATION_CLASS": "api.base.pagination.KeysetPagination",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_THROTTLE_CLASSES": ["api.base.throttling.RequestRate"],
    "EXCEPTION_HANDLER": "core.problems.handle_exception",
    "NUM_PROXIES": 0,  # `shop.middleware.name_visitor` has looked past them.
    "PAGE_SIZE": 50,
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
    "URL_FORMAT_OVERRIDE": None,
}

# Requests a minute, for each customer or anonymous address.
SHOP_REQUEST_RATES = {
    "read": whole_number("SHOP_READS_PER_MINUTE", 600),
    # A mobile carrier puts thousands of people behind one address.
    "anonymous_read": whole_number("SHOP_ANONYMOUS_READS_PER_MINUTE", 30_000),
    "write": whole_number("SHOP_WRITES_PER_MINUTE", 120),
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Rushcart API",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {
        "OrderStatus": "orders.models.Order.Status",
        "ProductStatus": "catalog.models.Product.Status",
        "SubscriptionStatus": "audience.models.Contact.Status",
        "ReturnStatus": "orders.models.Return.Status",
        "WithdrawalStatus": "orders.models.Withdrawal.Status",
        "TransferStatus": "payments.models.Status",
        "RaffleStatus": "drops.models.Raffle.Status",
        "AnnouncementStatus": "newsletter.models.Announcement.Status",
        "CandidateStatus": "drops.models.Status",
        "SaleStateEnum": ["unpublished", "upcoming", "open", "paused", "ended", "raffle"],
        "CouponStatus": ["available", "used", "expired"],
    },
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enums",
        "api.base.schema.add_problems",
        "api.base.sign_in_schema.add_sign_in_routes",
    ],
    "SCHEMA_PATH_PREFIX": "/api/v1/",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}
