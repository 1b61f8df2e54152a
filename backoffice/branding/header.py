"""What the admin's theme asks for, through the setting `UNFOLD`."""

from django.http import HttpRequest

from branding.selectors import current_brand


def name(request: HttpRequest) -> str:
    return current_brand().name


def icon(request: HttpRequest) -> str:
    return current_brand().icon_url


def own_icon(request: HttpRequest) -> str | None:
    """None leaves the theme's symbol beside the name."""
    brand = current_brand()
    return brand.icon_url if brand.icon or brand.is_set else None
