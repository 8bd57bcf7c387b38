"""One case: something that happens in a session, and what the hooks should make of it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from typing import Any, Literal

from hookschool.errors import ExplainedError
from hookschool.harness import EVENTS, Decision

Texts = str | Sequence[str]
Action = Literal["session", "prompt", "change", "call", "stop", "api_error"]

MAX_TIMEOUT = 3600
CALLS = ("bash", "write", "edit", "read", "tool")
_ACTIONS = (*CALLS, "subagent", "prompt", "stop", "session", "change", "api_error")
EXPECTATIONS = (
    *("expect", "gives_reason", "told", "not_told", "shown", "result", "files", "approved"),
    *("rewritten", "fires", "handler", "decision", "not_printed", "only_json"),
)
_CHOICES = {
    "expect": ("block", "ask", "allow"),
    "session": ("setup", "startup", "resume", "clear", "compact", "end"),
    "mode": ("default", "acceptEdits", "plan", "dontAsk", "bypassPermissions"),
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
}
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
}


class BadCase(ExplainedError):
    """A case that cannot be run as it is written. `key` is the one at fault, if one is."""

    def __init__(self, message: str, key: str = "") -> None:
        super().__init__(message)
        self.key = key


@dataclass(frozen=True, kw_only=True)
class Case:
    """The fields are the keys of the case file, which docs/testing.md explains."""

    name: str = ""

    session: str | None = None
    prompt: str | None = None
    change: str | None = None
    cd: str | None = None
    subagent: str | None = None
    bash: str | None = None
    write: str | None = None
    content: str | None = None
    edit: str | None = None
    old: str | None = None
    new: str | None = None
    read: str | None = None
    tool: str | None = None
    input: Mapping[str, Any] | None = None
    notification: str | None = None
    stop: str | None = None
    api_error: str | None = None

    expect: Decision | None = None
    gives_reason: bool | None = None
    told: Texts | None = None
    not_told: Texts | None = None
    shown: Texts | None = None
    result: str | None = None
    files: Mapping[str, Texts | Literal[False]] | None = None
    approved: bool | None = None
    rewritten: Mapping[str, Any] | bool | None = None
    fires: str | Literal[False] | None = None
    handler: str | None = None
    decision: str | None = None
    not_printed: Texts | None = None
    only_json: Literal[True] | None = None

    ignore_errors: bool | None = None
    advice: str | Mapping[str, str] | None = None

    setup: str | None = None
    env: Mapping[str, str] | None = None
    timeout: float = 30
    really_run: bool | None = None
    network: bool | None = None
    mode: str | None = None
    judge: str | None = None

    line: int | None = field(default=None, compare=False)  # in the case file

    def __post_init__(self) -> None:
        given = [key for key in KEYS if getattr(self, key) is not None]
        for key in given:
            _check_value(key, getattr(self, key))
        _check_together(given)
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
        return "prompt" if self.prompt else "session"


KEYS = tuple(each.name for each in fields(Case) if each.name != "line")


def texts(value: Texts | None) -> Sequence[str]:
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


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and "\0" not in value


def _is_words(value: Any) -> bool:
    return _is_text(value) and bool(value.strip())


def _one_or_more(value: Any, fits: Callable[[Any], bool]) -> bool:
    return fits(value) or (
        isinstance(value, list | tuple) and bool(value) and all(map(fits, value))
    )


def _is_table(value: Any, fits: Callable[[Any], bool]) -> bool:
    return isinstance(value, Mapping) and all(_is_words(k) and fits(v) for k, v in value.items())


def _is_json(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_is_json, value))
    return value is None or isinstance(value, str | int | float) or _is_table(value, _is_json)


def _is_held(value: Any) -> bool:
    return value is False or _one_or_more(value, _is_text)


def _shape_of(key: str, value: Any) -> tuple[bool, str]:
    """Whether the value has the right shape, and that shape in words."""
    match key:
        case "name" | "content" | "new" | "setup" | "result":
            return _is_text(value), "text in quotes"
        case "told" | "not_told" | "shown" | "not_printed":
            return _one_or_more(value, _is_words), "some text in quotes, or a list of such texts"
        case "really_run" | "network" | "approved" | "gives_reason" | "ignore_errors":
            return isinstance(value, bool), "`true` or `false`, without quotes"
        case "only_json":
            return value is True, "`true`, without quotes"
        case "cd":
            fits = _is_words(value) and not re.match(r"[/~]|[./]+$|(.*/)?\.\.(/|$)", value)
            return fits, 'a folder inside the project, such as "src"'
        case "advice":
            by_key = _is_table(value, _is_words) and set(value) <= {*EXPECTATIONS, "errors"}
            return _is_words(value) or by_key, 'text, or a table such as `{ told = "text" }`'
        case "timeout":
            fits = type(value) in (int, float) and 0 < value <= MAX_TIMEOUT
            return fits, f"a number of seconds, up to {MAX_TIMEOUT}"
        case "env":
            fits = _is_table(value, _is_text) and "=" not in "".join(value)
            return fits, 'a table of texts, such as `{ DEBUG = "1" }`'
        case "files":
            fits = _is_table(value, _is_held) and bool(value)
            return fits, 'a table with quotes around each path, such as `{ "a.log" = "text" }`'
        case "input" | "rewritten":
            fits = _is_table(value, _is_json) and (bool(value) or key == "input")
            return fits, 'a table, such as `{ command = "ls" }`'
    return _is_words(value), "some text in quotes"


def _check_value(key: str, value: Any) -> None:
    if (key == "fires" and value is False) or (key == "rewritten" and isinstance(value, bool)):
        return
    fits, shape = _shape_of(key, value)
    if key in _CHOICES and value not in _CHOICES[key]:
        raise BadCase(f"`{key}` cannot be `{value}`. {suggestion(str(value), _CHOICES[key])}", key)
    if not fits:
        raise BadCase(f"`{key}` has to be {shape}.", key)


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
