"""Sets the scene and checks the books through the API, beside what the browser does."""

import re
from contextlib import closing
from email import message_from_string, policy
from uuid import uuid4

from operations.rehearsal.client import Client
from operations.runtime.network import LOOPBACK
from shop.testing.shopping import ADDRESS


class Backstage:
    def __init__(self, shop):
        self.shop = shop
        [self.rival], self.staff = shop.tokens(1)
        self._shop, self._mail = shop, shop.folder.path / "mail"
        shop.env["EMAIL_URL"] = f"filemail:///{self._mail}"
        self.port = shop.start_web(workers=1)
        self.redis_url = shop.folder.redis_url
        self.url = f"http://{LOOPBACK}:{self.port}"

    def call(self, method, route, body=None, *, token=None):
        with closing(Client(self.port)) as client:
            answer = client.call(method, route, token or self.staff, body, key=uuid4().hex)
        assert answer.code == "ok", answer
        return answer.json

    def new_product(self, **rules):
        """$180.00, with five each of sizes 1 and 2."""
        with closing(Client(self.port)) as client:
            return client.new_product(self.staff, 5, 5, title=f"Drop {uuid4().hex[:6]}", **rules)

    def terms_for(self, *variants, quantity=1):
        [post] = self.call("GET", "shipping-methods/?country=DE", token=self.rival)["results"]
        lines = [{"variant": variant["id"], "quantity": quantity} for variant in variants]
        return {"lines": lines, "address": ADDRESS, "shipping_method": post["id"]}

    def rival_holds(self, variant, quantity=1):
        terms = self.terms_for(variant, quantity=quantity)
        return self.call("POST", "orders/", terms, token=self.rival)

    def rival_buys(self, variant, card="ok"):
        order = self.rival_holds(variant)
        return self.call("POST", f"orders/{order['id']}/pay/", {"token": card}, token=self.rival)

    def orders_for(self, product):
        variants = {variant["id"] for variant in product["variants"]}
        orders = self.call("GET", "staff/orders/?page_size=200")["results"]
        return [order for order in orders if order["lines"][0]["variant"] in variants]

    def stock(self, variant):
        """(available, held, sold)"""
        counted = self.call("GET", f"staff/stock/{variant['id']}/")
        return counted["available"], counted["reserved"], counted["sold"]

    def mailed_link(self, to, start):
        """The path and query of a link that begins so, once the worker's mail has gone out."""
        send = "from core import tasks; tasks.deliver_to_handlers(); tasks.deliver_bulk_mail()"
        self._shop.manage("shell", "--command", send)
        texts = "".join(file.read_text() for file in self._mail.iterdir()).split(f"\n{'-' * 79}\n")
        mails = [message_from_string(text, policy=policy.default) for text in texts]
        bodies = "\n".join(
            mail.get_body(["plain"]).get_content() for mail in mails if mail["To"] == to
        )
        return re.search(rf"https?://[^/]+({start}\S+)", bodies)[1]
