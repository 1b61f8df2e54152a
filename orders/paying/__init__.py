"""Taking the money for an order, and finding out what became of each attempt."""
