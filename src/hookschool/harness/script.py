"""The steps of a script. A Prompt or a Shell opens a turn; the model's replies follow it."""

import json
import posixpath
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

# Each run has its own temporary folder. Scripts and records call it ROOT, so they never vary.
ROOT = "/sandbox"
PROJECT = f"{ROOT}/project"
HOME = f"{ROOT}/home"

# The tokens that a reply claims: input and output, and then perhaps those that were read from the
# cache and written to it. Claude Code prices them.
Tokens = tuple[int, ...]
USUAL_TOKENS: Tokens = (1000, 100)


@dataclass(frozen=True)
class Call:
    """The model calls a tool. `replies` is what a subagent started by this call then does."""

    tool: str
    input: Mapping[str, Any]
    tokens: Tokens = USUAL_TOKENS
    replies: "Sequence[Reply]" = ()


@dataclass(frozen=True)
class Say:
    """The model answers and tries to stop. Later replies play only if it is sent back."""

    text: str
    tokens: Tokens = USUAL_TOKENS


@dataclass(frozen=True)
class ApiError:
    """The API refuses every further request of this turn."""

    message: str = "The scripted model refused this request."


@dataclass(frozen=True)
class Stall:
    """The API takes every further request of this turn, and never answers."""


@dataclass(frozen=True)
class Cut:
    """The session is killed here, so no `Stop` or `SessionEnd` hook runs. It ends the script."""

    wait: float = 0.0  # at most, for what hooks have left running in the background


@dataclass(frozen=True)
class Prompt:
    """The user types this, or a slash command, into the headless session."""

    text: str


@dataclass(frozen=True)
class Shell:
    """The user runs a command in the project: an SDK program, or a hook fed a payload.

    With a `limit`, it has that many seconds of the run's own clock from its first request to the
    model. Then every process of the run is ended, and its record says what was still there.
    """

    line: str
    stdin: str | None = None
    limit: float | None = None


@dataclass(frozen=True)
class Program(Shell):
    """A command that starts Claude Code in any way. The model itself reports on its calls.

    What it leaves running has until its `limit` too.
    With a `reply_cost`, each reply claims the tokens that cost so many dollars on its model.
    """

    reply_cost: float | None = None


@dataclass(frozen=True)
class Restart:
    """The session ends. The next Prompt starts a new one with these extra flags."""

    flags: Sequence[str] = ()


Reply = Call | Say | ApiError | Stall | Cut
Opening = Prompt | Shell | Restart
Step = Reply | Opening


def turns(script: Sequence[Step]) -> list[tuple[Opening, list[Reply]]]:
    found: list[tuple[Opening, list[Reply]]] = []
    for step in script:
        if isinstance(step, Opening):
            found.append((step, []))
        elif found and not isinstance(found[-1][0], Restart):
            found[-1][1].append(step)
        else:
            found.append((Prompt("Get on with the task."), [step]))
    return found


def calls_in(script: Sequence[Step]) -> Iterator[Call]:
    """With those of its subagents."""
    for step in script:
        if isinstance(step, Call):
            yield step
            yield from calls_in(step.replies)


def bash(command: str, tokens: Tokens = USUAL_TOKENS, description: str = "") -> Call:
    described = {"description": description} if description else {}
    return Call("Bash", {"command": command, **described}, tokens)


def write(path: str, content: str = "text\n") -> Call:
    return Call("Write", {"file_path": posixpath.join(PROJECT, path), "content": content})


def read(path: str) -> Call:
    return Call("Read", {"file_path": posixpath.join(PROJECT, path)})


def edit(path: str, old: str, new: str) -> Call:
    target = posixpath.join(PROJECT, path)
    return Call("Edit", {"file_path": target, "old_string": old, "new_string": new})


def change_settings(path: str, settings: Mapping[str, Any] | str | None) -> Shell:
    """Somebody changes a settings file in mid-session, or deletes it with `None`.

    The step ends when Claude Code has applied or refused the change. A path may start with `~/`.
    """
    text = json.dumps(settings) if isinstance(settings, Mapping) else settings
    arguments = [path] if text is None else [path, text]
    return Shell(f"python3 -Pm change_settings {shlex.join(arguments)}")


def subagent(prompt: str, *replies: Reply, kind: str = "general-purpose", model: str = "") -> Call:
    task = {"description": prompt[:40], "prompt": prompt, "subagent_type": kind}
    chosen = {"model": model} if model else {}
    return Call("Agent", {**task, **chosen, "run_in_background": False}, replies=replies)
