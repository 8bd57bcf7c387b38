"""Why an action was blocked, put to the user or allowed, when something else was expected."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase

from hookschool.diagnosis.events import BLOCKABLE
from hookschool.diagnosis.files.habits import ignored_filters
from hookschool.diagnosis.files.merging import from_another_layer, racing_rewrites
from hookschool.diagnosis.runs.logic import let_through, overreached
from hookschool.diagnosis.runs.output import output_faults
from hookschool.diagnosis.runs.scene import Scene, why_idle
from hookschool.diagnosis.runs.silence import REFUSES, can_refuse
from hookschool.diagnosis.runs.suspects import suspects_in
from hookschool.harness import HookRun
from hookschool.project.finding import Finding, Place, quote
from hookschool.project.located import Located
from hookschool.project.scripts import place_in_source, place_in_text

_DECIDES = r"permissionDecision|decision|exit\W{0,2}2"
_APPROVES = r"""["'](allow|approve)\\?["']"""


def why_not_blocked(scene: Scene) -> list[Finding]:
    project = scene.project
    evident = [finding for hook in scene.hooks for finding in _unheeded(scene, hook)]
    if evident:
        return evident
    deciding = [hook for hook in scene.hooks if hook.event in (*BLOCKABLE, "PermissionRequest")]
    guards = [hook for hook in deciding if can_refuse(project, project.handler_of(hook))]
    # A guard that said something meant to refuse, however it went about it.
    guards += [hook for hook in deciding if hook not in guards and (hook.answer or hook.stderr)]
    if guards:
        suspects = _suspects(replace(scene, hooks=guards))
        return suspects or [let_through(project, hook, []) for hook in guards]
    scene = replace(scene, hooks=deciding)
    idle = why_idle(narrowed) if (narrowed := scene.about(REFUSES)).meant else []
    return (
        [*idle, *_suspects(scene)]
        or [let_through(project, hook, []) for hook in deciding]
        or why_idle(scene)
    )


def _suspects(scene: Scene) -> list[Finding]:
    return [each for hook in scene.hooks for each in suspects_in(scene.run, hook, scene.project)]


def _unheeded(scene: Scene, hook: HookRun) -> Iterator[Finding]:
    """An answer that was meant to refuse, and does not on this event or in this form."""
    project = scene.project
    handler = project.handler_of(hook)
    place = place_in_source(project, handler, _DECIDES)
    if hook.event == "PreToolUse" and hook.decision == "ask":
        problem = "A hook answers `ask`, so the user could still approve the call."
        yield Finding("logic", "not blocked", place, problem, "To block it, answer `deny`.")
    elif hook.event == "PermissionRequest" and hook.refused:
        problem = "On `PermissionRequest`, exit 2 and a top-level `decision` are ignored."
        fix = 'Put `"decision": {"behavior": "deny"}` inside `hookSpecificOutput`.'
        yield Finding("output", "refusal is ignored", place, problem, fix)
    elif hook.refused and hook.event not in BLOCKABLE and handler:
        problem = f"Your hook is on `{hook.event}`, which cannot be blocked."
        fix = "Use an event that can, such as `UserPromptSubmit`, `PreToolUse` or `Stop`."
        if hook.event.startswith("PostToolUse"):
            problem = f"Your hook is on `{hook.event}`, which fires after the tool has run."
            fix = "It can complain but not undo. Use `PreToolUse`."
        place = Place(handler.file, handler.event_line)
        yield Finding("match", "hook on the wrong event", place, problem, fix)
    elif hook.answer.get("continue") is True and hook.event.endswith("Stop") and not hook.refused:
        problem = "`continue: true` is only the default. It does not send the model back."
        fix = 'That takes `"decision": "block"` with a `reason`, or exit 2.'
        if hook.answer.keys() & {"reason", "stopReason", "systemMessage"}:
            place = place_in_source(project, handler, "continue")
            yield Finding("output", "continue: true as a block", place, problem, fix)
    elif hook.answer.get("continue") is False or (hook.background and can_refuse(project, handler)):
        yield from output_faults(project, hook)


def why_held_up(scene: Scene) -> list[Finding]:
    """Why an action was blocked or put to the user."""
    project, found = scene.project, list[Finding]()
    for hook in (hook for hook in scene.hooks if _objects(hook)):
        handler = project.handler_of(hook)
        plain = overreached(project, hook, refuses_all=True)
        if hook.answer.get("continue") is False:
            plain = replace(plain, problem="Your hook ended the turn with `continue: false`.")
        found += ignored_filters(handler) if handler else ()
        found += [
            *suspects_in(scene.run, hook, project),
            from_another_layer(project, hook) or plain,
        ]
    return found or [*bad_rewrites(scene), *_rules(scene)]


def _objects(hook: HookRun) -> bool:
    ends_the_turn = hook.answer.get("continue") is False and not hook.rejected
    can_decide = hook.event in (*BLOCKABLE, "PermissionRequest")
    return ends_the_turn or (can_decide and hook.decision in ("block", "ask"))


def why_not_asked(scene: Scene) -> list[Finding]:
    refusers = [hook for hook in scene.hooks if hook.refused and hook.event == "PreToolUse"]
    if not refusers:
        return why_not_blocked(scene)
    problem = "This hook blocks the call outright, and one denial beats any `ask`."
    fix = 'To leave it to the user, exit 0 with `"permissionDecision": "ask"`.'
    places = (
        place_in_source(scene.project, scene.project.handler_of(h), _DECIDES) for h in refusers
    )
    return [Finding("logic", "blocked instead of asked", place, problem, fix) for place in places]


def why_not_approved(scene: Scene) -> list[Finding]:
    """Why the user was still asked."""
    project = scene.project
    if any(map(_objects, scene.hooks)):
        return why_held_up(scene)
    found = [finding for hook in scene.hooks for finding in _no_approval(scene, hook)]
    if approvers := [hook for hook in scene.hooks if hook.decision == "allow"]:
        problem = "The hook answers `allow`, and Claude Code asks the user all the same."
        fix = "No hook can approve what it always asks about, such as a write to `.claude/`."
        place = place_in_source(project, project.handler_of(approvers[0]), _APPROVES)
        return (
            found or list(_rules(scene)) or [Finding("logic", "not approved", place, problem, fix)]
        )
    scene = scene.about(_APPROVES)
    return found or _suspects(scene) or why_idle(scene)


def why_approved(scene: Scene) -> list[Finding]:
    problem = "Your hook answers `allow`, which skips the permission prompt."
    fix = "For no objection, print nothing."
    approvers = (scene.project.handler_of(hook) for hook in scene.hooks if hook.decision == "allow")
    places = (place_in_source(scene.project, handler, _APPROVES) for handler in approvers)
    found = [Finding("logic", "approves too much", place, problem, fix) for place in places]
    return found or list(_rules(scene, ("allow",)))


def _no_approval(scene: Scene, hook: HookRun) -> Iterator[Finding]:
    handler = scene.project.handler_of(hook)
    fix = (
        'A command hook approves with `"decision": {"behavior": "allow"}` in `hookSpecificOutput`.'
    )
    if handler is None or hook.event != "PermissionRequest":
        return
    if hook.kind in ("prompt", "agent"):
        problem = f"A `{hook.kind}` handler's `ok` means no objection. It grants no permission."
        yield Finding("output", "a judge cannot approve", handler.place("type"), problem, fix)
    elif "decision" in hook.answer:
        problem = "On `PermissionRequest`, a top-level `decision` is ignored."
        place = place_in_source(scene.project, handler, "decision")
        yield Finding("output", "JSON field at the wrong level", place, problem, fix)


def _rules(scene: Scene, kinds: tuple[str, ...] = ("deny", "ask")) -> Iterator[Finding]:
    """The permission rules for the call's tool, if possible only those that fit its input."""
    call, project = scene.call, scene.project
    if call is None:
        return
    tools = (call.tool, "Edit") if call.tool in ("Write", "NotebookEdit") else (call.tool,)
    rules = [
        (name, kind, rule)
        for name, top in project.settings.items()
        if isinstance(listed := top.get("permissions"), Located)
        for kind in kinds
        if isinstance(listed.get(kind), list)
        for rule in listed[kind]
        if str(rule).partition("(")[0] in tools
    ]
    fitting = [each for each in rules if _may_fit(each[2], call.label)]
    for name, kind, rule in (fitting or rules)[:1]:
        place = place_in_text(name, project.files[name].text, re.escape(f'"{rule}"'))
        problem = f"The rule {quote(rule)} in `permissions.{kind}` seems to decide this call."
        fix = "Narrow that rule, or remove it."
        if kind != "allow" and any(hook.decision == "allow" for hook in scene.hooks):
            problem = (
                f"The rule {quote(rule)} in `permissions.{kind}` wins over the hook's `allow`."
            )
        yield Finding("settings", "stopped by a permission rule", place, problem, fix)


def _may_fit(rule: str, label: str) -> bool:
    pattern = rule.partition("(")[2].removesuffix(")").replace(":*", "*").lstrip("./")
    return fnmatchcase(label, f"*{pattern}*")


def bad_rewrites(scene: Scene) -> list[Finding]:
    """Why the call that came out of `updatedInput` is not the one that was meant."""
    project, call = scene.project, scene.call
    found = list(racing_rewrites(project, scene.hooks))
    for hook in scene.hooks:
        given = hook.specific.get("updatedInput")
        if call and isinstance(given, dict) and call.outcome in ("blocked", "rejected"):
            problem = f"Claude Code refused the hook's `updatedInput`: {quote(call.result, 300)}."
            if dropped := [key for key in call.input if key not in given]:
                left_out = ", ".join(map(quote, dropped))
                problem = f"`updatedInput` replaces the whole input, and this one drops {left_out}."
            place = place_in_source(project, project.handler_of(hook), "updatedInput")
            fix = "Return all of `tool_input`, with your change made in it."
            found.append(Finding("output", "rewritten call refused", place, problem, fix))
    return found


def why_not_rewritten(scene: Scene) -> list[Finding]:
    scene = scene.about("(?i)(updated|modified)_?Input")
    return bad_rewrites(scene) or _suspects(scene) or why_idle(scene)
