"""What can stand between the shop and PostgreSQL. Each yields a DATABASE_URL."""

import shutil
import socket
import struct
import tempfile
import threading
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from socketserver import BaseRequestHandler, ThreadingUnixStreamServer

import psycopg
import pytest

from operations.runtime import embedded
from operations.runtime.folders import DataFolder
from operations.runtime.programs import Program
from tests.compatibility import DIRECT, PGBOUNCER, POOLED, USER

SOCKET = ".s.PGSQL.5432"


@contextmanager
def proxy_with_own_process_ids(folder, path):
    """As Neon's does, it gives each client a session of its own but reports another process id."""

    class Relay(BaseRequestHandler):
        def handle(self):
            with socket.socket(socket.AF_UNIX) as server:
                server.connect(str(folder.postgres_sockets / SOCKET))
                threading.Thread(target=_copy, args=(self.request, server), daemon=True).start()
                _copy_messages(server, self.request)

    with serving(Relay, path) as url:
        yield url


@contextmanager
def freezing_proxy(folder, path, *, at):
    """Once a client has sent these bytes, it passes nothing on and keeps every socket open."""
    frozen = threading.Event()

    class Relay(BaseRequestHandler):
        def handle(self):
            with socket.socket(socket.AF_UNIX) as server, suppress(OSError):
                server.connect(str(folder.postgres_sockets / SOCKET))
                threading.Thread(target=_copy, args=(server, self.request), daemon=True).start()
                while data := self.request.recv(65536):
                    if at in data:
                        frozen.set()
                    if not frozen.is_set():
                        server.sendall(data)
                server.shutdown(socket.SHUT_RDWR)

    with serving(Relay, path) as url:
        yield url


@contextmanager
def serving(relay, path):
    with ThreadingUnixStreamServer(str(path / SOCKET), relay) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.05,)).start()
        try:
            yield f"postgres://rushcart@/postgres?host={path}"
        finally:
            proxy.shutdown()


def _copy(client, server):
    with suppress(OSError):
        while data := client.recv(65536):
            server.sendall(data)
        server.shutdown(socket.SHUT_WR)


def _copy_messages(server, client):
    with server.makefile("rb") as incoming, suppress(OSError):
        while header := incoming.read(5):
            kind, length = struct.unpack("!cI", header)
            body = incoming.read(length - 4)
            if kind == b"K":  # BackendKeyData, which begins with the process id.
                body = struct.pack("!I", 2**30) + body[4:]
            client.sendall(header + body)


@contextmanager
def pgbouncer(folder, *, round_robin):
    """In transaction mode, with two idle server connections to choose from."""
    installed = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    if not installed:
        pytest.skip("PgBouncer is not installed.")
    with tempfile.TemporaryDirectory() as path, ExitStack() as stack:
        if USER:
            shutil.chown(path, USER)
        stack.enter_context(proxy_with_own_process_ids(folder, Path(path)))
        Path(path, SOCKET).chmod(0o777)  # The data folder is closed to PgBouncer's user.
        config = PGBOUNCER.format(folder=path, direct=DIRECT, pooled=POOLED)
        Path(path, "pgbouncer.ini").write_text(f"{config}server_round_robin = {round_robin}\n")
        server = Program("pgbouncer", [installed, "pgbouncer.ini"], cwd=Path(path), user=USER)
        listens = Path(path, f".s.PGSQL.{POOLED}").exists
        stack.enter_context(embedded.running(server, DataFolder(Path(path)), lambda _: listens()))
        url = f"postgres://rushcart@:{POOLED}/postgres?host={path}"
        with psycopg.connect(url) as one, psycopg.connect(url) as other:
            one.execute("SELECT 1")
            other.execute("SELECT 1")
        yield url
