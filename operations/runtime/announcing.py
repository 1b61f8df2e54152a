"""What `up` tells the operator: where the shop is, and how its certificate is getting on."""

import json
import sys
from contextlib import suppress

from operations.runtime.caddy import internal_root
from operations.runtime.domains import Site
from operations.runtime.folders import DataFolder
from operations.runtime.network import LOOPBACK, has_certificate, is_healthy, is_listening


class Announcer:
    def __init__(self, folder: DataFolder, port: int, site: Site | None) -> None:
        self._folder, self._port, self._site = folder, port, site
        self._announced = self._lacks_certificate = False
        self._unfinished_line = b""

    def look(self) -> None:
        site = self._site
        if not self._announced:
            if is_healthy(self._port) and (not site or is_listening(site.https_port)):
                self._announce()
        elif site and self._lacks_certificate and has_certificate(site.name, site.https_port):
            self._lacks_certificate = False
            _say(f"The certificate has arrived, and {site.url}/ is open.")

    def hear_caddy(self, output: bytes) -> None:
        """Its whole log is in the data folder. Only what stops it or its certificate is said."""
        *lines, self._unfinished_line = (self._unfinished_line + output).split(b"\n")
        for line in lines:
            try:
                entry = dict(json.loads(line))
            except (ValueError, TypeError):
                _say(f"caddy: {line.decode(errors='replace')}")
                continue
            if self._site and entry.get("logger") in {"tls.obtain", "tls.renew"}:
                self._explain(self._site, entry)

    def _explain(self, site: Site, entry: dict[str, str]) -> None:
        if "issuer" in entry:  # The same failure is logged again with the time of the next try.
            authority = site.acme_directory or "Caddy's own authority"
            cause = " ".join(entry.get("error", "").split())
            _say(f"No new certificate for {site.name} from {authority}, so far: {cause}")

    def _announce(self) -> None:
        self._announced, site = True, self._site
        url = site.url if site else f"http://{LOOPBACK}:{self._port}"
        lines = [
            "Rushcart is up. Ctrl-C stops it.",
            f"  Shop   {url}/\n  Admin  {url}/admin/\n  API    {url}/api/docs/",
        ]
        if site and not has_certificate(site.name, site.https_port):
            self._lacks_certificate = True
            lines.append("There is no certificate yet, so browsers cannot open the shop.")
            if site.acme_directory:
                lines[-1] += f" Ports 80 and 443 of {site.name} must lead here. Caddy keeps trying."
        if site and not site.acme_directory:
            lines.append(f"Browsers warn unless they trust {internal_root(self._folder)}")
        _say("\n".join(lines))


def _say(text: str) -> None:
    with suppress(OSError):  # Nobody is reading any more, which is no reason to stop selling.
        sys.stdout.write(f"{text}\n")
        sys.stdout.flush()
