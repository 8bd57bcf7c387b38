"""Give a run's servers free ports, where it has to share this machine's network."""

import re
import socket

# Where a number is a port: after a host, or after a word that says so.
_BEFORE_A_PORT = (
    rb"(?:(?:localhost|127\.0\.0\.1|0\.0\.0\.0|::1\]?|\(\s*[\"'])[\"']?\s*[:,]\s*"
    rb"|(?<![a-z])(?:port|listen|http\.server)\W{1,8})"
)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def with_port(data: bytes, usual: int, free: int) -> bytes:
    return re.sub(rb"(?i)(%b)%d\b" % (_BEFORE_A_PORT, usual), rb"\g<1>%d" % free, data)
