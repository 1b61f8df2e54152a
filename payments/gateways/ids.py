from uuid import UUID


def own_id(label: object) -> UUID | None:
    """The shop's id in a gateway's label, or None: other systems may share the account."""
    try:
        return UUID(label) if isinstance(label, str) else None
    except ValueError:
        return None
