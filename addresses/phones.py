def international_phone(number: str, country: str) -> str | None:
    """Such as "+821012345678", or None if it cannot be dialled.

    A number with no calling code is read as one of `country`. Only its length is judged, because
    new ranges are given out faster than a shop is upgraded.
    """
    import phonenumbers  # Most processes never read a number, and are spared its memory.

    try:
        parsed = phonenumbers.parse(number, country or None)
    except phonenumbers.NumberParseException:
        return None
    verdict = phonenumbers.is_possible_number_with_reason(parsed)
    if verdict != phonenumbers.ValidationResult.IS_POSSIBLE:
        return None
    return phonenumbers.format_number(parsed, phonenumbers.PhoneNumberFormat.E164)
