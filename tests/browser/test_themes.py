"""Themes that load the shop's scripts by their own names, as those for earlier releases do."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from operations.runtime.network import LOOPBACK
from tests.browser.visitors import Visitors, button, press, shows, sign_up, size

OWN_BASE = """{% load static %}<!doctype html>
<html lang="{{ language }}" data-now="{{ server_time.isoformat }}">
<head>
  {% include "storefront/parts/brand_head.html" %}
  <script src="{% static 'storefront/shop.js' %}" defer></script>
  {% block scripts %}{% endblock %}
</head>
<body>
  {% block main %}{% endblock %}
  {% if user.is_authenticated %}<button>Sign out</button>{% endif %}
</body>
</html>"""
PRODUCT_WITH_SCRIPT = """{% extends "storefront/product_detail.html" %}{% load static %}
{% block scripts %}<script type="module" src="{% static 'storefront/product.js' %}"></script>
{% endblock %}"""
OWN_QUEUE_STATUS = """
<div data-poll="{% url 'storefront:position' ticket %}"
     data-queue data-poll-seconds="1" data-opens-in="0">
  <div class="queue-parts">{% for group in part_groups.values %}
    {% include "storefront/parts/queue_parts.html" %}
  {% endfor %}</div>
</div>"""
OWN_QUEUE = """{% extends "storefront/base.html" %}
{% block main %}Your place {{ standing.position }}{% endblock %}"""


@pytest.fixture
def themed(browser, backstage, tmp_path):
    """Gives a new customer of a shop that has these templates."""

    def customer(templates):
        (tmp_path / "storefront" / "parts").mkdir(parents=True)
        for name, text in templates.items():
            (tmp_path / "storefront" / name).write_text(text)
        port = backstage.shop.start_web("themed", workers=1, SHOP_TEMPLATE_DIRS=str(tmp_path))
        stack.callback(backstage.shop.stop, "themed")
        visitors = Visitors(browser, f"http://{LOOPBACK}:{port}")
        visitors.faults = faults
        stack.callback(visitors.leave)
        page = visitors.arrive("/accounts/signup/")
        sign_up(page)
        return page

    faults = []
    with ExitStack() as stack:
        yield customer
    assert faults == []


def test_the_shipped_pages_follow_a_sale_inside_a_base_with_only_shop_js(themed, backstage):
    product = backstage.new_product(admit_per_minute=600)
    route = f"staff/products/{product['id']}/"
    page = themed({"base.html": OWN_BASE})
    page.goto(f"/products/{product['handle']}/")
    backstage.call("PATCH", route, {"paused": True})
    shows(page, "paused")
    press(page, "Join the queue")
    shows(page, "Your place 1")
    backstage.call("PATCH", route, {"paused": False})
    shows(page, "It is your turn")


def test_a_turn_shows_when_product_js_comes_after_the_personal_call(themed, backstage):
    path = f"/products/{backstage.new_product(admit_per_minute=600)['handle']}/"
    page = themed({"product_detail.html": PRODUCT_WITH_SCRIPT})
    page.goto(path)
    press(page, "Join the queue")
    shows(page, "It is your turn")

    page.context.clear_cookies(name="has_turn")  # As on their second device.
    held = []
    page.route("**/product.js", lambda route: held.append(route))
    page.goto(path, wait_until="commit")
    expect(page.locator("html[data-shared] footer button", has_text="Sign out")).to_be_visible()
    held[0].continue_()
    expect(button(page, "Buy now")).to_be_visible()


@pytest.mark.parametrize(
    "templates",
    [{"parts/queue_status.html": OWN_QUEUE_STATUS}, {"queue.html": OWN_QUEUE}],
    ids=["part", "page"],
)
def test_a_queue_page_that_cannot_be_shared_is_made_for_each(themed, backstage, templates):
    product = backstage.new_product(admit_per_minute=1)
    backstage.call("PATCH", f"staff/products/{product['id']}/", {"paused": True})
    page = themed(templates)
    page.goto(f"/products/{product['handle']}/")
    size(page, 2).check()
    press(page, "Join the queue")
    shows(page, "Your place 1")
    assert f"/queue/{product['id']}/?variant={product['variants'][1]['id']}" in page.url
