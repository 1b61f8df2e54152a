"""The rows of other records on a record's form. A long list of them is edited a page at a time."""

from typing import Any

from django.contrib.admin.widgets import AutocompleteSelect
from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.forms import ValidationError
from django.http import HttpRequest
from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from unfold.forms import PaginationInlineFormSet


class RowPicker(AutocompleteSelect):
    """Names the record that its row has loaded, which Django would fetch again for each row."""

    loaded: Model | None = None

    def optgroups(self, name: str, value: Any, attr: Any = None) -> Any:
        if self.loaded is None or value != [str(self.loaded.pk)]:
            return super().optgroups(name, value, attr)
        options = [] if self.is_required else [self.create_option(name, "", "", False, 0)]
        options.append(self.create_option(name, value[0], str(self.loaded), True, len(options)))
        return [(None, options, 0)]


class ShopInlineFormSet(PaginationInlineFormSet):
    """Unfold's own pages would drop unsaved edits unasked, and lose rows that have moved since."""

    rows_a_page: int | None = None
    page_request: HttpRequest

    @cached_property
    def shown_page(self) -> Page[Any] | None:
        """None if all the rows fit on one."""
        if not self.rows_a_page:
            return None
        # The form sends it too, as its address may hold a list's filters instead.
        key = self.get_pagination_key()
        number = self.data.get(key) or self.page_request.GET.get(key)
        page = Paginator(self._all_rows, self.rows_a_page).get_page(number)
        return page if page.has_other_pages() else None

    @property
    def page_links(self) -> list[tuple[Any, str]]:
        """Each page's number and address. The shown page and a gap have no address."""
        if not (page := self.shown_page):
            return []
        links = []
        query = self.page_request.GET.copy()
        for number in page.paginator.get_elided_page_range(page.number):
            query[self.get_pagination_key()] = str(number)
            is_link = isinstance(number, int) and number != page.number
            links.append((number, f"?{query.urlencode()}" if is_link else ""))
        return links

    @property
    def rows_elsewhere(self) -> QuerySet[Any]:
        return self._all_rows.exclude(pk__in=[row.pk for row in self.get_queryset()])

    def get_queryset(self) -> Any:
        return self._shown_rows

    def add_fields(self, form: Any, index: int | None) -> None:
        super().add_fields(form, index)
        for name, field in form.fields.items():
            picker = getattr(field.widget, "widget", None)
            if isinstance(picker, RowPicker) and form.instance.pk:
                picker.loaded = getattr(form.instance, name)

    def clean(self) -> None:
        # Django puts this error on the row's hidden id, where nobody sees it.
        if any("id" in form.errors and not form["DELETE"].data for form in self.initial_forms):
            raise ValidationError(
                _("One of these has been deleted since you opened the page. Open it afresh.")
            )
        super().clean()

    @property
    def _all_rows(self) -> QuerySet[Any]:
        return super().get_queryset().all()

    @cached_property
    def _shown_rows(self) -> Any:
        if not self.rows_a_page:
            return super().get_queryset()
        if not self.is_bound:
            return self.shown_page.object_list if self.shown_page else self._all_rows
        # Those that the page showed, wherever a colleague's edits have moved them since.
        sent = (self.data.get(f"{self.add_prefix(n)}-id", "") for n in range(self._rows_sent))
        return self._all_rows.filter(pk__in=[pk for pk in sent if pk.isdecimal() and len(pk) < 19])

    @property
    def _rows_sent(self) -> int:
        return int(min(self.initial_form_count(), self.total_form_count()))
