"""The shop under test: every part on a host of its own, with a data folder of its own."""

import http.client
import secrets
import shutil
import ssl
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import psutil
import redis

from benchmarks.cluster import bucket, network, proxy
from benchmarks.cluster.bank import Bank, running_bank
from benchmarks.cluster.network import ADDRESSES, OUTSIDE
from benchmarks.drill.servers import SETTINGS, WORKERS
from benchmarks.drill.waiting import wait_for
from benchmarks.support import sql
from operations.rehearsal.client import Client
from operations.runtime import embedded, programs
from operations.runtime.binaries import program
from operations.runtime.children import kill_tree
from operations.runtime.folders import DataFolder, is_root
from operations.runtime.programs import Program
from operations.runtime.scratch import ScratchShop

WEB_PORT = 8000
WEB_HOSTS = {name: f"{ADDRESSES[name]}:{WEB_PORT}" for name in ["web-1", "web-2"]}

_SETTINGS = {
    **SETTINGS,
    **bucket.SETTINGS,
    "DATABASE_URL": (
        f"postgres://rushcart@{ADDRESSES['db-1']}:5432,{ADDRESSES['db-2']}:5432/postgres"
        "?target_session_attrs=read-write"
    ),
    "REDIS_URL": f"redis://{ADDRESSES['valkey']}:6379",
    "SHOP_URL": f"https://{proxy.ADDRESS}",
    "SHOP_PROXY_COUNT": "1",
    "SHOP_GATEWAY": "benchmarks.cluster.gateway.BankGateway",
    "EMAIL_URL": "dummymail://",
    "no_proxy": "*",
}


def what_is_missing() -> str:
    if not is_root():
        return "root"
    tools = [*network.TOOLS, "nginx", "openssl", "weed"]
    if absent := [tool for tool in tools if not shutil.which(tool)]:
        return ", ".join(absent)
    trial = network.isolated(["ip", "link", "add", "name", "switch", "type", "bridge"])
    refused = subprocess.run(trial, capture_output=True).returncode
    return "the right to make namespaces" if refused else ""


class Cluster:
    """Each host runs one program, under the host's name."""

    def __init__(self, folder: Path, bank: Bank) -> None:
        self.folder, self.bank = folder, bank
        settings = {**_SETTINGS, "SECRET_KEY": secrets.token_hex(32)}
        self.hosts = {
            name: ScratchShop(DataFolder(folder / name), durable=True, settings=settings)
            for name in ADDRESSES
        }
        for host in self.hosts.values():
            host.folder.create()
        self.operator = self.hosts[OUTSIDE]  # Where commands are run.
        self.operator.env["SHOP_GATEWAY"] = "sandbox"  # Which `issue_tokens` asks for.
        self.primary, self.standby = "db-1", "db-2"

    @property
    def database(self) -> ScratchShop:
        return self.hosts[self.primary]

    def start_all(self, migrated: Path, *, synchronous: bool) -> None:
        self._start_valkey()
        self._start_databases(migrated, synchronous)
        for name in WEB_HOSTS:
            self.start_web(name)
        for name in WORKERS:
            self._start(name, programs.worker(with_beat=True))
        self._start("bucket", bucket.seaweedfs(self.folder / "bucket"), bucket.is_listening)
        network.set_kernel("proxy", proxy.KERNEL_SETTINGS)
        home = self.folder / "proxy"
        self._start("proxy", proxy.nginx(home, [*WEB_HOSTS.values()]), (home / "pid").exists)
        self._trust = ssl.create_default_context(cafile=home / "fullchain.pem")
        for name in WEB_HOSTS:
            self.await_web(name)
        wait_for(bucket.has_made_bucket, "the bucket", seconds=120)

    def connect(self, port: int = proxy.PORT) -> Client:
        return proxy.ProxyClient(port, trust=self._trust)

    def start_web(self, name: str) -> None:
        scratch = self.folder / name
        server = programs.web(host=ADDRESSES[name], port=WEB_PORT, workers=1, scratch=scratch)
        self._start(name, server)

    def await_web(self, name: str) -> None:
        def is_healthy() -> bool:
            with (
                closing(http.client.HTTPConnection(WEB_HOSTS[name], timeout=2)) as connection,
                suppress(OSError, http.client.HTTPException),
            ):
                connection.request("GET", "/healthz")
                return connection.getresponse().status == 200
            return False

        wait_for(is_healthy, f"{name} to answer", seconds=120)

    def stop(self, name: str) -> None:
        self.hosts[name].stop(name)

    def kill(self, name: str) -> None:
        if name in self.hosts[name].processes:
            with suppress(psutil.NoSuchProcess):
                kill_tree(psutil.Process(self.hosts[name].pid(name)))
            self.stop(name)

    def promote(self) -> None:
        sql(self.hosts[self.standby], "SELECT pg_promote()")
        self.primary, self.standby = self.standby, self.primary

    def dead(self) -> list[str]:
        running = (each for host in self.hosts.values() for each in host.processes.items())
        return [name for name, (_, process) in running if process.poll() is not None]

    def _start(self, name: str, server: Program, ready: Callable[[], bool] = lambda: True) -> None:
        self.hosts[name].start(name, network.on_host(name, server), ready, PGAPPNAME=name)

    def _start_valkey(self) -> None:
        def answers() -> bool:
            with suppress(redis.ConnectionError), redis.Redis(ADDRESSES["valkey"]) as client:
                return bool(client.ping())
            return False

        options = ["--bind", ADDRESSES["valkey"], "--protected-mode", "no", "--save", ""]
        argv = [program("valkey-server"), *options]
        self._start("valkey", Program("valkey", argv, cwd=self.folder / "valkey"), answers)

    def _start_databases(self, migrated: Path, synchronous: bool) -> None:
        """A copy of a server that was stopped cleanly is a base backup of it."""
        waits_for = "*" if synchronous else ""
        source = f"host={ADDRESSES[self.primary]} user=rushcart"
        self._start_postgres(self.primary, migrated, f"--synchronous_standby_names={waits_for}")
        self._start_postgres(self.standby, migrated, f"--primary_conninfo={source}")
        state = "sync" if synchronous else "async"
        streaming = f"SELECT 1 FROM pg_stat_replication WHERE sync_state = '{state}'"
        wait_for(lambda: sql(self.database, streaming), "the standby")

    def _start_postgres(self, name: str, migrated: Path, option: str) -> None:
        folder = self.hosts[name].folder
        subprocess.run(["cp", "-Rp", migrated, folder.postgres], check=True)  # With its owner.
        with (folder.postgres / "pg_hba.conf").open("a") as rules:
            rules.write(f"host all,replication rushcart {network.SUBNET} trust\n")
        if name == self.standby:
            (folder.postgres / "standby.signal").touch()
        server = embedded.postgres(folder, max_connections=300)
        argv = [*server.argv, f"--listen_addresses={ADDRESSES[name]}", option]
        self._start(name, replace(server, argv=argv), lambda: embedded.postgres_answers(folder))


@contextmanager
def running_cluster(parent: Path, migrated: Path, *, synchronous: bool = True) -> Iterator[Cluster]:
    with tempfile.TemporaryDirectory(dir=parent) as folder, network.wired(), running_bank() as bank:
        cluster = Cluster(Path(folder), bank)
        try:
            cluster.start_all(migrated, synchronous=synchronous)
            yield cluster
        finally:
            for name in cluster.hosts:
                cluster.kill(name)
