"""Keeps the catalogues in `shop/locale/` up to date, with Babel and no gettext tools."""
