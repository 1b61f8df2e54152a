"""What an order costs: its goods, shipping and tax."""
