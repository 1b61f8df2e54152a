from drops.admin import candidates, raffles

__all__ = ["candidates", "raffles"]
