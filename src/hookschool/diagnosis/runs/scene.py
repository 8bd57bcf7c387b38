"""A part of a run that did not go as somebody expected, and the handlers that it concerns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from hookschool.diagnosis.files.filters import invalid_matcher, matcher_missed, rule_missed
from hookschool.diagnosis.files.settings import why_off
from hookschool.diagnosis.runs.explain import load_faults
from hookschool.diagnosis.runs.silence import unregistered
from hookschool.harness import TOOL_EVENTS, HookRun, Run, ToolCall
from hookschool.project.finding import Finding, Place, quote
from hookschool.project.handler import Handler
from hookschool.project.matching import covers
from hookschool.project.project import Project
from hookschool.project.scripts import code_of

_OTHER_OUTCOME = {
    (
        "PostToolUse",
        "PostToolUseFailure",
    ): "The call failed, and `PostToolUse` fires only on success.",
    ("PostToolUseFailure", "PostToolUse"): "The call did not fail, so `PostToolUse` fired instead.",
    ("Stop", "SubagentStop"): "When a subagent finishes, the event is `SubagentStop`.",
    ("SubagentStop", "Stop"): "When the main agent finishes, the event is `Stop`.",
    (
        "PreToolUse",
        "UserPromptExpansion",
    ): "A typed command is no tool call: use `UserPromptExpansion`.",
}


@dataclass(frozen=True)
class Scene:
    project: Project
    run: Run
    # The events that took place, the one that matters most first, with what each matcher saw.
    events: Sequence[tuple[str, str]]
    hooks: Sequence[HookRun]  # those that fired for them
    call: ToolCall | None = None
    meant: Sequence[Handler] | None = None  # the handlers for the job, if their code tells

    def about(self, pattern: str) -> Self:
        """Narrowed to the handlers whose code holds a pattern, if any here do."""
        project = self.project
        holding = [
            handler
            for handler in project.handlers
            if re.search(pattern, f"{handler.command}\n{code_of(project, handler)}")
        ]
        hooks = [hook for hook in self.hooks if project.handler_of(hook) in holding]
        return replace(self, hooks=hooks, meant=holding) if holding else self


def why_idle(scene: Scene) -> list[Finding]:
    """Why the handlers for the job did not start."""
    project, run = scene.project, scene.run
    fired = [project.handler_of(hook) for hook in scene.hooks]
    idle = [each for each in scene.meant or project.handlers if each not in fired]
    subjects = dict(scene.events)
    due = [handler for handler in idle if handler.event in subjects]
    due.sort(key=lambda handler: not covers(handler.matcher, subjects[handler.event]))
    found = [finding for handler in due for finding in _held_back(scene, handler)]
    unloaded = load_faults(project, run)
    if any(why_off(project, handler) for handler in idle) or not found:
        found = [*unloaded, *found]
    if found or scene.hooks:
        return found
    misplaced = [each for handler in idle for each in _on_another_event(scene, handler)]
    return misplaced or [_no_hook(scene)]


def _no_hook(scene: Scene) -> Finding:
    first, *others = (event for event, _ in scene.events)
    finding = unregistered(scene.project, first)
    if not others:
        return finding
    also = f"Nor did one run on {', '.join(map(quote, others))}."
    return replace(finding, problem=f"{finding.problem} {also}")


def _held_back(scene: Scene, handler: Handler) -> Iterator[Finding]:
    project, subject = scene.project, dict(scene.events)[handler.event]
    if handler.matcher in scene.run.invalid_matchers:
        yield invalid_matcher(handler)
    elif not covers(handler.matcher, subject):
        yield matcher_missed(handler, subject)
    elif "if" in handler.config:
        yield rule_missed(handler, subject)
    elif why_off(project, handler):
        return
    elif (source := handler.source).kind not in ("settings", "plugin"):
        key = "subagent" if source.kind == "agent" else "prompt"
        value = source.name if source.kind == "agent" else f"/{source.name}"
        problem = f"This hook is in force only {source.active}."
        fix = f'Move it to the settings, or give the case `{key} = "{value}"`.'
        yield Finding("match", "hook is not active", handler.place(), problem, fix)


def _on_another_event(scene: Scene, handler: Handler) -> Iterator[Finding]:
    events = [event for event, _ in scene.events]
    reasons = (_OTHER_OUTCOME.get((handler.event, event)) for event in events)
    reason = next(filter(None, reasons), None)
    related = (handler.event in TOOL_EVENTS) == (events[0] in TOOL_EVENTS)
    if handler.event not in events and (scene.meant or reason or related):
        problem = f"This hook is on `{handler.event}`, which did not fire."
        if any(scene.project.handler_of(hook) == handler for hook in scene.run.hooks):
            problem = f"This hook ran on `{handler.event}`, which the case is not about."
        fix = reason or f"The case is about {', '.join(map(quote, events))}."
        if handler.event == "PermissionRequest" and scene.call:
            fix = "It fires only when the user would be asked. `PreToolUse` sees every call."
        place = Place(handler.file, handler.event_line)
        yield Finding("match", "hook on the wrong event", place, problem, fix)
