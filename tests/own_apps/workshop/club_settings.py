from celery.schedules import crontab

from shop.settings import *  # noqa: F403
from shop.settings import SHOP_APPS

SHOP_APPS.append("club")
CELERY_BEAT_SCHEDULE = {
    "slow": {"task": "club.tasks.dawdle", "schedule": 1, "args": ["slow"]},
    "hourly": {"task": "club.tasks.note", "schedule": 3600, "args": ["hourly"]},
    "yearly": {
        "task": "club.tasks.note",
        "schedule": crontab(minute=0, hour=0, day_of_month=1, month_of_year=1),
        "args": ["yearly"],
    },
}
