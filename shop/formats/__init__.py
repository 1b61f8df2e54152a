"""Corrections to Django's own formats, in a package for each language."""
