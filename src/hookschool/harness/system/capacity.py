"""The cores and memory that this process can really use, a container's quotas included."""

import hashlib
import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

# The peak of a run with an SDK program, which is the hungriest kind.
RUN_BYTES = 350 * 2**20


@dataclass(frozen=True)
class Share:
    """Cores that some processes have in common. They all know it by the same name."""

    name: str
    cores: int


def shares(root: Path = Path("/")) -> list[Share]:
    """Narrowest first."""
    machine = os.cpu_count() or 1
    found = []
    for group in _control_groups(root):
        if quota := _cpu_quota(group):
            found.append(Share(f"quota{group.stat().st_ino}", max(math.floor(quota), 1)))
    if sys.platform == "linux" and len(pinned := sorted(os.sched_getaffinity(0))) < machine:
        name = hashlib.sha256(repr(pinned).encode()).hexdigest()[:8]
        found.append(Share(f"pinned{name}", len(pinned)))
    return [*(share for share in found if share.cores < machine), Share("machine", machine)]


def free_memory(root: Path = Path("/")) -> float:
    if sys.platform != "linux":  # macOS compresses and swaps, and kills nothing for want of memory
        return math.inf
    free = [1024 * _counters(root / "proc/meminfo").get("MemAvailable:", math.inf)]
    for group in _control_groups(root):
        limit = _numbers(group / "memory.max") or _numbers(group / "memory.limit_in_bytes")
        if limit:  # cached files make way, so they do not count
            used = _counters(group / "memory.stat")
            held = ("anon", "shmem") if "anon" in used else ("total_rss", "total_shmem")
            free.append(limit[0] - sum(used.get(kind, 0) for kind in held))
    return min(free)


def runs_that_fit(root: Path = Path("/")) -> int:
    cores = min(share.cores for share in shares(root))
    return max(int(min(cores, free_memory(root) / RUN_BYTES)), 1)


def kills_for_memory() -> int:
    """How many processes the kernel has ended since it started, for want of memory."""
    return _counters(Path("/proc/vmstat")).get("oom_kill", 0)


def _control_groups(root: Path) -> Iterator[Path]:
    """The folders of this process's groups, and of those around them, in either version."""
    for line in _text(root / "proc/self/cgroup").splitlines():
        _, controllers, name = line.split(":", 2)
        if not controllers or {"cpu", "memory"} & set(controllers.split(",")):
            inner = Path(name.lstrip("/"))
            # A container may see its own group as the top one, under the host's name for it.
            folders = (root / "sys/fs/cgroup" / controllers / up for up in (inner, *inner.parents))
            yield from filter(os.path.isdir, folders)


def _cpu_quota(group: Path) -> float | None:
    match _numbers(group / "cpu.max") or [
        *_numbers(group / "cpu.cfs_quota_us"),
        *_numbers(group / "cpu.cfs_period_us"),
    ]:
        case [allowed, period]:
            return allowed / period
    return None


def _text(path: Path) -> str:
    with suppress(OSError):
        return path.read_text()
    return ""


def _numbers(path: Path) -> list[int]:
    """Without `max` and -1, which stand for no limit."""
    return [int(word) for word in _text(path).split() if word.isdigit()]


def _counters(path: Path) -> dict[str, int]:
    return {words[0]: int(words[1]) for words in map(str.split, _text(path).splitlines())}
