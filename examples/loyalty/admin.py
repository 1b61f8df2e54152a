from django.contrib import admin

from backoffice.base.model_admin import LongListMixin, ReadOnlyMixin, ShopAdmin
from loyalty.models import Award


@admin.register(Award)
class AwardAdmin(ReadOnlyMixin, LongListMixin, ShopAdmin):
    menu_icon = "loyalty"
    list_display = ["order", "order__email", "points"]
    list_select_related = ["order"]
    search_fields = ["order__email__exact"]
