import hashlib
import json

MAX_REQUEST_ID_LENGTH = 255


def fingerprint(*request: object) -> str:
    """A digest that tells a retry from another request under the same key."""
    canonical = json.dumps(request, sort_keys=True, separators=(",", ":"))
    return hashlib.blake2b(canonical.encode(), digest_size=16).hexdigest()
