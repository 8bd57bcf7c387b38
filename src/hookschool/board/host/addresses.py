"""Where a board listens, and the addresses by which others reach it."""

import errno
import socket
from ipaddress import ip_address

import psutil
from tornado.netutil import bind_sockets

from hookschool.board.message import BoardError

# How the names of interfaces begin that lead to containers, virtual machines and VPNs.
_VIRTUAL = ("br", "cni", "docker", "lx", "podman", "tailscale", "tap", "tun", "utun", "v", "wg")


def listen(host: str, port: int) -> list[socket.socket]:
    advice = "Give --host 0.0.0.0 for every network that this machine is on."
    if not host.strip():  # to a socket that means everywhere, and it may be an unset variable
        raise BoardError(f"--host is empty. {advice}")
    try:
        return bind_sockets(port, None if host == "::" else host, backlog=1024)
    except (socket.gaierror, UnicodeError) as error:
        raise BoardError(f"{host} is not an address. {advice}") from error
    except OSError as error:
        if error.errno == errno.EADDRNOTAVAIL:
            raise BoardError(f"{host} is not an address of this machine. {advice}") from error
        why = "is in use" if error.errno == errno.EADDRINUSE else f"is refused ({error.strerror})"
        raise BoardError(f"Port {port} {why}. Choose another with --port.") from error


def reachable_as(host: str, bound: str) -> list[str]:
    """For a socket that is bound to `bound`, the likeliest first. Nothing is sent to find them."""
    if not ip_address(bound).is_unspecified:
        return [host]
    up = {name for name, about in psutil.net_if_stats().items() if about.isup}
    found = [
        (name.startswith(_VIRTUAL), ip_address(each.address))
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and each.family == socket.AF_INET
    ]
    found.sort(key=lambda pair: (pair[1].is_link_local, pair[0]))
    return [str(address) for _, address in found if not address.is_loopback]
