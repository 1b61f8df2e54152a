"""A drop's check, with a link to where each finding is put right."""

from django.http import HttpRequest
from django.urls import reverse

from backoffice.dashboard.checklist import STEPS
from backoffice.mail_check import was_mail_sent
from catalog.models import Drop
from operations.drop_check import Finding, Place, check_drop

_FORMS = {
    Place.PRODUCT: ("admin:catalog_product_change", "catalog.change_product"),
    Place.RAFFLE: ("admin:drops_raffle_change", "drops.change_raffle"),
}


def linked_findings(request: HttpRequest, drop: Drop) -> list[tuple[Finding, str]]:
    """There is no link to a page that this member of staff may not use."""
    findings = check_drop(drop, mail_was_tested=was_mail_sent())
    return [(finding, _link(request, finding)) for finding in findings]


def _link(request: HttpRequest, finding: Finding) -> str:
    if finding.place == Place.DROP:
        return f"#{_anchor(str(finding.target))}"
    back = f"next={request.path}"
    if finding.place in _FORMS:
        page, permission = _FORMS[finding.place]
        may_open = request.user.has_perm(permission)
        return f"{reverse(page, args=[finding.target])}?{back}" if may_open else ""
    step = STEPS.get(finding.place)
    return f"{step.url}?{back}" if step and step.is_open_to(request.user) else ""


def _anchor(field: str) -> str:
    """A time has two inputs, and the first takes its date."""
    return f"id_{field}_0" if field.endswith("_at") else f"id_{field}"
