from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from backoffice.base.model_admin import LongListMixin, ReadOnlyMixin, ShopAdmin
from likes.models import Like
from likes.selectors import with_names


@admin.register(Like)
class LikeAdmin(ReadOnlyMixin, LongListMixin, ShopAdmin):
    list_display = ["liked", "target_type", "user", "created_at"]
    list_display_links = None
    list_filter = ["target_type"]
    list_select_related = ["user"]
    search_fields = ["=user__email"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Like]:
        return with_names(super().get_queryset(request))

    @admin.display(description=gettext_lazy("Liked"))
    def liked(self, like: Any) -> str:
        return like.name or _("%(target_type)s %(target_id)s, not on show") % {
            "target_type": like.target_type,
            "target_id": like.target_id,
        }
