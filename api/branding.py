"""The shop's own look and links. `brands/` are those of its products."""

from typing import Any

from django.conf import settings
from django.urls import path
from django.utils.translation import get_language_info
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.base.fields import represent
from api.base.public import PublicView
from api.base.translations import InReadersLanguage
from branding import colours
from branding.home import public_sections
from branding.models import HomeSection, Page
from branding.selectors import Brand, current_brand
from catalog.cache import cached_in_process
from core.money import decimal_places
from core.uploads.pictures import absolute_url


class LinkSerializer(serializers.Serializer[Any]):
    label = serializers.CharField()  # type: ignore[assignment]
    url = serializers.CharField(help_text="As staff typed it, so it may be a path.")


class PictureSerializer(serializers.Serializer[Any]):
    url = serializers.CharField(source="absolute_url")
    width = serializers.IntegerField()
    height = serializers.IntegerField()


class ShadesSerializer(serializers.Serializer[colours.Shades]):
    accent = serializers.CharField()
    on_accent = serializers.CharField()
    accent_edge = serializers.CharField()
    accent_text = serializers.CharField()
    accent_on_banner = serializers.CharField()


class LanguageSerializer(serializers.Serializer[Any]):
    code = serializers.CharField()
    name = serializers.CharField(source="name_local")


class FooterPageSerializer(InReadersLanguage, serializers.Serializer[Page]):
    slug = serializers.CharField()
    title = serializers.CharField()


class HomeSectionSerializer(InReadersLanguage, serializers.Serializer[HomeSection]):
    kind = serializers.CharField(help_text=", ".join(f"`{k}`" for k in HomeSection.Kind.values))
    heading = serializers.SerializerMethodField()
    text = serializers.SerializerMethodField(help_text="Sanitised HTML.")
    picture = serializers.SerializerMethodField()
    picture_alt = serializers.SerializerMethodField()
    button = serializers.SerializerMethodField()
    link = serializers.SerializerMethodField()
    collection = serializers.SerializerMethodField(help_text="Its slug.")

    # A section keeps what was typed while it was of another kind, and no page shows that.
    def get_heading(self, section: HomeSection) -> str:
        return "" if section.kind == HomeSection.Kind.NEXT_DROP else section.heading

    def get_text(self, section: HomeSection) -> str:
        return section.safe_text if section.is_written else ""

    def get_picture(self, section: HomeSection) -> str:
        return absolute_url(section.picture) if section.is_written and section.picture else ""

    def get_picture_alt(self, section: HomeSection) -> str:
        return section.picture_alt if section.is_written else ""

    def get_button(self, section: HomeSection) -> str:
        return section.button if section.is_written else ""

    def get_link(self, section: HomeSection) -> str:
        return section.link if section.is_written else ""

    def get_collection(self, section: HomeSection) -> str | None:
        is_shown = section.kind == HomeSection.Kind.COLLECTION
        return section.collection.slug if is_shown and section.collection else None


class BrandingSerializer(serializers.Serializer[Brand]):
    name = serializers.CharField()
    logo = PictureSerializer(source="logo.picture", allow_null=True)
    dark_logo = PictureSerializer(source="dark_logo.picture", allow_null=True)
    icon = PictureSerializer(allow_null=True)
    colours = ShadesSerializer(source="shades")
    dark_colours = ShadesSerializer(source="dark_shades")
    theme = serializers.CharField(source="row.theme", help_text="`system` or `light`.")
    typeface = serializers.CharField(source="row.typeface")
    announcement = serializers.CharField()
    announcement_link = serializers.SerializerMethodField()
    menu = LinkSerializer(many=True)
    social_links = LinkSerializer(source="profiles", many=True)
    footer_pages = FooterPageSerializer(source="pages.footer", many=True)
    business_details = serializers.ListField(source="details", child=serializers.CharField())
    price_note = serializers.SerializerMethodField()
    shows_likes = serializers.BooleanField(source="row.shows_likes")
    shows_coupons = serializers.BooleanField(source="row.shows_coupons")
    languages = serializers.SerializerMethodField(help_text="The default is first.")
    currency = serializers.SerializerMethodField()
    currency_decimals = serializers.SerializerMethodField()
    time_zone = serializers.SerializerMethodField()
    home = serializers.SerializerMethodField(help_text="The home page's sections, in order.")

    def get_announcement_link(self, brand: Brand) -> str:
        return brand.announcement_url if brand.announcement else ""

    def get_price_note(self, brand: Brand) -> str:
        return str(brand.row.get_price_note_display()) if brand.row.price_note else ""

    @extend_schema_field(LanguageSerializer(many=True))
    def get_languages(self, brand: Brand) -> list[Any]:
        return [
            represent(LanguageSerializer, get_language_info(code))
            for code in settings.SHOP_LANGUAGES
        ]

    def get_currency(self, brand: Brand) -> str:
        return settings.SHOP_CURRENCY

    def get_currency_decimals(self, brand: Brand) -> int:
        return decimal_places(settings.SHOP_CURRENCY)

    def get_time_zone(self, brand: Brand) -> str:
        return settings.TIME_ZONE

    @extend_schema_field(HomeSectionSerializer(many=True))
    def get_home(self, brand: Brand) -> list[Any]:
        sections = cached_in_process("home-sections", public_sections)
        return [represent(HomeSectionSerializer, each) for each in sections]


class ShopBranding(PublicView):
    @extend_schema(responses=BrandingSerializer)
    def get(self, request: Request) -> Response:
        """What a front end shows around every page. It may be a second old."""
        return Response(represent(BrandingSerializer, current_brand()))


urlpatterns = [path("branding/", ShopBranding.as_view())]
