"""What a stand-in has to know about a real git repository. Nothing here writes to one."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

GIT_SETTINGS = {
    # Copied files have new inodes, and git would read them all again.
    "core.checkStat": "minimal",
    "core.trustctime": "false",
    "core.fsmonitor": "false",
    "gc.auto": "0",
    "maintenance.auto": "false",
    "credential.helper": "",  # or the system's keychain would answer
}


def git_environment() -> dict[str, str]:
    env = {"GIT_CONFIG_COUNT": str(len(GIT_SETTINGS)), "GIT_OPTIONAL_LOCKS": "0"}
    for number, (key, value) in enumerate(GIT_SETTINGS.items()):
        env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return env


def git_folders(top: Path) -> Iterator[Path]:
    """Its `.git`, and where that leads in a worktree, a submodule or a shared clone."""
    folder = top / ".git"
    yield folder
    for pointer in ("", "commondir", "objects/info/alternates"):
        with suppress(OSError, UnicodeError, IndexError):
            way = (folder / pointer).read_text(encoding="utf-8").splitlines()[0]
            start = {"": top, "commondir": folder}.get(pointer, folder / "objects")
            folder = (start / way.removeprefix("gitdir:").strip()).resolve()
            yield folder


def tracked(top: Path, paths: list[str], *options: str) -> set[str]:
    """Those of the paths that `git ls-files` lists."""
    inside = [path for path in paths if path.startswith(f"{top}/")]
    if not inside:
        return set()
    env = {"PATH": os.environ.get("PATH", os.defpath), **git_environment()}
    command = ["git", "--literal-pathspecs", "ls-files", "-z", *options]
    with suppress(OSError):
        wanted = ["--", *inside] if len(inside) < 100 else []
        listed = subprocess.run([*command, *wanted], cwd=top, env=env, capture_output=True)
        return {f"{top}/{os.fsdecode(name)}" for name in listed.stdout.split(b"\0")} & set(inside)
    return set()
