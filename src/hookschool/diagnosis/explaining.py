"""The one way to ask why a run did not go as expected."""

from hookschool.diagnosis.expectation import Expectation
from hookschool.diagnosis.runs import decisions, effects
from hookschool.diagnosis.runs import explain as of_calls
from hookschool.diagnosis.runs.scene import Scene, why_idle
from hookschool.diagnosis.runs.suspects import why_broke
from hookschool.harness import Run
from hookschool.project import Project
from hookschool.project.finding import Finding


def explain(expectation: Expectation, run: Run, project: Project | None = None) -> list[Finding]:
    """The causes, with the root cause first. Give the real project if the run was of a copy."""
    project = project or Project.of(run)
    events, hooks, call = expectation.events, expectation.hooks, expectation.call
    scene, about = Scene(project, run, events, hooks, call), expectation.about
    alone = call if len(events) == 1 else None
    match expectation.wanted:
        case "load":
            return of_calls.load_faults(project, run)
        case "fire" if not about:
            return of_calls.why_silent(run, *events[0])
        case "fire":
            meant = [handler for handler in project.handlers if handler.event == about]
            return why_idle(Scene(project, run, events, [], call, meant))
        case "skip_tool" | "skip_call":
            return of_calls.why_started(run, hooks[0], right_tool=expectation.wanted == "skip_call")
        case "survive":
            return [finding for hook in hooks for finding in why_broke(run, hook, project)]
        case "work":
            return of_calls.faults_in(run, *hooks, project=project)
        case "block" if alone:
            return of_calls.why_not_stopped(run, alone, project)
        case "block":
            return decisions.why_not_blocked(scene)
        case "ask":
            return decisions.why_not_asked(scene)
        case "allow" if alone:
            return of_calls.why_stopped(run, alone, project)
        case "allow":
            return decisions.why_held_up(scene)
        case "reason":
            return of_calls.why_no_reason(run, call) if call else []
        case "approve":
            return decisions.why_not_approved(scene)
        case "not_approve":
            return decisions.why_approved(scene)
        case "rewrite":
            return decisions.why_not_rewritten(scene)
        case "tell":
            return effects.why_unheard(scene, about, "model")
        case "show":
            return effects.why_unheard(scene, about, "user")
        case "not_tell":
            return effects.why_heard(scene, about)
        case "file":
            return effects.why_file_differs(scene, about)
