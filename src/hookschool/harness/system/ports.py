"""Give a run's servers free ports, where it has to share this machine's network."""

import os
import random
import re
import socket
from contextlib import ExitStack, suppress

# The only ports that a run may use, where its sandbox has to be told them in advance.
VARIABLE = "HOOKSCHOOL_PORTS"
_SET_ASIDE = 24

# Where a number is a port: after a host, or after a word that says so.
_BEFORE_A_PORT = (
    rb"(?:(?:localhost|127\.0\.0\.1|0\.0\.0\.0|::1\]?|\(\s*[\"'])[\"']?\s*[:,]\s*"
    rb"|(?<![a-z])(?:port|listen|http\.server)\W{1,8})"
)
_given: set[int] = set()


def set_ports_aside() -> list[int]:
    with ExitStack() as held:
        probes = [held.enter_context(_bound(0)) for _ in range(_SET_ASIDE)]
        ports = [int(probe.getsockname()[1]) for probe in probes]
    os.environ[VARIABLE] = " ".join(map(str, ports))
    return ports


def ports_set_aside() -> dict[str, str]:
    """For the environment of what a run starts, which may make runs of its own."""
    return {VARIABLE: os.environ[VARIABLE]} if VARIABLE in os.environ else {}


def port_to_bind() -> int:
    """For a server that can say afterwards which it got. 0 leaves the choice to the system."""
    return free_port() if VARIABLE in os.environ else 0


def free_port() -> int:
    choices = list({int(word) for word in os.environ.get(VARIABLE, "0").split()} - _given)
    for choice in random.sample(choices, len(choices)):
        with suppress(OSError), _bound(choice) as probe:
            _given.add(port := int(probe.getsockname()[1]))
            return port
    raise OSError("No port is free for the run's servers.")


def _bound(port: int) -> socket.socket:
    return socket.create_server(("127.0.0.1", port))


def with_port(data: bytes, usual: int, free: int) -> bytes:
    return re.sub(rb"(?i)(%b)%d\b" % (_BEFORE_A_PORT, usual), rb"\g<1>%d" % free, data)
