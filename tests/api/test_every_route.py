"""Walks the schema, so a route added later is covered without anyone remembering to."""

import json
from uuid import UUID

import pytest
import schemathesis
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from drf_spectacular.generators import SchemaGenerator
from hypothesis import HealthCheck, Phase, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from accounts.tokens import access_token_for
from drops.services import create_drop, create_raffle
from orders import services
from shop.testing.factories import api_client, make_coupon, make_customer, make_staff, make_variant
from shop.testing.shopping import ADDRESS, audit, pay, place, ship
from tests.support.announcements import announce

SCHEMA = SchemaGenerator().get_schema(public=True)
PATHS = {path: methods for path, methods in SCHEMA["paths"].items() if path.startswith("/api/")}
ROUTES = [(method.upper(), path) for path, methods in PATHS.items() for method in methods]
CATALOGUE = [
    "products/",
    "products/{id}/",
    "brands/",
    "branding/",
    "collections/",
    "pages/",
    "shipping-methods/",
    "payment-methods/",
    "drops/",
    "drops/{id}/",
    "raffles/",
    "raffles/{id}/",
]
PUBLIC = {
    **dict.fromkeys(CATALOGUE, 200),
    **dict.fromkeys(["collections/{slug}/", "pages/{slug}/", "terms/", "terms/{number}/"], 404),
    "guests/": 201,
    # The body has no address and no key.
    **dict.fromkeys(["subscribers/", "subscribers/confirm/", "reminders/{product}/by-email/"], 400),
    "subscribers/unsubscribe/": 404,  # Its token is nobody's.
    "withdrawals/": 404,  # Switched off.
    "waiting-room/{product}/stamp/": 200,
    "raffles/{id}/tickets/": 409,  # Not drawn yet.
    "proof-of-work/{action}/": 404,  # Switched off.
}


@pytest.fixture
def real_ids(customer):
    """Path parameters that name things which exist, by route."""
    variant = make_variant(stock=1000)
    order = ship(pay(place((variant, 5), customer=customer)))
    lines = [services.ReturnedUnits(order.items[0].pk, 1)]
    return_, _ = services.request_return(
        customer=customer, order_id=order.pk, request_id="k", lines=lines
    )
    shared = {"variant": variant.pk, "product": variant.product_id, "code": make_coupon().code}
    shared["shipment"] = order.shipments.get().pk
    shared["refund"] = str(UUID(int=1))
    ids = {"orders/": order.pk, "staff/returns/": return_.pk, "variants/": variant.pk}
    ids["raffles/"] = create_raffle(
        product_id=make_variant().product_id,
        entries_close_at="2040-01-01T10:00Z",
        pay_within_seconds=60,
    ).pk

    ids["announcements/"] = announce(send_at="2040-01-01T10:00Z").pk
    ids["drops/"] = create_drop(
        title="Summer", products=[make_variant().product_id], starts_at="2040-01-01T10:00Z"
    ).pk

    def for_route(path):
        pk = next((pk for part, pk in ids.items() if part in path), variant.product_id)
        known = {**shared, "id": pk, "target": "product", "action": "join", "entry": 1}
        known |= {"slug": "none", "number": 1, "withdrawal": 1}
        return {name: value for name, value in known.items() if f"{{{name}}}" in path}

    return for_route


def statuses(client, routes, real_ids):
    body = json.dumps({"token": "ok", "lines": [{"line": 1, "quantity": 1}], "address": ADDRESS})
    return {
        (method, path): client.generic(
            method,
            path.format(**real_ids(path)),
            body,
            "application/json",
            HTTP_IDEMPOTENCY_KEY="k",
        ).status_code
        for method, path in routes
    }


def test_anonymous_callers_reach_only_the_catalogue(real_ids):
    for (_, path), status in statuses(api_client(), ROUTES, real_ids).items():
        assert status == PUBLIC.get(path.removeprefix("/api/v1/"), 401), path


def test_another_customers_order_is_never_found(real_ids):
    routes = [route for route in ROUTES if route[1].startswith("/api/v1/orders/{id}")]
    assert statuses(api_client(make_customer()), routes, real_ids) == dict.fromkeys(routes, 404)
    assert len(routes) == 13


def test_staff_routes_need_both_staff_and_the_permission(real_ids):
    routes = [route for route in ROUTES if "/staff/" in route[1]]
    retired = make_staff()
    retired.is_staff = False
    retired.save()
    for user in [make_customer(), make_staff(["likes.view_like"]), retired]:
        assert statuses(api_client(user), routes, real_ids) == dict.fromkeys(routes, 403)
    assert 403 not in statuses(api_client(make_staff()), routes, real_ids).values()


def test_every_api_route_is_in_the_schema():
    from api.urls import urlpatterns

    assert sum(len(app.url_patterns) for app in urlpatterns) == len(PATHS)


@pytest.mark.slow
@pytest.mark.parametrize("role", ["customer", "staff"])
def test_generated_requests_get_no_5xx_and_no_answer_outside_the_schema(request, role, real_ids):
    application = get_wsgi_application()
    schema = schemathesis.openapi.from_dict(SCHEMA)
    schema.app = application
    headers = {"Authorization": f"Bearer {access_token_for(request.getfixturevalue(role))}"}
    wanted = [
        not_a_server_error,
        checks.status_code_conformance,
        checks.content_type_conformance,
        checks.response_schema_conformance,
    ]
    for method, path in ROUTES:
        if ("/staff/" in path) != (role == "staff"):
            continue
        operation = schema[path][method]
        cases = st.one_of(operation.as_strategy(mode) for mode in schemathesis.GenerationMode)

        @given(case=cases, existing=st.booleans())
        @hypothesis_settings(
            max_examples=settings.FUZZ_EXAMPLES,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        def send(case, existing):
            if existing:
                case.path_parameters = real_ids(case.path)
            case.call_and_validate(headers=headers, checks=wanted)

        send()
    assert audit() == []
