"""A customer who keeps each page that they are shown."""

from pathlib import Path
from typing import NamedTuple

from django.test import Client
from django.test.signals import template_rendered

from shop.testing.shopping import place
from tests.support.addresses import SEOUL
from tests.support.guests import verified_customer
from tests.support.mail import send_all_mail


class Seen(NamedTuple):
    path: str
    html: str


class Walk:
    def __init__(self):
        self.pages, self.rendered = [], set()
        self.customer, self.client = verified_customer(), Client()
        self.customer.set_password("비밀번호")
        self.customer.save()
        self.client.force_login(self.customer)

    def __enter__(self):
        template_rendered.connect(self._note_template)
        return self

    def __exit__(self, *error):
        template_rendered.disconnect(self._note_template)

    def _note_template(self, template, **signal):
        self.rendered.add(Path(template.origin.name))

    def keep(self, path, html):
        self.pages.append(Seen(path, html))

    def open(self, *paths, client=None, status=200):
        for path in paths:
            self._read((client or self.client).get(path, follow=True), status)

    def send(self, path, client=None, **data):
        self._read((client or self.client).post(path, data, follow=True, headers={"Referer": path}))

    def _read(self, answer, status=200):
        path = answer.request["PATH_INFO"]
        assert answer.status_code == status, path
        self.keep(path, answer.text)

    def order(self, order):
        """Mail goes out first, as some is dropped once the order has moved on."""
        send_all_mail()
        self.open(f"/orders/{order.pk}/")
        return order

    def buy(self, *wanted, **terms):
        return self.order(place(*wanted, customer=self.customer, address=SEOUL, **terms))
