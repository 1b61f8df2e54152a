"""PostgreSQL and Redis: the ones named in the environment, or else the embedded ones."""

from django.core.exceptions import ImproperlyConfigured

from core.postgres.failover import names_several_hosts
from core.postgres.timeouts import ConnectionWithTimeout, PatientConnection
from operations.runtime.folders import DataFolder
from shop.settings.environment import env, switch, whole_number
from shop.settings.selling import SHOP_POOL_QUEUE, SHOP_POOL_WAIT_SECONDS, TIME_ZONE

_folder = DataFolder.from_environment()
SHOP_DATA_DIR = _folder.path
SHOP_EMBEDDED_POSTGRES = not env.str("DATABASE_URL", "")
SHOP_EMBEDDED_VALKEY = not env.str("REDIS_URL", "")

DATABASE_URL = env.str("DATABASE_URL", "") or _folder.database_url
REDIS_URL = env.str("REDIS_URL", "") or _folder.redis_url
if not DATABASE_URL.startswith(("postgres://", "postgresql://")):
    raise ImproperlyConfigured("DATABASE_URL must start with postgres://.")
if not REDIS_URL.startswith(("redis://", "rediss://", "unix://")):
    raise ImproperlyConfigured("REDIS_URL must start with redis://, rediss:// or unix://.")

_database = env.db_url_config(DATABASE_URL, engine="core.postgres")
# A cursor that outlives its transaction does not survive PgBouncer's transaction mode.
_database["DISABLE_SERVER_SIDE_CURSORS"] = True
SHOP_DATABASE_TIMEOUT_SECONDS = whole_number("SHOP_DATABASE_TIMEOUT_SECONDS", 15)
SHOP_LOST_HOST_SECONDS = whole_number("SHOP_LOST_HOST_SECONDS", 5, minimum=3)
# With another server to turn to, patience with a lost one only prolongs the outage.
_FAILING_OVER = {
    "target_session_attrs": "read-write",
    "connect_timeout": 2,
    "keepalives_idle": 2,
    "keepalives_interval": 1,
    "tcp_user_timeout": 1000 * SHOP_LOST_HOST_SECONDS,
}
_has_standby = names_several_hosts({"host": _database["HOST"], **_database.get("OPTIONS", {})})
_database["OPTIONS"] = {
    "connect_timeout": 5,
    # Left to itself, the kernel takes hours to notice a network that drops every packet.
    "keepalives_idle": 5,
    "keepalives_interval": 5,
    "tcp_user_timeout": 1000 * SHOP_DATABASE_TIMEOUT_SECONDS,
    **(_FAILING_OVER if _has_standby else {}),
    **_database.get("OPTIONS", {}),
}
if SHOP_EMBEDDED_POSTGRES:
    _database["PORT"] = 5432  # Whatever PGPORT says.

# Web and worker processes have a pool. A command connects directly, and so fails at once.
if _default_size := whole_number("RUSHCART_DEFAULT_POOL_SIZE", 0, minimum=0):
    _database["OPTIONS"]["pool"] = {
        "min_size": 1,
        "max_size": whole_number("SHOP_POOL_SIZE", _default_size),
        "timeout": SHOP_POOL_WAIT_SECONDS,
        "max_waiting": SHOP_POOL_QUEUE,
        # Retries back off, so start afresh often: the shop must be back soon after the database.
        "reconnect_timeout": 2,
        "connection_class": (
            ConnectionWithTimeout if switch("RUSHCART_WEB", default=False) else PatientConnection
        ),
    }
DATABASES = {"default": _database}

CACHES = {
    "default": {
        "BACKEND": "core.redis.FailOpenCache",
        "LOCATION": REDIS_URL,
        "KEY_PREFIX": "rushcart",
        "OPTIONS": {
            "IGNORE_EXCEPTIONS": True,
            "REDIS_CLIENT_CLASS": "core.redis.CircuitBreakerRedis",
            "SOCKET_CONNECT_TIMEOUT": 0.5,
            "SOCKET_TIMEOUT": 0.5,
            "CONNECTION_POOL_KWARGS": {"max_connections": 1000, "socket_read_size": 8192},
        },
    },
}

# What Celery runs, and when, is in `shop.celery`.
CELERY_BROKER_URL = REDIS_URL.replace("unix://", "redis+socket://", 1)
if REDIS_URL.startswith("rediss://") and "ssl_cert_reqs=" not in REDIS_URL:
    # The cache's client verifies the certificate by default, but Celery's does not.
    CELERY_BROKER_URL += ("&" if "?" in REDIS_URL else "?") + "ssl_cert_reqs=required"
CELERY_BEAT_SCHEDULE: dict[str, dict[str, object]] = {}  # Added to the shop's.
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_timeout": 5, "socket_connect_timeout": 5}
CELERY_TASK_DEFAULT_QUEUE = "rushcart"
CELERY_TASK_IGNORE_RESULT = True
CELERY_TIMEZONE = TIME_ZONE
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_REDIRECT_STDOUTS = False
