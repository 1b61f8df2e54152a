"""What buyers and staff change about an order. Nothing here rewrites what was paid."""
