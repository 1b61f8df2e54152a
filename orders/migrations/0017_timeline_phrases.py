"""Finds the message and the values in each timeline entry that was stored as text alone."""

import json
import re
from functools import lru_cache
from itertools import islice

from django.conf import settings
from django.db import migrations, models
from django.utils import translation

# Of two messages that fit a text, the earlier is taken.
SENTENCES = [
    "Settled by hand: %(amount)s was taken. Reason: %(reason)s",
    "Settled by hand: %(amount)s was not taken. Reason: %(reason)s",
    "Settled by hand: %(amount)s was paid back. Reason: %(reason)s",
    "Stopped the refund of %(amount)s, which is still owed. Reason: %(reason)s",
    "Stopped the refund. %(amount)s is still owed. Reason: %(reason)s",
    "Payment failed: %(reason)s",
    "(Erased)",
    "Cancelled.",
    "Changed the address.",
    "Changed the tracking number.",
    "Delivered.",
    "Erased the customer's personal data.",
    "Nothing is left to ship.",
    "Nothing to pay.",
    "Packing.",
    "Paid after the hold had lapsed.",
    "Refunding what the dispute had held back.",
    "Sent a failed refund again.",
    "Shipped.",
    "The dispute was closed in the shop's favour.",
    "The dispute was lost.",
    "The hold lapsed.",
    "A refund of %(amount)s was made at the gateway, outside the shop.",
    "Address and delivery saved. The total is %(total)s.",
    "Asked to refund %(amount)s.",
    "Cancelled %(units)s.",
    "Cleared the flag: %(flag)s.",
    "E-mail address changed from %(old)s to %(new)s.",
    "Joined the account that verified %(email)s.",
    "Made for order %(number)s.",
    "Order %(number)s sends %(units)s for free.",
    "Packing %(units)s.",
    "Paid %(amount)s.",
    "Refunded %(amount)s.",
    "Set the ship date of %(product)s to %(day)s.",
    "Shipped %(units)s.",
    "Swapped %(old)s for %(new)s.",
    "The customer disputes %(amount)s with their bank.",
    "The dispute has given %(amount)s back.",
    "The dispute has taken %(amount)s.",
    "The refund of %(amount)s failed.",
    "%(return)s requested: %(units)s.",
    "%(return)s approved: %(units)s.",
    "%(return)s rejected: %(units)s.",
    "%(amount)s arrived, but %(reason)s. Refunding it.",
]
# Messages that stand for one placeholder of a sentence.
INNER = {
    "return": ["Return %(number)s"],
    "flag": ["Refunded at the gateway", "Disputed"],
    "units": ["%(units)s in exchange for %(size)s", "%(units)s worth %(amount)s"],
    "reason": [
        "another payment was under way",
        "the customer's data was erased",
        "the hold had lapsed and early access was used up",
        "the hold had lapsed and the coupon was spent",
        "the hold had lapsed and the purchase limit was used up",
        "the hold had lapsed and the stock was gone",
        "the hold had lapsed and the turn was spent on another order",
        "the order costs %(amount)s",
        "the order was already paid",
        "the order was cancelled",
        "The card was declined.",
        "The payment page expired.",
        "The payment was declined.",
        "The payment was not completed in time.",
    ],
}
WITH_REASON = "%(text)s Reason: %(reason)s"
# Each may follow a sentence, after a space.
ENDINGS = [
    "Tracking number: %(number)s",
    "The customer has had %(amount)s of it in another way.",
    "The bank sent it back.",
]
BETWEEN_UNITS = re.compile(r", (?=\d+ \N{MULTIPLICATION SIGN} )")


@lru_cache(maxsize=None)
def pattern_of(message, language):
    with translation.override(language):
        parts = re.split(r"%\((\w+)\)s", translation.gettext(message))
    pieces = (f"(?P<{part}>.+?)" if i % 2 else re.escape(part) for i, part in enumerate(parts))
    return "".join(pieces)


def first_fit(text, messages, language):
    for message in messages:
        if found := re.fullmatch(pattern_of(message, language), text, re.DOTALL):
            return {"message": message, "values": found.groupdict()}
    return None


def sentence_in(text, language):
    if phrase := first_fit(text, SENTENCES, language):
        values, is_return = phrase["values"], "return" in phrase["values"]
        for name in values.keys() & INNER.keys() - {"units"}:
            values[name] = first_fit(values[name], INNER[name], language) or values[name]
        if is_return:
            lines = BETWEEN_UNITS.split(values["units"])
            parts = [first_fit(line, INNER["units"], language) or line for line in lines]
            values["units"] = {"parts": parts, "separator": ", "}
    return phrase


def phrase_in(text, language):
    if (phrase := first_fit(text, [WITH_REASON], language)) and (
        start := sentence_in(phrase["values"]["text"], language)
    ):
        phrase["values"]["text"] = start
        return phrase
    for ending in ENDINGS:
        found = re.fullmatch(f"(?P<start>.+) {pattern_of(ending, language)}", text)
        if found and (start := phrase_in((values := found.groupdict()).pop("start"), language)):
            return {"parts": [start, {"message": ending, "values": values}], "separator": " "}
    if phrase := sentence_in(text, language):
        return phrase
    # The gateway's own words follow a failed refund.
    failure = pattern_of("The refund of %(amount)s failed.", language)
    if found := re.fullmatch(f"(?P<start>{failure}) (?P<rest>.+)", text):
        return {"parts": [sentence_in(found["start"], language), found["rest"]], "separator": " "}
    return None


def find_phrases(apps, schema_editor):
    languages = list(dict.fromkeys([*settings.SHOP_LANGUAGES, "en", "ko"]))

    @lru_cache(maxsize=10_000)
    def as_json(text):
        phrase = next(filter(None, (phrase_in(text, each) for each in languages)), None)
        return phrase and json.dumps(phrase)

    entries = apps.get_model("orders", "TimelineEntry").objects.filter(phrase__isnull=True)
    rows = entries.values_list("pk", "text").iterator()
    with schema_editor.connection.cursor() as cursor:
        while batch := list(islice(rows, 5000)):
            cursor.execute(
                """UPDATE orders_timelineentry AS entry SET phrase = found.phrase::jsonb
                FROM unnest(%s::bigint[], %s::text[]) AS found (id, phrase)
                WHERE entry.id = found.id""",
                [[pk for pk, _ in batch], [as_json(text) for _, text in batch]],
            )


class Migration(migrations.Migration):
    dependencies = [("orders", "0016_translated_names")]

    operations = [
        migrations.AddField(
            model_name="timelineentry", name="phrase", field=models.JSONField(null=True)
        ),
        migrations.RunPython(find_phrases, migrations.RunPython.noop),
    ]
