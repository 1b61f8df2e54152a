"""What happens to an order once it is paid. Nothing here rewrites what was paid."""
