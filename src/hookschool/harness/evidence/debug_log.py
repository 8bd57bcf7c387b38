"""The one reader of Claude Code's debug log, whose wording is no promised interface.

The stream says what a hook printed. Only the log says which handler it was.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from hookschool.harness.worker.observer import MARK

_ENTRY = re.compile(r"(?m)^(\d{4}-\S+Z) \[\w+\] (.*)$")
_COMMAND = re.compile(
    r"Hooks: (?P<name>\S+?(?::.*?)?) \[(?P<command>.*)\] (?:\(plugin [^)]*\) )?"
    r"(?:finished with status (?P<status>\d+)|failed to start|timed out"
    r"|(?P<moved>moved to the background)(?: \((?P<ms>\d+)ms\))?)",
    re.DOTALL,
)
_OUTPUT = re.compile(r"Hook (\S+?(?::.*?)?) \(\w+\) (?:success|error|cancelled):")
_BACKGROUNDED = re.compile(r"Hooks: .*(?:backgrounding|as) process (async_hook_\d+)$")
_BACKGROUND_END = re.compile(r"Hooks: (?:Found sync response from )?(async_hook_\d+)\b")
_NOTHING_SAID = "produced no response payload"
_HTTP = re.compile(r"Hooks: HTTP hook POST to (\S+)")
_MCP = re.compile(r"Hooks: mcp_tool (?:calling (\S+) with|hook skipped . MCP server '(.*)')")
_UNSTREAMED = re.compile(
    r"([A-Z]\w+(?::.*?)?) \[(.*)\] (?:completed with status (\d+)|cancelled)$", re.DOTALL
)
_REJECTED = "Hook JSON output validation failed"
_IGNORED = re.compile(r"Hook JSON output had unrecognized keys \(ignored\): (.*?)\.(?: |$)")
_UNSUPPORTED = re.compile(r"Hook failed to run \((.*?)\): ((prompt|agent)-type hooks are not .*)")
_NOT_STARTED = re.compile(r"Hook failed to run \((.*?)\): .*? Command: (.*)", re.DOTALL)
_UNSTREAMED_ERROR = re.compile(r"([A-Z]\w+(?::.*?)?) \[(.*?)\] failed to run: (.*)", re.DOTALL)
_BLOCKED = re.compile(
    r"(?s)Compaction blocked by (PreCompact) hook: (.*)|(ConfigChange) hook block"
)
_WRONG_SHAPE = re.compile(r"PostToolUse hook returned updatedToolOutput that does not match [^:]*")
_REPLACED = re.compile(r"Hook PostToolUse \((.*)\) replaced tool output", re.DOTALL)
_INVALID_MATCHER = "Invalid regex pattern in hook matcher: "
_SERVER = re.compile(r'MCP server "(.+?)": (Starting conn|Successfully conn|Connection fail)')
_PLUGIN = re.compile(r"Failed to load (?:hooks for|session plugin from) .*?: (.*?)(?: — |\n|$)")
_ABOUT_A_HOOK = re.compile(r"Hooks: [A-Z]|Hook ")


@dataclass(frozen=True)
class Finished:
    """A command that Claude Code was waiting for has ended."""

    at: float
    command: str
    status: int | None = None  # None if it timed out or never started


@dataclass(frozen=True)
class Answered:
    """A handler of any type gave output, failed or was cancelled."""

    at: float
    rejected: bool  # its JSON did not fit the schema
    ignored: tuple[str, ...] = ()  # the keys of its JSON that mean nothing on this event


@dataclass(frozen=True, eq=False)
class Backgrounded:
    at: float
    command: str
    began: float


@dataclass(frozen=True)
class BackgroundEnded:
    """A background command has succeeded. If it said nothing, this is logged as it answers."""

    at: float
    process: Backgrounded
    silent: bool


LogEntry = Finished | Answered | Backgrounded | BackgroundEnded


@dataclass(frozen=True)
class RemoteCall:
    """The start of an HTTP or MCP handler. The log does not say for which event."""

    at: float
    kind: Literal["mcp_tool", "http"]
    target: str


@dataclass(frozen=True)
class Unstreamed:
    """A command on an event that the stream leaves out, or a handler that was never started."""

    at: float
    name: str
    command: str
    status: int | None  # None if it was cancelled
    kind: str = "command"
    error: str = ""  # why Claude Code did not start it, or rejected its JSON
    blocked: bool = False  # by its JSON


@dataclass
class DebugLog:
    steps: dict[str, list[LogEntry]] = field(
        default_factory=dict
    )  # by name, as in `PreToolUse:Bash`
    remote_calls: list[RemoteCall] = field(default_factory=list)
    unstreamed: list[Unstreamed] = field(default_factory=list)
    silent_servers: set[str] = field(default_factory=set)  # greeted, and yet to answer
    plugin_errors: list[str] = field(default_factory=list)
    invalid_matchers: set[str] = field(default_factory=set)
    wrong_shapes: dict[str, str] = field(default_factory=dict)  # for each command, the complaint
    about_hooks: list[str] = field(default_factory=list)  # without the observer's entries


def _entries(text: str) -> Iterator[tuple[float, str]]:
    for stamp, entry in _ENTRY.findall(text):
        with suppress(ValueError):  # an entry of several lines is a JSON string, unless cut off
            at = datetime.fromisoformat(stamp).timestamp()
            yield at, json.loads(entry) if entry.startswith('"') else entry


def read_debug_log(text: str) -> DebugLog:
    entries = list(_entries(text))
    log = DebugLog(about_hooks=list(_about_hooks([entry for _, entry in entries])))
    for name, step in _steps(entries):
        log.steps.setdefault(name, []).append(step)
    replacer = ""
    for at, entry in entries:
        if found := _HTTP.match(entry):
            log.remote_calls.append(RemoteCall(at, "http", found[1]))
        elif found := _MCP.match(entry):
            log.remote_calls.append(RemoteCall(at, "mcp_tool", found[1] or found[2] or ""))
        elif not _ABOUT_A_HOOK.match(entry) and (found := _UNSTREAMED.match(entry)):
            status = int(found[3]) if found[3] else None
            log.unstreamed.append(Unstreamed(at, found[1], found[2], status))
        elif found := _UNSUPPORTED.match(entry):
            log.unstreamed.append(Unstreamed(at, found[1], "", 1, found[3], found[2]))
        elif not _ABOUT_A_HOOK.match(entry) and (found := _UNSTREAMED_ERROR.match(entry)):
            _add_error(log.unstreamed, Unstreamed(at, found[1], found[2], 1, error=found[3]))
        elif found := _BLOCKED.match(entry):
            _add_block(log.unstreamed, found[1] or found[3], found[2])
        elif found := _REPLACED.match(entry):
            replacer = found[1]
        elif found := _WRONG_SHAPE.match(entry):
            log.wrong_shapes[replacer] = found[0]
        elif entry.startswith(_INVALID_MATCHER):
            log.invalid_matchers.add(entry.removeprefix(_INVALID_MATCHER))
        elif found := _SERVER.match(entry):
            if found[2] == "Starting conn":
                log.silent_servers.add(found[1])
            else:
                log.silent_servers.discard(found[1])
        elif not _ABOUT_A_HOOK.match(entry) and (found := _PLUGIN.search(entry)):
            log.plugin_errors.append(found[1])
    return log


def _add_block(hooks: list[Unstreamed], event: str, reasons: str | None) -> None:
    """Each reason starts with its command. Without any, it may be any of the event's last hooks."""
    latest = {hook.command: at for at, hook in enumerate(hooks) if hook.name.startswith(event)}
    if reasons is None and any(hooks[at].status == 2 for at in latest.values()):
        return
    for command, at in latest.items():
        if hooks[at].status == 0 and (reasons is None or f"[{command}]" in reasons):
            hooks[at] = replace(hooks[at], blocked=True)


def _add_error(hooks: list[Unstreamed], failed: Unstreamed) -> None:
    """A command that was started already has its entry."""
    named = (failed.name, failed.command)
    own = [at for at, hook in enumerate(hooks) if (hook.name, hook.command) == named]
    if not own or hooks[own[-1]].error:
        hooks.append(failed)
    elif hooks[own[-1]].status == 0:
        hooks[own[-1]] = replace(hooks[own[-1]], error=failed.error)


def _steps(entries: list[tuple[float, str]]) -> Iterator[tuple[str, LogEntry]]:
    in_background: dict[str, tuple[str, Backgrounded]] = {}
    process, rejected, never_started = "", False, False
    ignored: tuple[str, ...] = ()
    for at, entry in entries:
        if found := _COMMAND.match(entry):
            name, command, status = found.group("name", "command", "status")
            if found["moved"]:
                moved = Backgrounded(at, command, began=at - int(found["ms"] or 0) / 1000)
                in_background[process] = (name, moved)
                yield name, moved
            else:
                yield name, Finished(at, command, int(status) if status else None)
            rejected, ignored = False, ()
        elif found := _OUTPUT.match(entry):
            if not never_started:
                yield found[1], Answered(at, rejected, ignored)
            rejected, ignored, never_started = False, (), False
        elif found := _IGNORED.match(entry):
            ignored = tuple(found[1].split(", "))
        elif _UNSUPPORTED.match(entry):
            never_started = True
        elif found := _NOT_STARTED.match(entry):
            yield found[1], Finished(at, found[2])
        elif found := _BACKGROUNDED.match(entry):
            process = found[1]
        elif (found := _BACKGROUND_END.match(entry)) and found[1] in in_background:
            name, moved = in_background.pop(found[1])
            yield name, BackgroundEnded(at, moved, silent=_NOTHING_SAID in entry)
        elif entry.startswith(_REJECTED):
            rejected = True


def _about_hooks(entries: list[str]) -> Iterator[str]:
    observers = False
    for entry in filter(_ABOUT_A_HOOK.match, entries):
        if entry.startswith("Hooks: "):  # a handler's entries follow the one that names it
            observers = MARK in entry
        if not observers and MARK not in entry:
            yield entry
