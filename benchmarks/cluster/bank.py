"""The gateway's side. The sandbox would not do: its record would fail over with the shop's."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from benchmarks.cluster.network import ADDRESSES, OUTSIDE

ADDRESS, PORT = ADDRESSES[OUTSIDE], 8443
_SECONDS_A_CALL = 0.1  # So that faults find payments under way.

Entry = dict[str, Any]


@dataclass
class Bank:
    """It does what it is asked, once for each id, and leaves all care to the shop."""

    charges: dict[str, Entry] = field(default_factory=dict)
    refunds: dict[str, Entry] = field(default_factory=dict)

    def answer(self, book: str, entry: Entry) -> Entry | None:
        """An entry with an amount is written, unless it comes after its send window."""
        entries = {"charges": self.charges, "refunds": self.refunds}[book]
        if "amount" in entry and time.time() < entry.get("until", float("inf")):
            entries.setdefault(entry["id"], entry)
        return entries.get(entry["id"])


@contextmanager
def running_bank() -> Iterator[Bank]:
    bank = Bank()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            with suppress(OSError, ValueError):  # The caller may have been cut off.
                entry = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                answer = json.dumps(bank.answer(self.path.strip("/"), entry))
                time.sleep(_SECONDS_A_CALL)
                self.wfile.write(f"HTTP/1.0 200 OK\r\n\r\n{answer}".encode())

    class Server(ThreadingHTTPServer):
        request_queue_size = 256

    with Server((ADDRESS, PORT), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield bank
        finally:
            server.shutdown()
