"""What staff need for each job with orders. Any one permission of a list is enough."""

FULFIL = ("orders.fulfil_order", "orders.change_order")
CANCEL = ("orders.change_order",)
# Changing the address, refunding, swapping and reshipping.
AMEND = ("orders.change_order",)
WRITE_NOTES = ("orders.change_order",)
DECIDE_RETURNS = ("orders.change_return",)
# Whoever only packs sees what goes where, but not what it cost.
SEE_PARCELS = ("orders.fulfil_order", "orders.view_order")
SEE_AMOUNTS = ("orders.view_order", "orders.change_order")
# The date is the product's, and whoever moves it sees no order.
MOVE_SHIP_DATE = ("catalog.change_product",)
