"""Money that moves outside the shop: refunds made at the gateway, and disputes."""
