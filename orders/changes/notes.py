from core.db import bounded_transaction
from core.idempotency import fingerprint, made_before
from orders.after_sale import require_text
from orders.locks import lock_order
from orders.models import StaffNote
from orders.models.changes import MAX_NOTE_LENGTH


def add_staff_note(
    *, order_id: int, request_id: str, text: str, actor: str
) -> tuple[StaffNote, bool]:
    """The note, and whether this call added it. The order is unchanged, so nothing is published."""
    text = text.replace("\r\n", "\n").strip()
    require_text("text", text, most=MAX_NOTE_LENGTH, required=True)
    digest = fingerprint(text)
    with bounded_transaction():
        notes = lock_order(order_id).staffnotes
        if earlier := made_before(notes, request_id, digest):
            return earlier, False
        note = notes.create(request_id=request_id, request_digest=digest, author=actor, text=text)
    return note, True
