from branding.models.branding import Branding, MenuLink, Theme
from branding.models.pages import Consent, Page, TermsVersion

__all__ = ["Branding", "Consent", "MenuLink", "Page", "TermsVersion", "Theme"]
