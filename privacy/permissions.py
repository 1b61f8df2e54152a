"""What staff need for each job. They need every permission of a list."""

ERASE = ("accounts.delete_user",)
EXPORT = ("accounts.view_user", "orders.view_order")
