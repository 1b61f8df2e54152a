from typing import Any

from django.urls import path, re_path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.authentication import signed_in_user
from accounts.guests import require_account
from likes import services
from likes.models import Like, Target
from likes.selectors import likes_of


class LikeSerializer(serializers.ModelSerializer[Like]):
    name = serializers.CharField()

    class Meta:
        model = Like
        fields = ["target_type", "target_id", "name", "created_at"]


class LikedSerializer(serializers.Serializer[Any]):
    liked = serializers.BooleanField()
    like_count = serializers.IntegerField()


class LikeList(ListAPIView[Like]):
    queryset = Like.objects.none()
    serializer_class = LikeSerializer

    def get_queryset(self) -> Any:
        return likes_of(signed_in_user(self.request).pk)


@extend_schema(
    request=None,
    responses={200: LikedSerializer},
    parameters=[
        OpenApiParameter("target", str, OpenApiParameter.PATH, enum=Target.values),
        OpenApiParameter("id", int, OpenApiParameter.PATH),
    ],
)
class LikeDetail(APIView):
    """Either may be repeated."""

    def put(self, request: Request, target: str, id: str) -> Response:
        require_account(user := signed_in_user(request))
        count = services.like(user_id=user.pk, target_type=target, target_id=int(id))
        return Response({"liked": True, "like_count": count})

    def delete(self, request: Request, target: str, id: str) -> Response:
        user_id = signed_in_user(request).pk
        count = services.unlike(user_id=user_id, target_type=target, target_id=int(id))
        return Response({"liked": False, "like_count": count})


urlpatterns = [
    path("likes/", LikeList.as_view()),
    re_path(r"^likes/(?P<target>product|brand)/(?P<id>[0-9]{1,18})/$", LikeDetail.as_view()),
]
