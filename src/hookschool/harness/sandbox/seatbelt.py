"""Seatbelt, the sandbox of macOS. Only its trial on a user's own Mac shows whether this works."""

import ctypes
import json
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from hookschool.harness.sandbox.backend import Enclosure, Sandbox
from hookschool.harness.sandbox.policy import Policy
from hookschool.harness.sandbox.view import view_of
from hookschool.harness.system.ports import set_ports_aside

# No service for the keychain, preferences or launching apps is among these.
_BASE = """
(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read-metadata process-info* ipc-posix-sem)
(allow signal (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo" "com.apple.logd"
  "com.apple.system.notification_center" "com.apple.bsd.dirhelper"))
(allow file-read* (literal "/" "/dev" "/dev/random" "/dev/urandom"))
(allow file-read* file-write-data (literal "/dev/null" "/dev/zero" "/dev/tty") (subpath "/dev/fd"))
(allow file-ioctl (literal "/dev/tty") (regex #"^/dev/ttys[0-9]+$"))
(allow network-bind network-inbound (local ip "localhost:*"))
"""
_NETWORK = """
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow mach-lookup (global-name "com.apple.trustd.agent" "com.apple.SystemConfiguration.configd"))
"""


def _tree(path: Path) -> str:
    return f"(subpath {json.dumps(str(path.resolve()), ensure_ascii=False)})"


def profile_for(policy: Policy, folder: Path, own_ports: Iterable[int]) -> str:
    """Of the rules that fit a path, the last decides."""
    lines = [_BASE.strip()]
    for path, shown in view_of(policy).marks.items():
        lines.append(f"({'allow' if shown else 'deny'} file-read-data {_tree(path)})")
    for path in (*policy.writable, folder):
        lines.append(f"(allow file-read* file-read-data file-write* network* {_tree(path)})")
    for port in (*policy.ports, *own_ports):
        lines.append(f'(allow network-outbound (remote tcp "localhost:{port}"))')
    return "\n".join([*lines, _NETWORK.strip()] if policy.network else lines)


@dataclass(frozen=True)
class Seatbelt(Sandbox):
    @property
    def name(self) -> str:
        return "Seatbelt"

    def problem(self) -> str | None:
        return None if sys.platform == "darwin" else "only macOS has it"

    def enter(self, policy: Policy, folder: Path) -> Enclosure:
        profile = profile_for(policy, folder, set_ports_aside())
        complaint = ctypes.c_char_p()
        start = ctypes.CDLL(None).sandbox_init
        if start(profile.encode(), ctypes.c_uint64(0), ctypes.byref(complaint)):
            raise OSError(f"Seatbelt refused the profile: {complaint.value!r}")
        return Enclosure()
