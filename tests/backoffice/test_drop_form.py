from datetime import timedelta

import pytest
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from backoffice.catalog.sale_labels import drop_badge
from catalog.early_access import set_early_access
from catalog.models import Drop, EarlyAccess, Product
from drops.services import create_drop, end_drop, update_drop
from shop.testing.factories import make_product, make_staff, make_variant
from shop.testing.shopping import pay, place
from tests.support.admin import act, form_on, open_form, said, submit
from tests.support.database import statements_of
from tests.support.early_access import open_early, open_to_all, upcoming_variant
from tests.support.pictures import picture_file

DROPS, PRODUCTS = "/admin/catalog/drop/", "/admin/catalog/product/"
ADD = f"{DROPS}add/"
NEW_PRODUCT = {"title": "Cap", "variants-0-price": "20", "variants-0-opening_stock": "5"}


def in_hours(hours):
    return timezone.now().replace(microsecond=0) + timedelta(hours=hours)


def typed(**hours):
    """Times as the form's two inputs hold them."""
    moments = {name: timezone.localtime(in_hours(each)) for name, each in hours.items()}
    return {
        f"{name}_{part}": moment.strftime(pattern)
        for name, moment in moments.items()
        for part, pattern in enumerate(["%Y-%m-%d", "%H:%M:%S"])
    }


def products(how_many, **fields):
    return [make_variant(product=make_product(**fields)).product_id for _ in range(how_many)]


def a_drop(hours=24, **fields):
    fields["products"] = fields.get("products") or products(2)
    return create_drop(**{"title": "Summer", "starts_at": in_hours(hours), **fields})


def form_of(drop):
    return f"{DROPS}{drop.pk}/change/"


def lineup(drop):
    return list(drop.items.values_list("product", flat=True))


def statuses():
    return list(Product.objects.order_by("pk").values_list("status", flat=True))


def test_one_form_makes_a_drop_with_its_picture_and_early_access(admin_client):
    first, second, third = products(3, status="draft")
    saved = submit(
        admin_client,
        ADD,
        title="Summer",
        lineup=[third, first, second],
        admit_per_minute=60,
        limit_per_customer=2,
        story="<p>Linen</p>",
        emails="kim@example.com",
        file=SimpleUploadedFile("list", b"lee@example.com"),
        units=4,
        **{"picture_url-file": picture_file("navy", (400, 200))},
        **typed(announced_at=1, early_starts_at=2, starts_at=3),
    )
    drop = Drop.objects.get()
    assert (saved.url, drop.slug, lineup(drop)) == (form_of(drop), "summer", [third, first, second])
    assert "uploads" in drop.picture_url
    access = drop.early_access
    assert (access.emails, access.units) == (["kim@example.com", "lee@example.com"], 4)
    assert statuses() == ["published"] * 3
    assert not any(product.is_public for product in Product.objects.all())
    assert "Not announced" in admin_client.get(DROPS).text


@pytest.mark.parametrize(
    ("wrong", "told"),
    [
        ({"lineup": ["x", "9" * 30]}, "Tick at least one product"),
        ({"lineup": [2**40]}, "There is no product"),
        ({"starts_at": -24}, "To open at once"),
        ({"ends_at": -1}, "To stop selling at once"),
        ({"ends_at": 1}, "must end after it starts"),
        ({"announced_at": 9}, "must be announced by"),
        ({"early_starts_at": 9, "code": "A"}, "must start before the sale"),
        ({"early_starts_at": 1}, "Invite past buyers"),
        ({"code": "A"}, "Give a start, or invite nobody"),
    ],
)
def test_a_mistake_is_explained_and_nothing_is_saved_or_lost(admin_client, wrong, told):
    given = {"title": "Summer", "lineup": products(2, status="draft")[::-1], "starts_at": 5} | wrong
    times = {name: given.pop(name) for name in list(given) if name.endswith("_at")}
    page = submit(admin_client, ADD, **given, **typed(**times))
    assert told in page.text
    assert (Drop.objects.count(), statuses()) == (0, ["draft"] * 2)
    if "lineup" not in wrong:
        assert form_on(page)["lineup"] == [str(pk) for pk in given["lineup"]]


def test_a_stale_tab_undoes_nothing_that_it_did_not_edit(admin_client):
    drop = a_drop()
    set_early_access(drop_id=drop.pk, starts_at=in_hours(1), code="OLD")
    stale, longer = open_form(admin_client, form_of(drop)), [*lineup(drop), *products(1)]
    update_drop(drop_id=drop.pk, products=longer, paused=True, limit_per_customer=3)
    set_early_access(drop_id=drop.pk, starts_at=in_hours(2), code="NEW")
    Product.objects.filter(pk=longer[0]).update(status="draft")
    assert submit(admin_client, form_of(drop), stale, title="Winter", units=5).status_code == 302
    drop = Drop.objects.get()
    assert (drop.title, drop.paused, drop.limit_per_customer) == ("Winter", True, 3)
    assert (drop.early_access.code, drop.early_access.units) == ("NEW", 5)
    assert (lineup(drop), statuses()[0]) == (longer, "draft")


def test_two_edits_of_the_list_clash_and_a_removed_product_is_not_left_on_sale(admin_client):
    drop = a_drop()
    first, second = lineup(drop)
    stale = open_form(admin_client, form_of(drop))
    submit(admin_client, form_of(drop), lineup=[second, first])
    warned = submit(admin_client, form_of(drop), stale, lineup=[first])
    assert ("Somebody changed this" in warned.text, lineup(drop)) == (True, [second, first])
    assert "is a draft again" in said(submit(admin_client, form_of(drop), form_on(warned)))[0]
    assert (lineup(drop), statuses()) == ([first], ["published", "draft"])


def test_drafts_that_were_left_so_are_published_only_by_a_new_tick(admin_client):
    drop = a_drop(products=products(1, status="draft"))
    submit(admin_client, form_of(drop), title="Winter")
    assert statuses() == ["draft"]
    submit(admin_client, form_of(drop), publish_drafts="on")
    assert statuses() == ["published"]


def test_early_access_that_is_over_says_so_and_needs_a_new_start(admin_client):
    drop = a_drop()
    set_early_access(drop_id=drop.pk, starts_at=in_hours(-2), code="OLD")
    stale = open_form(admin_client, form_of(drop))
    update_drop(drop_id=drop.pk, starts_at=in_hours(-1))
    assert "since you opened" in submit(admin_client, form_of(drop), stale, code="NEW").text
    assert "This early access is over" in admin_client.get(form_of(drop)).text
    submit(admin_client, form_of(drop), **typed(starts_at=48))
    assert "Give a start" in submit(admin_client, form_of(drop), code="NEW").text
    assert Drop.objects.get().early_access_at is None
    submit(admin_client, form_of(drop), **typed(early_starts_at=47))
    assert Drop.objects.get().early_access_at > in_hours(46)
    listed = f"/admin/catalog/earlyaccess/{EarlyAccess.objects.get().pk}/change/"
    assert admin_client.get(listed).url == form_of(drop)
    submit(admin_client, form_of(drop), early_starts_at_0="", early_starts_at_1="")
    assert not EarlyAccess.objects.exists()


def test_a_products_own_early_access_is_not_reopened_by_a_small_edit(admin_client):
    variant = upcoming_variant()
    url = f"/admin/catalog/earlyaccess/{open_early(variant, code='OLD').pk}/change/"
    open_to_all(variant)
    submit(admin_client, f"{PRODUCTS}{variant.product_id}/change/", **typed(sale_starts_at=48))
    assert "This early access is over" in submit(admin_client, url, code="NEW").text
    assert Product.objects.get().early_access_at is None


def test_pausing_resuming_and_ending_reach_every_product_and_bear_a_second_tap(admin_client):
    drop = a_drop(hours=-1)
    pause, end = f"{DROPS}{drop.pk}/pause/", f"{DROPS}{drop.pk}/end/"
    admin_client.get(pause)
    assert not Product.objects.filter(paused=True).exists()
    admin_client.post(pause)
    assert said(admin_client.post(pause))[-1] == "Summer is paused already."
    assert Product.objects.filter(paused=True).count() == 2
    admin_client.post(pause, {"resume": ""})
    assert "End “Summer” now?" in admin_client.get(end).text
    assert Product.objects.filter(paused=False, sale_ends_at=None).count() == 2
    admin_client.post(end)
    assert said(admin_client.post(end))[-1] == "Summer has ended already."
    assert not Product.objects.filter(sale_ends_at=None).exists()


def test_drop_again_copies_all_but_the_times_the_address_and_the_code(admin_client):
    page = {"story": "<p>Linen</p>", "picture_url": "https://example.com/linen.jpg"}
    old = a_drop(limit_per_customer=2, products=products(2)[::-1], **page)
    set_early_access(drop_id=old.pk, starts_at=in_hours(-2), code="OLD", emails=["a@example.com"])
    update_drop(drop_id=old.pk, starts_at=in_hours(-1))
    url, times = f"{ADD}?again={old.pk}", typed(early_starts_at=23, starts_at=24)
    assert "“Summer”, which has not ended" in submit(admin_client, url, **times).text
    end_drop(drop_id=old.pk)
    assert open_form(admin_client, url)["starts_at_0"] == ""
    submit(admin_client, url, **times)
    new = Drop.objects.exclude(pk=old.pk).get()
    assert (new.slug, new.story, new.limit_per_customer) == ("summer-2", old.story, 2)
    assert (lineup(new), new.picture_url, new.ends_at) == (lineup(old), old.picture_url, None)
    assert (new.early_access.emails, new.early_access.code) == (["a@example.com"], "")


def test_a_drop_is_deleted_unless_it_has_orders(admin_client):
    variant = make_variant()
    coming, sold = a_drop(), a_drop(hours=-1, products=[variant.product_id])
    place(variant)
    assert "become drafts" in admin_client.get(f"{DROPS}{coming.pk}/delete/").text
    for drop in [coming, sold]:
        answer = admin_client.post(f"{DROPS}{drop.pk}/delete/", {"post": "yes"})
    assert ("stays on record" in said(answer)[-1], Drop.objects.get()) == (True, sold)


def test_the_picker_searches_and_names_the_drop_that_has_a_product(admin_client):
    a_drop(products=products(1, title="Linen cap"))
    [shirt], _others = products(1, title="Linen <b>shirt"), products(9)
    find = f"{DROPS}products/"
    assert "Linen" not in admin_client.get(find).text
    found = admin_client.get(find, {"q": "linen\0"}).text
    assert ("Already in Summer" in found, "Linen &lt;b&gt;shirt" in found) == (True, True)
    assert "shirt" not in admin_client.get(find, {"q": "linen", "chosen": f"x,{shirt}"}).text


def test_the_form_costs_no_more_for_more_products(admin_client):
    small, large = a_drop(), a_drop(products=products(12))
    admin_client.get(form_of(small))
    assert statements_of(lambda: admin_client.get(form_of(large))) == statements_of(
        lambda: admin_client.get(form_of(small))
    )


def test_staff_do_only_what_their_permissions_allow(client):
    drop = a_drop(hours=-1, products=products(1, status="draft"))
    client.force_login(make_staff(["catalog.view_drop"]))
    assert "Pause the sale" not in client.get(form_of(drop)).text
    for path in ["products/", f"{drop.pk}/pause/", f"{drop.pk}/end/", f"{drop.pk}/change/"]:
        assert client.post(DROPS + path).status_code == 403
    client.force_login(make_staff(["catalog.change_drop"]))
    beyond = {"publish_drafts": "on", "code": "A", **typed(early_starts_at=-2)}
    assert submit(client, form_of(drop), title="Winter", **beyond).status_code == 302
    assert (statuses(), EarlyAccess.objects.count()) == (["draft"], 0)


def test_a_products_form_leaves_its_times_to_its_drop(admin_client):
    [pk] = products(1)
    url = f"{PRODUCTS}{pk}/change/"
    stale, drop = open_form(admin_client, url), a_drop(products=[pk], admit_per_minute=60)
    assert form_of(drop) in admin_client.get(url).text
    assert not {"sale_starts_at_0", "admit_per_minute"} & open_form(admin_client, url).keys()
    assert "sets this" in submit(admin_client, url, stale, paused="on").text
    assert submit(admin_client, url, stale, title="Cap").status_code == 302
    product = Product.objects.get()
    assert (product.title, product.sale_starts_at) == ("Cap", drop.starts_at)
    assert "is in the drop “Summer”" in act(admin_client, PRODUCTS, "pause", product)[-1]
    early = {"product": pk, "code": "A", **typed(starts_at=1)}
    refused = submit(admin_client, "/admin/catalog/earlyaccess/add/", **early)
    assert "Give the drop early access instead" in refused.text


def test_a_products_tab_from_before_the_end_does_not_put_it_on_sale_again(admin_client):
    drop = a_drop(hours=-1, admit_per_minute=60)
    url = f"{PRODUCTS}{lineup(drop)[0]}/change/"
    stale = open_form(admin_client, url)
    end_drop(drop_id=drop.pk)
    submit(admin_client, url, stale, title="Cap")
    assert Product.objects.get(title="Cap").sale_ends_at == Drop.objects.get().ends_at


def test_a_new_product_joins_a_coming_drop_and_so_does_the_next(admin_client):
    drop = a_drop(announced_at=in_hours(1))
    url = f"{PRODUCTS}add/?joins_drop={drop.pk}"
    following = submit(admin_client, url, **NEW_PRODUCT, _addanother="").url
    cap = Product.objects.get(title="Cap")
    assert (lineup(drop)[-1], cap.is_published, cap.is_public) == (cap.pk, True, False)
    form = open_form(admin_client, following)
    update_drop(drop_id=drop.pk, announced_at=None, starts_at=in_hours(-1))
    assert "That drop has opened" in submit(admin_client, following, form, **NEW_PRODUCT).text
    assert Product.objects.count() == 3
    assert open_form(admin_client, following)["status"] == "draft"


def test_ticked_products_start_a_new_drop(admin_client):
    ids = products(2)
    form = admin_client.post(
        PRODUCTS, {"action": "make_drop", "_selected_action": ids}, follow=True
    )
    assert form_on(form)["lineup"] == [str(pk) for pk in ids]


def test_counting_people_without_a_limit_says_that_the_limit_is_one(admin_client):
    saved = submit(admin_client, f"{PRODUCTS}add/", **NEW_PRODUCT, limit_by="phone")
    assert "The limit per customer is 1" in said(saved)[0]


@pytest.mark.parametrize(("back", "reached"), [(DROPS, DROPS), ("//example.com/admin/", PRODUCTS)])
def test_a_form_returns_only_to_a_page_of_the_admin(admin_client, back, reached):
    assert submit(admin_client, f"{PRODUCTS}add/?next={back}", **NEW_PRODUCT).url == reached


def test_the_dashboard_shows_a_drop_once_with_what_it_has_sold(admin_client):
    variant = make_variant(stock=10)
    pay(place(variant))
    drop = a_drop(hours=-1, products=[variant.product_id, *products(1)])
    pay(place((variant, 2)))
    place((variant, 3))
    update_drop(drop_id=drop.pk, admit_per_minute=60)
    cache.clear()
    live = admin_client.get("/admin/").context["live"]
    [card] = live["drops"]
    assert (card["available"], card["held"], card["sold"], live["queues"]) == (14, 3, 2, [])


def test_the_list_says_how_each_drop_stands(admin_client):
    def empty():
        return make_variant(stock=0).product_id

    drops = {
        "Upcoming": a_drop(products=[*products(1), empty()]),
        "Upcoming, no stock": a_drop(products=[empty()]),
        "Unpublished": a_drop(hours=-1, products=products(1, status="draft")),
        "Paused": a_drop(paused=True),
        "Open": a_drop(hours=-1, products=[*products(1), empty()]),
        "Sold out": a_drop(hours=-1, products=[empty()]),
        "Ended": a_drop(hours=-2, ends_at=in_hours(-1)),
        "Early access": a_drop(),
    }
    set_early_access(drop_id=drops["Early access"].pk, starts_at=in_hours(-1), code="A")
    listed = admin_client.get(DROPS).context["cl"].result_list
    assert {drop_badge(drop).label: drop for drop in listed} == drops


def test_it_says_which_public_products_an_announcement_hides(admin_client):
    lineup = [*products(1, title="Tee"), *products(1, title="Cap", status="draft")]
    times = typed(starts_at=48, announced_at=24)
    saved = submit(admin_client, ADD, title="Summer", lineup=lineup, **times)
    assert "are now hidden until the announcement: Tee. " in " ".join(said(saved))


def test_one_with_orders_offers_no_deletion(admin_client):
    variant = make_variant()
    drop = a_drop(-1, products=[variant.product_id])
    assert f"{drop.pk}/delete/" in admin_client.get(form_of(drop)).text
    place(variant)
    assert f"{drop.pk}/delete/" not in admin_client.get(form_of(drop)).text


def test_a_drop_is_planned_of_all_the_drafts_that_were_just_added(admin_client):
    url = f"{PRODUCTS}add/"
    for title, button in [("A", "_addanother"), ("B", "_addanother"), ("C", "_drop")]:
        fields = NEW_PRODUCT | {"title": title, "status": "draft", button: ""}
        url = submit(admin_client, url, **fields).url
    ids = Product.objects.order_by("pk").values_list("pk", flat=True)
    assert url == f"{ADD}?products={'%2C'.join(map(str, ids))}"
