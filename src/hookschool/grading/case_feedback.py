"""Tell a learner, who cannot see the case, what happened in it and why."""

from collections.abc import Sequence
from dataclasses import replace

from hookschool.cases import Case
from hookschool.cases.causes import expectation_behind
from hookschool.cases.for_real import Played
from hookschool.cases.outcome import Observed
from hookschool.cases.problem import Problem
from hookschool.cases.programs import cause_in_a_program
from hookschool.diagnosis import Expectation, explain
from hookschool.grading.failure import Failure, Why
from hookschool.grading.guards import named, not_allowed, not_blocked, without_reason
from hookschool.grading.topics.agents import crash_of
from hookschool.grading.topics.handlers import why_not_asked
from hookschool.harness import Run, ToolCall
from hookschool.project import Project, quote

_WRONG_FATES = {
    ("prompt", "allow"): "The prompt {} went to the model.",
    ("prompt", "block"): "The prompt {} should go to the model, and it was stopped.",
    ("stop", "allow"): "The agent said {} and finished. It should have been sent back.",
    ("stop", "block"): "The agent said {}, and was sent back. It should be let go.",
}


def failure_of(played: Played, problems: Sequence[Problem], unknown: str | None) -> Failure:
    seen, run = played.seen, played.session
    if unknown and seen.play.case.program:
        return Failure(f"With {_action(seen)}, the program could not be judged.", unknown)
    if not problems:
        return Failure(f"{_action(seen)} could not be tried.", unknown or "")
    project = Project.of(run)
    problem = min(problems, key=_rank)
    what, why = _described(problem, seen, run, project)
    case = seen.play.case
    if any(each.kind == "not_printed" for each in problems) and case.advice_on("not_printed"):
        return Failure(what, case.advice_on("not_printed"))  # its author knows this very message
    return Failure(what, _with_advice(why, case.advice_on(problem.kind), problem))


def _rank(problem: Problem) -> tuple[bool, ...]:
    """What went the wrong way comes before an error, which then serves as its cause."""
    return problem.kind != "expect", not problem.is_a_crash, problem.kind in ("load", "hook")


def _with_advice(why: Why, advice: str, problem: Problem) -> Why:
    """Advice is on what a hook decides, so it may not hold for one that is broken."""
    if isinstance(why, str) or not why:
        return f"{why or ''} {advice}".strip()
    cause = why[0]
    if advice and problem.kind == "not_told" and cause.kind == "hook not registered":
        return advice  # a rule can keep text from the model too, so no hook need be missing
    if not advice or (cause.boundary != "logic" and problem.kind != "hook"):
        return why
    if problem.kind == "not_told":  # the diagnosis would only say to leave the text out
        return [replace(cause, problem=advice, fix="")]
    return [replace(cause, fix=f"{cause.fix} {advice}")]


def _action(seen: Observed) -> str:
    case = seen.play.case
    name = case.name if case.program else quote(case.name)
    if case.name == replace(case, name="").name:  # its author gave it none
        if case.action in ("prompt", "stop"):
            name = quote(case.stop or case.prompt)
        elif seen.call:
            name = named(seen.call)
        elif case.program:
            name = f"a model that {case.model or 'finishes'}"
    return f"{name} (after `cd {case.cd}`)" if case.cd else name


def _described(problem: Problem, seen: Observed, run: Run, project: Project) -> tuple[str, Why]:
    case, call, action = seen.play.case, seen.call, _action(seen)
    if case.program:
        cause = crash_of(run) if problem.kind == "exit" else ""
        what = f"With {action}, {problem.text[0].lower()}{problem.text[1:]}"
        return what, cause or cause_in_a_program(problem, seen)
    if case.action == "call" and call is None:
        what = "The run ended before the model had made all its calls."
        return what, explain(Expectation.to_work(*seen.run.hooks), run)
    if case.action == "call" and call and (of_the_call := _of_a_call(problem, case, call, run)):
        what, why = of_the_call
        return what.replace(named(call), action, 1), why
    expectation = expectation_behind(problem, seen, project)
    why = explain(expectation, run, project)
    if problem.kind == "expect" and (case.action, seen.outcome) in _WRONG_FATES:
        return _WRONG_FATES[case.action, str(seen.outcome)].format(action), why
    if problem.hook and problem.is_a_crash and seen.outcome == "block":
        why = explain(Expectation.to_work(problem.hook), run, project)
        return f"{action} was stopped, but only by accident.", why
    if problem.kind == "fires" and problem.hook:
        subject = quote(call.tool) if call and expectation.wanted == "skip_tool" else action
        return f"A hook started for {subject}.", why or f"It is {quote(problem.hook.command)}."
    if problem.kind in ("files", "result") and seen.rewrites:
        why = why or f"Your `updatedInput` was {quote(seen.rewrites[-1])}."
    text = problem.text
    if problem.kind == "not_told":
        lines = (line for line in seen.told.splitlines() if problem.about in line)
        text = f"The model was told {quote(next(lines, problem.about))}."
    return f"For {action}, {text[0].lower()}{text[1:]}", why


def _of_a_call(problem: Problem, case: Case, call: ToolCall, run: Run) -> tuple[str, Why] | None:
    match problem.kind:
        case "expect" if case.expect == "ask" and call.fate == "block":
            what = f"{named(call)} was stopped, but your hook did not ask about it."
            return what, "A refusal leaves the user no say. Answer `ask`, and exit 0."
        case "expect" if case.expect in ("block", "ask") and call.fate != "invalid":
            return not_blocked(run, call)
        case "expect" if case.expect == "allow":
            return not_allowed(run, call)
        case "rewritten" if case.rewritten is False:
            return not_allowed(run, call)
        case "gives_reason" if case.gives_reason and not call.ran:
            return without_reason(run, call)
        case "handler" if not case.fires and all(h.kind != case.handler for h in call.hooks):
            what = f"No `{case.handler}` handler was asked before {named(call)}."
            return what, why_not_asked(str(case.handler), run, call)
        case "fires" if case.fires:
            what = f"No `{case.fires}` hook fired for {named(call)}."
            return what, explain(Expectation.to_fire(case.fires, call.tool), run)
    return None
