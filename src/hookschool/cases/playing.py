"""Turn a case into the steps of a session."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hookschool.cases.case import Case
from hookschool.harness import (
    ApiError,
    Call,
    Cut,
    Program,
    Prompt,
    Restart,
    Say,
    Shell,
    Stall,
    Step,
    bash,
    subagent,
)

LOOP_REPLIES = 200
_PROMPT = "Get on with the task."
_TEXT = "Text.\n"
_TASK = "Do this part of the task."
_A_MOMENT = 1.0  # seconds for background hooks, in a case that does not look at what they do
# Claude Code starts to watch files a little after it starts, and reports a change a little later.
_CHANGE = """
mkdir -p "$(dirname {path})"
for attempt in 1 2 3; do
  {write}
  for tick in $(seq 20); do
    sleep 0.1
    grep -qsE '"(ConfigChange|FileChanged)"' "$HOOKSCHOOL_NOTES/payloads.jsonl" && exit
  done
done
"""


@dataclass(frozen=True)
class Play:
    case: Case
    steps: Sequence[Step]  # without the ending
    call: Call | None  # the one that the case is about
    target: Path | None  # the file that the call or the change is about
    first_turn: int  # those before it only lead up to the case
    last_turn: int  # the one in which the model acts

    @property
    def replies(self) -> list[Call]:
        """Its call, after any that the call depends on."""
        return [*_needed_by(self.call), self.call] if self.call else []

    @property
    def ending(self) -> list[Step]:
        if self.case.session == "end" or self.case.program:
            return []
        looks_later = self.case.watched_files or self.case.fires or self.case.shown
        return [Cut(self.case.timeout if looks_later else _A_MOMENT)]


def real_path(name: str, root: Path, home: Path) -> Path:
    inside = f"{home}{name[1:]}" if name.startswith("~/") else name
    return Path(os.path.normpath(root / inside))


def play_for(case: Case, root: Path, home: Path, loop: int = LOOP_REPLIES) -> Play:
    given = case.input or {}
    named = case.write or case.edit or case.read or case.change
    named = named or given.get("file_path") or given.get("notebook_path")
    target = real_path(str(named), root, home) if named else None
    # A `..` inside the project stays in the call, since a guard may be misled by it.
    is_roundabout = target and "/../" in str(named) and target.is_relative_to(root)
    stays = is_roundabout and not str(named).startswith(("~", ".."))
    call = _call_for(case, os.path.join(root, str(named)) if stays else str(target))
    replies: list[Call | Say | ApiError | Stall] = [*_needed_by(call), call] if call else []
    if case.program and (case.write or case.edit):  # or Claude Code would not let it be changed
        replies.insert(0, Call("Read", {"file_path": str(target)}))
    if case.model == "loops":  # it needs no approval, and changes nothing
        replies += [Call("Read", {"file_path": str(root / "no-such-file.txt")})] * loop
    elif case.model in ("stalls", "fails"):
        replies.append(Stall() if case.model == "stalls" else ApiError())
    if case.stop is not None:
        replies.append(Say(case.stop))
    if case.subagent:
        start = subagent(_TASK, *replies, kind=case.subagent)
        call, replies = call or start, [start]
    if case.cd:
        replies.insert(0, change_folder(case.cd))
    if case.api_error is not None:
        replies.append(ApiError(case.api_error))
    if case.program:
        program = Program(case.program, limit=case.ends_within, reply_cost=case.reply_cost)
        return Play(case, [program, *replies], call, target, 0, 0)

    before: list[Step] = []
    opening: list[Step] = []
    if case.session in ("resume", "compact"):
        before = [Prompt("Say hello."), Say("Hello.")]
    if case.session == "resume":
        opening = [Restart(["--continue"])]
    elif case.session in ("clear", "compact"):
        opening = [Prompt(f"/{case.session}")]
    if case.change:  # a command of Claude Code's own starts the session, and involves no model
        opening += [Prompt("/context"), _change(case, str(target))]
    first_turn = 1 if before else 0
    steps = [*before, *opening, Prompt(case.prompt or _PROMPT), *replies]
    return Play(case, steps, call, target, first_turn, first_turn + len(opening))


def change_folder(path: str) -> Call:
    quoted = shlex.quote(f"./{path}" if path.startswith("-") else path)
    return bash(f"mkdir -p {quoted} && cd {quoted}")


def _call_for(case: Case, path: str) -> Call | None:
    if case.bash:
        return bash(case.bash)
    if case.write:
        content = _TEXT if case.content is None else case.content
        return Call("Write", {"file_path": path, "content": content})
    if case.edit:
        return Call("Edit", {"file_path": path, "old_string": case.old, "new_string": case.new})
    if case.read:
        return Call("Read", {"file_path": path})
    if case.tool:
        given = case.input or {}
        paths = {key: path for key in ("file_path", "notebook_path") if key in given}
        foreground = {"run_in_background": False} if case.tool == "Agent" else {}
        return Call(case.tool, {**foreground, **given, **paths})
    return None


def _needed_by(call: Call) -> list[Call]:
    if call.tool == "TaskUpdate":
        return [Call("TaskCreate", {"subject": "The task", "description": _TASK})]
    return []


def _change(case: Case, path: str) -> Shell:
    quoted = shlex.quote(path)
    write = f"echo >> {quoted}"
    if case.content is not None:
        write = f"printf %s {shlex.quote(case.content)} > {quoted}"
    return Shell(_CHANGE.format(path=quoted, write=write))
