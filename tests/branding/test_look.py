"""Typefaces, the switches for likes and coupons, and pictures in texts and at checkout."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from branding.models import Typeface
from catalog.models import Product, ProductImage, Variant
from core.models import TrackedUpload
from core.safe_html import sanitise, with_whole_addresses
from likes.models import Like
from shop.testing.factories import make_staff, make_variant
from tests.support.pictures import picture_file

UPLOAD = "/admin/branding/page/pictures/"
STEM = f"/uploads/{'a' * 32}-200x100"


@pytest.fixture
def buyer(customer):
    client = Client()
    client.force_login(customer)
    return client


def put_in_cart(client, *variants):
    for each in variants:
        client.post("/cart/line/", {"variant": each.pk, "quantity": 1, "press": ""})


def test_every_typeface_has_its_rule_its_files_and_its_licence(save, client):
    css = client.get("/static/storefront/shop.css").getvalue().decode()
    assert {"system", *re.findall(r'data-typeface="(\w+)"', css)} == set(Typeface.values)
    for name, weight in re.findall(r'url\("(fonts/[a-z-]+)-(\d+)\.woff2', css):
        assert client.get(f"/static/storefront/{name}-{weight}.woff2").getvalue()[:4] == b"wOF2"
        assert b"Open Font" in client.get(f"/static/storefront/{name}-LICENSE.txt").getvalue()
    save(typeface="archivo")
    assert 'data-typeface="archivo"' in client.get("/").text


@pytest.mark.parametrize(
    ("name", "signs"), [("likes", "/likes/|♥|♡|Most liked"), ("coupons", "(?i)coupon")]
)
def test_a_switch_hides_its_feature_on_every_page(save, buyer, name, signs):
    variant = make_variant()
    Product.objects.update(like_count=3)
    put_in_cart(buyer, variant)
    pages = ["/", f"/products/{variant.product.handle}/", "/cart/", "/checkout/"]

    def showing():
        return [bool(re.search(signs, buyer.get(each).text)) for each in pages]

    save(**{"menu-0-label": "Ours", "menu-0-url": f"/{name}/"})
    assert showing() == [True] * 4
    save(**{f"shows_{name}": ""})
    assert showing() == [False] * 4
    assert buyer.get(f"/{name}/").status_code == 404


def test_a_heart_on_an_old_page_stores_no_like(save, buyer):
    save(shows_likes="")
    buyer.post(f"/likes/product/{make_variant().product_id}/", {"liked": "yes"})
    assert not Like.objects.exists()


def test_a_code_that_was_typed_before_the_switch_can_be_removed(save, buyer):
    put_in_cart(buyer, make_variant())
    buyer.post("/checkout/", {"coupon": "OLD", "update": ""})
    save(shows_coupons="")
    assert 'name="coupon" value="OLD"' in buyer.get("/checkout/").text


def test_checkout_shows_the_variants_picture_or_else_the_cover(buyer):
    own, covered, bare = (make_variant() for _ in range(3))
    Variant.objects.filter(pk=own.pk).update(image_url="/own.jpg")
    for product in [own.product, covered.product]:
        ProductImage.objects.create(product=product, url="/back.jpg", position=1)
        ProductImage.objects.create(product=product, url="/cover.jpg", position=0)
    put_in_cart(buyer, own, covered, bare)
    shown = re.findall(r'class="picture" src="(.*?)"', buyer.get("/checkout/").text)
    assert shown == ["/own.jpg", "/cover.jpg"]


def test_only_staff_who_write_texts_upload_and_only_pictures(client):
    client.force_login(make_staff(["catalog.view_product"]))
    assert client.post(UPLOAD, {"file": picture_file()}).status_code == 403
    client.force_login(make_staff(["branding.change_page"]))
    refused = client.post(UPLOAD, {"file": SimpleUploadedFile("a.jpg", b"<svg/>")})
    assert "not a JPEG" in refused.json()["detail"]
    path = client.post(UPLOAD, {"file": picture_file()}).json()["path"]
    assert TrackedUpload.objects.get().path == path


def test_an_uploaded_picture_in_a_text_loads_at_the_screens_size(settings):
    shown = sanitise(f'<img src="{STEM}.jpg" alt="a &quot; b" onerror="x">')
    assert shown == (
        f'<img alt="a &quot; b" src="{STEM}.jpg" width="200" height="100" '
        f'srcset="{STEM}-160.webp 160w, {STEM}-200.webp 200w" '
        'sizes="(max-width: 48rem) 100vw, 44rem" loading="lazy">'
    )
    assert with_whole_addresses(shown) == shown.replace(STEM, settings.SHOP_URL + STEM)
    assert "height" not in sanitise(f'<img src="{STEM}.jpg" width="50">')
    assert sanitise(other := f'<img src="https://example.com{STEM}.jpg">') == other
