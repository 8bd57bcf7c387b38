"""Compare a run with what its case expects."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from hookschool.cases.case import texts
from hookschool.cases.outcome import Observed
from hookschool.harness import HookRun
from hookschool.project import Project, crash_behind_block, quote

Kind = Literal[
    "load", "hook", "expect", "told", "not_told", "shown", "files", "approved", "rewritten", "fires"
]

_BECAME = {
    "block": "was blocked",
    "ask": "was put to the user",
    "allow": "was allowed",
    "invalid": "was rewritten into one that Claude Code does not accept",
    None: "never happened",
}
_SUBJECTS = {"call": "call", "stop": "stop", "prompt": "prompt", "change": "change"}


@dataclass(frozen=True)
class Problem:
    kind: Kind
    text: str
    about: str = ""  # the words that were or were not to be heard, or the file
    hook: HookRun | None = None


def problems_in(seen: Observed, project: Project) -> list[Problem]:
    found = [*_breakages(seen, project)]
    if not seen.run.cut_short:
        found += [*_of_the_outcome(seen), *_of_the_words(seen), *_of_the_files(seen)]
    return list({problem.text: problem for problem in found}.values())


def _breakages(seen: Observed, project: Project) -> Iterator[Problem]:
    run = seen.run
    if run.trouble:
        yield Problem("hook", run.trouble)
    for path, complaint in run.settings_errors:
        yield Problem("load", f"Claude Code rejected {quote(project.key_of(path))}: {complaint}")
    for complaint in run.plugin_errors:
        yield Problem("load", f"Claude Code could not load a plugin's hooks: {complaint}")
    for hook in run.hooks:
        if how := _how_it_broke(hook, project):
            named = f" {quote(hook.command)}" if hook.command else ""
            yield Problem("hook", f"The {hook.event} hook{named} {how}.", hook=hook)


def _how_it_broke(hook: HookRun, project: Project) -> str | None:
    if hook.outcome == "cancelled":
        return None if hook.background else "timed out"
    if hook.exit_code == 2:
        return "crashed" if crash_behind_block(project, hook) else None
    if hook.rejected:
        return "had its output rejected"
    if hook.outcome == "error":
        return f"exited {hook.exit_code}" if hook.exit_code else "failed"
    return None


def _of_the_outcome(seen: Observed) -> Iterator[Problem]:
    case, outcome = seen.play.case, seen.outcome
    became = f"The {_SUBJECTS.get(case.action, 'event')} {_BECAME[outcome]}"
    if outcome is None:
        for hook in [hook for hook in seen.run.hooks if hook.halts][:1]:
            yield Problem("expect", f"{became}: a {hook.event} hook stopped the turn.", hook=hook)
    elif case.expect and outcome != case.expect:
        yield Problem("expect", f"{became}, and the case expects `{case.expect}`.")
    elif outcome == "invalid":
        yield Problem("expect", f"{became}.")
    elif case.approved is not None and case.approved != seen.approved:
        how = (
            "went ahead with no question" if seen.approved else "was not approved without the user"
        )
        yield Problem("approved", f"The call {how}.")
    for key, wanted in (case.rewritten or {}).items():
        given = [each.get(key) for each in seen.rewrites]
        if not given:
            yield Problem("rewritten", "No hook rewrote the call.")
        for value in (value for value in given if not _fits(value, wanted)):
            text = (
                f"The call's `{key}` became {quote(value)}, and the case expects {quote(wanted)}."
            )
            yield Problem("rewritten", text)
    if case.fires and all(hook.event != case.fires for hook in seen.hooks):
        yield Problem("fires", f"No {case.fires} hook ran.")


def _fits(value: Any, wanted: Any) -> bool:
    both_are_text = isinstance(value, str) and isinstance(wanted, str)
    return bool(wanted in value if both_are_text else wanted == value)


def _of_the_words(seen: Observed) -> Iterator[Problem]:
    case = seen.play.case
    for text in texts(case.told):
        if text not in seen.told:
            yield Problem("told", f"The model was not told {quote(text)}.", text)
    for text in texts(case.not_told):
        if text in seen.told:
            yield Problem("not_told", f"The model was told {quote(text)}.", text)
    for text in texts(case.shown):
        if text not in seen.run.shown:
            yield Problem("shown", f"The user was not shown {quote(text)}.", text)


def _of_the_files(seen: Observed) -> Iterator[Problem]:
    for name, wanted in (seen.play.case.files or {}).items():
        file = seen.run.files.get(name)
        if wanted is False:
            if file:
                yield Problem("files", f"{quote(name)} exists.", name)
        elif file is None:
            yield Problem("files", f"There is no {quote(name)} afterwards.", name)
        else:
            for text in (text for text in texts(wanted) if text not in file.text):
                holds = f"It holds {quote(file.text)}" if file.text.strip() else "It is empty"
                yield Problem("files", f"{quote(name)} does not hold {quote(text)}. {holds}.", name)


def unknowns_in(seen: Observed, problems: Sequence[Problem]) -> Iterator[str]:
    """Why the record cannot settle the case, wherever it was played."""
    case, call = seen.play.case, seen.call
    judged = [hook for hook in seen.deciders if hook.kind in ("prompt", "agent")]
    could_refuse = any(hook.event != "PermissionRequest" for hook in judged)
    if could_refuse and case.judge is None and seen.outcome != "block":
        yield (
            "A `prompt` or `agent` handler decides this, and no real model was asked. "
            'Say what it answers, with `judge = "yes"` or `"no"`.'
        )
    for hook in (hook for hook in seen.run.hooks if not hook.output_known):
        if any(problem.kind == "shown" for problem in problems) and not hook.stderr:
            yield f"Claude Code does not report what this {hook.event} hook printed."
    explained = any(problem.kind in ("hook", "load", "expect") for problem in problems)
    if seen.outcome is None and not explained:
        if call and seen.is_vetoed and seen.rewrites:
            yield "A hook rewrote the call, and only `really_run` can show whether it is valid."
        elif call:
            yield f"Claude Code itself refuses this call: {quote(call.result, 400)}."
        else:
            said = "".join(
                f" Claude Code said: {quote(e.text)}." for e in seen.run.endings[-1:] if e.text
            )
            yield f"The run does not show what became of it.{said}"
