"""What each kind of request costs each part, from which a larger drop can be worked out."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from statistics import median

import psycopg

from benchmarks.cluster.hosts import WEB_HOSTS, Cluster
from benchmarks.drill.servers import WORKERS
from benchmarks.support import print_table, processor_seconds, require
from operations.rehearsal.client import Answer, Client

_CLIENTS, _PEOPLE, _BUYERS, _POLLS_EACH = 32, 2000, 500, 4
_PARTS = {
    "Web": list(WEB_HOSTS),
    "Primary": ["db-1"],
    "Standby": ["db-2"],
    "Valkey": ["valkey"],
    "Proxy": ["proxy"],
}
_COMMITS = {"On the primary alone": "local", "With the standby": "on"}

Job = Callable[[Client, str], Answer]


def print_costs(cluster: Cluster) -> None:
    for name in WORKERS:  # Their sweeps go by the clock, and would be charged to the requests.
        cluster.kill(name)
    tokens, staff = cluster.operator.tokens(_PEOPLE)
    with closing(cluster.connect()) as client:
        queued = client.new_product(staff, 1, admit_per_minute=1, paused=True)
        variant = client.new_product(staff, _PEOPLE)["variants"][0]["id"]
    tickets: list[str] = []

    def visit(client: Client, _token: str) -> Answer:
        client.close()
        return client.call("GET", f"products/{queued['id']}/")

    def join(client: Client, token: str) -> Answer:
        answer = client.call("POST", f"waiting-room/{queued['id']}/", token)
        tickets.append(answer.json["ticket"])
        return answer

    def poll(client: Client, ticket: str) -> Answer:
        return client.send("GET", f"/queue/position/{ticket}/", None, {})

    def buy(client: Client, token: str) -> Answer:
        placed = client.order(token, variant)
        if placed.code != "ok":
            return placed
        return client.call("POST", f"orders/{placed.json['id']}/pay/", token, {"token": "ok"})

    _send_all(cluster, buy, tokens[-2 * _CLIENTS :])  # Fills the pools, and loads the code.
    rows = [
        ["A TLS connection and a shared answer", *_cost(cluster, visit, tokens)],
        ["A join, by the API", *_cost(cluster, join, tokens)],
        ["A poll of the queue page", *_cost(cluster, poll, tickets * _POLLS_EACH)],
        ["An order and its payment, by the API", *_cost(cluster, buy, tokens[:_BUYERS])],
    ]
    print_table(["Processor ms", *_PARTS], rows)
    commits = [[name, f"{_commit_ms(cluster, mode):.2f}"] for name, mode in _COMMITS.items()]
    print_table(["A commit", "Median ms"], commits)


def _cost(cluster: Cluster, job: Job, subjects: Sequence[str]) -> list[str]:
    before = _seconds_so_far(cluster)
    _send_all(cluster, job, subjects)
    after = _seconds_so_far(cluster)
    return [f"{1000 * (after[part] - before[part]) / len(subjects):.2f}" for part in _PARTS]


def _send_all(cluster: Cluster, job: Job, subjects: Sequence[str]) -> None:
    waiting = iter(subjects)

    def work(_number: int) -> Counter[str]:
        with closing(cluster.connect()) as client:
            return Counter(job(client, subject).code for subject in waiting)

    with ThreadPoolExecutor(_CLIENTS) as threads:
        codes = sum(threads.map(work, range(_CLIENTS)), Counter[str]())
    require(set(codes) == {"ok"}, f"Requests failed while their cost was measured: {codes}")


def _seconds_so_far(cluster: Cluster) -> dict[str, float]:
    return {
        part: sum(processor_seconds(cluster.hosts[name])[name] for name in names)
        for part, names in _PARTS.items()
    }


def _commit_ms(cluster: Cluster, mode: str) -> float:
    with psycopg.connect(cluster.database.folder.database_url, autocommit=True) as connection:
        connection.execute("CREATE TABLE IF NOT EXISTS cluster_commits ()")
        connection.execute(f"SET synchronous_commit = {mode}")
        seconds = []
        for _ in range(300):
            began = time.perf_counter()
            connection.execute("INSERT INTO cluster_commits DEFAULT VALUES")
            seconds.append(time.perf_counter() - began)
    return 1000 * median(seconds)
