import pytest
from django.utils import timezone

from audience.customers import change_tags
from audience.models import Contact
from catalog.errors import NotOnSale
from catalog.models import EarlyAccess
from orders.limits.early_access import Invitations, may_queue_early
from shop.testing.factories import make_customer, make_variant
from shop.testing.shopping import audit, place, post
from tests.support.admin import open_form, said, submit
from tests.support.drops import days, drop_of
from tests.support.early_access import open_early, upcoming_variant
from tests.support.guests import EMAIL, place_as_guest, verified_customer


def known(user, **facts):
    Contact.objects.create(email=user.email, **facts)
    return user


@pytest.mark.parametrize(
    ("terms", "facts"),
    [
        ({"tags": ["VIP", "press"]}, {"tags": ["a", "vip"]}),
        ({"past_buyers": True}, {"has_bought_elsewhere": True}),
    ],
)
def test_it_counts_only_for_an_account_that_has_proved_the_address(terms, facts):
    open_early(variant := upcoming_variant(), **terms)
    invited = known(verified_customer(), **facts)
    assert may_queue_early(room=variant.product_id, customer_id=invited.pk)
    assert place(variant, customer=invited).status == "pending"
    for other in [known(make_customer(), **facts), known(verified_customer(), tags=["other"])]:
        assert not may_queue_early(room=variant.product_id, customer_id=other.pk)
        with pytest.raises(NotOnSale):
            place(variant, customer=other)
    Contact.objects.create(email=EMAIL, **facts)
    with pytest.raises(NotOnSale):
        place_as_guest(variant)


def test_removing_a_tag_shuts_them_out_and_their_order_stands():
    open_early(variant := upcoming_variant(), tags=["vip"], units=5)
    place(variant, customer=(user := known(verified_customer(), tags=["vip"])))
    change_tags(Contact.objects.all(), remove=["vip"])
    with pytest.raises(NotOnSale):
        place(variant, customer=user)
    assert audit() == []


def test_tags_take_no_statement_of_their_own(django_assert_num_queries):
    open_early(variant := upcoming_variant(), tags=["vip"])
    users = [known(verified_customer(), tags=["vip"]) for _ in range(5)]
    invitations = Invitations([user.pk for user in users])
    with django_assert_num_queries(2):
        assert all(invitations.include(user, variant.product_id) for user in users)


def test_the_api_and_both_forms_take_tags(staff_api, admin_client):
    drop = drop_of(make_variant(), starts_at=days(1))
    path, now = f"staff/drops/{drop.pk}/early-access/", timezone.now().isoformat()
    assert post(staff_api, path, {"starts_at": now, "tags": ["VIP"]}).json()["tags"] == ["vip"]
    too_many = {"starts_at": now, "emails": [f"{n}@example.com" for n in range(10_001)]}
    assert "with a tag" in post(staff_api, path, too_many).text
    own = open_early(upcoming_variant(), tags=["vip"])
    for page in [f"drop/{drop.pk}", f"earlyaccess/{own.pk}"]:
        url = f"/admin/catalog/{page}/change/"
        assert "Mail the invited" in admin_client.get(url).text
        assert open_form(admin_client, url)["tags"] == "vip"
        assert "“press” yet" in str(said(submit(admin_client, url, tags="vip, Press")))
    assert [each.tags for each in EarlyAccess.objects.all()] == [["press", "vip"]] * 2
    assert open_form(admin_client, f"/admin/catalog/drop/add/?again={drop.pk}")["tags"]
