"""Try the table's rules, on a run that did not go as expected or on a project's files alone."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import get_args

from hookschool.diagnosis.expectation import Expectation
from hookschool.diagnosis.rule import ANY_RUN, Fault, Question, Rule, Scope, Stage
from hookschool.diagnosis.rules import RULES
from hookschool.diagnosis.scene import Fired, Listed, Scene
from hookschool.harness import Run
from hookschool.project import Project, crash_behind_block, quote, why_off
from hookschool.project.finding import Boundary, Finding

_Subjects = Mapping[Scope, Sequence[object]]
# At these, the first fault in a hook explains it, and any other would be an echo.
_ONE_FAULT_EACH = (Stage.BROKE, Stage.ANSWER, Stage.OUTCOME, Stage.IDLE)
_ONLY_LOOKS_LIKE_A_BLOCK = "The hook crashed, and the crash only looks like a block."


def explain(expectation: Expectation, run: Run, project: Project | None = None) -> list[Finding]:
    """The causes, with the root cause first. Give the real project if the run was of a copy."""
    scene = Scene(expectation, run, project or Project.of(run))
    subjects: _Subjects = {
        "project": [scene.project] if scene.lacks_a_hook or run.settings_errors else [],
        "handler": [each for each in scene.fired if each.handler.file],
        "hook": scene.fired,
        "idle": scene.idle,
        "scene": [scene],
    }
    found: dict[object, Finding] = {}
    for rule, fault in _faults(scene.wanted, subjects):
        found.setdefault((rule.id, fault.place), _finding(rule, fault))
    return list(found.values())


def survey(project: Project) -> list[Finding]:
    """What the files alone show to be wrong, in the order of the boundaries."""
    running = [Listed(project, each) for each in project.handlers if not why_off(project, each)]
    by_cause: dict[object, list[Finding]] = {}
    for rule, fault in _faults("survey", {"project": [project], "handler": running}):
        cause = fault.cause or (fault.place.file, fault.problem)
        by_cause.setdefault((rule.id, cause), []).append(_finding(rule, fault))
    found = [_also_at(first, others) for first, *others in by_cause.values()]
    return sorted(found, key=lambda finding: get_args(Boundary).index(finding.boundary))


def _faults(question: Question, subjects: _Subjects) -> Iterator[tuple[Rule, Fault]]:
    explained: set[int] = set()  # the subjects that need no more rules, by `id`
    is_any_found = False
    for stage in Stage:
        at_fault: set[int] = set()
        for rule in RULES:
            if stage is Stage.GUESS and is_any_found:
                return
            for subject in subjects.get(rule.scope, ()):
                if id(subject) in explained or not _applies(rule, stage, question, subject):
                    continue
                for fault in rule.find(subject):
                    yield rule, _with_any_crash(fault, rule, stage, subject)
                    is_any_found = True
                    at_fault |= {id(subject)} if isinstance(subject, Listed) else set()
            explained |= at_fault if stage in _ONE_FAULT_EACH else set()
        explained |= at_fault if stage is Stage.CANNOT_RUN else set()


def _applies(rule: Rule, stage: Stage, question: Question, subject: object) -> bool:
    if stage is Stage.CANNOT_RUN and rule.shows_as and isinstance(subject, Fired):
        hook = subject.hook
        has_broken = hook.exit_code != 0 and re.search(rule.shows_as, hook.stderr) is not None
        return has_broken and question in ANY_RUN
    return rule.stage is stage and question in rule.questions


def _with_any_crash(fault: Fault, rule: Rule, stage: Stage, subject: object) -> Fault:
    if stage > Stage.BROKE or not isinstance(subject, Fired):
        return fault
    if crash_behind_block(subject.project, subject.hook):
        return fault._replace(problem=f"{_ONLY_LOOKS_LIKE_A_BLOCK} {fault.problem}")
    if stage is not rule.stage:  # a suspect, which the error has confirmed
        lines = subject.hook.stderr.splitlines()
        error = [line for line in lines if re.search(rule.shows_as, line)][-1]
        return fault._replace(problem=f"It failed with {quote(error)}. {fault.problem}")
    return fault


def _finding(rule: Rule, fault: Fault) -> Finding:
    return Finding(rule.boundary, rule.id, fault.place, fault.problem, fault.fix)


def _also_at(finding: Finding, others: list[Finding]) -> Finding:
    """The same slip, made in several places, is one finding."""
    places = dict.fromkeys(each.place for each in others if each.place != finding.place)
    lines = [str(each.line) for each in places if each.file == finding.place.file and each.line]
    where = [f"line{'s' * (len(lines) > 1)} {', '.join(lines)}"] if lines else []
    where += [str(each) for each in places if each.file != finding.place.file]
    if not where:
        return finding
    return replace(finding, problem=f"{finding.problem} The same goes for {'; '.join(where)}.")
