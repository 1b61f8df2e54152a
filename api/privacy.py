from typing import Any

from django.http import JsonResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.authentication import signed_in_user
from accounts.errors import ReauthenticationRequired
from accounts.guests import require_account
from accounts.models import User
from accounts.reauthentication import is_freshly_proved
from accounts.tokens import session_behind
from api.base.fields import validated
from api.base.staff import StaffView
from privacy import permissions
from privacy.erasing import erase_by_email, erase_own_account
from privacy.exporting import as_download, export
from privacy.models import Erasure
from privacy.subjects import Subject


class PersonSerializer(serializers.Serializer[Any]):
    email = serializers.EmailField(max_length=254)


class ErasedSerializer(serializers.Serializer[Any]):
    erased = serializers.BooleanField(help_text="False if the shop held nothing about them.")
    orders = serializers.ListField(child=serializers.IntegerField())


class OwnExport(APIView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> JsonResponse:
        """The customer's data. They must have signed in or reauthenticated within five minutes."""
        return as_download(export(Subject.of_accounts([_proved_user(request)]), for_staff=False))


class OwnErasure(APIView):
    @extend_schema(request=None, responses=ErasedSerializer)
    def post(self, request: Request) -> Response:
        """Erase the account, with the same proof. Its tokens end, so a repeat answers 401."""
        return _answer(erase_own_account(_proved_user(request)))


class _NeedsEveryPermission(StaffView):
    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if not request.user.has_perms(self.permissions["POST"]):
            self.permission_denied(request)


class StaffExport(_NeedsEveryPermission):
    permissions = {"POST": permissions.EXPORT}

    @extend_schema(request=PersonSerializer, responses=OpenApiTypes.OBJECT)
    def post(self, request: Request) -> JsonResponse:
        """All that stands under an address. It is a POST to keep the address out of logs."""
        subject = Subject.of_email(validated(PersonSerializer, request)["email"])
        return as_download(export(subject, for_staff=True))


class StaffErasure(_NeedsEveryPermission):
    permissions = {"POST": permissions.ERASE}

    @extend_schema(request=PersonSerializer, responses=ErasedSerializer)
    def post(self, request: Request) -> Response:
        """Erase the account and the guests' orders under an address. It may be repeated."""
        email = validated(PersonSerializer, request)["email"]
        return _answer(erase_by_email(email=email, actor=str(request.user)))


def _proved_user(request: Request) -> User:
    require_account(user := signed_in_user(request))
    session = session_behind(str(request.auth))
    if session is None or not is_freshly_proved(session, user):
        raise ReauthenticationRequired
    return user


def _answer(erasure: Erasure | None) -> Response:
    return Response({"erased": bool(erasure), "orders": erasure.order_ids if erasure else []})


urlpatterns = [
    path("account/export/", OwnExport.as_view()),
    path("account/erase/", OwnErasure.as_view()),
    path("staff/customers/export/", StaffExport.as_view()),
    path("staff/customers/erase/", StaffErasure.as_view()),
]
