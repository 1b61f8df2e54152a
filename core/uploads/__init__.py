"""Pictures that staff upload, such as a product's photos or the shop's logo.

`store_picture` checks a file and stores it with its resized copies. Keep the `path` of the
`Picture` that it returns, and get the picture back with `Picture.at(path)`.
"""

from core.uploads.pictures import Picture
from core.uploads.storing import ACCEPTED_TYPES, store_picture

__all__ = ["ACCEPTED_TYPES", "Picture", "store_picture"]
