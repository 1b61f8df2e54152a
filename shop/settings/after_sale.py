"""Parcels and returns."""

from shop.settings.environment import env, whole_number

# Each carrier's name, and the page on which a parcel can be followed.
SHOP_CARRIERS = {
    "DHL": "https://www.dhl.com/global-en/home/tracking.html?tracking-id={number}",
    "FedEx": "https://www.fedex.com/fedextrack/?trknbr={number}",
    "UPS": "https://www.ups.com/track?tracknum={number}",
    "USPS": "https://tools.usps.com/go/TrackConfirmAction?tLabels={number}",
}

# With 0, a return may be asked for at any time.
SHOP_RETURN_DAYS = whole_number("SHOP_RETURN_DAYS", 0, minimum=0)
SHOP_RETURN_ADDRESS = env.str("SHOP_RETURN_ADDRESS", "", multiline=True).strip()
