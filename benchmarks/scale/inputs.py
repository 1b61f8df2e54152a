"""What the survey asks about: the largest records, and others that the seed draws."""

import random
from typing import Any

from django.apps import apps
from django.db.models import Model

from accounts.models import User
from benchmarks.scale.records import BUYER, EVERYTHING, WIDE, WIDEST
from catalog.models import Collection, Product
from orders.models import Order

_OTHER_NAMES = {
    "customer": "user",
    "parcel": "shipment",
    "stock": "variant",
    "terms": "termsversion",
}


class Inputs:
    def __init__(self, seed: int) -> None:
        self._seed = seed
        self.buyer = User.objects.get(email=BUYER)
        self._models = {str(model._meta.model_name): model for model in apps.get_models()}
        shipped, unshipped = Order.objects.order_by("-pk")[:2]
        self._largest: dict[type[Model], dict[str, Model]] = {
            Product: {handle: Product.objects.get(handle=handle) for handle in (WIDE, WIDEST)},
            Collection: {"largest": Collection.objects.get(slug=EVERYTHING)},
            Order: {"longest": shipped, "longest unshipped": unshipped},
        }

    def model_called(self, word: str) -> type[Model] | None:
        """From a word of an address, such as `product_id` or `tax-rates`."""
        word = word.removesuffix("_id").replace("-", "")
        names = [_OTHER_NAMES.get(word, word), word.removesuffix("s")]
        return next((self._models[name] for name in names if name in self._models), None)

    def records(self, model: type[Model], *, own: bool = False) -> dict[str, Any]:
        """The first is the one that the copies point at. With `own`, orders are the buyer's."""
        rows = model._default_manager.order_by("pk")
        if own and model is Order:
            rows = rows.filter(customer=self.buyer)
        if not (count := rows.count()):
            return {}
        drawn = rows[int(self._random(model.__name__).random() * count)]
        return {"first": rows[0], "drawn": drawn, **self._largest.get(model, {})}

    def words(self, purpose: str) -> dict[str, str]:
        """Search terms: one that many records have, and a piece of some record's text."""
        choose = self._random(purpose)
        texts = [self.records(Order)["drawn"].email, self.records(Product)["drawn"].title]
        text = choose.choice(texts)
        start = choose.randrange(len(text) - 3)
        return {"kim": "kim", "drawn": text[start : start + choose.randint(3, 8)]}

    def _random(self, purpose: str) -> random.Random:
        return random.Random(f"{self._seed} {purpose}")
