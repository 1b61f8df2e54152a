"""PostgreSQL and Redis."""

from shop.settings.environment import env, whole_number

DATABASE_URL = env.str("DATABASE_URL")
REDIS_URL = env.str("REDIS_URL")

DATABASES = {"default": env.db_url_config(DATABASE_URL)}
# A cursor that outlives its transaction does not survive PgBouncer's transaction mode.
DATABASES["default"]["DISABLE_SERVER_SIDE_CURSORS"] = True
DATABASES["default"].setdefault("OPTIONS", {})["pool"] = {
    "min_size": 1,
    "max_size": whole_number("SHOP_POOL_SIZE", 20),
    "timeout": whole_number("SHOP_POOL_WAIT_SECONDS", 10),
}

CACHES = {
    "default": {
        "BACKEND": "django_redis.cache.RedisCache",
        "LOCATION": REDIS_URL,
        "OPTIONS": {
            "IGNORE_EXCEPTIONS": True,
            "REDIS_CLIENT_CLASS": "core.redis.ImpatientRedis",
            "SOCKET_CONNECT_TIMEOUT": 0.5,
            "SOCKET_TIMEOUT": 0.5,
        },
    },
}
