import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from catalog.models import Product, ProductImage, Variant
from catalog.services import update_product, update_variant
from core.uploads import Picture
from shop.testing.factories import make_customer, make_staff, make_variant
from spreadsheets.catalog import export_products
from spreadsheets.tables.writer import csv_chunks
from tests.support.admin import form_on, open_form, said, submit
from tests.support.pictures import picture_file

ADD, UPLOAD = "/admin/catalog/product/add/", "/admin/catalog/product/photos/"
FRONT, BACK = (Picture(digit * 32, 1536, 2048, "jpg") for digit in "12")


@pytest.fixture
def product():
    """Black and white, in two sizes, with two photos."""
    product = make_variant(options={"Colour": "Black", "Size": "S"}).product
    for colour, size in [("Black", "M"), ("White", "S"), ("White", "M")]:
        make_variant(product=product, options={"Colour": colour, "Size": size})
    images = [{"url": FRONT.path}, {"url": BACK.path}]
    return update_product(product_id=product.pk, images=images, option_names=["Colour", "Size"])


def page_of(product):
    return f"/admin/catalog/product/{product.pk}/change/"


def upload(api, product_id, file):
    return api.post(f"/api/v1/staff/products/{product_id}/images/", {"file": file}, "multipart")


def photos():
    return list(ProductImage.objects.values_list("url", flat=True))


def ties():
    return list(Variant.objects.values_list("image_url", flat=True))


def test_an_upload_works_at_once_and_is_kept_when_it_is_sent_back(staff_api, client, product):
    response = upload(staff_api, product.pk, picture_file())
    added, url = ProductImage.objects.last(), response.json()["url"]
    assert (response.status_code, response.json()["id"]) == (201, added.pk)
    assert url == f"http://127.0.0.1:8000{added.url}"
    assert client.get(url).status_code == 200

    images = [{"url": url, "alt": "Red"}, {"url": "https://example.com/a.jpg", "alt": ""}]
    staff_api.patch(f"/api/v1/staff/products/{product.pk}/", {"images": images})
    staff_api.patch(f"/api/v1/staff/variants/{Variant.objects.first().pk}/", {"image_url": url})

    shown = client.get(f"/api/v1/products/{product.pk}/").json()
    assert (shown["images"], shown["variants"][0]["image_url"]) == (images, url)
    assert (photos()[0], ties()[0]) == (added.url, added.url)
    # Under the shop's former host it is still the upload, but another shop's upload is not.
    former, foreign = f"https://old.example{added.url}", f"https://other.example{FRONT.path}"
    update_product(product_id=product.pk, images=[{"url": former}, {"url": foreign}])
    assert photos() == [added.url, foreign]


def test_the_api_refuses_what_is_not_a_photo_of_a_product(staff_api, product):
    refused = upload(staff_api, product.pk, SimpleUploadedFile("a.jpg", b"Hello"))
    assert (refused.status_code, list(refused.json()["errors"])) == (400, ["file"])
    assert upload(staff_api, product.pk, "text").status_code == 400
    assert upload(staff_api, product.pk + 1, picture_file()).status_code == 404
    assert photos() == [FRONT.path, BACK.path]


def test_an_export_has_whole_urls_and_importing_it_keeps_the_uploads(product, tmp_path):
    update_variant(variant_id=Variant.objects.first().pk, image_url=BACK.path)
    (file := tmp_path / "catalog.csv").write_text("".join(csv_chunks(export_products())))
    assert file.read_text().count(BACK.absolute_url) == 2
    update_product(product_id=product.pk, images=[])
    Variant.objects.update(image_url="")
    call_command("import_products", str(file))
    assert (photos(), ties()) == ([FRONT.path, BACK.path], [BACK.path, "", "", ""])


def test_pages_offer_copies_and_the_cart_shows_the_variants_photo(client, product, settings):
    settings.SHOP_UPLOADS_URL = "https://cdn.example/"
    variant = update_variant(variant_id=Variant.objects.first().pk, image_url=BACK.path)
    assert f"https://cdn.example/{FRONT.copy_name(480)} 480w" in client.get("/").text
    assert f'data-variants="{variant.pk}"' in client.get(f"/products/{product.handle}/").text
    client.force_login(make_customer())
    client.post("/cart/line/", {"variant": variant.pk, "quantity": 1, "press": ""})
    cart = client.get("/cart/").text
    assert (BACK.srcset in cart, FRONT.srcset in cart) == (True, False)


def test_a_new_products_photo_survives_an_error_and_is_saved_once(admin_client):
    path = admin_client.post(UPLOAD, {"file": picture_file()}).json()["path"]
    typed = {"handle": "tee", "variants-0-price": "10", "variants-0-options": "Colour: Red"}
    typed |= {"images-TOTAL_FORMS": "1", "images-0-url": path, "images-0-position": "0"}
    refused = submit(admin_client, ADD, **typed, **{"images-0-shown_for": "red"})
    assert Picture.at(path).copy_url(480) in refused.text
    for _ in range(2):
        submit(admin_client, ADD, form_on(refused), title="Tee")
    assert (photos(), ties(), Product.objects.count()) == ([path], [path], 1)


def test_a_photo_is_shown_for_an_option_or_a_variant_until_it_is_removed(admin_client, product):
    typed = {"images-0-shown_for": "black", "images-1-shown_for": "White / M;"}
    submit(admin_client, page_of(product), **typed)
    assert ties() == [FRONT.path, FRONT.path, "", BACK.path]
    form = open_form(admin_client, page_of(product))
    assert [form[name] for name in typed] == ["Black", "White / M"]
    submit(admin_client, page_of(product), **{"images-0-DELETE": "on", "images-1-shown_for": ""})
    assert (photos(), ties()) == ([BACK.path], [""] * 4)


@pytest.mark.parametrize(("name", "reason"), [("Blue", "no variant is"), ("S", "has one photo")])
def test_a_tie_that_cannot_be_made_is_explained(admin_client, product, name, reason):
    typed = {"images-0-shown_for": "Black", "images-1-shown_for": name}
    refused = submit(admin_client, page_of(product), **typed)
    assert reason in said(refused)[0]
    assert ties() == [""] * 4
    submit(admin_client, page_of(product), form_on(refused), **{"images-1-shown_for": "White"})
    assert ties() == [FRONT.path] * 2 + [BACK.path] * 2


def test_a_stale_tab_keeps_a_colleagues_ties_and_photos(admin_client, product):
    stale = open_form(admin_client, page_of(product))
    submit(admin_client, page_of(product), **{"images-0-shown_for": "Black"})
    ProductImage.objects.create(product=product, url="/new.png", position=2)
    submit(admin_client, page_of(product), stale, **{"images-0-alt": "Front"})
    assert (len(photos()), ties()[0], ProductImage.objects.first().alt) == (3, FRONT.path, "Front")


def test_staff_who_may_only_look_see_photos_and_cannot_upload(client, product):
    client.force_login(make_staff(["catalog.view_product", "catalog.view_productimage"]))
    page = client.get(page_of(product)).text
    assert FRONT.copy_url(480) in page
    assert "images-0-alt" not in page
    assert "Add photos" not in page
    assert client.post(UPLOAD, {"file": picture_file()}).status_code == 403
