"""Every mail is written as text, and as the same text in the shop's layout."""

import re
from collections.abc import Collection, Iterator
from email.utils import formataddr, parseaddr
from typing import Any, NamedTuple

from django.conf import settings
from django.template.loader import render_to_string
from django.utils.html import format_html, linebreaks
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from branding.links import Link
from branding.mail_words import words_for
from branding.selectors import Brand, current_brand
from core.mail.sending import send

# Punctuation after an address belongs to the sentence, and so does a Korean particle.
WEB_ADDRESS = re.compile(r"(https?://[!#-;=?-~]*[\w/=%#&-])", re.ASCII)
_BODY = re.compile(r"<body\b[^>]*>", re.IGNORECASE)


class MailPicture(NamedTuple):
    url: str
    description: str


class _UnsubscribeAddress(str):
    """A layout that knows nothing of labels still shows the address."""

    label = gettext_lazy("Unsubscribe")


class Letter(NamedTuple):
    """A mail that is written, and can go to any number of readers."""

    subject: str
    text: str
    html: str
    sender: str

    def send(self, *, to: str, headers: dict[str, str] | None = None) -> None:
        send(**self._asdict(), to=to, headers=headers)


def send_mail(
    *,
    subject: str,
    text: str,
    to: str,
    buttons: Collection[str | None] = (),
    headers: dict[str, str] | None = None,
    html: str = "",
    kind: str = "",
    small_print: str = "",
    unsubscribe_url: str = "",
) -> None:
    """`buttons` are addresses in the text. `html` takes the place of the shop's layout.

    A mail with a `kind` from `branding.mail_words` begins with the merchant's words for it.
    `small_print` follows everything else. It is not laid out, so a long one costs little.
    `unsubscribe_url` is the text's link, where that is not the one in the headers.
    """
    words = words_for(kind)
    link = unsubscribe_url or (headers or {}).get("List-Unsubscribe", "").strip("<>")
    letter = compose(
        subject=subject, text=text, buttons=buttons, html=html, words=words, unsubscribe_url=link
    )
    if small_print:
        letter = _ending_with(small_print, letter)
    letter.send(to=to, headers=headers)


def compose(
    *,
    subject: str,
    text: str,
    buttons: Collection[str | None] = (),
    html: str = "",
    words: str = "",
    picture: MailPicture | None = None,
    unsubscribe_url: str = "",
) -> Letter:
    brand, subject = current_brand(), " ".join(subject.split())
    if html:
        html = _beginning_with(words, html)
    else:
        blocks = [*_blocks(words, ()), *_blocks(text, buttons, unsubscribe_url)]
        context = {"branding": brand, "subject": subject, "blocks": blocks, "picture": picture}
        html = render_to_string("branding/email/layout.html", context)
    if words:
        text = f"{words}\n\n{text.lstrip()}"
    if details := brand.details:
        text = "\n".join([text.rstrip(), "", "-- ", *details])
    return Letter(subject, text, html, _sender(brand))


def _beginning_with(words: str, html: str) -> str:
    if not words:
        return html
    at = body.end() if (body := _BODY.search(html)) else 0
    return html[:at] + linebreaks(words, autoescape=True) + html[at:]


def _ending_with(small_print: str, letter: Letter) -> Letter:
    style = "max-width:512px;margin:0 auto;padding:16px 24px;font-size:13px;white-space:pre-line"
    block = format_html('<div style="{}">{}</div>', style, small_print)
    at = end if (end := letter.html.rfind("</body>")) >= 0 else len(letter.html)
    return letter._replace(
        text=f"{letter.text.rstrip()}\n\n{small_print}\n",
        html=letter.html[:at] + block + letter.html[at:],
    )


def _sender(brand: Brand) -> str:
    name, address = parseaddr(settings.DEFAULT_FROM_EMAIL)
    if name or not (brand.row.name and address.isascii()):
        return str(settings.DEFAULT_FROM_EMAIL)
    return formataddr((" ".join(brand.name.split()), address))


def _blocks(
    text: str, buttons: Collection[str | None], unsubscribe_url: str = ""
) -> Iterator[dict[str, Any]]:
    """Paragraphs and buttons. A line is a list in which text and addresses take turns."""
    for paragraph in re.split(r"\n\s*\n", text.strip()):
        lines: list[list[str]] = []
        for line in paragraph.splitlines():
            pieces = [
                _UnsubscribeAddress(each) if each and each == unsubscribe_url else each
                for each in WEB_ADDRESS.split(line)
            ]
            url = next((each for each in pieces[1::2] if each in buttons), None)
            # "See your order: https://…" says all that its button needs to.
            label = pieces[0].strip()
            if pieces[1:] != [url, ""] or (label and not label.endswith(":")):
                lines.append(pieces)
                label = ""
            if url:
                yield {"lines": lines, "button": Link(label.rstrip(":") or _("Continue"), url)}
                lines = []
        if lines:
            yield {"lines": lines}


# A stranger's words must not become a link that seems to be the shop's.
# Mail programs link bare domains too. The other dots are those that browsers read as one.
_JOINTS = re.compile(r":(?=[/\\]{2})|(?<=\w)[.\u3002\uff0e\uff61](?=[^\W\d_]{2})")


def unlinked(typed: Any) -> Any:
    """Text, or JSON that holds some, with a space wherever a web address would hang together."""
    if isinstance(typed, dict):
        return {unlinked(name): unlinked(each) for name, each in typed.items()}
    if isinstance(typed, list):
        return [unlinked(each) for each in typed]
    return _JOINTS.sub(r"\g<0> ", typed) if isinstance(typed, str) else typed


def unlink_fields(record: object, *names: str) -> None:
    """For a copy that is read only to write a mail, so that a shop's own templates are safe too."""
    for name in names if record else ():
        setattr(record, name, unlinked(getattr(record, name)))
