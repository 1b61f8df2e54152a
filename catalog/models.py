from datetime import date

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Now, Upper
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from catalog.search import TagList
from core.money import MAX_AMOUNT
from core.safe_html import sanitise
from core.uploads.pictures import Picture, absolute_url
from inventory.models import Stock

URL_LENGTH = 2000

# The longest that an offer may hold a unit, or a customer be made to wait.
MAX_SECONDS = 30 * 86_400
SECONDS = [MinValueValidator(1), MaxValueValidator(MAX_SECONDS)]

# A product that opens at a set time or has a waiting room.
IS_DROP = Q(sale_starts_at__isnull=False) | Q(admit_per_minute__isnull=False)


class Brand(models.Model):
    name = models.CharField(_("name"), max_length=255, unique=True)
    like_count = models.PositiveIntegerField(_("like count"), default=0, editable=False)

    class Meta:
        verbose_name = _("brand")
        verbose_name_plural = _("brands")

    def __str__(self) -> str:
        return self.name


class Buyers(models.TextChoices):
    ANYONE = "anyone", _("Anyone, guests too")
    ACCOUNT = "account", _("Customers with an account")
    VERIFIED = "verified", _("Accounts with a verified email address")


class LimitBy(models.TextChoices):
    EMAIL = "email", _("Mailbox")
    PHONE = "phone", _("Phone number")
    ADDRESS = "address", _("Address")


class Product(models.Model):
    class Status(models.TextChoices):
        DRAFT = "draft", _("Draft")
        PUBLISHED = "published", _("Published")
        ARCHIVED = "archived", _("Archived")

    handle = models.SlugField(_("handle"), max_length=255, unique=True, allow_unicode=True)
    title = models.CharField(_("title"), max_length=255)
    description = models.TextField(
        _("description"), blank=True, help_text=_("HTML. Scripts are never shown.")
    )
    brand = models.ForeignKey(
        Brand,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="products",
        verbose_name=_("brand"),
    )
    category = models.CharField(_("category"), max_length=255, blank=True)
    tags = models.TextField(_("tags"), blank=True, help_text=_("Separated by commas."))
    status = models.CharField(_("status"), max_length=9, choices=Status, default=Status.PUBLISHED)
    # jsonb does not keep the order of a variant's options, so it is kept here.
    option_names = models.JSONField(default=list, editable=False)
    like_count = models.PositiveIntegerField(_("like count"), default=0, editable=False)

    sale_starts_at = models.DateTimeField(_("sale starts at"), null=True, blank=True)
    sale_ends_at = models.DateTimeField(_("sale ends at"), null=True, blank=True)
    paused = models.BooleanField(
        _("paused"), default=False, help_text=_("Refuses new orders until unticked.")
    )
    limit_per_customer = models.PositiveIntegerField(
        _("limit per customer"),
        null=True,
        blank=True,
        help_text=_("Units over all variants and orders, unpaid ones too."),
    )
    admit_per_minute = models.PositiveIntegerField(
        _("admit per minute"),
        null=True,
        blank=True,
        help_text=_("Turns the waiting room on, letting this many through."),
    )
    # Empty for the default; see `catalog.buyers.buyers_of`.
    buyers = models.CharField(
        _("who may buy"),
        max_length=8,
        choices=[("", _("Automatic")), *Buyers.choices],
        blank=True,
        default="",
        db_default="",
        help_text=_(
            "Automatic asks for an account if there is a limit, a waiting room, a raffle or a "
            "waitlist. A guest can get round them by becoming another guest."
        ),
    )
    limit_by = ArrayField(
        models.CharField(max_length=7, choices=LimitBy),
        verbose_name=_("count as one person"),
        blank=True,
        default=list,
        db_default=[],
        help_text=_("Accounts that share one of these have one limit, and one raffle entry."),
    )
    limit_per_order = models.PositiveIntegerField(
        _("limit per order"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
        help_text=_("Units over all variants in one order."),
    )
    max_abandoned_holds = models.PositiveIntegerField(
        _("abandoned holds before a wait"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
        help_text=_("Someone who leaves this many orders unpaid must wait before the next."),
    )
    abandoned_wait_seconds = models.PositiveIntegerField(
        _("that wait, in seconds"), default=1800, db_default=1800, validators=SECONDS
    )
    waitlist = models.BooleanField(
        _("waitlist"),
        default=False,
        db_default=False,
        help_text=_("People may wait for a size that is gone. Units that come back go to them."),
    )
    offer_seconds = models.PositiveIntegerField(
        _("seconds to pay for a waitlist's offer"),
        default=86_400,
        db_default=86_400,
        validators=SECONDS,
    )
    ships_on = models.DateField(
        _("pre-order ships on"),
        null=True,
        blank=True,
        help_text=_("Until this day, what is ordered is a pre-order and stays off the pick list."),
    )
    # Written by `drops`, which ordering cannot ask. True until the product's raffle is finished.
    in_raffle = models.BooleanField(default=False, db_default=False, editable=False)

    # Copies that let lists sort and search by an index; see `catalog.listing.refresh_listing`.
    lowest_price = models.BigIntegerField(_("lowest price"), default=0, editable=False)
    search_text = models.TextField(default="", editable=False)

    created_at = models.DateTimeField(_("created at"), default=timezone.now, editable=False)

    class Meta:
        verbose_name = _("product")
        verbose_name_plural = _("products")
        constraints = [
            models.CheckConstraint(
                name="product_sale_ends_after_start",
                condition=Q(sale_ends_at__gt=F("sale_starts_at")),
                violation_error_message=_("The sale must end after it starts."),
            ),
            models.CheckConstraint(
                name="product_limit_from_one",
                condition=Q(limit_per_customer__gte=1),
                violation_error_message=_("The limit is at least 1. Leave it empty for no limit."),
            ),
            models.CheckConstraint(
                name="product_admits_from_one",
                condition=Q(admit_per_minute__gte=1),
                violation_error_message=_("Admit at least 1 a minute, or leave the rate empty."),
            ),
        ]
        indexes = [
            models.Index(name="product_by_price", fields=["lowest_price", "id"]),
            models.Index(name="product_by_age", fields=["created_at", "id"]),
            models.Index(name="product_drops", fields=["id"], condition=IS_DROP),
            GinIndex(name="product_search", fields=["search_text"], opclasses=["gin_trgm_ops"]),
            models.Index(Upper("category"), name="product_by_category"),
            GinIndex(TagList("tags"), name="product_by_tag"),
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def is_published(self) -> bool:
        return self.status == self.Status.PUBLISHED

    @property
    def pre_order_date(self) -> date | None:
        return if_ahead(self.ships_on)

    @property
    def tag_names(self) -> list[str]:
        return list(dict.fromkeys(filter(None, map(str.strip, self.tags.split(",")))))

    @property
    def safe_description(self) -> str:
        return sanitise(self.description)


class Variant(models.Model):
    product = models.ForeignKey(
        Product, models.CASCADE, related_name="variants", verbose_name=_("product")
    )
    options = models.JSONField(_("options"), default=dict, blank=True)
    sku = models.CharField(_("SKU"), max_length=255, blank=True, db_index=True)
    barcode = models.CharField(_("barcode"), max_length=255, blank=True)
    price = models.BigIntegerField(_("price"))
    compare_at_price = models.BigIntegerField(_("compare at price"), null=True, blank=True)
    weight_grams = models.PositiveIntegerField(_("weight in grams"), null=True, blank=True)
    taxable = models.BooleanField(_("charge tax"), default=True)
    requires_shipping = models.BooleanField(
        _("needs shipping"), default=True, help_text=_("Untick for a ticket or a download.")
    )
    image_url = models.CharField(_("image URL"), max_length=URL_LENGTH, blank=True)
    position = models.PositiveIntegerField(_("position"), default=0)
    # None when the variant is not counted. Variants may share a row.
    stock = models.ForeignKey(
        Stock, models.PROTECT, null=True, blank=True, editable=False, related_name="variants"
    )
    # When it last got another SKU or stock row, which a warehouse cannot learn from the ledger.
    relinked_at = models.DateTimeField(db_default=Now(), editable=False, db_index=True)
    # An import applies a quantity only where it differs from this, so sales are not undone.
    imported_quantity = models.BigIntegerField(null=True, editable=False)

    class Meta:
        verbose_name = _("variant")
        verbose_name_plural = _("variants")
        ordering = ["position", "id"]
        constraints = [
            models.CheckConstraint(
                name="variant_price_in_range", condition=Q(price__range=(0, MAX_AMOUNT))
            ),
        ]

    def __str__(self) -> str:
        return f"{self.product.title} ({self.label})" if self.options else self.product.title

    @property
    def label(self) -> str:
        """The option values in the product's order, such as "Black / 42"."""
        return option_label(self.options, self.product.option_names)

    @property
    def available(self) -> int | None:
        """What a buyer can order, or None if the variant is not counted."""
        return self.stock.orderable if self.stock else None

    @property
    def absolute_image_url(self) -> str:
        return absolute_url(self.image_url)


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


def if_ahead(day: date | None) -> date | None:
    """A product is a pre-order only until its ship date."""
    return day if day and day > timezone.localdate() else None


def option_label(options: dict[str, str], option_names: list[str]) -> str:
    names = dict.fromkeys([*option_names, *options])
    return " / ".join(options[name] for name in names if name in options)


class EarlyAccess(models.Model):
    """Who may order a product between `starts_at` and its public opening."""

    product = models.OneToOneField(
        Product, models.CASCADE, related_name="early_access", verbose_name=_("product")
    )
    starts_at = models.DateTimeField(_("starts at"))
    past_buyers = models.BooleanField(
        _("past buyers"), default=False, help_text=_("Invites every account with a paid order.")
    )
    # In lower case.
    emails = ArrayField(models.CharField(max_length=254), blank=True, default=list)
    code = models.CharField(
        _("code"),
        max_length=64,
        blank=True,
        help_text=_("Letter case does not matter. Changing it shuts out those who typed it."),
    )
    units = models.PositiveIntegerField(
        _("cap on units"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
        help_text=_("The most that early buyers may order between them, over all variants."),
    )
    # The cap counts from here, so that moving `starts_at` does not begin it afresh.
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    # Orders from before this were placed under other terms, which the audit cannot know.
    updated_at = models.DateTimeField(db_default=Now(), editable=False)

    class Meta:
        verbose_name = verbose_name_plural = _("early access")

    def __str__(self) -> str:
        return self.product.title


class EarlyAccessPass(models.Model):
    """A customer typed the right code. It counts for as long as that is still the code."""

    early_access = models.ForeignKey(EarlyAccess, models.CASCADE, related_name="passes")
    customer = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    code_digest = models.CharField(max_length=64)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_early_access_pass", fields=["early_access", "customer"]
            ),
        ]

    def __str__(self) -> str:
        return f"Early access pass {self.pk}"


class Collection(models.Model):
    """Products that the merchant has picked, in the merchant's order."""

    title = models.CharField(_("title"), max_length=200)
    slug = models.SlugField(
        _("name in the address"),
        max_length=200,
        unique=True,
        allow_unicode=True,
        help_text=_("With “summer”, the collection is at /collections/summer/."),
    )
    description = models.TextField(_("description"), blank=True)
    published = models.BooleanField(_("published"), default=True)

    class Meta:
        verbose_name = _("collection")
        verbose_name_plural = _("collections")

    def __str__(self) -> str:
        return self.title

    @property
    def safe_description(self) -> str:
        return sanitise(self.description)


class CollectionItem(models.Model):
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="items", db_index=False)
    product = models.ForeignKey(
        Product, models.CASCADE, related_name="collection_items", verbose_name=_("product")
    )
    position = models.PositiveIntegerField(_("position"), blank=True)

    class Meta:
        verbose_name = _("product")
        verbose_name_plural = _("products")
        default_permissions = ()
        ordering = ["position", "product_id"]
        constraints = [
            models.UniqueConstraint(name="once_in_a_collection", fields=["collection", "product"]),
        ]

    def __str__(self) -> str:
        return str(self.product)
