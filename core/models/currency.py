from django.db import models


class StoredCurrency(models.Model):
    """One row, naming the currency that stored prices are in, and its number of decimals."""

    id = models.BooleanField(primary_key=True, default=True)
    code = models.CharField(max_length=3)
    decimals = models.PositiveSmallIntegerField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.code
