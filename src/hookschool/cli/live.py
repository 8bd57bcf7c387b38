"""`hookschool live`."""

import difflib
import os
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

import typer

from hookschool.cli.common import WorkspaceOption, complain, say
from hookschool.course import Entry
from hookschool.harness import ORDERS, File, Files, Scenario, chosen_sandbox, run_live
from hookschool.workspace import Workspace, WorkspaceError

MAX_FILES_SHOWN = 20
MAX_LINES_SHOWN = 12
MAX_LINE_LENGTH = 1000


def live(
    name: Annotated[str, typer.Argument(metavar="EXERCISE")], folder: WorkspaceOption = None
) -> None:
    """Open the interactive Claude Code on a copy of an exercise, with the scripted model."""
    here = Workspace.find(folder)
    entry = here.course.find(name)
    files = here.files(entry)
    if not files:
        raise WorkspaceError(f"{entry.folder} is empty. `hookschool reset {entry.id}` restores it.")
    if not (os.isatty(0) and os.isatty(1)):
        complain(
            "`hookschool live` is interactive, so it needs a terminal, not a notebook cell or a "
            "pipe. In JupyterLab, choose File > New > Terminal and run it there."
        )
        raise typer.Exit(2)
    say(_introduction(entry))
    ended = run_live(files, _surroundings(entry))
    say("\nThe copy and its conversation are gone, so there is nothing to resume.")
    changes = "\n".join(_changes(ended.before, ended.after))
    say(changes or "The session changed no files in the copy.")
    if not chosen_sandbox().is_whole:
        say("What it did outside the copy was not watched.")
    if ended.remote_moved:
        say("A push reached the remote.")
    if ended.trouble:
        complain(ended.trouble)
        raise typer.Exit(1)


def _surroundings(entry: Entry) -> Scenario:
    """The project as its check sets it up, without the hooks and limits that the check adds."""
    first = entry.exercise.surroundings
    plugins = [flag for flag in first.flags if flag.startswith("--plugin-dir=")]
    return replace(first, script=[], remote=True, settings={}, flags=plugins)


def _introduction(entry: Entry) -> str:
    commands = {"/hooks": "list the hooks that loaded", "/exit": "leave, and see what changed"}
    return "\n".join(
        [
            f"This is the real Claude Code on a temporary copy of {entry.folder},",
            "with a pretend home, a local git remote and the scripted model. It costs nothing.",
            f"Commands really run. {_reach()}",
            "To try an edit of your own files, start again.",
            "",
            *(f"  {form:<14} {effect}" for form, effect in (ORDERS | commands).items()),
            "",
        ]
    )


def _reach() -> str:
    if faults := chosen_sandbox().faults:
        return f"They start in the copy, but no sandbox works fully here: {'; '.join(faults)}."
    return "They can use only the copy and the system's programs, and have no network."


def _changes(before: Files, after: Files) -> Iterator[str]:
    names = [name for name in sorted({*before, *after}) if before.get(name) != after.get(name)]
    for name in names[:MAX_FILES_SHOWN]:
        if name not in after:
            yield f"Removed {name}"
            continue
        yield f"{'Changed' if name in before else 'Created'} {name}"
        lines = _edits(before.get(name, File(b"")), after[name])
        for line in lines[:MAX_LINES_SHOWN]:
            yield f"  {line[:MAX_LINE_LENGTH]}{'…' * (len(line) > MAX_LINE_LENGTH)}"
        if len(lines) > MAX_LINES_SHOWN:
            yield f"  … and {len(lines) - MAX_LINES_SHOWN} more lines"
    if len(names) > MAX_FILES_SHOWN:
        yield f"… and {len(names) - MAX_FILES_SHOWN} more files"


def _edits(old: File, new: File) -> list[str]:
    if b"\0" in old.data + new.data:
        return ["(not text)"]
    diff = difflib.unified_diff(old.text.splitlines(), new.text.splitlines(), n=0)
    return [f"{line[0]} {line[1:]}" for line in list(diff)[2:] if not line.startswith("@@")]
