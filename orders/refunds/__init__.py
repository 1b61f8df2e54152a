"""Money that goes back, whether the shop, the gateway or a bank sends it."""
