from django.urls import path, re_path

from orders import views

urlpatterns = [
    re_path(r"^webhooks/(?P<gateway>[\w.]+)/$", views.gateway_webhook, name="gateway-webhook"),
    path("payments/<uuid:payment_id>/return/", views.payment_return, name="payment-return"),
]
