"""Finding orders by part of a number, name, e-mail address, phone, SKU or tracking number.

`keys` says what the indexes hold, `terms` reads what was typed, and `finding` brings them together.
"""
