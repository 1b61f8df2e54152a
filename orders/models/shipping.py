from decimal import Decimal

from django.contrib.postgres.fields import ArrayField
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q

from orders.countries import validate_country


class ShippingMethod(models.Model):
    name = models.CharField(max_length=100)
    countries = ArrayField(
        models.CharField(max_length=2, validators=[validate_country]),
        blank=True,
        default=list,
        help_text="Leave empty to ship everywhere.",
    )
    price = models.BigIntegerField()
    free_above = models.BigIntegerField(
        null=True, blank=True, help_text="Free from this subtotal, after any discount."
    )

    class Meta:
        ordering = ["price", "id"]
        constraints = [
            models.CheckConstraint(name="shipping_price_not_negative", condition=Q(price__gte=0)),
        ]

    def __str__(self) -> str:
        return self.name

    def serves(self, country: str) -> bool:
        return not self.countries or country in self.countries

    def price_for(self, goods: int) -> int:
        return 0 if self.free_above is not None and goods >= self.free_above else self.price


class TaxRate(models.Model):
    country = models.CharField(max_length=2, unique=True, validators=[validate_country])
    percent = models.DecimalField(
        max_digits=6,
        decimal_places=3,
        validators=[MinValueValidator(Decimal(0)), MaxValueValidator(Decimal(100))],
    )
    included = models.BooleanField(
        "included in prices", default=False, help_text="Otherwise it is added at checkout."
    )

    class Meta:
        ordering = ["country"]

    def __str__(self) -> str:
        return f"{self.country} {self.percent.normalize():f}%"
