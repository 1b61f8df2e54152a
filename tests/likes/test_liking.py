import pytest
from django.core.management import call_command

from accounts.models import User
from catalog.models import Brand, Product
from likes.models import Like
from likes.services import like, prune_likes
from shop.testing.factories import make_customers, make_product
from shop.testing.shopping import audit
from tests.support.database import statements_of


@pytest.fixture(params=["product", "brand"])
def url(request):
    target = make_product() if request.param == "product" else Brand.objects.create(name="Brand")
    return f"/api/v1/likes/{request.param}/{target.pk}/"


def test_liking_and_unliking_can_be_repeated(api, url):
    assert [api.put(url).json() for _ in range(2)] == [{"liked": True, "like_count": 1}] * 2
    assert len(api.get("/api/v1/likes/").json()["results"]) == 1
    assert [api.delete(url).json() for _ in range(2)] == [{"liked": False, "like_count": 0}] * 2


def test_a_like_takes_at_most_six_statements(api, url):
    assert statements_of(lambda: api.put(url)) <= 6
    assert statements_of(lambda: api.delete(url)) <= 6


def test_a_draft_cannot_be_liked(api):
    assert api.put(f"/api/v1/likes/product/{make_product(status='draft').pk}/").status_code == 404
    assert not Like.objects.exists()


def test_the_list_costs_no_more_for_being_longer(api):
    costs = set()
    for _ in range(3):
        api.put(f"/api/v1/likes/product/{make_product().pk}/")
        costs.add(statements_of(lambda: api.get("/api/v1/likes/")))
    assert len(costs) == 1


def test_deleting_customers_by_any_door_takes_their_likes_off(admin_client):
    product, brand = make_product(), Brand.objects.create(name="Brand")
    one, two, three, four, _ = fans = make_customers(5)
    for fan in fans:
        like(user_id=fan.pk, target_type="product", target_id=product.pk)
        like(user_id=fan.pk, target_type="brand", target_id=brand.pk)
    admin_client.get(f"/admin/accounts/user/{one.pk}/delete/")
    assert Product.objects.get().like_count == 5
    admin_client.post(f"/admin/accounts/user/{one.pk}/delete/", {"post": "yes"})
    User.objects.filter(pk__in=[two.pk, three.pk]).delete()
    four.delete()
    assert (Product.objects.get().like_count, Brand.objects.get().like_count) == (1, 1)
    assert audit() == []


def test_the_likes_of_a_deleted_product_are_hidden_and_then_pruned(api):
    gone, kept = make_product(), make_product()
    for product in (gone, kept):
        api.put(f"/api/v1/likes/product/{product.pk}/")
    gone.delete()
    assert [each["name"] for each in api.get("/api/v1/likes/").json()["results"]] == [kept.title]
    assert audit() == []
    prune_likes()
    assert Like.objects.get().target_id == kept.pk


def test_the_audit_repairs_a_count_on_request(api, url):
    api.put(url)
    Product.objects.update(like_count=9)
    Brand.objects.update(like_count=9)
    assert len(audit()) == 1
    call_command("audit", "--repair-likes")
    assert api.put(url).json()["like_count"] == 1
