from typing import Any

from django.core import signing
from django.urls import path
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.base.fields import represent, validated
from audience import unsubscribing
from core.errors import NotFound, Throttled
from drops import services as drops
from drops.emails import customer_id_in
from newsletter.confirmation_limits import network_limit
from newsletter.confirmation_mail import title_ahead
from newsletter.subscribing import ask_for_news, confirm, working_link

RETRY_AFTER = OpenApiParameter(
    "Retry-After",
    int,
    OpenApiParameter.HEADER,
    response=[202],
    description="Present if nothing was done, because this network has asked too often.",
)


class NewSubscriberSerializer(serializers.Serializer[Any]):
    email = serializers.EmailField(max_length=254)


class Subscribe(APIView):
    authentication_classes = []
    permission_classes = [AllowAny]
    throttle_classes = []  # It has a narrower limit of its own.

    @extend_schema(request=NewSubscriberSerializer, responses={202: None}, parameters=[RETRY_AFTER])
    def post(self, request: Request) -> Response:
        """Mail this address a link that subscribes it. The answer is the same for any address."""
        email = validated(NewSubscriberSerializer, request)["email"]
        try:
            ask_for_news(email=email, source="api", network=network_limit(request))
        except Throttled as refusal:
            return Response(status=202, headers={"Retry-After": str(refusal.retry_after)})
        return Response(status=202)


class SubscriptionKeySerializer(serializers.Serializer[Any]):
    key = serializers.UUIDField()


class ConfirmedSerializer(serializers.Serializer[Any]):
    purpose = serializers.CharField(help_text="`news` or `reminder`.")
    title = serializers.CharField(help_text="Of a reminder's sale. Empty once that has opened.")


class ConfirmSubscription(APIView):
    authentication_classes = []
    permission_classes = [AllowAny]

    @extend_schema(request=SubscriptionKeySerializer, responses=ConfirmedSerializer)
    def post(self, request: Request) -> Response:
        """Send it when the reader presses a button, because scanners open the links in a mail."""
        key = validated(SubscriptionKeySerializer, request)["key"]
        confirm(key)
        asked = working_link(key)
        facts = {"purpose": asked.purpose, "title": title_ahead(asked)}
        return Response(represent(ConfirmedSerializer, facts))


class UnsubscribeSerializer(serializers.Serializer[Any]):
    token = serializers.CharField(max_length=200)


class Unsubscribe(APIView):
    authentication_classes = []
    permission_classes = [AllowAny]
    throttle_classes = []  # As on the page: nobody may be kept from leaving.

    @extend_schema(request=UnsubscribeSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """A token that starts with `news-` ends news and reminders.

        Any other ends an account's mails about drops, and its places on waitlists.
        """
        token = validated(UnsubscribeSerializer, request)["token"]
        try:
            if not token.startswith(unsubscribing.TOKEN_PREFIX):
                drops.unsubscribe(customer_id=customer_id_in(token))
            elif contact := unsubscribing.contact_in(
                token.removeprefix(unsubscribing.TOKEN_PREFIX)
            ):
                unsubscribing.unsubscribe(email=contact.email)
        except signing.BadSignature:
            raise NotFound(_("This link no longer works.")) from None
        return Response(status=204)


urlpatterns = [
    path("subscribers/", Subscribe.as_view(), name="subscribe"),
    path("subscribers/confirm/", ConfirmSubscription.as_view()),
    path("subscribers/unsubscribe/", Unsubscribe.as_view()),
]
