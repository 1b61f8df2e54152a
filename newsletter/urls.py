from django.urls import path

from audience.unsubscribing import TOKEN_PREFIX
from newsletter import account_page, views

app_name = "newsletter"
urlpatterns = [
    path("subscribe/confirm/<uuid:key>/", views.confirm, name="confirm"),
    path("accounts/subscription/", account_page.subscription, name="subscription"),
    path(f"unsubscribe/{TOKEN_PREFIX}<str:token>/", views.unsubscribe, name="unsubscribe"),
]
