import pytest

from accounts.models import User
from branding.models import Consent, Page, TermsVersion
from branding.selectors import current_pages
from orders.models import Order
from orders.order_items import Terms
from privacy.erasing import erase_own_account
from privacy.exporting import export
from privacy.subjects import Subject
from shop.testing.factories import make_variant
from shop.testing.shopping import fresh, place, post, post_order
from tests.accounts.buyers import PASSWORD, AppBuyer
from tests.storefront.test_checkout import at_checkout, signed_in
from tests.support.candidates import closed_raffle, run
from tests.support.guests import EMAIL
from tests.support.pages import write_page, write_terms
from tests.support.tabs import Tab


def ticket():
    return make_variant(requires_shipping=False)


def test_without_terms_nobody_is_asked_and_a_digest_is_as_it_was():
    write_page("terms", role="terms", is_published=False)
    for tab in [Tab().open("/accounts/signup/"), at_checkout(ticket())]:
        assert "accept_terms" not in tab.answer.text
    assert "terms_version" not in Terms().for_digest()


def test_signing_up_records_the_version_shown_and_staff_and_the_export_see_it(admin_client):
    write_terms()
    write_page("privacy", role="privacy")
    tab = Tab().open("/accounts/signup/")
    assert "The Privacy says how we use your data" in tab.text
    typed = {"email": EMAIL, "password1": PASSWORD}
    assert "Accept the terms" in tab.press("Sign Up", **typed).text
    write_terms("Be kinder.")
    assert "terms have changed" in tab.press("Sign Up", **typed, accept_terms=1).text
    assert (tab.fields["email"], "accept_terms" in tab.fields) == (EMAIL, False)
    assert not User.objects.filter(email=EMAIL).exists()
    tab.press("Sign Up", **typed, accept_terms=2)
    user = Consent.objects.get(version=2).user
    page = admin_client.get(f"/admin/orders/order/customers/{user.pk}/")
    assert "version 2 of the terms" in page.text
    assert export(Subject([user.pk]), for_staff=False)["accepted_terms"][0]["version"] == 2
    erase_own_account(user)
    assert not Consent.objects.exists()


def test_an_app_may_send_consent_and_need_not():
    write_terms()
    write_terms("New")

    def sign_up(version):
        body = {"email": EMAIL, "password": PASSWORD, "terms_version": version}
        return AppBuyer().call("post", "auth/signup", **body)

    assert AppBuyer().sign_up("old@example.com").status_code == 200
    [error] = sign_up(1).json()["errors"]
    assert (error["code"], error["param"]) == ("terms_changed", "terms_version")
    assert sign_up(2).status_code == 200
    assert list(Consent.objects.values_list("user__email", "version")) == [(EMAIL, 2)]


def test_checkout_keeps_a_tick_until_the_terms_change(admin_client):
    tab = at_checkout(ticket())
    write_terms()
    assert "terms have changed" in tab.press("Place order", email=EMAIL).text
    assert "Accept the terms" in tab.press("Place order").text
    assert tab.press("Apply", accept_terms=1).fields["accept_terms"] == "1"
    write_terms("New")
    assert "terms have changed" in tab.press("Place order").text
    assert (tab.fields["email"], "accept_terms" in tab.fields) == (EMAIL, False)
    assert not Order.objects.exists()
    tab.send("Place order", accept_terms=2)
    write_terms("Newer")
    assert "terms that you accepted" in tab.press("Place order", accept_terms=2).text
    order = Order.objects.get(status="paid", terms_version=2, terms_accepted_at__isnull=False)
    page = admin_client.get(f"/admin/orders/order/{order.pk}/change/")
    assert "version 2 of the terms" in page.text


def test_new_terms_do_not_hide_a_new_total():
    write_terms()
    variant = ticket()
    tab = at_checkout(variant)
    assert "total has changed" not in tab.press("Place order", email=EMAIL).text
    write_terms("New")
    variant.price += 1900
    variant.save(update_fields=["price"])
    tab.press("Place order", accept_terms=1)
    assert ("terms have changed" in tab.text, tab.text.count("total has changed")) == (True, 1)
    assert "total has changed" not in tab.open("/checkout/").text


@pytest.mark.parametrize("ticked", ["x", "²", "9" * 30, "7"])
def test_a_tick_that_names_no_version_orders_nothing(ticked):
    write_terms()
    tab = at_checkout(ticket()).press("Place order", email=EMAIL, accept_terms=ticked)
    assert (tab.path, Order.objects.count()) == ("/checkout/", 0)


def test_a_shops_own_checkout_without_the_box_orders_nothing(settings, tmp_path):
    settings.TEMPLATES = [{**settings.TEMPLATES[0], "DIRS": [tmp_path]}]
    tab = at_checkout(ticket())
    write_terms()
    assert "accept them to go on" in tab.press("Place order", email=EMAIL).text
    assert not Order.objects.exists()


def test_the_winner_of_a_raffle_accepts_when_paying():
    write_terms()
    raffle, _ = closed_raffle(units=1, entries=1)
    run(raffle)
    order = Order.objects.get()
    tab = signed_in(order.customer).open(f"/orders/{order.pk}/")
    assert "Accept the terms" in tab.press("Pay").text
    write_terms("New")
    assert "terms have changed" in tab.press("Pay", accept_terms=1).text
    assert fresh(order).payments == []
    tab.press("Pay", accept_terms=2)
    assert (fresh(order).status, fresh(order).terms_version) == ("paid", 2)


def test_consent_in_the_api_is_optional_and_a_retry_outlives_the_terms(api, customer):
    variant = make_variant()
    assert post_order(api, variant, terms_version=1).status_code == 400
    write_terms()
    assert post_order(api, variant).json()["terms_version"] is None
    assert post_order(api, variant, key="k", terms_version=1).json()["terms_version"] == 1
    write_terms("New")
    assert post_order(api, variant, key="k", terms_version=1).status_code == 200
    assert post_order(api, variant, key="k", terms_version=2).status_code == 422
    refused = post_order(api, variant, terms_version=1).json()
    assert (refused["code"], refused["terms_version"]) == ("terms_changed", 2)
    order = place(variant, customer=customer)
    paid = post(api, f"orders/{order.pk}/pay/", {"token": "ok", "terms_version": 2}).json()
    assert (paid["status"], paid["terms_version"]) == ("paid", 2)


def test_terms_that_another_process_published_or_withdrew_refuse_nobody():
    write_terms()
    assert current_pages().terms.number == 1
    TermsVersion.objects.create(number=2, title="Terms", body="New")
    assert place(make_variant(), terms_version=2).terms_version == 2
    Page.objects.all().delete()
    assert place(make_variant(), terms_version=2).terms_version == 2
