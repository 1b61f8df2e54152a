"""ALTCHA challenges, which make each try at a guarded action cost some computing."""

import time
from collections.abc import Callable
from typing import Any, Literal

import altcha
from django.conf import settings
from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from core import expiring_values
from core.errors import Forbidden
from core.redis import try_redis

Action = Literal["join", "enter", "signup"]

HEADER, FIELD = "Proof-Of-Work", "proof_of_work"
# A set in the request's variables, for one that a batch may hand on with its solution used up.
PROVEN = "rushcart.proven"
LIFETIME_SECONDS = 300
_LONGEST_SOLUTION = 2000


class ProofRequired(Forbidden):
    code = "proof_of_work_required"


def is_guarded(action: str) -> bool:
    return action in settings.SHOP_PROOF_OF_WORK


def new_challenge(action: str) -> dict[str, Any]:
    """Signed and not stored, so that asking for many costs the shop next to nothing."""
    challenge = altcha.create_challenge(
        "PBKDF2/SHA-256",
        settings.SHOP_PROOF_OF_WORK_COST,
        key_prefix="00",
        expires_at=int(time.time()) + LIFETIME_SECONDS,
        data={"action": action},
        hmac_secret=_secret(action),
    )
    return challenge.to_dict()


def require_proof(
    request: HttpRequest, action: Action, *, unless: Callable[[], bool] = lambda: False
) -> None:
    """Uses up the request's solution. `unless` is asked only when there is no good one."""
    proven = request.META.get(PROVEN, set())
    if not is_guarded(action) or action in proven:
        return
    is_api = request.path_info.startswith(("/api/", "/_allauth/"))
    solution = request.headers.get(HEADER, "") if is_api else request.POST.get(FIELD, "")
    reason = _spend(solution, action)
    if reason is None:
        proven.add(action)
    if reason is None or unless():
        return
    if is_api:
        detail = _("Solve a new challenge, and send the solution in the Proof-Of-Work header.")
    elif reason == "missing":
        detail = _("The shop's check against bots did not run. It needs JavaScript. Try again.")
    else:
        detail = _("The shop's check against bots did not pass. Try again.")
    raise ProofRequired(detail, action=action, reason=reason)


def _spend(solution: str, action: Action) -> str | None:
    """Why it is refused, if it is."""
    if not solution:
        return "missing"
    if len(solution) > _LONGEST_SOLUTION:
        return "invalid"
    try:
        payload = altcha.Payload.from_base64(solution)
        result = altcha.verify_solution(payload, _secret(action))
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
        return "invalid"
    if not result.verified:
        return "expired" if result.expired else "invalid"
    # By the signed nonce, since one challenge has many solutions, each with many spellings.
    key = f"proof:{payload.challenge.parameters.nonce}"
    # Kept for longer than the challenge lasts, in case the servers' clocks differ.
    seconds = 2 * LIFETIME_SECONDS
    is_first = try_redis(lambda redis: bool(redis.set(key, 1, nx=True, ex=seconds)), otherwise=None)
    if is_first is None:
        is_first = expiring_values.add(key, True, seconds)
    return None if is_first else "used"


def _secret(action: str) -> str:
    """One for each action, so that a solution is good for no other."""
    return salted_hmac("proof-of-work", action, algorithm="sha256").hexdigest()
