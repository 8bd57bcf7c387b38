"""Bubblewrap's two sandboxes: one for your own code, and a tighter one for other people's."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from hookschool.harness.site import Mount
from hookschool.harness.system import jail_view
from hookschool.harness.system.limits import MAX_DISK_BYTES

MANAGED_SETTINGS = "/etc/claude-code/managed-settings.json"
_PRIVATE = (Path("/tmp"), Path("/run"))  # /run has the sockets of the machine's services
# What NixOS and systemd keep there, and every program needs.
_STILL_SHOWN = ("/run/current-system", "/run/wrappers", "/run/systemd/resolve")


def _bubblewrap() -> str:
    return shutil.which("bwrap") or "bwrap"


def _common(*, network: bool = False, terminal: bool = False) -> list[str]:
    words = [_bubblewrap(), "--unshare-user", "--unshare-ipc", "--cap-drop", "ALL"]
    if not network:
        words += ["--unshare-net"]
    if not terminal:  # job control needs the terminal's own session and process numbers
        words += ["--unshare-pid", "--as-pid-1", "--new-session", "--die-with-parent"]
    return words


def jail_command(managed_file: Path | None = None) -> list[str]:
    """Words that run a command which sees only the system, Python and the harness."""
    words = [*_common(), "--unshare-uts", "--unshare-cgroup-try", "--proc", "/proc"]
    words += ["--dev", "/dev", *_limits_of_newer_releases(), "--tmpfs", "/tmp"]
    words += jail_view.view_options()
    if managed_file:
        words += ["--ro-bind", str(managed_file), MANAGED_SETTINGS]
    return [*words, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/tmp", "--"]


@cache
def _limits_of_newer_releases() -> tuple[str, ...]:
    """Bubblewrap 0.8 enforces these itself. With older ones, the supervisor's watch has to do."""
    usage = subprocess.run([_bubblewrap(), "--help"], capture_output=True, check=False).stdout
    if b"--disable-userns" not in usage:
        return ()
    return ("--disable-userns", "--size", str(2 * MAX_DISK_BYTES))


def read_only_command(
    *,
    shown: Iterable[Path] = (),
    network: bool = False,
    terminal: bool = False,
    mounts: Sequence[Mount] = (),
) -> list[str]:
    """Words that run a command which sees this machine, and can write only to a /tmp of its own.

    `shown` names what it has to see in the real /tmp. `mounts` are laid over it all. Empty where
    bubblewrap does not work.
    """
    if jail_problem():
        return []
    words = [*_common(network=network, terminal=terminal), "--ro-bind", "/", "/", "--dev", "/dev"]
    if not terminal:
        words += ["--proc", "/proc"]
    words += [word for folder in _PRIVATE if folder.is_dir() for word in ("--tmpfs", str(folder))]
    needed = [*shown, *jail_view.installation(), *map(Path, _STILL_SHOWN)]
    if mounts:  # they may cover the home, where the links to Python often are
        needed += [link.parent for link, _ in jail_view.links_to(Path(sys.executable))]
    covers = dict.fromkeys(_PRIVATE, True) | {each.target: each.kind == "cover" for each in mounts}
    laid = list(mounts)
    for path in sorted({each for one in needed for each in (one, one.resolve())}):
        is_covered = next((covers[up] for up in path.parents if up in covers), False)
        if is_covered and path not in covers and path.exists():
            laid.append(Mount("read_only", path, path))
            covers[path] = False
    for mount in sorted(laid, key=lambda mount: mount.target):
        words += _options_for(mount)
    return [*words, "--"]


def _options_for(mount: Mount) -> list[str]:
    source, target = str(mount.source), str(mount.target)
    if mount.kind == "overlay":
        return ["--overlay-src", target, "--overlay", source, str(mount.work), target]
    return ["--ro-bind" if mount.kind == "read_only" else "--bind", source, target]


def can_overlay(folder: Path) -> bool:
    """It takes bubblewrap 0.10, Linux 5.11, and a folder with nothing mounted inside it."""
    if jail_problem():
        return False
    with tempfile.TemporaryDirectory(prefix="hookschool-", dir="/tmp") as scratch:
        upper, work = Path(scratch, "upper"), Path(scratch, "work")
        upper.mkdir()
        work.mkdir()
        sandbox = read_only_command(mounts=[Mount("overlay", upper, folder, work)])
        # Touching the folder fails on an overlay that the kernel would only mount read-only.
        trial = [*sandbox, "/bin/sh", "-c", 'touch "$0"', str(folder)]
        done = subprocess.run(trial, capture_output=True, env={"PATH": os.defpath}, check=False)
    return done.returncode == 0


@cache
def jail_problem() -> str | None:
    """Why bubblewrap cannot be used on this machine, or None if it can."""
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed"
    # Root loses its right to read other users' files in there.
    script = 'test -x "$0" && test -r "$1" || { echo "it cannot read $0 or $1" >&2; exit 1; }'
    trial = subprocess.run(
        [*jail_command(), "/bin/sh", "-c", script, sys.executable, __file__],
        capture_output=True,
        env={"PATH": os.defpath},
        check=False,
    )
    if trial.returncode:
        return f"bubblewrap does not start here: {trial.stderr.decode(errors='replace').strip()}"
    return None
