from typing import Any

from django.db.models import Prefetch, QuerySet
from django.http import HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.generics import GenericAPIView, ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from api.base.fields import IdField, MomentField, SanitisedHtmlField, represent, validated
from api.base.public import PublicView
from api.base.staff import StaffView
from api.base.translations import InReadersLanguage, translations_field
from api.catalog.public import cached_json
from catalog.models import URL_LENGTH, Drop, DropItem, public_now
from catalog.sale_rules import SaleState, drop_state
from catalog.selectors import one_drop, public_drops
from core.errors import Forbidden
from core.permissions import has_any_perm
from core.uploads.pictures import absolute_url
from drops import services
from drops.services.drops import MAX_PRODUCTS


class DropSerializer(InReadersLanguage, serializers.ModelSerializer[Drop]):
    slug = serializers.CharField()
    products = serializers.SerializerMethodField(help_text="Their ids, in the shop's order.")
    sale = serializers.SerializerMethodField()
    story = SanitisedHtmlField(source="safe_story")
    picture_url = serializers.SerializerMethodField()
    video_url = serializers.CharField()

    class Meta:
        model = Drop
        fields = [
            *("id", "slug", "title", "products", "starts_at", "ends_at", "sale", "paused"),
            *("admit_per_minute", "limit_per_customer", "story", "picture_url", "video_url"),
        ]

    def get_products(self, drop: Drop) -> list[int]:
        return [item.product_id for item in drop.items.all()]

    @extend_schema_field(serializers.ChoiceField([state.value for state in SaleState]))
    def get_sale(self, drop: Drop) -> str:
        return drop_state(drop, timezone.now()).value

    def get_picture_url(self, drop: Drop) -> str:
        return drop.picture_url and absolute_url(drop.picture_url)


class StaffDropSerializer(DropSerializer):
    is_for_staff = True
    translations = translations_field(source="written_translations")
    story: Any = serializers.CharField(help_text="HTML as it was stored, not sanitised.")

    class Meta(DropSerializer.Meta):
        fields = [*DropSerializer.Meta.fields, "announced_at", "created_at", "translations"]


def _from_one() -> serializers.IntegerField:
    return serializers.IntegerField(
        min_value=1, max_value=2**31 - 1, allow_null=True, required=False
    )


def _products(**kwargs: Any) -> serializers.ListField:
    return serializers.ListField(child=IdField(), min_length=1, max_length=MAX_PRODUCTS, **kwargs)


class DropChangeSerializer(serializers.Serializer[Any]):
    title = serializers.CharField(max_length=200, required=False)
    slug = serializers.SlugField(max_length=200, allow_unicode=True, required=False)
    products = _products(
        required=False, help_text="Replaces the list. Those that are left out become drafts."
    )
    publish_drafts = serializers.BooleanField(
        required=False, help_text="Publishes those of its products that are drafts."
    )
    starts_at = MomentField(required=False)
    ends_at = MomentField(allow_null=True, required=False)
    announced_at = MomentField(allow_null=True, required=False)
    paused = serializers.BooleanField(required=False)
    admit_per_minute = _from_one()
    limit_per_customer = _from_one()
    story = serializers.CharField(max_length=500_000, allow_blank=True, required=False)
    translations = translations_field(required=False)
    picture_url = serializers.CharField(max_length=URL_LENGTH, allow_blank=True, required=False)
    video_url = serializers.CharField(max_length=URL_LENGTH, allow_blank=True, required=False)


class NewDropSerializer(DropChangeSerializer):
    title = serializers.CharField(max_length=200)
    products = _products()
    starts_at = MomentField()


def _public() -> QuerySet[Drop]:
    items = Prefetch("items", DropItem.objects.filter(public_now("product__")))
    return public_drops().prefetch_related(items).order_by("-id")


class DropFilterSerializer(serializers.Serializer[Any]):
    slug = serializers.CharField(required=False, max_length=200)


class DropList(PublicView, GenericAPIView[Drop]):
    queryset = Drop.objects.none()

    @extend_schema(parameters=[DropFilterSerializer], responses=DropSerializer(many=True))
    def get(self, request: Request) -> HttpResponse:
        """Those that have been announced, the newest first."""

        def read() -> Any:
            wanted = DropFilterSerializer().run_validation(request.query_params)
            page = self.paginate_queryset(_public().filter(**wanted)) or []
            return self.get_paginated_response([represent(DropSerializer, d) for d in page]).data

        return cached_json(request.build_absolute_uri(), read)


class DropDetail(PublicView):
    @extend_schema(responses=DropSerializer)
    def get(self, request: Request, id: int) -> HttpResponse:
        return cached_json(
            f"drop:{id}", lambda: represent(DropSerializer, one_drop(_public(), pk=id))
        )


def _fields(shape: type[DropChangeSerializer], request: Request) -> Any:
    fields = validated(shape, request)
    if fields.get("publish_drafts") and not has_any_perm(request.user, "catalog.change_product"):
        raise Forbidden(_("Only those who may change products can publish them."))
    return fields


class StaffDropList(StaffView, ListAPIView[Drop]):
    permissions = {"GET": "catalog.view_drop", "POST": "catalog.add_drop"}
    serializer_class = StaffDropSerializer
    queryset = Drop.objects.prefetch_related("items").order_by("-id")

    @extend_schema(request=NewDropSerializer, responses={201: StaffDropSerializer})
    def post(self, request: Request) -> Response:
        """Its products get its times and pace. None may be in another drop that has not ended."""
        drop = services.create_drop(**_fields(NewDropSerializer, request))
        return Response(represent(StaffDropSerializer, drop), status=201)


class StaffDropDetail(StaffView):
    permissions = {
        "GET": "catalog.view_drop",
        "PATCH": "catalog.change_drop",
        "DELETE": "catalog.delete_drop",
    }

    @extend_schema(responses=StaffDropSerializer)
    def get(self, request: Request, id: int) -> Response:
        return Response(represent(StaffDropSerializer, one_drop(Drop.objects.all(), pk=id)))

    @extend_schema(request=DropChangeSerializer, responses=StaffDropSerializer)
    def patch(self, request: Request, id: int) -> Response:
        drop = services.update_drop(drop_id=id, **_fields(DropChangeSerializer, request))
        return Response(represent(StaffDropSerializer, drop))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Only one without orders. If it has not ended, its products become drafts."""
        services.delete_drop(drop_id=id)
        return Response(status=204)


class StaffDropEnd(StaffView):
    permissions = {"POST": "catalog.change_drop"}

    @extend_schema(request=None, responses=StaffDropSerializer)
    def post(self, request: Request, id: int) -> Response:
        """End it now. Orders that hold stock can still be paid."""
        return Response(represent(StaffDropSerializer, services.end_drop(drop_id=id)))
