"""How a waiting room asks `orders`, which stands above it, who has early access."""

from django.dispatch import Signal

# Sent with `product_id` and `customer_id`. A receiver answers True for an invited customer.
invitation_asked = Signal()


def is_invited(product_id: int, customer_id: int) -> bool:
    answers = invitation_asked.send(None, product_id=product_id, customer_id=customer_id)
    return any(answer for _receiver, answer in answers)
