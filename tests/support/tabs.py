"""A browser's tab without JavaScript: it sends what the page's own forms hold."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit

from django.test import Client

ORIGIN = "http://testserver"


@dataclass
class _Form:
    action: str
    values: dict = field(default_factory=dict)
    buttons: list = field(default_factory=list)
    unticked: dict = field(default_factory=dict)


class _Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.forms, self.words, self._select, self._button = [], [], None, None
        self.feed(
            re.sub("(?s)<template data-for.*?</template>", "", html)
        )  # Only scripts show these.

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        is_chosen = given.get("type") not in {"radio", "checkbox"} or "checked" in given
        if tag == "form":
            self.forms.append(_Form(given.get("action", "")))
        elif tag == "button" and self.forms:
            self._button = {**given, "label": ""}
            self.forms[-1].buttons.append(self._button)
        elif tag == "select":
            self._select = given["name"]
        elif tag == "option":
            if "selected" in given or self._select not in self.forms[-1].values:
                self.forms[-1].values[self._select] = given["value"]
        elif tag == "input" and "name" in given and is_chosen:
            self.forms[-1].values[given["name"]] = given.get("value") or ""
        elif tag == "input" and "name" in given:
            self.forms[-1].unticked[given["name"]] = given.get("value") or "on"

    def handle_data(self, text):
        self.words += text.split()
        if self._button:
            self._button["label"] += text

    def handle_endtag(self, tag):
        if tag == "button":
            self._button = None


class Tab:
    def __init__(self, client=None):
        self.client = client or Client(enforce_csrf_checks=True)

    def another(self):
        """In the same browser."""
        tab = Tab()
        tab.client.cookies = self.client.cookies
        return tab

    def open(self, url):
        return self._show(self.client.get(url))

    def press(self, label, **typed):
        return self._show(self.send(label, **typed))

    def send(self, label, **typed):
        """The press reaches the shop, but the tab stays where it is."""
        form, button = next(
            (form, button)
            for form in self._page.forms
            for button in form.buttons
            if button["label"].strip().startswith(label)
        )
        return self._submit(form, button, typed)

    def tick(self, name):
        [form] = [form for form in self._page.forms if name in form.unticked]
        form.values[name] = form.unticked.pop(name)
        return self

    def enter(self, name, **typed):
        """Enter in a field presses its form's first button."""
        form = next(form for form in self._page.forms if name in form.values)
        return self._show(self._submit(form, form.buttons[0], typed))

    @property
    def fields(self):
        return {name: text for form in self._page.forms for name, text in form.values.items()}

    @property
    def text(self):
        return " ".join(self._page.words)

    def _submit(self, form, button, typed):
        pressed = {button["name"]: button.get("value") or ""} if "name" in button else {}
        headers = {"Origin": ORIGIN, "Referer": ORIGIN + self.url, "Sec-Fetch-Site": "same-origin"}
        if self.answer.get("Referrer-Policy") == "no-referrer":
            headers = {"Origin": "null", "Sec-Fetch-Site": "same-origin"}
        if self.answer.get("Referrer-Policy") == "strict-origin":
            headers["Referer"] = f"{ORIGIN}/"
        action = button.get("formaction", form.action).partition("#")[0] or self.url
        return self.client.post(action, {**form.values, **typed, **pressed}, headers=headers)

    def _show(self, answer):
        while answer.status_code == 302:
            target = urlsplit(urljoin(ORIGIN, answer.url))
            answer = self.client.get(f"{target.path}?{target.query}")
        request = answer.wsgi_request
        self.answer, self.path, self.url = answer, request.path, request.get_full_path()
        self._page = _Page(answer.text)
        return self
