"""A Korean shop, with its merchant's text in Korean, shows its buyers no English."""

import re
from datetime import timedelta
from pathlib import Path

import pytest
from django.core import mail
from django.template.loader import render_to_string
from django.test import Client
from django.test.signals import template_rendered
from django.utils import timezone
from django_redis import get_redis_connection

from accounts.models import User
from branding.models import Branding
from catalog.models import Brand, Collection, Product
from core.tasks import deliver_to_handlers
from drops import services as drops
from drops.emails import unsubscribe_url
from drops.models import Entry
from orders import services
from orders.models import ShippingMethod, TaxRate
from tests.support import candidates, early_access
from tests.support import order_changes as changes
from tests.support.addresses import JEJU, SEOUL
from tests.support.factories import make_coupon, make_product, make_staff, make_variant
from tests.support.guests import mailed_link, place_as_guest, verified_customer
from tests.support.languages import offer_languages
from tests.support.pages import write_page
from tests.support.shopping import cancel, expire, pay, place, ship
from tests.translations.reading import english_in_html, english_in_text, unmarked_in_template

ROOT = Path(__file__).resolve().parents[2]
BUYERS_TEMPLATES = sorted(
    path
    for path in ROOT.glob("*/templates/**/*")
    if path.suffix in {".html", ".txt"}
    and not {"admin", "unfold", "core", "robots.txt"} & set(path.relative_to(ROOT).parts)
)
# Pieces of pages are often reused without rendering, and these pages need another company's keys.
# Their sources are still read for unmarked text.
NOT_WALKED = re.compile(r"storefront/parts/|socialaccount/|toss_window|branding/accepted")


class Walk:
    def __init__(self):
        self.english, self.rendered = {}, set()
        self.customer, self.client = verified_customer(), Client()
        self.customer.set_password("비밀번호")
        self.customer.save()
        self.client.force_login(self.customer)

    def note_template(self, template, **signal):
        self.rendered.add(Path(template.origin.name))

    def note(self, where, lines):
        self.english |= dict.fromkeys(lines, where)

    def open(self, *paths, client=None, status=200):
        for path in paths:
            self.read(path, (client or self.client).get(path, follow=True), status)

    def send(self, path, client=None, **data):
        client = client or self.client
        self.read(path, client.post(path, data, follow=True, headers={"Referer": path}))

    def read(self, path, answer, status=200):
        assert answer.status_code == status, path
        self.note(path, english_in_html(answer.text))

    def order(self, order):
        """Mail goes out first, as some is dropped once the order has moved on."""
        deliver_to_handlers()
        self.open(f"/orders/{order.pk}/")
        return order

    def buy(self, *wanted, **terms):
        return self.order(place(*wanted, customer=self.customer, address=SEOUL, **terms))


@pytest.fixture
def walk(settings):
    offer_languages(settings, "ko", "en")
    settings.SHOP_RETURN_ADDRESS = "서울특별시 중구 세종대로 110"
    Branding.objects.create(name="달빛 상점", announcement="가을 드롭", company_name="달빛")
    walk = Walk()
    template_rendered.connect(walk.note_template)
    yield walk
    template_rendered.disconnect(walk.note_template)


def sizes(stock=50, **fields):
    product = make_product(title="티셔츠", option_names=["크기"], **fields)
    return [
        make_variant(product=product, stock=stock, price=price, options={"크기": size})
        for size, price in [("소", 1000), ("대", 2000)]
    ]


def page_of(variant):
    return f"/products/{variant.product.handle}/"


def browse(walk):
    brand = Brand.objects.create(name="달빛")
    small, _ = sizes(brand=brand, limit_per_customer=2, description="<p>면 소재</p>")
    others = [sizes(stock=0), sizes(paused=True), sizes(sale_ends_at=timezone.now())]
    Collection.objects.create(slug="autumn", title="가을")
    for client in [walk.client, Client()]:
        lists = ["/", "/?search=없음", "/collections/autumn/", "/cart/"]
        walk.open(*lists, page_of(small), *(page_of(each[0]) for each in others), client=client)
    walk.open("/nothing/", status=404)
    walk.client.post(f"/likes/product/{small.product_id}/", {"liked": "yes"})
    make_coupon(claimed_by=[walk.customer], code="가을", min_subtotal=500)
    walk.open("/likes/", "/coupons/", "/address/")
    walk.send("/address/", country="KR")
    walk.client.post("/cart/line/", {"variant": small.pk, "quantity": 1})
    walk.open("/cart/", "/checkout/")
    walk.send("/checkout/", country="KR")
    for name in ["403", "403_csrf", "429", "500"]:
        walk.note(name, english_in_html(render_to_string(f"{name}.html")))


def take_part_in_drops(walk):
    soon = timezone.now() + timedelta(minutes=1)
    queued, _ = sizes(admit_per_minute=1, sale_starts_at=soon)
    number = queued.product_id
    early_access.open_early(queued, code="비밀")
    walk.open("/", page_of(queued), f"/early-access/{number}/", f"/reminders/{number}/")
    walk.send(f"/queue/{number}/join/")
    Product.objects.filter(pk=number).update(status="draft")
    get_redis_connection().flushdb()  # The place in the queue goes too.
    walk.open(f"/queue/{number}/")
    Product.objects.filter(pk=number).update(status="published")
    drops.add_reminder(customer=walk.customer, product_id=number)
    drops.send_reminders()

    prize, _ = sizes(stock=1)
    won, lost = candidates.open_raffle(prize), candidates.open_raffle(sizes()[0])
    candidates.enter(won, prize, walk.customer)
    candidates.enter(lost, lost.product.variants.first(), walk.customer)
    walk.open(page_of(prize), f"/raffles/{won.pk}/")
    drops.call_off_raffle(raffle_id=lost.pk)
    candidates.close(won)
    [winner] = candidates.run(won)
    drops.send_notices()
    walk.order(winner.order)
    Entry.objects.filter(pk=winner.pk).update(notify_at=timezone.now())

    gone, _ = sizes(stock=1, waitlist=True)
    place(gone)
    candidates.join(gone, walk.customer)
    walk.open(page_of(gone), f"/waitlist/{gone.product_id}/", f"/raffles/{won.pk}/", "/entries/")
    Product.objects.filter(pk=gone.product_id).update(waitlist=False)
    candidates.serve()
    drops.send_notices()
    deliver_to_handlers()
    walk.open(unsubscribe_url(walk.customer))
    walk.send(unsubscribe_url(walk.customer))


def follow_orders(walk):
    small, large = sizes()
    TaxRate.objects.create(country="KR", percent=10, included=True)
    method = ShippingMethod.objects.create(name="택배", price=300)
    terms = {"shipping_method": method.pk}
    order = walk.order(pay(walk.buy((small, 6), **terms)))
    walk.open(f"/orders/{order.pk}/address/")
    changes.redirect(order, JEJU)
    changes.swap(order, large)
    changes.cancel_some(order)
    changes.refund(order, 100, reason="지연")
    changes.ship_some(order, carrier="ups", tracking_number="1")
    parcel = {"shipment_id": order.shipments.get().pk, "tracking_number": "2"}
    services.correct_tracking(order_id=order.pk, actor="staff", **parcel)
    walk.order(ship(walk.order(order)))
    services.reject_return(return_id=changes.ask_return(order)[0].pk, actor="staff")
    changes.send_back(order)
    changes.send_back(order, exchange_for=small)
    changes.cancel_rest(walk.order(changes.reship(order, large, reason="분실")[0]))
    walk.order(order)

    ticket = make_variant(product=make_product(title="입장권"), requires_shipping=False)
    changes.ship_some(pay(walk.buy(ticket, small, **terms)))
    walk.order(ship(pay(walk.buy(small, **terms))))
    walk.order(cancel(pay(walk.buy(small, **terms))))
    expire(lapsed := walk.buy(small, **terms))
    walk.order(lapsed)
    tomorrow = timezone.localdate() + timedelta(days=1)
    record, _ = sizes(ships_on=tomorrow)
    walk.order(pay(walk.buy(record, **terms)))
    later = {"ships_on": tomorrow + timedelta(days=1), "notify": True}
    services.move_ship_date(product_id=record.product_id, request_id="1", actor="staff", **later)
    pay(place_as_guest(small, address=SEOUL, **terms))
    walk.open(mailed_link(), client=Client())
    walk.open("/orders/")


def use_accounts(walk):
    write_page("terms", "<p>제1조</p>", title="이용약관", role="terms")
    write_page("privacy", "<p>제1조</p>", title="개인정보 처리방침", role="privacy")
    walk.open("/pages/terms/", "/terms/1/", "/checkout/")
    own = ["email", "password/change", "reauthenticate", "logout"]
    walk.open(*(f"/accounts/{name}/" for name in own))
    visitor, staff = Client(), make_staff()
    walk.open("/accounts/password/reset/key/1-old/", client=visitor)
    for name in ["login", "signup", "password/reset", "login/code"]:
        walk.send(f"/accounts/{name}/", visitor)
    walk.send("/accounts/login/", visitor, login="kim@example.com", password="틀린 비밀번호")
    for email in [walk.customer.email, staff.email, "nobody@example.com"]:
        walk.send("/accounts/password/reset/", Client(), email=email)
        walk.send("/accounts/login/code/", Client(), email=email)
    account = {"email": "lee@example.com", "password1": "달빛 아래 긴 비밀번호"}
    walk.send("/accounts/signup/", visitor, **account, terms_version=1, accept_terms=1)
    walk.open(mailed_link(account["email"]), client=visitor)
    newcomer = User.objects.get(email=account["email"])
    walk.send("/accounts/data/", visitor)
    walk.send("/accounts/data/", visitor, erase="", account=newcomer.pk, understood="on")
    visitor.force_login(staff)
    draft, _ = sizes(status="draft")
    walk.open("/accounts/2fa/", f"/preview/{draft.product_id}/", client=visitor)


def test_every_page_and_mail_is_in_korean(walk):
    for leg in [browse, take_part_in_drops, follow_orders, use_accounts]:
        leg(walk)
    deliver_to_handlers()
    for message in mail.outbox:
        assert not re.search(r"https?://[!-~]+[가-힣]", message.body), "A word has joined a link."
        walk.note(message.subject, english_in_text(f"{message.subject}\n{message.body}"))
        for html, _ in message.alternatives:
            walk.note(message.subject, english_in_html(html))

    missed = set(BUYERS_TEMPLATES) - walk.rendered
    assert walk.english == {}
    assert [path for path in missed if not NOT_WALKED.search(path.as_posix())] == []


def test_no_template_has_unmarked_text():
    found = {path: unmarked_in_template(path.read_text()) for path in BUYERS_TEMPLATES}
    assert {path: lines for path, lines in found.items() if lines} == {}


def test_control_english_is_noticed():
    page = '<p>주문 Order</p><input placeholder="Search" name="q"><script>let a</script>'
    assert english_in_html(page) == ["주문 Order", "Search"]
    assert unmarked_in_template('<p>{% translate "Cart" %} is empty</p>') == ["is empty"]
