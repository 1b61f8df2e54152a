from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.models import User
from loyalty.models import Award
from storefront.pages import customer_page


@customer_page
def my_points(request: HttpRequest, customer: User) -> HttpResponse:
    awards = Award.objects.filter(order__customer=customer, points__gt=0)
    context = awards.aggregate(balance=Sum("points", default=0))
    context["latest"] = awards.order_by("-order")[:50]
    return render(request, "loyalty/points.html", context)
