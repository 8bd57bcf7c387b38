"""One case: something that happens in a session, and what the hooks should make of it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from typing import Any, Literal

from hookschool.cases.values import (
    Advice,
    Contents,
    Dollars,
    ExitCode,
    Folder,
    Input,
    OnlyTrue,
    Phrases,
    Rewrite,
    Seconds,
    Text,
    Turns,
    Variables,
    Words,
)
from hookschool.errors import ExplainedError
from hookschool.harness import EVENTS, Decision
from hookschool.manifests import Flag, Unfit, checked_value

Action = Literal["session", "prompt", "change", "call", "stop", "api_error", "program"]

CALLS = ("bash", "write", "edit", "read", "tool")
_ACTIONS = (*CALLS, "subagent", "prompt", "stop", "session", "change", "api_error", "program")
OF_A_PROGRAM = ("spends_at_most", "turns_at_most", "exit", "ends_within")
EXPECTATIONS = (
    *("expect", "gives_reason", "told", "not_told", "shown", "result", "files", "approved"),
    *("rewritten", "fires", "handler", "decision", "not_printed", "only_json", "untouched"),
    *OF_A_PROGRAM,
)
_ADVISED_ON = (*EXPECTATIONS, "errors")
_CHOICES = {
    "expect": ("block", "ask", "allow"),
    "session": ("setup", "startup", "resume", "clear", "compact", "end"),
    "mode": ("default", "acceptEdits", "plan", "dontAsk", "bypassPermissions"),
    "model": ("finishes", "loops", "stalls", "fails"),
    "judge": ("yes", "no"),
    "notification": ("permission_prompt",),
    "fires": EVENTS,
    "handler": ("command", "http", "mcp_tool", "prompt", "agent"),
    "decision": ("deny", "ask", "allow", "none"),
}
_A_CALL = (*CALLS, "subagent")
# Each of these means something only beside one of those.
_COMPANIONS = {
    "content": ("write", "change"),
    "old": ("edit",),
    "new": ("edit",),
    "input": ("tool",),
    "really_run": ("bash", "tool"),
    "approved": _A_CALL,
    "rewritten": _A_CALL,
    "notification": _A_CALL,
    "result": _A_CALL,
    "cd": (*_A_CALL, "stop"),
    **dict.fromkeys(("model", "reply_cost", *OF_A_PROGRAM), ("program",)),
}
# A program's session is its own, and only what reaches the model is known of it.
_BESIDE_A_PROGRAM = (
    *("name", "program", "model", "reply_cost", *OF_A_PROGRAM, *_A_CALL, "stop"),
    *("content", "old", "new", "input", "expect", "told", "not_told", "shown", "result", "files"),
    *("untouched", "ignore_errors", "advice", "setup", "env", "timeout", "really_run", "network"),
    "judge",
)
_RIVALS = (CALLS, ("stop", "api_error"))
_USUAL_SLIPS = {
    "command": "bash",
    "deny": "block",
    "denied": "block",
    "pass": "allow",
    "approve": "allow",
    "start": "startup",
    "exit": "end",
    "reason": "told",
    "description": "name",
    "outcome": "expect",
    "exit_code": "exit",
    "max_turns": "turns_at_most",
    "max_budget_usd": "spends_at_most",
}


class BadCase(ExplainedError):
    """A case that cannot be run as it is written. `key` is the one at fault, if one is."""

    def __init__(self, message: str, key: str = "") -> None:
        super().__init__(message)
        self.key = key


@dataclass(frozen=True, kw_only=True)
class Case:
    """The fields are the keys of the case file, which docs/testing.md explains."""

    name: Text = ""

    program: Words | None = None
    model: Words | None = None
    reply_cost: Dollars | None = None

    session: Words | None = None
    prompt: Words | None = None
    change: Words | None = None
    cd: Folder | None = None
    subagent: Words | None = None
    bash: Words | None = None
    write: Words | None = None
    content: Text | None = None
    edit: Words | None = None
    old: Words | None = None
    new: Text | None = None
    read: Words | None = None
    tool: Words | None = None
    input: Input | None = None
    notification: Words | None = None
    stop: Words | None = None
    api_error: Words | None = None

    expect: Decision | None = None
    gives_reason: Flag | None = None
    told: Phrases | None = None
    not_told: Phrases | None = None
    shown: Phrases | None = None
    result: Text | None = None
    files: Contents | None = None
    untouched: Phrases | None = None
    approved: Flag | None = None
    rewritten: Rewrite | None = None
    fires: Words | Literal[False] | None = None
    handler: Words | None = None
    decision: Words | None = None
    not_printed: Phrases | None = None
    only_json: OnlyTrue | None = None
    spends_at_most: Dollars | None = None
    turns_at_most: Turns | None = None
    exit: ExitCode | None = None
    ends_within: Seconds | None = None

    ignore_errors: Flag | None = None
    advice: Advice | None = None

    setup: Text | None = None
    env: Variables | None = None
    timeout: Seconds = 30
    really_run: Flag | None = None
    network: Flag | None = None
    mode: Words | None = None
    judge: Words | None = None

    line: int | None = field(default=None, compare=False)  # in the case file

    def __post_init__(self) -> None:
        given = [key for key in KEYS if getattr(self, key) is not None]
        for key in given:
            _check_value(key, getattr(self, key))
        _check_together(given)
        if self.program:
            _check_program(self, given)
        if self.cd and self.bash and not self.really_run:
            raise BadCase("A shell that runs nothing cannot `cd`. Add `really_run = true`.", "cd")
        if not self.name:
            key = next(key for key in _ACTIONS if key in given)
            object.__setattr__(self, "name", f"{key}: {getattr(self, key)}")

    @classmethod
    def of(cls, keys: Mapping[str, Any], line: int | None = None) -> "Case":
        """From what somebody wrote, who has to say what they expect."""
        for key in keys:
            if key not in KEYS:
                raise BadCase(f"There is no key `{key}`. {suggestion(key, KEYS)}", key)
        case = cls(**keys, line=line)
        if not case.expectations:
            raise BadCase(f"This case expects nothing. Add {_listed(EXPECTATIONS)}.")
        return case

    @property
    def expectations(self) -> list[str]:
        """The keys with which it expects something."""
        return [key for key in EXPECTATIONS if getattr(self, key) is not None]

    @property
    def happening(self) -> dict[str, Any]:
        """The keys that say what happens, and under what conditions."""
        judging = (*EXPECTATIONS, "name", "advice", "ignore_errors")
        values = {key: getattr(self, key) for key in KEYS if key not in judging}
        if self.program:  # its limits say how long it is played for
            values |= {key: getattr(self, key) for key in OF_A_PROGRAM if key != "exit"}
        return {key: value for key, value in values.items() if value is not None}

    def advice_on(self, expectation: str) -> str:
        """Advice that names no expectation is for each of them."""
        if isinstance(self.advice, Mapping):
            return self.advice.get("errors" if expectation == "hook" else expectation, "")
        return (self.advice or "") if expectation in EXPECTATIONS else ""

    @property
    def makes_a_call(self) -> bool:
        return any(getattr(self, key) is not None for key in CALLS)

    @property
    def watched_files(self) -> tuple[str, ...]:
        """The paths of which it expects something, as it spells them."""
        return (*(self.files or {}), *texts(self.untouched))

    @property
    def action(self) -> Action:
        """The last thing to happen, which is the one that `expect` is about."""
        if self.stop is not None:
            return "stop"
        if self.api_error is not None:
            return "api_error"
        if self.makes_a_call or self.subagent:
            return "call"
        if self.change:
            return "change"
        if self.program:
            return "program"
        return "prompt" if self.prompt else "session"


KEYS = tuple(each.name for each in fields(Case) if each.name != "line")


def texts(value: Phrases | None) -> Sequence[str]:
    return [value] if isinstance(value, str) else value or []


def suggestion(word: str, choices: Sequence[str]) -> str:
    by_lower_case = {choice.lower(): choice for choice in choices}
    meant = _USUAL_SLIPS.get(word.lower(), word.lower())
    if close := get_close_matches(meant, by_lower_case, n=1):
        return f"Did you mean `{by_lower_case[close[0]]}`?"
    return f"Use {_listed(choices)}."


def _listed(words: Sequence[str]) -> str:
    *others, last = (f"`{word}`" for word in words)
    return f"{', '.join(others)} or {last}" if others else last


def _check_value(key: str, value: Any) -> None:
    if key in _CHOICES and value not in _CHOICES[key] and not (key == "fires" and value is False):
        raise BadCase(f"`{key}` cannot be `{value}`. {suggestion(str(value), _CHOICES[key])}", key)
    try:
        json.dumps(checked_value(Case, key, value))
    except Unfit as unfit:
        raise BadCase(str(unfit), key) from None
    except TypeError:
        raise BadCase(f"`{key}` is a table for JSON, so put a date in quotes.", key) from None
    if key == "advice" and isinstance(value, Mapping):
        for name in (name for name in value if name not in _ADVISED_ON):
            raise BadCase(f"`advice` has no key `{name}`. {suggestion(name, _ADVISED_ON)}", key)


def _check_together(given: Sequence[str]) -> None:
    for key, companions in _COMPANIONS.items():
        if key in given and not set(companions) & set(given):
            raise BadCase(f"`{key}` means nothing here. It goes with {_listed(companions)}.", key)
    if not set(_ACTIONS) & set(given):
        raise BadCase(f"Nothing happens in this case. Add {_listed(_ACTIONS)}.")
    for rivals in _RIVALS:
        if len(both := [key for key in given if key in rivals]) > 1:
            raise BadCase(f"A case has `{both[0]}` or `{both[1]}`. Make two cases.", both[1])
    if "edit" in given and not {"old", "new"} <= set(given):
        raise BadCase(
            "An `edit` needs `old` and `new`: the text to replace, and with what.", "edit"
        )


def _check_program(case: Case, given: Sequence[str]) -> None:
    for key in (key for key in given if key not in _BESIDE_A_PROGRAM):
        raise BadCase(f"`{key}` does not go with `program`, which runs a session of its own.", key)
    if case.network:
        raise BadCase(
            "A `program` never gets the network, where it could spend from a real account. "
            f"Give `network = false` to the case that runs `{case.program}`.",
            "network",
        )
    if case.expect and case.action == "program":
        raise BadCase(f"`expect` needs one of {_listed((*_A_CALL, 'stop'))}.", "expect")
    if case.expect == "ask":
        raise BadCase("Nobody is there for a program to ask. Expect `block` or `allow`.", "expect")
    if case.stop and case.model not in (None, "finishes"):
        raise BadCase(f"A model that {case.model} never says its `stop`.", "stop")
    if case.tool and not case.really_run:
        raise BadCase("A program's `tool` call is really made. Add `really_run = true`.", "tool")
