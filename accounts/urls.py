from typing import Any

from allauth.headless.constants import Client
from django.conf import settings
from django.urls import include, path, re_path

from accounts import headless, views

# Each of the shop's views answers at the path of the allauth view that it extends.
_pages: dict[str, Any] = {
    "login/": views.LoginView,
    "signup/": views.SignupView,
    "email/": views.EmailView,
    "password/reset/": views.PasswordResetView,
    "reauthenticate/code/confirm/": views.ConfirmCodeAgainView,
    "2fa/": views.TwoStepView,
    "2fa/totp/activate/": views.ActivateAppView,
}
_app_routes: dict[str, Any] = {
    "account/email": headless.ManageEmailView,
    "account/password/change": headless.ChangePasswordView,
    "auth/password/request": headless.RequestPasswordResetView,
    "auth/reauthenticate/code/request": headless.RequestCodeAgainView,
    "auth/reauthenticate/code/resend": headless.ResendCodeAgainView,
    "auth/reauthenticate/code/confirm": headless.ConfirmCodeAgainView,
    "auth/2fa/authenticate": headless.SecondStepView,
    "auth/2fa/reauthenticate": headless.SecondStepAgainView,
}
if settings.ACCOUNT_LOGIN_BY_CODE_ENABLED:
    _pages |= {"login/code/": views.RequestCodeView, "login/code/confirm/": views.ConfirmCodeView}
    _app_routes |= {"auth/code/request": headless.RequestCodeView}

urlpatterns = [
    *(path(f"accounts/{route}", view.as_view()) for route, view in _pages.items()),
    re_path(r"^accounts/confirm-email/(?P<key>[-:\w]+)/$", views.ConfirmEmailView.as_view()),
    path("accounts/", include("allauth.urls")),
    *(
        path(f"_allauth/{client}/v1/{route}", view.as_api_view(client=Client(client)))
        for client in settings.HEADLESS_CLIENTS
        for route, view in _app_routes.items()
    ),
    path("_allauth/", include("allauth.headless.urls")),
]
