from django.db import models


class StaffRole(models.Model):
    """Marks a group as a ready role, and not as the merchant's own of the same name."""

    name = models.CharField(max_length=150, unique=True)
    group = models.OneToOneField("auth.Group", models.CASCADE, related_name="+")
    granted = models.JSONField(default=list)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name


class SetupMark(models.Model):
    """What the first-run checklist cannot read from the shop: a skip, a dismissal, a mail sent."""

    name = models.CharField(max_length=100, primary_key=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name
