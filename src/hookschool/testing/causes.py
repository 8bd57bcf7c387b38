"""Ask the diagnosis why a case failed."""

from collections.abc import Iterator, Sequence

from hookschool import diagnosis
from hookschool.cases.case_file import CASE_FILE
from hookschool.cases.expectations import Problem
from hookschool.cases.outcome import Observed
from hookschool.diagnosis import Finding, Scene
from hookschool.project import Place, Project

_MOST = 5
_SESSION_SUBJECTS = {"setup": "init", "end": "other"}


def causes_of(problems: Sequence[Problem], seen: Observed, project: Project) -> list[Finding]:
    """At least one, with the root cause first."""
    scene = _scene(seen, project)
    found: dict[object, Finding] = {}
    for problem in problems:
        # A hook that broke, or an action that went the other way, explains all that follows.
        if not found or problem.kind in ("hook", "load"):
            for finding in _causes(problem, seen, scene):
                found.setdefault((finding.kind, finding.place), finding)
    return list(found.values())[:_MOST] or [_unexplained(problems[0], seen, project)]


def _scene(seen: Observed, project: Project) -> Scene:
    events: dict[str, str] = {}
    for event, subject in _events(seen):
        events.setdefault(event, subject)
    hooks = [hook for hook in seen.hooks if hook.event in events]
    return Scene(
        project, seen.run, list(events.items()) or [(seen.events[0], "")], hooks, seen.call
    )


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


def _causes(problem: Problem, seen: Observed, scene: Scene) -> list[Finding]:
    project, run, case = scene.project, seen.run, seen.play.case
    match problem.kind:
        case "load":
            return diagnosis.load_faults(project, run)
        case "hook":
            hook = problem.hook
            return diagnosis.why_broke(run, hook, project) if hook else _stuck(seen, project)
        case "expect" if problem.hook:
            return diagnosis.why_held_up(Scene(project, run, scene.events, [problem.hook]))
        case "expect" if seen.outcome == "invalid":
            return diagnosis.bad_rewrites(scene)
        case "expect" if case.expect == "block":
            return diagnosis.why_not_blocked(scene)
        case "expect" if case.expect == "ask":
            return diagnosis.why_not_asked(scene)
        case "expect":
            return diagnosis.why_held_up(scene)
        case "approved":
            return (diagnosis.why_not_approved if case.approved else diagnosis.why_approved)(scene)
        case "rewritten":
            return diagnosis.why_not_rewritten(scene)
        case "told":
            return diagnosis.why_unheard(scene, problem.about, "model")
        case "shown":
            return diagnosis.why_unheard(scene, problem.about, "user")
        case "not_told":
            return diagnosis.why_heard(scene, problem.about)
        case "files" if seen.outcome in ("block", "ask") and case.expect is None:
            return diagnosis.why_held_up(scene)
        case "files":
            return diagnosis.why_file_differs(scene, problem.about)
        case "fires":
            meant = [handler for handler in project.handlers if handler.event == case.fires]
            events = sorted(scene.events, key=lambda each: each[0] != case.fires)
            if not meant:
                events = [(str(case.fires), "")]
            return diagnosis.why_idle(Scene(project, run, events, [], seen.call, meant))


def _stuck(seen: Observed, project: Project) -> list[Finding]:
    trouble = str(seen.run.trouble)
    if seen.run.cut_short not in ("stuck", "slow"):
        return []
    named = (each for each in project.handlers if f"`{each.command}`" in trouble)
    place = next((handler.place() for handler in named), Place())
    fix = "If it is only slow, give the case a longer `timeout`."
    return [Finding("execution", "hook is stuck", place, trouble, fix)]


def _unexplained(problem: Problem, seen: Observed, project: Project) -> Finding:
    hooks = [problem.hook] if problem.hook else seen.deciders or list(seen.run.hooks)
    handler = project.handler_of(hooks[-1]) if hooks else None
    line = seen.play.case.line
    place = handler.place() if handler else Place(CASE_FILE, line) if line else Place()
    fix = "The timeline shows what each hook read and answered."
    if problem.kind == "hook":
        return Finding("execution", "hook broke", place, problem.text, fix)
    return Finding("logic", "not as expected", place, problem.text, fix)
