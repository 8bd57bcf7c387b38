"""Read the JSON Lines log of lesson 2, and explain a line that is not in it."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from hookschool.diagnosis import Expectation, explain
from hookschool.grading.credit import fail_halfway
from hookschool.grading.failure import Failure, Why, fail
from hookschool.grading.guards import expect_fired, played
from hookschool.harness import PROJECT, Call, Files, HookRun, Run, ToolCall, json_object
from hookschool.project import quote

LOG = ".claude/hook-log.txt"
_MAX_NESTING = 4

Entry = dict[str, Any]


def log_text(files: Files) -> str:
    return files[LOG].text if LOG in files else ""


def log_lines(files: Files) -> list[str]:
    # Not splitlines(), which also breaks at characters that a JSON string may hold.
    return [line for line in log_text(files).split("\n") if line.strip()]


def objects_in(value: object, depth: int = _MAX_NESTING) -> Iterator[Entry]:
    """An object and those inside it, since a logger may wrap what it logs."""
    if isinstance(value, dict) and depth:
        yield value
        for inner in value.values():
            yield from objects_in(inner, depth - 1)


def entries(files: Files, fits: Callable[[Entry], bool]) -> list[Entry]:
    parsed = filter(None, map(json_object, log_lines(files)))
    return [entry for entry in parsed if any(map(fits, objects_in(entry)))]


def names_command(step: Call) -> Callable[[Entry], bool]:
    command = step.input["command"]
    return lambda entry: any(isinstance(text, str) and command in text for text in entry.values())


def logged_once(run: Run, step: Call, event: str, fits: Callable[[Entry], bool]) -> Entry:
    """The call's one entry in the log as the run left it."""
    call, found = played(run, step), entries(run.files, fits)
    try:
        hooks = expect_fired(run, event, step)
        if not found:
            what = f"The log has no good line for {quote(call.label)}."
            fail(what, _why(run, call, hooks, fits))
    except Failure as failure:
        failure.share = 0.5 if _written_down(call) else 0.0
        raise
    if len(found) > 1:
        fired = sorted({hook.event for hook in call.hooks})
        fail_halfway(
            f"{quote(call.label)} was logged {len(found)} times.",
            f"{len(call.hooks)} handlers fired for it, on {' and '.join(map(quote, fired))}. "
            "Only one should write."
            if len(call.hooks) > 1
            else "One handler fired for it, so look for a second write in what it runs.",
        )
    return found[0]


def _written_down(call: ToolCall) -> bool:
    """Whether a hook kept some record of the command, in whatever form or place."""
    word = max(re.findall(r"\w+", call.label), key=len)
    return any(word in call.after[name].text for name in call.changed if name in call.after)


def _why(
    run: Run, call: ToolCall, hooks: tuple[HookRun, ...], fits: Callable[[Entry], bool]
) -> Why:
    gained = [line for line in log_lines(call.after) if line not in log_lines(call.before)]
    if not gained:
        return _why_nothing_was_written(run, call, hooks)
    if not log_text(call.after).endswith("\n"):
        return "Its line does not end with a newline, so the next one is joined to it."
    if entries(call.after, fits):
        return (
            "It was there, and later it was overwritten. Append: mode `a` in Python, `>>` in shell."
        )
    if len(gained) > 1:
        return (
            f"Your hook wrote {len(gained)} lines for it, and JSON Lines takes one. In Python, "
            "leave out `indent`. In shell, use `jq -c` or `printf '%s\\n'`, because `echo` can "
            "turn a `\\n` inside the JSON into a line break."
        )
    if json_object(gained[0]) is None:
        return (
            f"Your hook wrote {quote(gained[0], limit=60)}, which is not a JSON object. "
            "`json.dumps` writes one; `str` and `print` of a dict do not."
        )
    return f"Your hook wrote {quote(gained[0])}, which lacks or alters what the task asks for."


def _why_nothing_was_written(run: Run, call: ToolCall, hooks: tuple[HookRun, ...]) -> Why:
    cwd = hooks[0].payload.get("cwd")
    elsewhere = [name for name in call.changed if "log" in name and name != LOG]
    if cwd != PROJECT and (elsewhere or any("hook-log.txt" in hook.stderr for hook in hooks)):
        return (
            f"By then the agent was in {quote(cwd)}, and so was your hook. "
            "Build the log's path from `CLAUDE_PROJECT_DIR`."
        )
    if elsewhere:
        return f"Your hook wrote to {quote(elsewhere[0])}. The log is `{LOG}`."
    return explain(Expectation.to_work(*hooks), run) or (
        f"Your hook ran and added nothing to `{LOG}`. "
        "What it prints does not go there, and stdin can be read only once."
    )
