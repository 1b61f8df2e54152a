from typing import Any

from django.urls import path
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core import proof_of_work
from core.errors import NotFound

PROOF_HEADER = OpenApiParameter(
    proof_of_work.HEADER,
    location=OpenApiParameter.HEADER,
    description="A solved challenge, if the shop asks for proof of work here.",
)


class ChallengeSerializer(serializers.Serializer[Any]):
    parameters = serializers.DictField(help_text="In the format of ALTCHA version 2.")
    signature = serializers.CharField()


@method_decorator(never_cache, name="dispatch")
class Challenge(APIView):
    authentication_classes = []
    permission_classes = [AllowAny]

    @extend_schema(responses={200: ChallengeSerializer})
    def get(self, request: Request, action: str) -> Response:
        """A new challenge for `join`, `enter` or `signup`. 404 if that action needs none."""
        if not proof_of_work.is_guarded(action):
            raise NotFound(_("This action needs no proof of work."))
        return Response(proof_of_work.new_challenge(action))


urlpatterns = [path("proof-of-work/<slug:action>/", Challenge.as_view(), name="challenge")]
