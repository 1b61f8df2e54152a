"""An app that is wired in as in any Django project, without `SHOP_APPS`."""

from shop.settings import *  # noqa: F403
from shop.settings import INSTALLED_APPS, SHOP_EVENT_HANDLERS

INSTALLED_APPS = [*INSTALLED_APPS, "club"]
ROOT_URLCONF = "by_hand_urls"
SHOP_EVENT_HANDLERS["order.paid"].append("test_by_hand.note_visit")
