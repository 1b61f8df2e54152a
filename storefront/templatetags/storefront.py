import secrets

from django import template
from django.template.base import Parser, Token
from django.utils.html import format_html

from storefront.assets import asset
from storefront.fragments import ReusedFragment
from storefront.sharing import is_shared

register = template.Library()


@register.simple_tag(takes_context=True)
def csrf_token_unless_shared(context: template.Context) -> str:
    """For a form whose view has `same_origin_or_csrf_token`. It leaves a shared page shared."""
    request = getattr(context, "request", None)
    if request is None or is_shared(request):
        return ""
    field = '<input type="hidden" name="csrfmiddlewaretoken" value="{}">'
    return format_html(field, context["csrf_token"])


@register.simple_tag
def asset_url(kind: str) -> str:
    """The address of the storefront's style sheet, for "css", or of its script, for "js"."""
    return asset(kind).url


@register.tag
def reuse(parser: Parser, token: Token) -> ReusedFragment:
    """`{% reuse a b %}…{% endreuse %}` is rendered once for each language and value of a and b.

    Everyone with the same values gets the same text, so they must cover all that it depends on.
    """
    nodelist = parser.parse(["endreuse"])
    parser.delete_first_token()
    vary_on = [parser.compile_filter(name) for name in token.split_contents()[1:]]
    return ReusedFragment(nodelist, vary_on)


@register.simple_tag(takes_context=True)
def press_id(context: template.Context) -> str:
    """Tells a double tap from a second addition. On a shared page, the script fills it in."""
    request = getattr(context, "request", None)
    return "" if request is None or is_shared(request) else secrets.token_hex(8)
