"""What this machine is called on the players' network."""

import ipaddress
import re
import socket
import struct
import sys
from contextlib import suppress

_HOST_HEADER = re.compile(r"(?:\[(?P<bracketed>[0-9a-f:.]+)\]|(?P<bare>[a-z0-9_.-]+?)\.?)(?::\d{1,5})?")
_REAL_INTERFACES = ("wl", "en", "eth")
"""How Linux begins the names of Wi-Fi and wired interfaces. Bridges and tunnels are no use to a phone."""
_SIOCGIFADDR = 0x8915


def is_own_host(header: str) -> bool:
    """Whether a Host header is one that no stranger's DNS could have pointed here."""
    name = _name_in(header)
    return _as_address(name) is not None or name in ("localhost", socket.gethostname().lower(), *_own_names())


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


def _own_names() -> tuple[str, str]:
    short = socket.gethostname().lower().partition(".")[0] or "localhost"
    return short, f"{short}.local"


def _network_address() -> str | None:
    """Asked of the kernel, since a hotspot has no route out to go by. Other systems are found by name."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as asker:
            names = [name for _, name in socket.if_nameindex()]
            for name in (name for start in _REAL_INTERFACES for name in names if name.startswith(start)):
                with suppress(OSError):  # It has no address yet.
                    answer = fcntl.ioctl(asker, _SIOCGIFADDR, struct.pack("256s", name.encode()))
                    return socket.inet_ntoa(answer[20:24])
    return None
