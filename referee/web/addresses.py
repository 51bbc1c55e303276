"""The names that this machine answers to, and the address at which a phone can reach it."""

import ipaddress
import re
import socket
import subprocess
import sys
from contextlib import suppress
from functools import cache

import psutil

_HOST_HEADER = re.compile(r"(?:\[(?P<bracketed>[0-9a-f:.]+)\]|(?P<bare>[a-z0-9_.-]+?)\.?)(?::\d{1,5})?")
_WIRELESS, _WIRED = ("wl", "wi-fi", "wifi"), ("en", "eth")
"""How the names of interfaces begin. A Mac's are all wired by this, and Windows may use another language."""
_VIRTUAL = ("br-", "docker", "tailscale", "tap", "tun", "utun", "vbox", "veth", "vir", "vm", "wg")
"""Those of containers, virtual machines and tunnels, which are no use to a phone."""
_ANSWER_S = 2.0
"""Far longer than a Mac takes to give its name."""


def is_own_host(header: str) -> bool:
    """Whether a Host header is one that no stranger's DNS could have pointed here."""
    name = _name_in(header)
    return _as_address(name) is not None or name in ("localhost", *_own_names())


def is_loopback(header: str) -> bool:
    name = _name_in(header)
    address = _as_address(name)
    return address.is_loopback or address.is_unspecified if address else name == "localhost"


def site_for(host: str, port: int) -> str:
    """The start of a phone's links to a server that listens on `host`."""
    address = _as_address(host)
    if not host or (address and address.is_unspecified):
        host = _network_address() or _own_names()[-1]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _name_in(header: str) -> str:
    found = _HOST_HEADER.fullmatch(header.lower())
    return found["bracketed"] or found["bare"] if found else ""


def _as_address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _own_names() -> tuple[str, ...]:
    """The last is the one that a phone may be able to find."""
    whole = socket.gethostname().lower()
    short = whole.partition(".")[0] or "localhost"
    return whole, short, f"{short}.local", f"{_bonjour_name() or short}.local"


@cache
def _bonjour_name() -> str | None:
    """A Mac's name on the local network. Its host name is often another, which the router gave it."""
    if sys.platform == "darwin":
        with suppress(OSError, subprocess.SubprocessError):
            command = ["/usr/sbin/scutil", "--get", "LocalHostName"]
            return subprocess.check_output(command, text=True, timeout=_ANSWER_S).strip().lower()
    return None


def _network_address() -> str | None:
    """The likeliest of the interfaces' addresses. A hotspot has no route out to go by."""
    try:
        addresses, states = psutil.net_if_addrs(), psutil.net_if_stats()
    except OSError:
        return None
    usable = [
        (name.lower(), each.address)
        for name, state in sorted(states.items())
        if state.isup and not name.lower().startswith(_VIRTUAL)
        for each in addresses.get(name, ())
        if each.family == socket.AF_INET and _is_on_a_network(ipaddress.IPv4Address(each.address))
    ]
    ranked = (found for kind in (_WIRELESS, _WIRED, "") for name, found in usable if name.startswith(kind))
    return next(ranked, None)


def _is_on_a_network(address: ipaddress.IPv4Address) -> bool:
    """An interface that no router has answered gives itself a link-local address."""
    return not (address.is_loopback or address.is_link_local)
