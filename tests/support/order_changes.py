"""Short ways to change a paid order, through the services. `units` are of its first line."""

from datetime import timedelta
from uuid import uuid4

from django.utils import timezone

from orders import services
from orders.models import OrderLine
from shop.testing.factories import make_product, make_variant
from shop.testing.shopping import fresh


def sizes(*stocks, price=1000, **product_fields):
    """Variants of one product: L, XL and XXL, each with its `stock` as `make_variant` takes it."""
    product = make_product(option_names=["Size"], **product_fields)
    return [
        make_variant(
            product=product,
            stock=stock,
            price=price,
            options={"Size": size},
            sku=f"{product.pk}{size}",
        )
        for size, stock in zip(["L", "XL", "XXL"], stocks, strict=False)
    ]


def pre_order(sku="VINYL"):
    ships_on = timezone.localdate() + timedelta(days=1)
    return make_variant(sku=sku, product=make_product(ships_on=ships_on))


def release_pre_orders():
    """Their day has come."""
    OrderLine.objects.exclude(ships_on=None).update(ships_on=timezone.localdate())


def refund(order, amount, *, key=None, reason="Late"):
    return services.refund_order(**_request(order, key), amount=amount, reason=reason)


def cancel_some(order, units=1, *, line=0, key=None, **more):
    return services.cancel_units(**_request(order, key), lines=_units(order, line, units), **more)


def cancel_rest(order):
    return services.cancel_order_as_staff(order_id=order.pk, actor="staff")


def ship_some(order, units=1, *, line=0, key=None, **more):
    return services.ship_units(**_request(order, key), lines=_units(order, line, units), **more)


def pack(order):
    return services.pack_order(order_id=order.pk, actor="staff")


def swap(order, variant, *, line=0, key=None):
    line_id = order.items[line].pk
    return services.swap_variant(**_request(order, key), line_id=line_id, variant_id=variant.pk)


def reship(order, variant, units=1, *, key=None, reason="Lost"):
    lines = [services.Line(variant.pk, units)]
    return services.replace_units(**_request(order, key), lines=lines, reason=reason)


def ask_return(order, units=1, *, line=0, exchange_for=None, key=None, by_staff=False):
    request = _request(order, key) | {"lines": _units(order, line, units)}
    request["exchanges"] = exchange_for and {order.items[line].pk: exchange_for.pk}
    if by_staff:
        return services.open_return(**request)
    del request["actor"]
    return services.request_return(customer=order.customer, **request)


def approve(return_, *, restock=True, **more):
    return services.approve_return(return_id=return_.pk, restock=restock, actor="staff", **more)


def send_back(order, units=1, *, restock=True, **more):
    return approve(ask_return(order, units, **more)[0], restock=restock)


def withdraw(order, units=None, *, line=0, key=None):
    request = _request(order, key) | {"lines": units and _units(order, line, units)}
    del request["actor"]
    return services.withdraw(customer=order.customer, **request)[0]


def redirect(order, address, *, by_staff=False, **more):
    change = {"order_id": order.pk, "address": address, **more}
    if by_staff:
        return services.change_order_address_as_staff(actor="staff", **change)
    return services.change_order_address(customer=order.customer, **change)


def refunds(order):
    return [each.amount for each in sorted(fresh(order).refunds, key=lambda r: r.created_at)]


def line_counters(order):
    """(shipped, cancelled, returned) of each line."""
    columns = ["shipped_quantity", "cancelled_quantity", "returned_quantity"]
    return list(OrderLine.objects.filter(order=order).values_list(*columns))


def _request(order, key):
    return {
        "order_id": order.pk,
        "request_id": str(uuid4()) if key is None else key,
        "actor": "staff",
    }


def _units(order, line, units):
    return [services.LineUnits(order.items[line].pk, units)]
