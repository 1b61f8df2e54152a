"""Asking for a mail shortly before a drop opens."""

from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from core.errors import ShopError
from drops import services
from drops.services.reminders import reminders_for
from storefront.forms import named_sizes
from storefront.pages import customer_page, in_words
from storefront.shown import get_published


@customer_page
def reminder(request: HttpRequest, customer: User, product_id: int) -> HttpResponse:
    shown = get_published(pk=product_id)
    sale = shown if shown.raffle else shown.sale  # A raffle has an opening of its own.
    if request.method == "POST":
        try:
            if "forget" in request.POST:
                services.remove_reminder(customer=customer, product_id=product_id)
                messages.success(request, _("You have no reminder for it now."))
            else:
                sizes = named_sizes(request.POST)
                services.add_reminder(customer=customer, product_id=product_id, variant_ids=sizes)
                messages.success(request, _("Your reminder is set."))
        except ShopError as refusal:
            messages.error(request, in_words(refusal))
        return redirect("storefront:reminder", product_id)
    step, soon = shown.step, timezone.now() + timedelta(seconds=settings.SHOP_REMINDER_SECONDS)
    context = {
        "product": shown.product,
        "sale": sale,
        "step": step,
        "opens_at": step.opens_at,
        # A reminder is deleted as it is sent, so its owner looks like someone who never asked.
        "are_going_out": step.opens_at and step.opens_at <= soon,
        "is_set": reminders_for(shown.product).filter(customer=customer).exists(),
        "chosen": request.GET.get("variant", "")[:20],
    }
    return render(request, "storefront/reminder.html", context)
