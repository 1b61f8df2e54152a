"""Where a shop keeps its data, and how its embedded services are reached there."""

import hashlib
import os
import secrets
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import platformdirs
from django.core.exceptions import ImproperlyConfigured

# A socket's path may be 107 bytes on Linux and 103 on macOS. This leaves room for its name.
_LONGEST_FOLDER = 75


def is_root() -> bool:
    return os.geteuid() == 0


def cache_folder() -> Path:
    # PostgreSQL refuses root, and the user that it runs as instead cannot enter root's home.
    default = platformdirs.site_cache_path if is_root() else platformdirs.user_cache_path
    return Path(os.environ.get("SHOP_CACHE_DIR") or default("rushcart")).absolute()


@dataclass(frozen=True)
class DataFolder:
    path: Path

    @classmethod
    def from_environment(cls) -> "DataFolder":
        chosen = os.environ.get("SHOP_DATA_DIR") or platformdirs.user_data_path("rushcart")
        return cls(Path(chosen).expanduser().resolve())

    def create(self) -> None:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise ImproperlyConfigured(
                f"Cannot use {self.path} for data: {error.strerror}."
            ) from None

    @property
    def postgres(self) -> Path:
        return self.path / "postgres"

    @property
    def postgres_sockets(self) -> Path:
        return self._short_path() / "postgres"

    @property
    def valkey_socket(self) -> Path:
        return self._short_path() / "valkey.sock"

    @property
    def database_url(self) -> str:
        return f"postgres://rushcart@/postgres?host={quote(str(self.postgres_sockets))}"

    @property
    def redis_url(self) -> str:
        return f"unix://{quote(str(self.valkey_socket))}"

    def served_url(self) -> str:
        """Where the last `up` served this shop, if it had --domain."""
        try:
            return (self.path / "url").read_text().strip()
        except OSError:
            return ""

    def remember_url(self, url: str) -> None:
        if not url:
            (self.path / "url").unlink(missing_ok=True)
        elif url != self.served_url():
            draft = self.path / "url.new"
            draft.write_text(f"{url}\n")
            draft.replace(self.path / "url")

    def secret_key(self) -> str:
        stored = self.path / "secret_key"
        if not stored.exists():
            self.create()
            # Linked into place whole, so that processes starting together agree on one key.
            with (
                tempfile.NamedTemporaryFile("w", dir=self.path) as draft,
                suppress(FileExistsError),
            ):
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                stored.hardlink_to(draft.name)
        return stored.read_text().strip()

    def _short_path(self) -> Path:
        """The folder itself, or a link to it when it is too deep to name a socket in."""
        if len(bytes(self.path)) <= _LONGEST_FOLDER:
            return self.path
        links = Path(f"/tmp/rushcart-{os.geteuid()}")
        links.mkdir(mode=0o700, exist_ok=True)
        if links.lstat().st_uid != os.geteuid():
            raise ImproperlyConfigured(f"{links} belongs to another user. Shorten SHOP_DATA_DIR.")
        link = links / hashlib.sha256(bytes(self.path)).hexdigest()[:16]
        with suppress(FileExistsError):
            link.symlink_to(self.path)
        return link
