from branding.models.branding import Branding, MenuLink

__all__ = ["Branding", "MenuLink"]
