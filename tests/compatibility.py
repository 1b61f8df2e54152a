"""Runs tests on the PostgreSQL and Redis that are installed, directly and through PgBouncer.

They run on the container image's Python, since all other tests use the developer's.
"""

import argparse
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from operations.runtime import embedded
from operations.runtime.folders import DataFolder, cache_folder, is_root
from operations.runtime.programs import Program
from tests.image import PYTHON, ROOT, install_python

USER = "nobody" if is_root() else None  # Neither PostgreSQL nor PgBouncer runs as root.
DIRECT, POOLED = 5432, 6432  # Only the names of Unix sockets: nothing listens on TCP.
TESTS = [
    "tests/races",
    "tests/processes/test_backups.py::test_a_backup_moves_to_an_outside_server",
]
PGBOUNCER = """
[databases]
* = host={folder} port={direct} user=rushcart
[pgbouncer]
unix_socket_dir = {folder}
listen_port = {pooled}
auth_type = any
pool_mode = transaction
default_pool_size = 50
max_client_conn = 200
server_round_robin = 1
"""


@contextmanager
def installed_services(postgres_bin):
    with tempfile.TemporaryDirectory(prefix="rushcart-") as path, ExitStack() as stack:
        folder, data = DataFolder(Path(path)), f"{path}/postgres"

        def run(name, *argv, ready):
            server = Program(
                name, list(argv), cwd=folder.path, user=USER, stop_signal=signal.SIGINT
            )
            subprocess.run([argv[0], "--version"], check=True)
            stack.enter_context(embedded.running(server, folder, lambda _: ready()))

        def postgres_ready(port):
            asking = [f"{postgres_bin}/pg_isready", "-q", "-h", path, "-p", str(port)]
            return lambda: subprocess.run(asking).returncode == 0

        def redis_ready():
            with socket.socket(socket.AF_UNIX) as client:
                return client.connect_ex(f"{path}/redis.sock") == 0

        if USER:
            shutil.chown(path, USER)
        initdb = [f"{postgres_bin}/initdb", data, "-U", "rushcart", "-A", "trust", "--no-sync"]
        initdb += ["--encoding=UTF8", "--locale=C.UTF-8"]
        subprocess.run(initdb, user=USER, cwd=path, check=True, stdout=subprocess.DEVNULL)
        config = folder.path / "pgbouncer.ini"
        config.write_text(PGBOUNCER.format(folder=path, direct=DIRECT, pooled=POOLED))

        options = ["-D", data, "-k", path, "-p", str(DIRECT), "-h", "", "--fsync=off"]
        run("postgres", f"{postgres_bin}/postgres", *options, ready=postgres_ready(DIRECT))
        options = ["--port", "0", "--unixsocket", f"{path}/redis.sock", "--save", ""]
        run("redis", find("redis-server"), *options, ready=redis_ready)
        run("pgbouncer", find("pgbouncer"), str(config), ready=postgres_ready(POOLED))
        yield path


def find(program):
    found = shutil.which(program) or shutil.which(program, path="/usr/sbin")
    return found or sys.exit(f"Install {program} first.")


def python_of_the_image():
    prefix, venv = (cache_folder() / f"{name}-{PYTHON}" for name in ["python", "venv"])
    install_python(prefix)
    subprocess.run([prefix / "bin/python", "-m", "venv", venv], check=True)
    install = ["-m", "pip", "install", "--quiet", "--requirement", ROOT / "requirements.txt"]
    subprocess.run([venv / "bin/python", *install], check=True)
    return venv / "bin/python"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", nargs="*", default=TESTS, help="Folders, files or test ids.")
    parser.add_argument("--postgres-bin", type=Path, default="/usr/lib/postgresql/15/bin")
    parser.add_argument("--python", help=f"By default {PYTHON}, which is downloaded.")
    options = parser.parse_args()
    if not (options.postgres_bin / "initdb").exists():
        parser.error(f"there is no PostgreSQL in {options.postgres_bin}")
    failed, python = False, options.python or python_of_the_image()
    subprocess.run([python, "--version"], check=True)
    with installed_services(options.postgres_bin) as folder:
        for name, port, selection in [
            ("Directly", DIRECT, []),
            # The pooler's idle connections would keep the test database from being dropped.
            ("Through PgBouncer", POOLED, ["-m", "not direct_connection", "--reuse-db"]),
        ]:
            print(f"\n{name}", flush=True)
            urls = {
                "TEST_DATABASE_URL": f"postgres://rushcart@:{port}/postgres?host={folder}",
                "TEST_REDIS_URL": f"unix://{folder}/redis.sock",
            }
            pytest = [python, "-m", "pytest", "-q", *selection, *options.tests]
            failed |= subprocess.run(pytest, env=os.environ | urls).returncode != 0
    sys.exit(failed)


if __name__ == "__main__":
    main()
