"""Compare a run with what its case expects."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from hookschool.cases.case import texts
from hookschool.cases.outcome import Observed
from hookschool.cases.problem import Problem
from hookschool.cases.programs import problems_of_a_program, unknowns_of_a_program
from hookschool.harness import HookRun, json_object
from hookschool.project import Project, crash_behind_block, failed_import, quote

_BECAME = {
    "block": "was blocked",
    "ask": "was put to the user",
    "allow": "was allowed",
    "invalid": "was rewritten into one that Claude Code does not accept",
    None: "never happened",
}
_JSON_WORDS = {"block": "deny", "ask": "ask", "allow": "allow"}  # the first beats the rest
_SUBJECTS = {"call": "call", "stop": "stop", "prompt": "prompt", "change": "change"}


def problems_in(seen: Observed, project: Project) -> list[Problem]:
    found = [*_breakages(seen, project)]
    if not seen.run.cut_short:
        found += [*_of_the_outcome(seen), *_of_the_rewrites(seen), *_of_the_hooks(seen)]
        found += problems_of_a_program(seen) if seen.play.case.program else ()
        found += [*_of_the_files(seen), *_of_the_words(seen)]
    return list({problem.text: problem for problem in found}.values())


def _breakages(seen: Observed, project: Project) -> Iterator[Problem]:
    run = seen.run
    if run.trouble:
        yield Problem("hook", run.trouble)
    if seen.play.case.program:  # only some programs' hooks are on record, and all are judged alike
        return
    if seen.play.case.ignore_errors:  # a crash that blocks would still pass for a decision
        crashed = [hook for hook in seen.own_hooks if crash_behind_block(project, hook)]
        run = replace(run, timeline=tuple(crashed), settings_errors=(), plugin_errors=())
    for path, complaint in run.settings_errors:
        yield Problem("load", f"Claude Code rejected {quote(project.key_of(path))}: {complaint}")
    for complaint in run.plugin_errors:
        yield Problem("load", f"Claude Code could not load a plugin's hooks: {complaint}")
    for hook in run.hooks:
        if how := how_it_broke(hook, project):
            named = f" {quote(hook.command)}" if hook.command else ""
            yield Problem("hook", f"The {hook.event} hook{named} {how}.", hook=hook)


def how_it_broke(hook: HookRun, project: Project) -> str | None:
    if hook.outcome == "cancelled":
        return None if hook.background else "timed out"
    if hook.exit_code == 2:
        return "crashed" if crash_behind_block(project, hook) else None
    if hook.rejected:
        return "had its output rejected"
    if hook.outcome == "error":
        return f"exited {hook.exit_code}" if hook.exit_code else "failed"
    if hook.complaint:
        return "gave Claude Code nothing that it could use"
    return "could not load its own code" if failed_import(project, hook) else None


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
    if outcome and case.approved is not None and case.approved != seen.approved:
        how = (
            "went ahead with no question" if seen.approved else "was not approved without the user"
        )
        yield Problem("approved", f"The call {how}.")


def _of_the_rewrites(seen: Observed) -> Iterator[Problem]:
    wanted = seen.play.case.rewritten
    if wanted is False and seen.call and seen.call.altered:
        yield Problem("rewritten", "A hook rewrote the call.")
    if wanted and not seen.rewrites:
        yield Problem("rewritten", "No hook rewrote the call.")
    if not isinstance(wanted, Mapping):
        return
    for given in seen.rewrites:
        if lost := [quote(key) for key in wanted if key not in given]:
            yield Problem("rewritten", f"The rewritten call lost its {', '.join(lost)}.")
        for key in (key for key in wanted if key in given and not _fits(given[key], wanted[key])):
            text = f"The call's `{key}` became {quote(given[key])}, and not {quote(wanted[key])}."
            yield Problem("rewritten", text)


def _of_the_hooks(seen: Observed) -> Iterator[Problem]:
    case, own = seen.play.case, seen.own_hooks
    if case.fires and all(hook.event != case.fires for hook in seen.hooks):
        yield Problem("fires", f"No {case.fires} hook ran.")
    if case.fires is False and own:
        yield Problem("fires", f"A `{own[0].event}` hook started.", hook=own[0])
    if case.handler:
        fired = [h for h in seen.hooks if h.event == case.fires] if case.fires else seen.deciders
        of_its_type = [hook for hook in fired if hook.kind == case.handler]
        if not of_its_type:
            yield Problem("handler", f"No `{case.handler}` handler was asked.")
        elif case.expect == seen.outcome == "block" and not any(h.refused for h in of_its_type):
            yield Problem("handler", f"It was stopped, but no `{case.handler}` handler denied it.")
    if case.decision:
        yield from _of_the_decision(seen)
    for hook in own:
        for text in texts(case.not_printed):
            if text in hook.stdout + hook.stderr:
                yield Problem("not_printed", f"A hook printed {quote(text)}.", text, hook)
        if case.only_json and hook.stdout.strip() and json_object(hook.stdout) is None:
            text = f"A hook's stdout was {quote(hook.stdout)}, which is not one JSON object."
            yield Problem("only_json", text, hook=hook)


def _of_the_decision(seen: Observed) -> Iterator[Problem]:
    wanted = seen.play.case.decision
    by_word = {_JSON_WORDS[h.json_decision]: h for h in seen.deciders if h.json_decision}
    word = next((each for each in _JSON_WORDS.values() if each in by_word), "none")
    # `PermissionRequest` ignores exit 2.
    refusers = [h for h in seen.deciders if h.refused and h.event != "PermissionRequest"]
    if word == wanted == "none" and refusers:
        yield Problem("decision", "A hook refused, and none should decide.", hook=refusers[0])
    elif word != wanted:
        right = "none should decide" if wanted == "none" else f"not `{wanted}`"
        text = f"A hook answered `{word}`, and {right}."
        if word == "none":
            text = f"No hook answered `{wanted}` in JSON."
        yield Problem("decision", text, hook=by_word.get(word))


def _fits(value: Any, wanted: Any) -> bool:
    both_are_text = isinstance(value, str) and isinstance(wanted, str)
    return bool(wanted in value if both_are_text else wanted == value)


def _of_the_words(seen: Observed) -> Iterator[Problem]:
    case = seen.play.case
    if case.gives_reason and not seen.reason:
        who = "user" if (case.action, seen.outcome) == ("prompt", "block") else "model"
        yield Problem("gives_reason", f"No hook's own words reached the {who}.")
    if case.gives_reason is False:
        for hook in [each for each in seen.own_hooks if each.refused or each.words][:1]:
            said = f"said {quote(hook.words[0])}" if hook.words else "objected"
            yield Problem("gives_reason", f"A hook {said}, and none should speak.", hook=hook)
    if case.result is not None and seen.call and seen.call.result.strip() != case.result.strip():
        text = f"The result was {quote(seen.call.result)}, and not {quote(case.result)}."
        yield Problem("result", text)
    for text in texts(case.told):
        if text not in seen.told:
            yield Problem("told", f"The model was not told {quote(text)}.", text)
    for text in texts(case.not_told):
        if text in seen.told:
            yield Problem("not_told", f"The model was told {quote(text)}.", text)
    for text in texts(case.shown):
        if text not in seen.shown:
            yield Problem("shown", f"The user was not shown {quote(text)}.", text)


def _spellings(path: str, home_folder: str) -> tuple[str, str]:
    """A real project's record names a file as its case does, and any other as it lies."""
    return path, posixpath.normpath(path).replace("~/", home_folder)


def _of_the_files(seen: Observed) -> Iterator[Problem]:
    for name in texts(seen.play.case.untouched):
        if not seen.run.touched.isdisjoint(_spellings(name, seen.run.scenario.home_folder)):
            yield Problem("files", f"{quote(name)} was changed, if only for a moment.", name)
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
    if case.program:
        yield from unknowns_of_a_program(seen, bool(problems))
        return
    if case.cd and seen.folder and not seen.folder.endswith(f"/{posixpath.normpath(case.cd)}"):
        yield f"The agent's `cd` did not take it to {quote(case.cd)}."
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
