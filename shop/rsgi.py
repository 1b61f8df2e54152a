"""What `rushcart web` serves. Other servers take `shop.wsgi`."""

import resource

from django.conf import settings

from shop.wsgi import django_application

# isort: split
# Only now, because it imports metrics, for which `shop.wsgi` has made room.
from api.orders.batched import answer_orders
from core.shared_pages import has_own_code
from server.application import Application
from server.scheduling import schedule_as_one
from server.shortcut import AnswerAll, Shortcut
from shop.settings.environment import whole_number
from storefront.views.joining import answer_joins
from storefront.views.own_parts import SUBJECT, answer_own_parts
from storefront.views.queue_polls import answer_polls

# Each visitor's connection is an open file, and the usual soft limit is 1,024.
_, _most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
resource.setrlimit(resource.RLIMIT_NOFILE, (_most_files, _most_files))

if settings.SHOP_TUNE_SCHEDULER:
    schedule_as_one(among=whole_number("RUSHCART_WEB_WORKERS", 0, minimum=0))

_BATCHED: dict[str, AnswerAll] = {
    "POST /api/v1/orders/": answer_orders,
    f"GET /live/own/(?:{SUBJECT})/": answer_own_parts,
    r"GET /queue/position/[^/]+/": answer_polls,
    r"POST /queue/(drops/)?[0-9]{1,18}/join/": answer_joins,
}

# A shop's own middleware and routes must see every request.
application = Application(django_application, Shortcut({} if has_own_code() else _BATCHED))
