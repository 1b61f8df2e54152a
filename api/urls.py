from django.urls import include, path

from api.base import schema  # noqa: F401  It must describe bearer tokens before any route.

app_name = "api"
urlpatterns = [
    path("", include("api.orders.urls")),
    path("", include("api.drops.urls")),
    path("", include("api.catalog.urls")),
    path("", include("api.waiting_room")),
    path("", include("api.audience.subscribing")),
    path("", include("api.audience.customers")),
    path("", include("api.audience.announcements")),
    path("", include("api.branding")),
    path("", include("api.coupons")),
    path("", include("api.invoices")),
    path("", include("api.likes")),
    path("", include("api.reports")),
    path("", include("api.privacy")),
    path("", include("api.pages")),
    path("", include("api.payment_methods")),
    path("", include("api.proof_of_work")),
]
