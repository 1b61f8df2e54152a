from django import template

from branding.selectors import Brand, current_brand

register = template.Library()


@register.simple_tag
def last_branding() -> Brand:
    """For a page that must not ask the database: what this process read last."""
    return current_brand.last() or Brand()
