"""The demo shop's name, announcement, menu and pages."""

from django.conf import settings

from branding.cache import forget_on_commit
from branding.models import Branding, Page
from branding.pages import publish_edit

_EXAMPLE = "<p><em>This is an example. Write your own under Pages in the admin.</em></p>"
_PAGES = [
    {
        "title": "Terms of sale",
        "slug": "terms",
        "role": Page.Role.TERMS,
        "body": "<h2>Orders</h2><p>We hold your items while you pay. If the time runs out, they "
        "go back on sale.</p><h2>Limits</h2><p>Some drops are limited to one a person. We may "
        "cancel and refund orders that get around a limit.</p><h2>Pre-orders</h2><p>You pay at "
        "once, and we write to you if the ship date moves.</p>",
    },
    {
        "title": "Privacy policy",
        "slug": "privacy",
        "role": Page.Role.PRIVACY,
        "body": "<p>We keep your e-mail address, your delivery address and your orders, and use "
        "them to send what you buy.</p><p>Sign in to download or erase "
        '<a href="/accounts/data/">your data</a>.</p>',
    },
    {
        "title": "Returns",
        "slug": "returns",
        "body": '<ol><li>Open <a href="/orders/">your order</a> and choose what to send back.</li>'
        "<li>Post it to us unworn.</li><li>We refund you when it arrives.</li></ol>",
    },
]


def add_brand() -> None:
    if Branding.objects.exists():
        return
    brand = Branding.objects.create(
        # A name that was given in SHOP_NAME stays.
        name="Ember & Tide" if settings.SHOP_NAME == "Rushcart" else "",
        colour="#1f5c4d",
        announcement="Ember Runner 01: only 500 pairs",
        announcement_link="/products/ember-runner-01/",
        other_details="This is a demo shop. Nothing here is for sale.",
    )
    brand.menu.create(label="Everyday", url="/collections/everyday/")
    brand.menu.create(label="Pre-order", url="/products/market-tote/")
    brand.menu.create(label="Returns", url="/pages/returns/")
    forget_on_commit()


def add_pages() -> None:
    if Page.objects.exists():
        return
    for fields in _PAGES:
        page = Page.objects.create(**fields | {"body": _EXAMPLE + fields["body"]})
        publish_edit(page.pk)
