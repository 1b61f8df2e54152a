"""Hosts as network namespaces, on a bridge that has no way out."""

import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from operations.runtime.programs import Program

TOOLS = ["ip", "mount", "nsenter", "setpriv", "unshare"]
SUBNET = "10.77.0.0/24"
# The buyers and the gateway are at the bridge itself.
OUTSIDE = "outside"
_HOSTS = ["proxy", "web-1", "web-2", "worker-1", "worker-2", "valkey", "bucket", "db-1", "db-2"]
ADDRESSES = {name: f"10.77.0.{number}" for number, name in enumerate([OUTSIDE, *_HOSTS], 1)}


def isolated(command: Sequence[str]) -> list[str]:
    """With its own network, processes and /run, which the kernel removes however the run ends."""
    unshare = "setpriv --pdeathsig KILL unshare --net --pid --mount-proc --fork --kill-child"
    return [*unshare.split(), "sh", "-c", 'mount -t tmpfs tmpfs /run && exec "$@"', "sh", *command]


def on_host(host: str, program: Program) -> Program:
    argv = [*_entering(host), *program.command_line()]
    return Program(program.name, argv, stop_signal=program.stop_signal)


@contextmanager
def wired() -> Iterator[None]:
    _ip(OUTSIDE, f"link add name switch address {_mac(OUTSIDE)} type bridge")
    _configure(OUTSIDE, "switch")
    for host in _HOSTS:
        _ip(
            OUTSIDE,
            f"netns add {host}",
            f"link add name {host} type veth peer name eth0 address {_mac(host)} netns {host}",
            f"link set dev {host} master switch up",
        )
        _configure(host, "eth0")
    try:
        yield
    finally:
        steps = (f"{kind} {host}" for host in _HOSTS for kind in ["link del dev", "netns del"])
        _ip(OUTSIDE, *steps, "link del dev switch")


def cut_off(host: str) -> None:
    """Its packets vanish, in both directions, and nobody is told."""
    _ip(OUTSIDE, f"link set dev {host} nomaster")


def reconnect(host: str) -> None:
    _ip(OUTSIDE, f"link set dev {host} master switch")


def drop_packets(sender: str, receiver: str) -> None:
    _ip(sender, f"route add blackhole {ADDRESSES[receiver]}")


def set_kernel(host: str, settings: dict[str, int]) -> None:
    """Those under `net.` belong to the namespace."""
    for name, value in settings.items():
        file = f"/proc/sys/net/{name.removeprefix('net.').replace('.', '/')}"
        command = [*_entering(host), "tee", file]
        subprocess.run(command, input=str(value), text=True, check=True, capture_output=True)


def _configure(host: str, device: str) -> None:
    # With fixed neighbours, no failed ARP request gives a lost host away: it is only silent.
    neighbours = (
        f"neigh add {address} lladdr {_mac(other)} dev {device} nud permanent"
        for other, address in ADDRESSES.items()
        if other != host
    )
    address = f"addr add {ADDRESSES[host]}/24 dev {device}"
    _ip(host, "link set dev lo up", address, f"link set dev {device} up", *neighbours)


def _mac(host: str) -> str:
    return f"02:00:00:00:00:{list(ADDRESSES).index(host) + 1:02x}"


def _entering(host: str) -> list[str]:
    return [] if host == OUTSIDE else ["nsenter", f"--net=/run/netns/{host}"]


def _ip(host: str, *commands: str) -> None:
    batch = "".join(f"{command}\n" for command in commands)
    subprocess.run([*_entering(host), "ip", "-batch", "-"], input=batch, text=True, check=True)
