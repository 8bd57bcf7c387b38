"""Ask the diagnosis why a case failed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from hookschool.cases.case_file import CASE_FILE
from hookschool.cases.outcome import Observed
from hookschool.cases.problem import Problem
from hookschool.cases.programs import cause_in_a_program
from hookschool.diagnosis import Expectation, Finding, Wanted, explain
from hookschool.project import Place, Project

_MOST = 5
_WANTED: dict[str, Wanted] = {
    "load": "load",
    "hook": "run_cleanly",
    "rewritten": "rewrite",
    "told": "tell",
    "not_told": "not_tell",
    "shown": "show",
    "files": "file",
    "fires": "fire",
}
_SESSION_SUBJECTS = {"setup": "init", "end": "other"}


def causes_of(problems: Sequence[Problem], seen: Observed, project: Project) -> list[Finding]:
    """At least one, with the root cause first."""
    if seen.play.case.program:  # the diagnosis reads hooks, and none of its are on record
        return _in_a_program(problems, seen)
    found: dict[object, Finding] = {}
    for problem in problems:
        # A hook that broke, or an action that went the other way, explains all that follows.
        if not found or problem.kind in ("hook", "load"):
            for finding in explain(expectation_behind(problem, seen, project), seen.run, project):
                found.setdefault((finding.kind, finding.place), finding)
    causes = list(found.values())[:_MOST] or [_unexplained(problems[0], seen, project)]
    if advice := seen.play.case.advice_on(problems[0].kind):
        causes[0] = replace(causes[0], fix=f"{causes[0].fix} {advice}")
    return causes


def _in_a_program(problems: Sequence[Problem], seen: Observed) -> list[Finding]:
    case = seen.play.case
    place = Place(CASE_FILE, case.line) if case.line else Place()
    fixes = {
        problem.text: fix
        for problem in problems[:_MOST]
        if (fix := f"{cause_in_a_program(problem, seen)} {case.advice_on(problem.kind)}".strip())
    }
    fixes = fixes or {problems[0].text: "The timeline shows what the program printed."}
    return [Finding("logic", "not as expected", place, text, fix) for text, fix in fixes.items()]


def _events(seen: Observed) -> Iterator[tuple[str, str]]:
    """Those of the case's own steps, the last step first, each with what its matcher saw."""
    case, call = seen.play.case, seen.call
    if case.action == "stop":
        yield seen.events[0], case.subagent or ""
    if case.api_error is not None:
        yield "StopFailure", "unknown"
    if call:
        yield "PreToolUse", call.tool
        if call.user_approved is not None or call.hooks_on("PermissionRequest"):
            yield "PermissionRequest", call.tool
        if call.ran:
            yield "PostToolUse" if call.outcome == "ran" else "PostToolUseFailure", call.tool
        yield "PostToolBatch", ""
    if case.notification:
        yield "Notification", case.notification
    if case.subagent:
        yield from (("SubagentStart", case.subagent), ("SubagentStop", case.subagent))
    if case.prompt:
        yield "UserPromptSubmit", ""
        if case.prompt.startswith("/"):
            yield "UserPromptExpansion", case.prompt.split()[0][1:]
    if case.change:
        yield "FileChanged", case.change.rpartition("/")[2]
    if case.session == "compact":
        yield from (("PreCompact", "manual"), ("PostCompact", "manual"))
    if case.session:
        event = {"setup": "Setup", "end": "SessionEnd"}.get(case.session, "SessionStart")
        yield event, _SESSION_SUBJECTS.get(case.session, case.session)
    for hook in seen.run.hooks:
        if hook.event in (*seen.events, case.fires, "CwdChanged"):
            yield hook.event, hook.subject


def expectation_behind(problem: Problem, seen: Observed, project: Project) -> Expectation:
    """What to ask the diagnosis about a problem."""
    if problem.kind == "fires" and problem.hook:
        handler = project.handler_of(problem.hook)
        for_this_tool = handler and (
            "if" in handler.config or handler.matcher == problem.hook.subject
        )
        return Expectation("skip_call" if for_this_tool else "skip_tool", hooks=[problem.hook])
    events: dict[str, str] = {}
    for event, subject in _events(seen):
        events.setdefault(event, subject)
    hooks = [problem.hook] if problem.hook else [h for h in seen.hooks if h.event in events]
    listed = list(events.items()) or [(seen.events[0], "")]
    about = str(seen.play.case.fires) if problem.kind == "fires" else problem.about
    if problem.kind == "fires":
        listed, hooks = sorted(listed, key=lambda each: each[0] != about), []
    return Expectation(_wanted(problem, seen), listed, hooks, seen.call, about)


def _wanted(problem: Problem, seen: Observed) -> Wanted:
    case = seen.play.case
    match problem.kind:
        case "hook" if problem.hook is None:
            return "finish"
        case "expect" if seen.outcome == "invalid":
            return "rewrite"
        case "expect":
            return "allow" if problem.hook else case.expect or "allow"
        case "approved":
            return "approve" if case.approved else "not_approve"
        case "files" if seen.outcome in ("block", "ask") and case.expect is None:
            return "allow"
        case "gives_reason" if case.gives_reason and seen.call and not seen.call.ran:
            return "reason"
        case "decision" if problem.hook and problem.hook.decision != "allow":
            return "allow" if case.decision in ("none", "allow") else "work"
        case "decision" if problem.hook:
            return "not_approve"
        case "rewritten" if case.rewritten is False:
            return "work"
    return _WANTED.get(problem.kind, "work")


def _unexplained(problem: Problem, seen: Observed, project: Project) -> Finding:
    hooks = [problem.hook] if problem.hook else seen.deciders or list(seen.run.hooks)
    handler = project.handler_of(hooks[-1]) if hooks else None
    line = seen.play.case.line
    place = handler.place() if handler else Place(CASE_FILE, line) if line else Place()
    fix = "The timeline shows what each hook read and answered."
    if problem.kind == "hook":
        return Finding("execution", "hook broke", place, problem.text, fix)
    return Finding("logic", "not as expected", place, problem.text, fix)
