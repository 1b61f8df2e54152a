"""The question of whether a refund made at the gateway was for what staff are about to refund."""

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext as _

from core.money import format_money

FIELD = "already_refunded"
_ANSWERS = {"true": True, "false": False}


def question_field(unexplained: int, currency: str) -> forms.TypedChoiceField:
    label = _("%(amount)s was refunded at the gateway. Was that for this?")
    return forms.TypedChoiceField(
        label=label % {"amount": format_money(unexplained, currency)},
        choices=[
            ("", _("Choose…")),
            ("true", _("Yes: count it, and send only the rest")),
            ("false", _("No: send this as well")),
        ],
        coerce=_ANSWERS.get,
        empty_value=None,
    )


def question(unexplained: int, currency: str) -> forms.Form:
    """For the buttons of an order's page. It may stand there many times, so it has no ids."""
    form = forms.Form(auto_id=False)
    if unexplained:
        form.fields[FIELD] = question_field(unexplained, currency)
    return form


def answer_in(request: HttpRequest) -> bool | None:
    return _ANSWERS.get(request.POST.get(FIELD, ""))
