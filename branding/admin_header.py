"""What the admin's theme asks for, through the setting `UNFOLD`."""

from django.http import HttpRequest

from branding.selectors import current_brand


def name(request: HttpRequest) -> str:
    return current_brand().name


def icon(request: HttpRequest) -> str:
    return current_brand().icon_url
