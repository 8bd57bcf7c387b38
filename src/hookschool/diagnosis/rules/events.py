"""No hook for the job fired, and the cause is the event that it is on, or that it is on none."""

from collections.abc import Iterator

from hookschool.diagnosis.rule import (
    GUARDS,
    JOBS,
    Example,
    Fault,
    Questions,
    Stage,
    hook_rule,
    scene_rule,
)
from hookschool.diagnosis.scene import Fired, Listed, Scene, can_decide
from hookschool.knowledge.events import Trait, has
from hookschool.project import Handler, Place, covers, quote
from hookschool.project.layout import SHARED

_WRONG_EVENT = "hook on the wrong event"
_ANY_JOB: Questions = (*JOBS, "fire")
# For the event that a hook is on and the one that fired instead, the difference.
_INSTEAD = {
    "PostToolUse": {
        "PostToolUseFailure": "The call failed, and `PostToolUse` fires only on success."
    },
    "PostToolUseFailure": {"PostToolUse": "The call did not fail, so `PostToolUse` fired instead."},
    "Stop": {"SubagentStop": "When a subagent finishes, the event is `SubagentStop`."},
    "SubagentStop": {"Stop": "When the main agent finishes, the event is `Stop`."},
    "PreToolUse": {
        "UserPromptExpansion": "A typed command is no tool call: use `UserPromptExpansion`."
    },
    "PermissionRequest": {
        "PreToolUse": "It fires only when the user would be asked. `PreToolUse` sees every call."
    },
}


def _place_of(handler: Handler) -> Place:
    return Place(handler.file or None, handler.event_line or None)


def _too_late(handler: Handler) -> Fault:
    problem = f"Your hook is on `{handler.event}`, which fires after the tool has run."
    fix = "It can complain but not undo. Use the event that fires before the call."
    return Fault(_place_of(handler), problem, fix)


@hook_rule(
    _WRONG_EVENT, "match", Stage.OUTCOME, Example("exit 2", event="SessionStart"), only=GUARDS
)
def cannot_be_blocked(fired: Fired) -> Iterator[Fault]:
    event = fired.hook.event
    if fired.hook.refused and event.startswith("PostToolUse"):
        yield _too_late(fired.handler)
    elif fired.hook.refused and not can_decide(event):
        problem = f"Your hook is on `{event}`, which cannot be blocked."
        fix = "Use an event that can, such as `UserPromptSubmit`, `PreToolUse` or `Stop`."
        yield Fault(_place_of(fired.handler), problem, fix)


@scene_rule(
    _WRONG_EVENT,
    "match",
    Stage.LOAD,
    Example("if grep -q vault; then exit 2; fi", event="PostToolUse"),
    only=(*GUARDS, "fire"),
)
def guard_after_the_call(scene: Scene) -> Iterator[Fault]:
    tool = scene.events.get("PreToolUse")
    has_a_guard = any(covers(each.handler.matcher, each.subject) for each in scene.idle)
    if tool is None or has_a_guard or not scene.lacks_a_hook:
        return
    for handler in scene.project.handlers:
        is_after = handler.event.startswith("PostToolUse") and covers(handler.matcher, tool)
        if is_after and Listed(scene.project, handler).can_refuse:
            yield _too_late(handler)


@scene_rule(
    _WRONG_EVENT, "match", Stage.GUESS, Example("exit 2", event="PermissionRequest"), only=_ANY_JOB
)
def on_another_event(scene: Scene) -> Iterator[Fault]:
    if not scene.events or (scene.all_fired and not scene.meant):
        return
    first, subject = next(iter(scene.events.items()))
    for handler in reversed(scene.unfired):
        reasons = _INSTEAD.get(handler.event, {})
        reason = next((reasons[event] for event in scene.events if event in reasons), None)
        is_alike = has(handler.event, Trait.TOOL) == has(first, Trait.TOOL)
        is_likely = scene.meant or reason or (is_alike and covers(handler.matcher, subject))
        if is_likely and handler.event not in scene.events and not scene.idle:
            problem = f"There is a hook on `{handler.event}`, but none on `{first}`."
            if any(each.event == first for each in scene.project.handlers):
                problem = f"This hook is on `{handler.event}`, and the event was `{first}`."
            elif scene.wanted == "fire":
                reason = None  # which event it takes is known, so only the hook is missing
            fix = reason or "Each event has its own list of hooks."
            yield Fault(_place_of(handler), problem, fix)


@scene_rule("hook not registered", "settings", Stage.GUESS, Example(""), only=_ANY_JOB)
def not_registered(scene: Scene) -> Iterator[Fault]:
    project = scene.project
    if not scene.events or any(handler.event in scene.events for handler in project.handlers):
        return
    first, *others = scene.events
    commands = " ".join(handler.command for handler in project.handlers)
    scripts = [name for name in project.files if name.startswith(".claude/hooks/")]
    unnamed = [name for name in scripts if name.rpartition("/")[2] not in commands]
    problem = f"No settings file has a `{first}` hook."
    if unnamed:
        problem += (
            f" Claude Code does not discover scripts, so {quote(unnamed[0])} is never started."
        )
    if others:
        problem += f" Nor did one run on {', '.join(map(quote, others))}."
    yield Fault(Place(SHARED), problem, "A hook runs only when a settings file names it.")
