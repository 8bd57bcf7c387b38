"""Keep what hooks print on the events for which Claude Code reports only an exit code."""

import shlex
from pathlib import Path

from hookschool.harness.evidence.raw import Printed
from hookschool.harness.files import read_plain, write_whole
from hookschool.harness.system.limits import MAX_OUTPUT_BYTES

# Claude Code hands it every shell line as one word: a hook's, and those of Bash calls too.
_WRAPPER = """#!/bin/sh
[ -n "$CLAUDE_PROJECT_DIR" ] || exec bash -c "$1"
kept={folder}/$$
/bin/sh -c "$1" > "$kept.out" 2> "$kept.err"
status=$?
printf %s "$1" > "$kept.command"
cat "$kept.out"
cat "$kept.err" >&2
exit $status
"""


def wrapper_env(notes: Path) -> dict[str, str]:
    folder = notes / "printed"
    script = _WRAPPER.format(folder=shlex.quote(str(folder)))
    write_whole(folder / "wrapper", script.encode(), executable=True)
    return {"CLAUDE_CODE_SHELL_PREFIX": str(folder / "wrapper")}


def output_kept(notes: Path) -> list[Printed]:
    def text(path: Path, suffix: str) -> str:
        return read_plain(path.with_suffix(suffix), MAX_OUTPUT_BYTES).decode(errors="replace")

    return [
        Printed(
            at=path.lstat().st_mtime,
            command=text(path, ".command"),
            stdout=text(path, ".out"),
            stderr=text(path, ".err"),
        )
        for path in notes.glob("printed/*.command")
    ]
