from django.dispatch import Signal

# For the apps above this one. It is sent inside the erasure's transaction, with its `order_ids`,
# while those orders still have their tracking numbers.
erasing = Signal()
