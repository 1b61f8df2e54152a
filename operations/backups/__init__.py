"""Backups of the database and the uploads: to a file, or every night to a folder or a bucket."""

from operations.backups.state import is_enabled, last_proved_at

__all__ = ["is_enabled", "last_proved_at"]
