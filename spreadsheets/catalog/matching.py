"""Which of a product's variants each row means."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from operator import attrgetter

from django.utils.translation import gettext as _

from catalog.models import Variant
from core.idempotency import fingerprint
from spreadsheets.catalog.drafts import VariantDraft, folded
from spreadsheets.catalog.shopify_columns import KEY

Options = dict[str, str] | None


def key_of(variant: Variant) -> str:
    """Its name in an export. An id alone would fit some other variant in another shop."""
    return f"v{variant.pk}-{fingerprint(variant.product.created_at.timestamp())[:6]}"


def match_variants(
    drafts: list[tuple[VariantDraft, Options]],
    existing: list[Variant],
    *,
    old_names: list[str],
    skus_are_unique: bool,
) -> list[Variant | None]:
    """The shop's variant for each draft, or None. The surest signs are tried first."""
    matches: list[Variant | None] = [None] * len(drafts)
    if not existing:
        return matches
    free = {variant.pk: variant for variant in existing}

    def pair(of_variant: Callable[[Variant], Hashable], keys: list[Hashable]) -> None:
        waiting = defaultdict(list)
        for variant in free.values():
            waiting[of_variant(variant)].append(variant)
        for index, key in enumerate(keys):
            if matches[index] is None and key is not None and waiting[key]:
                matches[index] = free.pop(waiting[key].pop(0).pk)

    skus = [draft.code("sku") or None for draft, _options in drafts]
    named = [None if options is None else frozenset(options.items()) for _draft, options in drafts]
    if any(own := [draft.key or None for draft, _options in drafts]):
        # A row that was copied for a new variant has the key too, so the unchanged row goes first.
        pair(
            lambda v: (key_of(v), frozenset(v.options.items())), list(zip(own, named, strict=True))
        )
        pair(lambda v: (key_of(v), v.sku), list(zip(own, skus, strict=True)))
        pair(key_of, list(own))
    by_sku = [s if skus_are_unique or not n else None for s, n in zip(skus, named, strict=True)]
    pair(lambda v: (v.sku, frozenset(v.options.items())), list(zip(skus, named, strict=True)))
    held_by = defaultdict(list)
    for variant in existing:
        held_by[variant.sku].append(variant)
    pair(lambda v: v.sku, [sku if sku and len(held_by[sku]) == 1 else None for sku in by_sku])
    pair(lambda v: frozenset(v.options.items()), list(named))
    # An option was renamed, as from Color to Colour, or its value retyped, as from XL to xl.
    pair(
        lambda v: tuple(folded(v.options[name]) for name in old_names if name in v.options),
        [tuple(map(folded, options.values())) if options else None for _draft, options in drafts],
    )
    # The options changed, as from Grey to Charcoal. A code that variants share says nothing.
    for name in ("sku", "barcode"):
        codes = [draft.code(name) for draft, _options in drafts]
        in_file, in_shop = Counter(codes), Counter(map(attrgetter(name), existing))
        pair(attrgetter(name), [c if c and in_file[c] == in_shop[c] == 1 else None for c in codes])
    if len(drafts) == len(existing) == 1 and drafts[0][1] is None:
        return [existing[0]]
    return matches


def check_keys(
    wanted: list[tuple[VariantDraft, Options]], matches: list[Variant | None], old: list[Variant]
) -> None:
    """A key outranks options and SKUs, so one left in a copied row can do harm."""
    if not old or not any(draft.key for draft, _options in wanted):
        return
    afterwards = {each.pk: frozenset(each.options.items()) for each in old}
    afterwards |= {
        v.pk: frozenset(o.items()) for (_d, o), v in zip(wanted, matches, strict=True) if v and o
    }
    uses, keys = Counter(afterwards.values()), set(map(key_of, old))
    for (draft, options), variant in zip(wanted, matches, strict=True):
        if draft.key and draft.key not in keys:
            text = _("Some rows have a %(column)s that is not of their product in this shop.")
            draft.row.table.warn(text % {"column": KEY})
        elif draft.key and variant and options and options != variant.options:
            if uses[afterwards[variant.pk]] > 1:
                draft.row.refuse(_("Another variant of this product has these options."))
            elif variant.sku and draft.fields.get("sku", variant.sku) != variant.sku:
                text = _("This renames %(variant)s. To add a variant instead, clear this cell.")
                draft.row.warn(text % {"variant": variant}, KEY)
