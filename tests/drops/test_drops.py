"""A drop writes its rules onto its products, and lets go of them again."""

import pytest
import time_machine
from django.utils import timezone

from catalog.models import Product
from catalog.services import create_product, update_product
from core.errors import Invalid, ShopError, WrongState
from drops.services import add_to_drop, delete_drop, end_drop, update_drop
from orders.cart.rules import CartRules
from orders.models import OrderLine
from orders.services import get_cart, reconcile_payments, set_cart_line
from shop.testing.factories import api_client, make_customer, make_product, make_staff, make_variant
from shop.testing.shopping import audit, cancel, expire, fresh, pay, place, post
from tests.spreadsheets.samples import refusal, run, send
from tests.support.drops import days, drop_of, three_products


def outcome(*wanted, **terms):
    try:
        place(*wanted, **terms)
    except ShopError as why:
        return why.extra.get("sale_state", why.code)
    return "ok"


def test_it_opens_pauses_resumes_and_ends_for_all_of_its_products():
    variants = three_products()
    drop = drop_of(*variants, starts_at=days(1))
    for change, expected in [
        ({}, "upcoming"),
        ({"starts_at": timezone.now()}, "ok"),
        ({"paused": True}, "paused"),
        ({"paused": False}, "ok"),
    ]:
        update_drop(drop_id=drop.pk, **change)
        assert [outcome(each) for each in variants] == [expected] * 3
    held = place(variants[0])
    assert end_drop(drop_id=drop.pk).ends_at == end_drop(drop_id=drop.pk).ends_at
    assert [outcome(each) for each in variants] == ["ended"] * 3
    assert (pay(held).status, audit()) == ("paid", [])


def test_its_product_refuses_its_fields_until_it_has_ended():
    variant = make_variant()
    drop = drop_of(variant, limit_per_customer=1)
    for field, value in [("paused", True), ("sale_starts_at", None), ("admit_per_minute", 5)]:
        with pytest.raises(Invalid, match="The drop “Summer” sets this"):
            update_product(product_id=variant.product_id, **{field: value})
    update_product(product_id=variant.product_id, title="Tee", sale_starts_at=drop.starts_at)
    end_drop(drop_id=drop.pk)
    update_product(product_id=variant.product_id, sale_ends_at=None)
    assert place((variant, 3)).items[0].drop_id is None
    with pytest.raises(WrongState, match="Tee has moved on"):
        update_drop(drop_id=drop.pk, ends_at=None)
    update_drop(drop_id=drop.pk, story="<p>It was good.</p>")
    assert (outcome(variant), audit()) == ("ok", [])


def test_a_file_is_refused_its_fields_too():
    drop = drop_of(make_variant(product=make_product(handle="tee")), announced_at=days(-1))
    assert send(run("export_products")).changes == []
    assert "Paused: The drop “Summer” sets this" in str(refusal("Handle,Paused\ntee,true\n"))
    end_drop(drop_id=drop.pk)
    send("Handle,Sale Ends At\ntee,2040-01-01\n")
    assert list(Product.objects.values_list("drop", "announced_at")) == [(None, None)]


def test_a_product_is_in_one_running_drop_at_most():
    shared, other = make_variant(), make_variant()
    first = drop_of(shared)
    with pytest.raises(Invalid, match="is in the drop “Summer”, which has not ended"):
        drop_of(other, shared, paused=True)
    assert outcome(other) == "ok"
    end_drop(drop_id=first.pk)
    assert drop_of(other, shared).slug == "summer-2"
    assert (list(first.products.all()), audit()) == ([shared.product], [])


@pytest.mark.parametrize("delete", [False, True])
def test_a_product_that_is_let_go_neither_shows_nor_sells(delete):
    kept, gone = make_variant(), make_variant()
    drop = drop_of(kept, starts_at=days(2), announced_at=days(1))
    add_to_drop(drop_id=drop.pk, product_id=gone.product_id)
    if delete:
        delete_drop(drop_id=drop.pk)
    else:
        update_drop(drop_id=drop.pk, products=[kept.product_id])
    with time_machine.travel(days(3)):
        assert (outcome(gone), outcome(kept)) == ("unpublished", "unpublished" if delete else "ok")
        assert audit() == []


def test_one_with_orders_stays_on_record():
    variant = make_variant()
    drop = drop_of(variant)
    place(variant)
    with pytest.raises(WrongState, match="has orders"):
        delete_drop(drop_id=drop.pk)


def test_drafts_stay_drafts_unless_it_is_told_to_publish_them():
    variant = make_variant(product=make_product(status="draft"))
    drop = drop_of(variant)
    assert outcome(variant) == "unpublished"
    update_drop(drop_id=drop.pk, publish_drafts=True)
    assert outcome(variant) == "ok"


def test_its_limit_counts_all_products_beside_their_own(customer):
    a, b = make_variant(product=make_product(limit_per_customer=1)), make_variant()
    earlier = place((b, 5), customer=customer)
    drop_of(a, b, limit_per_customer=3)
    assert outcome((a, 2), customer=customer) == "limit_reached"
    assert outcome(a, (b, 3), customer=customer) == "limit_reached"
    pay(earlier)
    order = place(a, (b, 2), (make_variant(), 9), customer=customer)
    with pytest.raises(ShopError, match="This drop is limited to 3"):
        place(b, customer=customer)
    cancel(order)
    assert (outcome((b, 3), customer=customer), audit()) == ("ok", [])


def test_the_cart_knows_its_limit(customer):
    a, b, c = three_products()
    drop = drop_of(a, b, c, limit_per_customer=2)
    set_cart_line(customer=customer, variant_id=a.pk, quantity=1)
    set_cart_line(customer=customer, variant_id=b.pk, quantity=1)
    with pytest.raises(ShopError, match="This drop is limited to 2"):
        set_cart_line(customer=customer, variant_id=c.pk, quantity=1)
    update_drop(drop_id=drop.pk, limit_per_customer=1)
    problems = [item.problem.code for item in get_cart(customer=customer).items]
    assert problems == ["limit_reached"] * 2


def test_adding_past_its_limit_tells_of_orders_and_cart(customer):
    a, b, c = three_products()
    drop_of(a, b, c, limit_per_customer=3)
    place((a, 2), customer=customer)
    with pytest.raises(ShopError, match=r"You have ordered 2\. Your cart has 1 already\.$"):
        CartRules(customer, {b.pk: 1}, c.pk).add(c.pk, 1)


def test_its_limit_counts_people_where_the_products_do():
    rules = {"limit_by": ["email"], "limit_per_customer": 5}
    a, b = (make_variant(product=make_product(**rules)) for _ in range(2))
    drop_of(a, b, limit_per_customer=2)
    first, second = make_customer(), make_customer()
    second.email = first.email.replace("@", "+2@")
    second.save()
    place((a, 2), customer=first)
    with pytest.raises(ShopError, match="This drop is limited to 2 a person"):
        place(b, customer=second)


@pytest.mark.parametrize(("ordered_again", "status"), [(False, "paid"), (True, "expired")])
def test_late_money_is_counted_in_the_drop_that_it_was_for(customer, ordered_again, status):
    a, b = make_variant(), make_variant()
    drop = drop_of(a, b, limit_per_customer=1)
    late = pay(place(a, customer=customer), "lost")
    expire(late)
    if ordered_again:
        place(b, customer=customer)
    end_drop(drop_id=drop.pk)
    drop_of(a, b, limit_per_customer=1)
    place(b, customer=customer)
    reconcile_payments()
    assert fresh(late).status == status


def test_the_audit_finds_a_limit_that_was_passed_and_a_product_out_of_step(customer):
    a, b = make_variant(), make_variant()
    drop = drop_of(a, b, limit_per_customer=2)
    place(a, b, customer=customer)
    OrderLine.objects.update(drop_limit=1)
    Product.objects.filter(pk=a.product_id).update(paused=True)
    found = "\n".join(audit())
    assert f"2 units of drop {drop.pk}, limited to 1" in found
    assert f"differs from drop {drop.pk} in paused" in found


def test_counting_people_without_a_limit_gives_each_of_them_one():
    sizes = [{"price": 100, "stock": 5}]
    product = create_product(title="Tee", variants=sizes, actor="test", limit_by=["email"])
    assert product.limit_per_customer == 1
    assert update_product(product_id=product.pk, limit_per_customer=None).limit_per_customer == 1
    cleared = update_product(product_id=product.pk, limit_per_customer=None, limit_by=[])
    assert cleared.limit_per_customer is None


def test_the_api_makes_shows_and_changes_one(staff_api):
    ids = [each.product_id for each in reversed(three_products())]
    body = {"title": "Summer 27", "products": ids, "starts_at": days(1), "admit_per_minute": 60}
    made = post(staff_api, "staff/drops/", body)
    assert (made.status_code, made.json()["slug"]) == (201, "summer-27")
    route = f"drops/{made.json()['id']}/"
    update_product(product_id=ids[1], status="draft")
    shown = api_client().get(f"/api/v1/{route}").json()
    assert (shown["products"], shown["sale"]) == ([ids[0], ids[2]], "upcoming")
    assert api_client().get("/api/v1/drops/").json()["results"] == [shown]
    assert post(staff_api, f"staff/{route}end/").json()["code"] == "wrong_state"
    sent_back = {**made.json(), "starts_at": days(-1), "paused": True}
    assert staff_api.patch(f"/api/v1/staff/{route}", sent_back).json()["sale"] == "paused"
    assert post(staff_api, f"staff/{route}end/").json()["sale"] == "ended"


def test_publishing_its_drafts_needs_the_right_to_change_products():
    draft = make_variant(product=make_product(status="draft"))
    body = {
        "title": "X",
        "products": [draft.product_id],
        "starts_at": days(1),
        "publish_drafts": True,
    }
    for rights, status in [([], 403), (["catalog.change_product"], 201)]:
        client = api_client(make_staff(["catalog.add_drop", *rights]))
        assert post(client, "staff/drops/", body).status_code == status


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"products": []}, "products"),
        ({"products": [999_999]}, "no product 999999"),
        ({"ends_at": "2030-01-01T00:00Z"}, "must end after it starts"),
        ({"announced_at": "2041-01-01T00:00Z"}, "announced by the time that it starts"),
        ({"limit_per_customer": 0}, "limit_per_customer"),
        ({"video_url": "javascript:alert(1)"}, "video_url"),
        ({"colour": "red"}, "colour"),
    ],
)
def test_the_api_names_what_is_wrong(staff_api, change, cause):
    body = {"title": "X", "products": [make_variant().product_id], "starts_at": "2040-01-01T00:00Z"}
    answer = post(staff_api, "staff/drops/", body | change)
    assert (answer.status_code, cause in answer.text) == (400, True)
    assert Product.objects.get().drop is None
