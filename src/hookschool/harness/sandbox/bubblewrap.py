"""Bubblewrap: the run gets namespaces of its own, and sees only what is mounted in them."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from hookschool.harness.sandbox.backend import Enclosure, Sandbox, scratch_folder
from hookschool.harness.sandbox.policy import Mount, Policy
from hookschool.harness.sandbox.relay import relay
from hookschool.harness.sandbox.view import links_to, view_of
from hookschool.harness.system.limits import MAX_DISK_BYTES

_TMP, _RUN = Path("/tmp"), Path("/run")
_RELAYS = _RUN / "hookschool-ports"  # a socket for each of the policy's ports
_ISOLATION = (
    *("--unshare-user", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try", "--unshare-pid"),
    *("--as-pid-1", "--new-session", "--die-with-parent", "--cap-drop", "ALL"),
)
# No route to an address, a refused connection, and a name lookup that nobody heard.
_FAILURES = {"Ip:": "OutNoRoutes", "Tcp:": "AttemptFails", "Udp:": "NoPorts"}


@dataclass(frozen=True)
class Bubblewrap(Sandbox):
    program: str | None
    can_mount = True

    @property
    def name(self) -> str:
        return "bubblewrap"

    @property
    def programs(self) -> tuple[Path, ...]:
        return (Path(self.program),) if self.program else ()

    def problem(self) -> str | None:
        if self.program is None:
            return "it is not installed"
        # Root loses its right to read other users' files in there.
        script = 'test -x "$0" && test -r "$1" || { echo "it cannot read $0 or $1" >&2; exit 1; }'
        done = self._run(Policy(), script, sys.executable, __file__)
        complaint = done.stderr.decode(errors="replace").strip()
        return f"it does not start here ({complaint})" if done.returncode else None

    def scratch_for(self, policy: Policy) -> Path:
        """A /tmp that is mounted from outside must change only by the hooks' doing."""
        return _RUN if any(mount.target == _TMP for mount in policy.mounts) else _TMP

    def can_overlay(self, folder: Path) -> bool:
        """It takes bubblewrap 0.10, Linux 5.11, and a folder with nothing mounted inside it."""
        with tempfile.TemporaryDirectory(prefix="hookschool-", dir=scratch_folder()) as scratch:
            upper, work = Path(scratch, "upper"), Path(scratch, "work")
            upper.mkdir()
            work.mkdir()
            policy = Policy(mounts=(Mount("overlay", upper, folder, work),))
            # Touching the folder fails on an overlay that the kernel would only mount read-only.
            return self._run(policy, 'touch "$0"', str(folder)).returncode == 0

    @contextmanager
    def launcher(self, policy: Policy) -> Iterator[list[str]]:
        with ExitStack() as stack:
            if policy.ports and not policy.network:
                relays = Mount("read_only", _serve_ports(policy.ports, stack), _RELAYS)
                policy = replace(policy, mounts=(*policy.mounts, relays))
            yield self._command(policy)

    def enter(self, policy: Policy, folder: Path) -> Enclosure:
        return Enclosure() if policy.network else _OwnNetwork(policy.ports)

    def _run(self, policy: Policy, *script: str) -> subprocess.CompletedProcess[bytes]:
        command = [*self._command(policy), "/bin/sh", "-c", *script]
        return subprocess.run(command, capture_output=True, env={"PATH": os.defpath}, check=False)

    def _command(self, policy: Policy) -> list[str]:
        program = str(self.program)
        words = [program, *_ISOLATION, *([] if policy.network else ["--unshare-net"])]
        words += ["--proc", "/proc", "--dev", "/dev"]
        if _has_newer_limits(program):
            words += ["--disable-userns", "--size", str(2 * MAX_DISK_BYTES)]
        words += ["--tmpfs", str(self.scratch_for(policy))]
        words += _options_for_files(policy) if policy.mounts else _remembered_options(policy)
        return [*words, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/", "--"]


def installed_bubblewrap() -> Bubblewrap:
    return Bubblewrap(shutil.which("bwrap"))


@cache
def _has_newer_limits(program: str) -> bool:
    """Bubblewrap 0.8 enforces them itself. With older ones, the supervisor's watch has to do."""
    usage = subprocess.run([program, "--help"], capture_output=True, check=False).stdout
    return b"--disable-userns" in usage


def _options_for_files(policy: Policy) -> list[str]:
    view = view_of(policy)
    mounts = [*policy.mounts, *(Mount("copy", path, path) for path in policy.writable)]
    mounted = {mount.target: mount for mount in mounts}
    steps = {mount.target: _options_for(mount) for mount in mounts}

    def holder_of(path: Path) -> Mount | bool:
        """The mount that decides what is at a path or, if there is none, whether it is shown."""
        for up in path.parents:
            if up in mounted or (up in steps and up in view.marks):
                return mounted.get(up) or view.marks[up]
        return False

    def is_there(path: Path) -> bool:
        holder = holder_of(path)
        if isinstance(holder, bool):
            return holder
        kept = holder.source / path.relative_to(holder.target)
        # A cover has an empty folder in the place of each that it leaves out.
        return holder.kind == "overlay" or (holder.kind == "copy" and os.path.lexists(kept))

    for path, shown in view.marks.items():
        if path not in steps and shown and not is_there(path):
            steps[path] = ["--ro-bind", str(path), str(path)]
        elif path not in steps and not shown and holder_of(path) is True:
            blank = ["--tmpfs"] if path.is_dir() else ["--ro-bind", os.devnull]
            steps[path] = [*blank, str(path)]
    for path in view.wanted:
        for link, target in links_to(path):
            holder = holder_of(link)
            if holder is False:
                steps.setdefault(link, ["--symlink", target, str(link)])
            elif holder is not True and not is_there(link):
                kept = holder.source / link.relative_to(holder.target)
                if not os.path.lexists(kept):
                    steps.setdefault(link, ["--symlink", target, str(link)])
                elif not kept.is_symlink() and path.is_relative_to(link):
                    steps.setdefault(path, ["--ro-bind", str(path), str(path)])
    for folder in {up for path in steps for up in path.parents if up.parent == _TMP}:
        if holder_of(folder) is False:  # /tmp is writable, but a mount point cannot be replaced
            steps.setdefault(folder, ["--tmpfs", str(folder)])
    words = [word for path in sorted(steps) for word in steps[path]]
    blanks = [str(path) for path, (kind, *_) in steps.items() if kind == "--tmpfs"]
    return [*words, *(word for blank in blanks for word in ("--remount-ro", blank))]


_remembered_options = cache(_options_for_files)


def _options_for(mount: Mount) -> list[str]:
    source, target = str(mount.source), str(mount.target)
    if mount.kind == "overlay":
        return ["--overlay-src", target, "--overlay", source, str(mount.work), target]
    return ["--ro-bind" if mount.kind == "read_only" else "--bind", source, target]


def _serve_ports(ports: Sequence[int], stack: ExitStack) -> Path:
    """The outer half of each relay."""
    folder = tempfile.TemporaryDirectory(prefix="hookschool-", dir=scratch_folder())
    path = Path(stack.enter_context(folder))
    for port in ports:
        listener = stack.enter_context(socket.socket(socket.AF_UNIX))
        listener.bind(str(path / str(port)))
        listener.listen()
        stack.callback(listener.shutdown, socket.SHUT_RDWR)
        relay(listener, partial(socket.create_connection, ("localhost", port)))
    return path


class _OwnNetwork(Enclosure):
    def __init__(self, ports: Sequence[int]) -> None:
        self._ports = ports

    def refusals(self) -> int:
        rows = [line.split() for line in Path("/proc/net/snmp").read_text().splitlines()]
        tables = {
            a[0]: dict(zip(a, b, strict=True)) for a, b in zip(rows[::2], rows[1::2], strict=True)
        }
        return sum(int(tables[table][counter]) for table, counter in _FAILURES.items())

    def open_ports(self) -> None:
        for port in self._ports:
            with suppress(OSError):
                for family, host in ((socket.AF_INET, "127.0.0.1"), (socket.AF_INET6, "::1")):
                    listener = socket.create_server((host, port), family=family)
                    relay(listener, partial(_outer_half, port))


def _outer_half(port: int) -> socket.socket:
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(str(_RELAYS / str(port)))
    return connection
