from django.db import models
from django.utils.translation import gettext_lazy as _

from catalog.models.products import Product
from core.uploads.pictures import Picture, absolute_url

URL_LENGTH = 2000


class ProductImage(models.Model):
    product = models.ForeignKey(Product, models.CASCADE, related_name="images")
    url = models.CharField(_("URL"), max_length=URL_LENGTH)
    alt = models.CharField(_("description"), max_length=512, blank=True)
    position = models.PositiveIntegerField(_("position"), default=0)

    class Meta:
        verbose_name = _("product image")
        verbose_name_plural = _("product images")
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return self.url

    @property
    def upload(self) -> Picture | None:
        """None for a picture that is kept elsewhere."""
        return Picture.at(self.url)

    @property
    def absolute_url(self) -> str:
        return absolute_url(self.url)

    @property
    def src(self) -> str:
        return upload.url if (upload := self.upload) else self.url

    @property
    def preview_url(self) -> str:
        return upload.copy_url(480) if (upload := self.upload) else self.url

    @property
    def is_very_tall(self) -> bool:
        return (upload := self.upload) is not None and upload.height > 1.55 * upload.width
