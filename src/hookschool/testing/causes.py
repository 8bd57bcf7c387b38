"""Ask the diagnosis why a case failed."""

from collections.abc import Iterator, Sequence

from hookschool.diagnosis import Finding, Place, Project, faults_in, why_not_stopped, why_stopped
from hookschool.diagnosis.explain import load_faults
from hookschool.diagnosis.output import reason_faults
from hookschool.diagnosis.silence import match_faults
from hookschool.testing.case_file import CASE_FILE
from hookschool.testing.expectations import Problem
from hookschool.testing.outcome import Observed


def causes_of(problems: Sequence[Problem], seen: Observed, project: Project) -> list[Finding]:
    """At least one, with the root cause first."""
    found: dict[object, Finding] = {}
    for problem in problems:
        for finding in _causes(problem, seen, project):
            found.setdefault((finding.kind, finding.place), finding)
    return list(found.values()) or [_unexplained(problems[0], seen, project)]


def _causes(problem: Problem, seen: Observed, project: Project) -> Iterator[Finding]:
    run, call, case = seen.run, seen.call, seen.play.case
    if problem.kind == "load":
        yield from load_faults(project, run)
    elif problem.hook:
        yield from faults_in(run, problem.hook, project=project)
    elif problem.kind == "hook":
        yield from _stuck(seen, project)
    elif problem.kind == "expect" and call and case.action == "call":
        stopped = seen.outcome == "invalid" or case.expect == "allow"
        yield from (why_stopped if stopped else why_not_stopped)(run, call, project)
    else:
        hooks = call.hooks if call and not case.subagent and case.action == "call" else run.hooks
        yield from faults_in(run, *hooks, project=project)
        for hook in (hook for hook in hooks if hook.refused and problem.kind == "told"):
            yield from reason_faults(project, hook)
        if not hooks or problem.kind == "fires":
            yield from load_faults(project, run)
            subject = call.tool if call else case.session or ""
            yield from match_faults(project, case.fires or seen.events[0], subject)


def _stuck(seen: Observed, project: Project) -> Iterator[Finding]:
    trouble = str(seen.run.trouble)
    if seen.run.cut_short in ("stuck", "slow"):
        named = (each for each in project.handlers if f"`{each.command}`" in trouble)
        place = next((handler.place() for handler in named), Place())
        fix = "If it is only slow, give the case a longer `timeout`."
        yield Finding("execution", "hook is stuck", place, trouble, fix)


def _unexplained(problem: Problem, seen: Observed, project: Project) -> Finding:
    hooks = [problem.hook] if problem.hook else seen.deciders or list(seen.run.hooks)
    handler = project.handler_of(hooks[-1]) if hooks else None
    line = seen.play.case.line
    place = handler.place() if handler else Place(CASE_FILE, line) if line else Place()
    fix = "The timeline shows what each hook read and answered."
    if problem.kind == "hook":
        return Finding("execution", "hook broke", place, problem.text, fix)
    return Finding("logic", "not as expected", place, problem.text, fix)
