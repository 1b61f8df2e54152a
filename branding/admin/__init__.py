from branding.admin import branding, pages

__all__ = ["branding", "pages"]
