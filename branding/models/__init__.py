from branding.models.branding import Branding, MenuLink, Theme

__all__ = ["Branding", "MenuLink", "Theme"]
