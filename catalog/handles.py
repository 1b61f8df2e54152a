"""The handle that a product gets from its title."""

import secrets

from django.conf import settings
from django.utils import translation
from django.utils.text import slugify
from django.utils.translation import gettext as _

from catalog.models import Product


def handles_for(title: str) -> list[str]:
    """The plain one, and one for when that is taken."""
    plain = slugify(title, allow_unicode=True)[:240] or "product"
    return [plain, f"{plain}-{secrets.token_hex(4)}"]


def title_of_copy(title: str) -> str:
    return _("%(title)s (copy)") % {"title": title[:240]}


def handle_after_renaming(product: Product, title: str) -> str:
    """An address stays, unless it was made from the stand-in title of a copy."""
    if title == product.title or not _has_stand_in_handle(product):
        return product.handle
    plain, spare = handles_for(title)
    return spare if Product.objects.filter(handle=plain).exclude(pk=product.pk).exists() else plain


def _has_stand_in_handle(product: Product) -> bool:
    if handles_for(product.title)[0] not in {product.handle, product.handle.rpartition("-")[0]}:
        return False
    for code, _name in settings.LANGUAGES:  # A colleague may have made it in another.
        with translation.override(code):
            if title_of_copy("").strip() in product.title:
                return True
    return False
