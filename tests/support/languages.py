from django.utils import translation


def offer_languages(settings, *codes):
    """As `SHOP_LANGUAGES` does. Call it before a client's first request, which loads middleware."""
    settings.SHOP_LANGUAGES, settings.LANGUAGE_CODE = list(codes), codes[0]
    settings.UNFOLD = {**settings.UNFOLD, "SHOW_LANGUAGES": len(codes) > 1}
    translation.deactivate()
