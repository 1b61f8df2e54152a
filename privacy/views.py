"""The customer's own page. It stands among allauth's, so a shop without the storefront has it."""

from allauth.account.adapter import get_adapter
from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache

from accounts.errors import SignInTooOld
from accounts.models import User
from accounts.reauthentication import is_freshly_proved
from core.errors import Forbidden
from core.rate_limits import count_request
from privacy.erasing import erase_own_account
from privacy.exporting import as_download, export
from privacy.open_business import OpenBusiness, preview
from privacy.subjects import Subject


class EraseForm(forms.Form):
    # Another tab may have signed in to another account since this page was opened.
    account = forms.IntegerField(widget=forms.HiddenInput)
    understood = forms.BooleanField(label=gettext_lazy("I understand that this cannot be undone."))


@never_cache
def personal_data(request: HttpRequest) -> HttpResponse:
    customer = request.user
    if not isinstance(customer, User):
        return redirect_to_login(request.path)
    if not is_freshly_proved(request.session, customer):
        return _ask_for_proof(request, customer)
    subject = Subject.of_accounts([customer])
    form = EraseForm(
        request.POST if "erase" in request.POST else None, initial={"account": customer.pk}
    )
    if request.method == "POST":
        count_request(scope="write", client=f"user:{customer.pk}")
    if "download" in request.POST:
        return as_download(export(subject, for_staff=False))
    if form.is_valid():
        return _erase(request, customer, form.cleaned_data["account"])
    context = {"form": form, "preview": preview(subject), "owns_address": bool(subject.emails)}
    return render(request, "privacy/personal_data.html", context)


def _ask_for_proof(request: HttpRequest, customer: User) -> HttpResponse:
    """By the password, or else by a mailed code. A button is not pressed again for them."""
    if not (methods := get_adapter().get_reauthentication_methods(customer)):
        raise SignInTooOld
    if request.method == "POST":
        messages.error(request, _("Nothing was done yet. Confirm that it is you, and try again."))
    return redirect_to_login(request.path, methods[0]["url"])


def _erase(request: HttpRequest, customer: User, meant: int) -> HttpResponse:
    try:
        if meant != customer.pk:
            raise Forbidden(_("Nothing was erased, because another account is signed in now."))
        erase_own_account(customer)
    except OpenBusiness:
        messages.error(request, _("Nothing was erased."))  # The page gives the reasons.
        return redirect(request.path)
    except Forbidden as refusal:
        messages.error(request, refusal.detail)
        return redirect(request.path)
    logout(request)
    messages.success(request, _("Your account and your personal data have been erased."))
    return redirect(get_adapter().get_logout_redirect_url(request))
