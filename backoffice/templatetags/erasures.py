from collections.abc import Iterable

from django import template

from accounts.models import User
from privacy.open_business import Preview, preview
from privacy.subjects import Subject

register = template.Library()


@register.simple_tag
def erasure_preview(accounts: User | Iterable[User]) -> Preview:
    return preview(Subject.of_accounts([accounts] if isinstance(accounts, User) else accounts))
