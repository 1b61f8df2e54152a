"""Visits every page that a buyer can meet, and sets off every mail, in a shop with Korean goods."""

import re
from datetime import timedelta
from uuid import uuid4

from django.core import mail
from django.template.loader import render_to_string
from django.test import Client, RequestFactory, override_settings
from django.utils import timezone
from django_redis import get_redis_connection

from accounts.models import User
from audience import unsubscribing
from audience.models import Contact
from branding.models import Branding
from catalog.models import Brand, Collection, Product
from core.errors import Crowded
from core.refusals import refusal_response
from drops import services as drops
from drops.emails import unsubscribe_url
from drops.models import Entry
from invoices.issuing import issue_papers
from newsletter.confirmation_mail import confirmation_url
from newsletter.invitations import feed_invitations, mail_invitations
from newsletter.models import Confirmation
from orders import services
from orders.models import ShippingMethod, TaxRate
from shop.testing.factories import make_coupon, make_product, make_set, make_staff, make_variant
from shop.testing.shopping import cancel, expire, pay, place, ship
from tests.support import candidates, early_access
from tests.support import order_changes as changes
from tests.support.addresses import JEJU, SEOUL
from tests.support.drops import days, drop_of
from tests.support.gateways import running_toss
from tests.support.guests import mailed_link, place_as_guest, verified_customer
from tests.support.languages import offer_languages
from tests.support.mail import send_all_mail
from tests.support.pages import write_page
from tests.support.promotions import make_promotion
from tests.support.two_step import code_from
from tests.support.walk import Walk


def take_tour(settings, language="ko"):
    settings.SHOP_INVOICES = True
    offer_languages(settings, *dict.fromkeys([language, "ko", "en"]))
    settings.SHOP_RETURN_ADDRESS = "서울특별시 중구 세종대로 110"
    Branding.objects.create(name="달빛 상점", announcement="가을 드롭", company_name="달빛")
    with Walk() as walk:
        for leg in [browse, be_refused, take_part_in_drops, follow_orders, withdraw, use_accounts]:
            leg(walk)
        shop_in_a_drop(walk)
        subscribe(walk)
        recover_an_account(walk)
        take_a_second_step(walk)
        with running_toss(settings):
            terms = {"billing_address": {**SEOUL, "company": "별빛"}}
            order = walk.buy(sizes()[0], shipping_method=ShippingMethod.objects.get().pk, **terms)
            walk.open(pay(order).payments[0].redirect_url)
        send_all_mail()
    return walk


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
    others.append([make_set((small, 2), product=make_product(title="세트"))])
    reduced = sizes()
    make_promotion(reduced[0], name="가을")
    others.append(reduced)
    Collection.objects.create(slug="autumn", title="가을")
    for client in [walk.client, Client()]:
        lists = ["/", "/collections/all/", "/?search=없음", "/collections/autumn/", "/cart/"]
        walk.open(*lists, page_of(small), *(page_of(each[0]) for each in others), client=client)
    walk.open("/nothing/", status=404)
    walk.client.post(f"/likes/product/{small.product_id}/", {"liked": "yes"})
    make_coupon(claimed_by=[walk.customer], code="가을", min_subtotal=500)
    scoped = make_coupon(
        code="겨울", claimed_by=[walk.customer], covers_everything=False, free_shipping=True
    )
    scoped.products.add(small.product_id)
    walk.open("/likes/", "/coupons/", "/address/")
    walk.send("/address/", country="KR")
    walk.client.post("/cart/line/", {"variant": small.pk, "quantity": 1, "press": ""})
    walk.open("/cart/", "/checkout/")
    walk.send("/checkout/", country="KR")


def be_refused(walk):
    for name in ["403", "403_csrf", "429", "500"]:
        walk.keep(f"/{name}/", render_to_string(f"{name}.html"))
    asks, own = RequestFactory(), {"Origin": "http://testserver"}
    form = asks.post("/kept/", "a=1", "application/x-www-form-urlencoded", headers=own)
    for request in [asks.get("/busy/"), form, asks.post("/not-kept/")]:
        walk.keep(request.path, refusal_response(request, Crowded()).text)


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
    walk.send(f"/early-access/{number}/", code="비밀")
    drops.add_reminder(customer=walk.customer, product_id=number)
    drops.send_reminders()

    prize, _ = sizes(stock=1)
    won, lost = candidates.open_raffle(prize), candidates.open_raffle(sizes()[0])
    walk.open(f"/raffles/{won.pk}/")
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
    walk.open(f"/waitlist/{gone.product_id}/")
    candidates.join(gone, walk.customer)
    walk.open(page_of(gone), f"/waitlist/{gone.product_id}/", f"/raffles/{won.pk}/", "/entries/")
    Product.objects.filter(pk=gone.product_id).update(waitlist=False)
    candidates.serve()
    drops.send_notices()
    send_all_mail()
    walk.open(unsubscribe_url(walk.customer))
    walk.send(unsubscribe_url(walk.customer))


def subscribe(walk):
    stranger, number = Client(), sizes(sale_starts_at=days(1))[0].product_id
    walk.open("/subscribe/", f"/reminders/{number}/", client=stranger)
    walk.send("/subscribe/", client=stranger, email="news@example.com")
    walk.send(f"/reminders/{number}/", client=stranger, email="reminder@example.com")
    send_all_mail()
    for link in map(confirmation_url, Confirmation.objects.all()):
        walk.open(link, client=stranger)
        walk.send(link, client=stranger)
    walk.open(f"/subscribe/confirm/{uuid4()}/", status=404)
    access = early_access.open_early(sizes(sale_starts_at=days(1))[0], emails=["news@example.com"])
    mail_invitations(access_id=access.pk)
    feed_invitations()
    send_all_mail()
    walk.open("/accounts/subscription/")
    walk.send("/accounts/subscription/", email=walk.customer.email)
    leaving = unsubscribing.unsubscribe_url(Contact.objects.get(email="news@example.com"))
    walk.open(leaving, client=stranger)
    walk.send(leaving, client=stranger)


def shop_in_a_drop(walk):
    products = [sizes(stock=stock, waitlist=True)[0] for stock in (5, 0, 50)]
    rules = {"admit_per_minute": 1, "limit_per_customer": 2, "announced_at": days(1)}
    drop = drop_of(*products, title="가을 드롭", story="<p>이야기</p>", starts_at=days(2), **rules)
    page, staff, number = f"/drops/{drop.slug}/", Client(), products[0].product_id
    staff.force_login(make_staff())
    walk.open(f"/preview/drops/{drop.pk}/", client=staff)
    drops.update_drop(drop_id=drop.pk, announced_at=None)
    walk.open(page, client=Client())
    walk.open(page, f"/reminders/{number}/")
    walk.send(f"/queue/drops/{drop.pk}/join/")
    drops.update_drop(
        drop_id=drop.pk, starts_at=timezone.now(), video_url="https://a.example/a.mp4"
    )
    walk.client.post("/cart/line/", {"variant": products[0].pk, "quantity": 1, "press": ""})
    walk.open(page, "/cart/", "/checkout/")
    drops.update_drop(drop_id=drop.pk, paused=True)
    walk.open(page, "/cart/")
    services.remove_cart_line(customer=walk.customer, variant_id=products[0].pk)
    drops.end_drop(drop_id=drop.pk)
    walk.open(page)


@override_settings(SHOP_WITHDRAWAL_DAYS=14)
def withdraw(walk):
    terms = {"shipping_method": ShippingMethod.objects.get().pk}
    order = pay(walk.buy((sizes()[0], 4), **terms))
    changes.ship_some(order, 2)
    typed = {"order": order.pk, "email": order.email, "request_id": "1", "name": "김"}
    walk.open("/withdraw/", f"/orders/{order.pk}/withdraw/")
    walk.send("/withdraw/", **typed)
    walk.send("/withdraw/", **typed, confirm="yes")
    answer = {"withdrawal": walk.order(order).withdrawals.get().pk, "answer": "take_back"}
    walk.send(f"/orders/{order.pk}/withdrawal/", **answer)
    walk.send("/withdraw/", **typed, items="티셔츠", confirm="yes")
    named = {"order_id": order.pk, "withdrawal_id": order.withdrawals.last().pk, "actor": "staff"}
    lines = [services.LineUnits(order.items[0].pk, 3)]
    services.carry_out_withdrawal(**named, lines=lines, keep_tickets=True)
    walk.order(order).returns.update(created_at=timezone.now() - timedelta(days=60))
    order.withdrawals.update(created_at=timezone.now() - timedelta(days=60))
    services.close_unreturned(return_id=order.returns.get().pk, actor="staff")
    changes.approve(changes.withdraw(order).returns.get(), deduction=100, deduction_reason="파손")
    walk.order(order)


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
    issue_papers()
    changes.ship_some(order, carrier="ups", tracking_number="1")
    parcel = {"shipment_id": order.shipments.get().pk, "tracking_number": "2"}
    services.correct_tracking(order_id=order.pk, actor="staff", **parcel)
    walk.order(ship(walk.order(order)))
    asked = changes.ask_return(order)[0]
    walk.order(order)
    services.reject_return(return_id=asked.pk, actor="staff")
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
    walk.send("/cart/line/", Client(), variant=small.pk, quantity=1, buy_now="")
    assert walk.pages[-1].path == "/checkout/"
    pay(place_as_guest(small, address=SEOUL, **terms))
    walk.open(mailed_link(), client=Client())
    walk.open("/orders/")


def use_accounts(walk):
    write_page("terms", "<p>제1조</p>", title="이용약관", role="terms")
    write_page("privacy", "<p>제1조</p>", title="개인정보 처리방침", role="privacy")
    walk.open("/pages/terms/", "/pages/privacy/", "/accounts/data/", "/terms/1/", "/checkout/")
    own = ["email", "password/change", "reauthenticate", "logout"]
    walk.open(*(f"/accounts/{name}/" for name in own))
    visitor, staff = Client(), make_staff()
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
    walk.open(f"/preview/{draft.product_id}/", client=visitor)


def mailed_code():
    return re.search("[A-Z]{4}-[A-Z]{4}", mail.outbox[-1].body)[0]


def recover_an_account(walk):
    visitor, email = Client(), verified_customer().email
    walk.send("/accounts/login/code/", visitor, email=email)
    walk.send("/accounts/login/code/confirm/", visitor, code="틀림")
    walk.send("/accounts/login/code/confirm/", visitor, code=mailed_code())
    walk.send("/accounts/password/reset/", visitor := Client(), email=email)
    walk.open(mailed_link(email), client=visitor)
    others = ["password/reset/key/1-old", "password/reset/key/done", "confirm-email", "inactive"]
    walk.open(*(f"/accounts/{name}/" for name in others), client=visitor)
    without_password = verified_customer()
    without_password.set_unusable_password()
    without_password.save()
    visitor.force_login(without_password)
    walk.open("/accounts/reauthenticate/code/", client=visitor)
    walk.send("/accounts/reauthenticate/code/", visitor, recipient=without_password.email)
    assert walk.pages[-1].path == "/accounts/reauthenticate/code/confirm/"
    walk.send(walk.pages[-1].path, visitor, code=mailed_code())
    walk.open("/accounts/password/set/", client=visitor)
    assert walk.pages[-1].path == "/accounts/password/set/"


def take_a_second_step(walk):
    owner, activate = Client(), "/accounts/2fa/totp/activate/"
    account = {"login": "owner@example.com", "password": "비밀번호"}
    User.objects.create_superuser(*account.values())
    owner.post("/accounts/login/", account)
    owner.post("/accounts/reauthenticate/", account)
    walk.open("/accounts/2fa/", activate, client=owner)
    walk.send(activate, owner, code=code_from(owner.get(activate).context["form"].secret))
    pages = ["", "reauthenticate/", "totp/deactivate/", "recovery-codes/generate/"]
    walk.open(*(f"/accounts/2fa/{page}" for page in pages), client=owner)
    walk.send("/accounts/login/", visitor := Client(), **account)
    walk.send("/accounts/2fa/authenticate/", visitor, code="틀림")
