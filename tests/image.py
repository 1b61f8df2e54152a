"""Builds the Dockerfile with buildah, and runs the commands of compose.yaml in the image.

It needs root, buildah and debootstrap, but no registry and no engine. The base image is a stand-in
with the same Debian release and Python version, and PostgreSQL and Redis are that release's own.
"""

import json
import re
import shutil
import ssl
import subprocess
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import httpx
import psutil
import yaml

from operations.rehearsal.client import Client
from operations.runtime import programs
from operations.runtime.network import LOOPBACK, free_port, is_healthy
from shop import __version__
from tests.processes.support import Till, get

ROOT = Path(__file__).parents[1]
PYTHON, DEBIAN = re.search(
    r"python:([\d.]+)-slim-(\w+)", (ROOT / "Dockerfile").read_text()
).groups()
SERVICES = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
POSTGRES = SERVICES["postgres"]["image"].partition(":")[2]


def install_python(prefix):
    """The image's version, from conda-forge."""
    packages = [f"python {PYTHON}.*", "pip"]
    download = programs.python("download", "operations.runtime.download", str(prefix), *packages)
    subprocess.run(download.command_line(), check=True)


class Buildah:
    """With a store of its own, in the given folder."""

    def __init__(self, folder):
        self.folder = folder
        self._command = ["buildah", "--root", folder / "store", "--runroot", folder / "run"]

    def __call__(self, *arguments):
        return subprocess.check_output([*self._command, *arguments], text=True).strip()

    def run(self, container, *argv, options=()):
        return self("run", "--isolation=chroot", *options, container, "--", *argv)

    @contextmanager
    def running(self, container, *argv, options=(), ready=lambda: True):
        command = [*self._command, "run", "--isolation=chroot", *options, container, "--", *argv]
        with psutil.Popen(command, stdin=subprocess.DEVNULL) as process:
            try:
                wait_for(lambda: process.poll() is not None or ready(), argv)
                assert process.poll() is None, f"{argv} ended."
                yield
            finally:
                _stop(process)


def _stop(buildah):
    """As an engine does: SIGTERM for the container's first process, and ten seconds to end."""
    family = buildah.children(recursive=True) if buildah.poll() is None else []
    inside = [each for each in family if "buildah" not in Path(each.exe()).name]
    if inside:
        inside[0].terminate()
    _, left = psutil.wait_procs(inside, timeout=10)
    for process in left:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    assert not left, f"{left} outlived SIGTERM."


def wait_for(condition, what):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.2)


def make_base(buildah):
    root = buildah.folder / "debian"
    options = ["--variant=minbase", "--include=ca-certificates,netbase,tzdata"]
    subprocess.run(["debootstrap", *options, DEBIAN, root], check=True, stdout=subprocess.DEVNULL)
    shutil.rmtree(root / "var/cache/apt/archives")
    # For a machine that reaches its packages through a mirror with an authority of its own.
    shutil.copy(ssl.get_default_verify_paths().cafile, root / "etc/ssl/certs/ca-certificates.crt")
    python = buildah.folder / "python"
    install_python(python / "prefix")
    base = buildah("from", "scratch")
    buildah("add", base, root, "/")
    buildah("add", base, python / "prefix", "/usr/local")
    variables = [
        "PATH=/usr/local/bin:/usr/sbin:/usr/bin",
        # This Python would look for both where it was first installed.
        "SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt",
        "PYTHONTZPATH=/usr/share/zoneinfo",
    ]
    buildah("config", *(f"--env={each}" for each in variables), base)
    buildah("commit", "--quiet", "--rm", base, "localhost/base")


def start_servers(buildah, stack):
    """Returns the settings that lead to them."""
    servers = buildah("from", "localhost/base")
    install = f"apt-get install -qq --no-install-recommends postgresql-{POSTGRES} redis-server"
    no_start = "echo exit 101 > /usr/sbin/policy-rc.d && chmod +x /usr/sbin/policy-rc.d"
    script = f"{no_start} && mkdir -p /var/cache/apt/archives && apt-get update -qq && {install}"
    buildah.run(servers, "sh", "-c", script, options=["--env=DEBIAN_FRONTEND=noninteractive"])
    tools, as_postgres = f"/usr/lib/postgresql/{POSTGRES}/bin", ["--user=postgres"]
    initdb = [f"{tools}/initdb", "/tmp/data", "-U", "rushcart", "-A", "trust", "-E", "UTF8"]
    buildah.run(servers, *initdb, options=as_postgres)

    database, redis = free_port(), free_port()
    postgres = [f"{tools}/postgres", *SERVICES["postgres"]["command"][1:], "-D", "/tmp/data"]
    postgres += ["-h", LOOPBACK, "-p", str(database)]
    stack.enter_context(
        buildah.running(servers, *postgres, options=as_postgres, ready=lambda: listens(database))
    )
    command = [*SERVICES["redis"]["command"], "--bind", LOOPBACK, "--port", str(redis)]
    stack.enter_context(buildah.running(servers, *command, ready=lambda: listens(redis)))
    return {
        "DATABASE_URL": f"postgres://rushcart@{LOOPBACK}:{database}/postgres",
        "REDIS_URL": f"redis://{LOOPBACK}:{redis}",
    }


def listens(port):
    return any(c.status == "LISTEN" and c.laddr.port == port for c in psutil.net_connections())


def check_shop(buildah, stack):
    port, shop = free_port(), buildah("from", "localhost/rushcart")
    settings = start_servers(buildah, stack) | {"SHOP_URL": f"http://{LOOPBACK}:{port}"}
    options = [f"--env={name}={value}" for name, value in settings.items()]

    def rushcart(*arguments):
        return buildah.run(shop, "rushcart", *arguments, options=options)

    def start(*arguments, **how):
        stack.enter_context(buildah.running(shop, "rushcart", *arguments, options=options, **how))

    assert rushcart("--version") == __version__
    assert buildah.run(shop, "id", "--user", "--name") == "rushcart"
    assert buildah.run(shop, "python", "--version").startswith(f"Python {PYTHON}.")
    rushcart(*SERVICES["migrate"]["command"])
    start(*SERVICES["worker"]["command"])
    start(*SERVICES["beat"]["command"])
    # These containers share the machine's network, so the later --host keeps the shop off it.
    here = ["--host", LOOPBACK, "--port", str(port)]
    start(*SERVICES["web"]["command"], *here, ready=lambda: listens(port) and is_healthy(port))

    tokens = json.loads(rushcart("issue_tokens", "--staff", "--json"))
    till = Till(port, tokens["customers"][0], tokens["staff"])
    kept = till.buy(till.new_variant(stock=1))
    check_pages(till)
    wait_for(lambda: has_swept(till), "the worker")
    rushcart("backup", "shop.backup")
    lost = till.buy(till.new_variant(stock=1))
    rushcart("restore", "shop.backup", "--noinput")
    assert till.status_of(kept) == "paid"
    assert get(port, f"/api/v1/orders/{lost}/", till.customer).status_code == 404
    rushcart("audit")


def check_pages(till):
    with closing(Client(till.port)) as client:
        product = client.new_product(till.staff, 1)["id"]
    url = f"http://{LOOPBACK}:{till.port}"
    with httpx.Client(base_url=url, timeout=60, trust_env=False) as browser:
        added = browser.post(
            f"/api/v1/staff/products/{product}/images/",
            files={"file": (ROOT / "docs/images/storefront.png").read_bytes()},
            headers={"Authorization": f"Bearer {till.staff}"},
        )
        browser.get(added.raise_for_status().json()["url"]).raise_for_status()
        style = re.search(r'href="(/static/[^"]+\.css)"', browser.get("/").raise_for_status().text)
        browser.get(style[1]).raise_for_status()


def has_swept(till):
    return "worker_silence_seconds +Inf" not in (
        get(till.port, "/metrics", till.staff).raise_for_status().text
    )


def main():
    with tempfile.TemporaryDirectory(prefix="rushcart-") as folder, ExitStack() as stack:
        Path(folder).chmod(0o755)  # The image's user has to reach its own files.
        buildah = Buildah(Path(folder))
        stack.callback(buildah, "rm", "--all")
        make_base(buildah)
        options = ["--isolation=chroot", "--pull-never", "--build-arg=BASE=localhost/base"]
        buildah("build", *options, "--tag=localhost/rushcart", ROOT)
        check_shop(buildah, stack)
    print(f"On Python {PYTHON}, the image sells, serves uploads, sweeps, backs up and restores.")


if __name__ == "__main__":
    main()
