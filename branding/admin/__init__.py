from branding.admin import branding

__all__ = ["branding"]
