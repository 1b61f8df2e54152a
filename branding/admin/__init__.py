from branding.admin import branding  # noqa: F401
