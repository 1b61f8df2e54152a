from branding.models import Page
from branding.pages import publish_edit


def write_page(slug, body="<p>Text</p>", **fields):
    values = {"title": slug.capitalize(), "body": body, **fields}
    page, _ = Page.objects.update_or_create(slug=slug, defaults=values)
    publish_edit(page.pk)
    return page


def write_terms(body="<p>Be kind.</p>"):
    return write_page("terms", body, role="terms")
