"""All that comes before an order. None of it holds stock."""
