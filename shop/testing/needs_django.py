"""Imported before any model, since a conftest.py's imports run before its `pytest_plugins` load."""

from django.conf import settings

from shop.testing.isolation import set_up_django

if not settings.configured:
    set_up_django()
