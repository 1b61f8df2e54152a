"""Migrations that repair what an unfinished change of address left behind."""

from allauth.account.models import EmailAddress
from django.contrib.auth.hashers import make_password
from django.utils import timezone

from accounts.models import User
from orders.models import Order
from tests.accounts.buyers import PASSWORD, AppBuyer
from tests.support.migrating import migrated_back_to

RELEASED = [("accounts", "0001_initial"), ("orders", "0001_initial")]


def account(apps, email, *addresses):
    """Each address is (email, verified, primary)."""
    users = apps.get_model("accounts", "User").objects
    user = users.create(email=email, password=make_password(PASSWORD))
    for address, verified, primary in addresses:
        EmailAddress.objects.create(
            user_id=user.pk, email=address, verified=verified, primary=primary
        )
    return user


def order(apps, customer, email, status="paid"):
    orders = apps.get_model("orders", "Order").objects
    amounts = {"currency": "USD", "subtotal": 1, "total": 1, "expires_at": timezone.now()}
    return orders.create(
        customer=customer, email=email, status=status, request_id=orders.count(), **amounts
    )


def emails(model):
    return list(model.objects.order_by("pk").values_list("email", flat=True))


def addresses(user):
    rows = EmailAddress.objects.filter(user_id=user.pk).order_by("pk")
    return list(rows.values_list("email", "verified", "primary"))


def test_accounts_and_orders_get_their_addresses_back():
    with migrated_back_to(*RELEASED) as apps:
        emptied = account(apps, "", ("new@example.com", False, False))
        moved = account(apps, "moved@example.com", ("moved@example.com", True, True))
        order(apps, emptied, "")
        order(apps, moved, "", "shipped")
        order(apps, moved, "before@example.com")
        order(apps, moved, "before@example.com", "shipped")
        order(apps, None, "gone@example.com")
    assert emails(User) == ["new@example.com", "moved@example.com"]
    assert addresses(emptied) == [("new@example.com", False, True)]
    names = [email.removesuffix("@example.com") for email in emails(Order)]
    assert names == ["new", "moved", "moved", "moved", "gone"]
    assert "from before@example.com" in Order.objects.order_by("pk")[3].timeline.last().text


def test_an_account_that_another_locked_out_can_sign_in_again():
    mine, theirs = "mine@example.com", "theirs@example.com"
    with migrated_back_to(*RELEASED) as apps:
        locked_out = account(apps, theirs, (theirs, False, True))
        half_saved = account(apps, mine, (mine, True, False), (theirs, True, True))
        emptied = account(apps, "", (theirs, False, False))
        User.objects.exclude(pk=locked_out.pk).update(password=make_password("another one"))
        order(apps, emptied, "")
    assert AppBuyer().sign_in(theirs).json()["data"]["user"]["id"] == locked_out.pk
    assert addresses(half_saved) == [(mine, True, True), (theirs, False, False)]
    assert (emails(User), emails(Order)) == ([theirs, mine, ""], [""])
