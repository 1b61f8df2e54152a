from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from api.base.fields import represent, validated
from api.base.staff import StaffView
from catalog.photos import upload_photo


class PhotoUploadSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text="A JPEG, PNG, WebP or HEIC picture of up to 25 MB.")
    alt = serializers.CharField(max_length=512, required=False, allow_blank=True)


class UploadedPhotoSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    url = serializers.CharField(source="absolute_url")


class StaffProductImages(StaffView):
    # The second may already replace all of a product's `images`.
    permissions = {"POST": ("catalog.add_productimage", "catalog.change_product")}
    parser_classes = [MultiPartParser]

    @extend_schema(request=PhotoUploadSerializer, responses={201: UploadedPhotoSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Add a photo after the product's others. To reorder or remove, send `images`."""
        photo = upload_photo(product_id=id, **validated(PhotoUploadSerializer, request))
        return Response(represent(UploadedPhotoSerializer, photo), status=201)
