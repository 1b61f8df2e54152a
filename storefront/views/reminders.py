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
from drops import selectors, services
from storefront.pages import customer_page, in_words
from storefront.shown import get_published


@customer_page
def reminder(request: HttpRequest, customer: User, product_id: int) -> HttpResponse:
    product = get_published(pk=product_id).product
    if request.method == "POST":
        try:
            if "forget" in request.POST:
                services.remove_reminder(customer=customer, product_id=product_id)
                messages.success(request, _("You have no reminder for it now."))
            else:
                services.add_reminder(customer=customer, product_id=product_id)
                messages.success(request, _("Your reminder is set."))
        except ShopError as refusal:
            messages.error(request, in_words(refusal))
        return redirect("storefront:reminder", product_id)
    opens_at = selectors.opening_of(product)
    soon = timezone.now() + timedelta(seconds=settings.SHOP_REMINDER_SECONDS)
    context = {
        "product": product,
        "opens_at": opens_at if opens_at and opens_at > timezone.now() else None,
        # A reminder is deleted as it is sent, so its owner looks like someone who never asked.
        "are_going_out": opens_at and opens_at <= soon and not product.paused,
        "is_set": product.reminders.filter(customer=customer).exists(),
    }
    return render(request, "storefront/reminder.html", context)
