from django.contrib import admin

from club.models import Card, Stamp, Visit


class StampInline(admin.TabularInline):
    model = Stamp


@admin.register(Card)
class CardAdmin(admin.ModelAdmin):
    list_display = ["nickname"]
    search_fields = ["nickname"]
    inlines = [StampInline]


admin.site.register(Visit)
