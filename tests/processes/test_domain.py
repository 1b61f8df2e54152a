"""`up --domain`. It is given a public name only in a namespace with no network."""

import json
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from operations.runtime import caddy, network, programs
from operations.runtime.domains import LETS_ENCRYPT, require_staying_public, site_for
from operations.runtime.folders import DataFolder
from operations.runtime.network import LOOPBACK, free_port
from operations.runtime.programs import CannotStart
from tests.processes.support import environment, manage, refusal
from tests.processes.tls import NAME, browser_for, buy, domain_options, trusting
from tests.processes.up import PATIENCE_SECONDS, Up, survivors
from tests.support.migrated import copy_migrated_database
from tests.support.racing import wait_until

SHOW = "from django.conf import settings as s; print(s.SHOP_URL, s.SHOP_PROXY_COUNT)"
READY = {"SHOP_GATEWAY": "sandbox", "EMAIL_URL": "smtp://127.0.0.1:1"}


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        (
            "https://shop.example/admin/",
            "without a scheme, port or path. Use --domain shop.example",
        ),
        ("shop.example:8443", "Use --domain shop.example"),
        ("Shop.Example", "small letters. Use --domain shop.example"),
        ("straße.example", "ASCII form. Use --domain xn--strae-oqa.example"),
        *[
            (name, "one name")
            for name in ["", "shop", "*.example", "192.0.2.1", "a.example,b.example"]
        ],
    ],
)
def test_a_name_that_will_not_do(given, advice):
    with pytest.raises(CannotStart, match=advice):
        site_for(given)


def test_shop_url_may_only_hide_the_port():
    site = site_for("shop.example", https_port=8443, shop_url="https://shop.example/")
    assert site.url == "https://shop.example"
    with pytest.raises(CannotStart, match="SHOP_URL is http:"):
        site_for("shop.example", shop_url="http://shop.example")


@pytest.mark.parametrize(
    ("name", "issuer"),
    [(NAME, {"module": "internal"}), ("shop.example", {"module": "acme", "ca": LETS_ENCRYPT})],
)
def test_a_name_has_one_authority_and_nothing_enters_the_trust_store(tmp_path, name, issuer):
    apps = caddy.config(site_for(name), DataFolder(tmp_path), 8000)["apps"]
    assert apps["tls"]["automation"]["policies"] == [{"subjects": [name], "issuers": [issuer]}]
    assert apps["pki"]["certificate_authorities"] == {"local": {"install_trust": False}}


@pytest.mark.parametrize(
    ("options", "settings", "reason"),
    [
        ([], {}, "set SHOP_GATEWAY"),
        ([], {"SHOP_GATEWAY": "sandbox"}, "Set EMAIL_URL"),
        ([], {**READY, "DEBUG": "on"}, "DEBUG"),
        ([], {"ALLOWED_HOSTS": "localhost"}, "ALLOWED_HOSTS lacks shop.example"),
        (["--demo"], READY, "--demo"),
    ],
)
@pytest.mark.slow
def test_a_public_shop_is_checked_before_anything_starts(tmp_path, options, settings, reason):
    offline = ["unshare", "--net", "--map-current-user"]
    if not shutil.which("unshare") or subprocess.run([*offline, "true"]).returncode:
        pytest.skip("This user cannot make a network namespace.")
    public, _url = domain_options("shop.example")
    command = programs.python("up", "shop", "up", *public, *options).command_line()
    env = environment(tmp_path, SHOP_CACHE_DIR=str(tmp_path / "cache"), **settings)
    finished = subprocess.run([*offline, *command], env=env, capture_output=True, text=True)
    assert (finished.returncode, reason in finished.stderr) == (1, True), finished.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_busy_public_port_is_named_with_its_option(tmp_path):
    with socket.create_server((LOOPBACK, 0)) as busy:
        port = busy.getsockname()[1]
        ports = ["--port", free_port(), "--http-port", free_port(), "--https-port", port]
        line = refusal(manage(tmp_path, "up", "--domain", NAME, *ports))
    assert f"Port {port} is taken" in line
    assert "--https-port" in line


def test_a_port_that_needs_a_right_says_which(monkeypatch):
    def forbid(*args, **kwargs):
        raise PermissionError

    monkeypatch.setattr(socket, "create_server", forbid)
    with pytest.raises(CannotStart, match=r"CAP_NET_BIND_SERVICE.*--http-port"):
        network.require_free(80, option="--http-port")


@pytest.mark.parametrize("options", [[], ["--domain", NAME]])
def test_a_public_shop_does_not_start_at_a_local_address(tmp_path, options):
    folder = DataFolder(tmp_path)
    folder.remember_url("https://shop.example")
    with socket.create_server((LOOPBACK, 0)) as busy:  # So that nothing could start anyway.
        port = busy.getsockname()[1]
        up = ["up", "--port", port]
        ports = ["--http-port", free_port(), "--https-port", free_port()] if options else []
        line = refusal(manage(tmp_path, *up, *options, *ports, **READY))
        assert "Start it with --domain shop.example" in line
        assert folder.served_url() == "https://shop.example"
        if not options:
            moved = manage(tmp_path, *up, SHOP_URL=f"http://{LOOPBACK}:{port}")
            assert f"Port {port} is taken" in refusal(moved)


def test_only_leaving_the_public_is_refused():
    require_staying_public("", None)
    require_staying_public(f"https://{NAME}:8443", None)
    require_staying_public("https://shop.example", site_for("other.example"))
    with pytest.raises(CannotStart, match=r"--domain shop\.example,"):
        require_staying_public("https://shop.example:8443", None)


def test_a_cdn_may_add_to_the_proxy_count(tmp_path):
    DataFolder(tmp_path).remember_url(f"https://{NAME}")
    shown = manage(tmp_path, "shell", "-v0", "-c", SHOW, SHOP_PROXY_COUNT="2")
    assert shown.stdout.split() == [f"https://{NAME}", "2"]


@pytest.mark.slow
def test_one_command_sells_over_tls_and_other_terminals_know_its_address():
    options, url = domain_options()
    with tempfile.TemporaryDirectory(prefix="rushcart-") as path:
        up = Up(Path(path), *options)
        copy_migrated_database(DataFolder(up.folder))
        try:
            up.start()
            assert f"Admin  {url}/admin/" in up.output()
            assert manage(path, "shell", "-v0", "-c", SHOW).stdout.split() == [url, "1"]
            tokens = manage(path, "issue_tokens", "--customers", 1, "--staff", "--json").stdout
            with browser_for(url, trusting(up.folder)) as browser:
                order = buy(browser, json.loads(tokens))
                assert browser.get("/metrics").status_code == 401
                assert "Secure" in browser.get("/accounts/login/").headers["Set-Cookie"]
                up.child("granian").kill()
                wait_until(lambda: "web died" in up.output(), seconds=PATIENCE_SECONDS)
                assert browser.get("/").status_code == 200
            link = f"{url}/orders/{order}/"
            wait_until(lambda: link in up.output(), seconds=PATIENCE_SECONDS)
            tree = up.descendants()
            assert (up.press_ctrl_c(), survivors(tree)) == (0, [])
        finally:
            up.clear_up()
