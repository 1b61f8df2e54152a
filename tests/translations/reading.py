"""Finds the English on a page, in a mail, or unmarked in a template."""

import re
from html.parser import HTMLParser

# Korean writes these as English does.
_KEPT = {"JSON", "SHA", "UTC", "KST", "UPS", "SKU", "QR", "URL", "API", "testserver"}
_NOT_WORDS = re.compile(r"https?://\S+|US\$|[\w.+-]+@[\w.-]+|\b[0-9a-f-]{12,}\b|\b[A-Z0-9-]{8,}\b")
_READ_ALOUD = {"alt", "title", "placeholder", "aria-label"}
_MARKED = re.compile(r"(?s)\{% (blocktranslate|comment)\b.*?\{% end\1 %\}|\{#.*?#\}")
_TEMPLATE_CODE = re.compile(
    r"(?s)\{% block main_class %\}.*?\{% endblock %\}|\{%.*?%\}|\{\{.*?\}\}"
)


class _Reader(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.texts, self._is_skipping = [], False
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attributes):
        # The switcher names each language in that language.
        is_foreign = tag != "html" and "lang" in dict(attributes)
        self._is_skipping = is_foreign or tag in {"script", "style"}
        for name, value in attributes:
            is_for_a_script = name.startswith("data-") and re.search("[A-Z][a-z]+ ", value or "")
            if name in _READ_ALOUD or is_for_a_script:
                self.texts.append(value or "")

    def handle_endtag(self, tag):
        self._is_skipping = False

    def handle_data(self, text):
        if not self._is_skipping:
            self.texts.append(text)


def english_in_text(text):
    return [
        line.strip()
        for line in text.splitlines()
        if set(re.findall("[A-Za-z]{2,}", _NOT_WORDS.sub("", line))) - _KEPT
    ]


def english_in_html(html):
    return english_in_text("\n".join(_Reader(html).texts))


def unmarked_in_template(source):
    return english_in_html(_TEMPLATE_CODE.sub(" ", _MARKED.sub(" ", source)))
