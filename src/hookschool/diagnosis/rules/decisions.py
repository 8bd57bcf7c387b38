"""Why an action was blocked, put to the user or allowed, when something else was expected."""

import ast
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from hookschool.diagnosis.rule import GUARDS, Example, Fault, Stage, hook_rule, scene_rule
from hookschool.diagnosis.rules.answers import HOW_TO_APPROVE, answering, printing
from hookschool.diagnosis.scene import APPROVES, Fired, Scene, objects
from hookschool.harness import HookRun, hook_settings
from hookschool.project import Place, quote
from hookschool.project.layout import LOCAL, SHARED
from hookschool.project.located import Located
from hookschool.project.scripts import place_in_text
from hookschool.project.shell import commands_in

_DECIDES = r"permissionDecision|decision|exit\W{0,2}2"
# The text that a test wants at the very start: after `^`, or given to `startswith` or `match`.
_ANCHORED = re.compile(r"(?:[\"' ]\^|(?:\.startswith|re\.match)\(\(?r?[\"'])([^\"'\n]+)")
_ACROSS_ANYTHING = re.compile(r"(\w+)\W{0,3}\.[*+]\W{0,3}(\w+)")
_BARE_EXCEPT = r"except( BaseException.*)?:"
_LOOKS_AT_THE_CALL = (
    r"tool_input|tool_name|\bprompt\b|\b(grep|case|jq)\b|=~|(?<!\bfor \w) in |re\.\w+\("
)
_ALLOWS = answering(permissionDecision="allow")


@hook_rule(
    "not blocked",
    "logic",
    Stage.OUTCOME,
    Example(answering(permissionDecision="ask")),
    only=["block"],
)
def asks_instead(fired: Fired) -> Iterator[Fault]:
    if fired.hook.event == "PreToolUse" and fired.hook.decision == "ask":
        problem = "A hook answers `ask`, so the user could still approve the call."
        yield Fault(fired.place(_DECIDES), problem, "To block it, answer `deny`.")


@hook_rule("blocked instead of asked", "logic", Stage.OUTCOME, Example("exit 2"), only=["ask"])
def blocks_instead(fired: Fired) -> Iterator[Fault]:
    if fired.hook.event == "PreToolUse" and fired.hook.refused:
        problem = "This hook blocks the call outright, and one denial beats any `ask`."
        fix = 'To leave it to the user, exit 0 with `"permissionDecision": "ask"`.'
        yield Fault(fired.place(_DECIDES), problem, fix)


@hook_rule(
    "refusal is ignored",
    "output",
    Stage.OUTCOME,
    Example("exit 2", event="PermissionRequest", scenario={"allowed_tools": []}),
    only=GUARDS,
)
def ignored_refusal(fired: Fired) -> Iterator[Fault]:
    hook = fired.hook
    if hook.event == "PermissionRequest" and hook.refused and "decision" not in hook.specific:
        problem = "On `PermissionRequest`, exit 2 and a top-level `decision` are ignored."
        fix = 'Put `"decision": {"behavior": "deny"}` inside `hookSpecificOutput`.'
        yield Fault(fired.place(_DECIDES), problem, fix)


@hook_rule(
    "continue: true as a block",
    "output",
    Stage.OUTCOME,
    Example(printing({"continue": True, "reason": "Go on."}), event="Stop"),
    only=GUARDS,
)
def continue_true(fired: Fired) -> Iterator[Fault]:
    hook = fired.hook
    gives_a_reason = hook.answer.keys() & {"reason", "stopReason", "systemMessage"}
    goes_on = hook.answer.get("continue") is True and not hook.refused
    if goes_on and gives_a_reason and hook.event.endswith("Stop"):
        problem = "`continue: true` is only the default. It does not send the model back."
        fix = 'That takes `"decision": "block"` with a `reason`, or exit 2.'
        yield Fault(fired.place("continue"), problem, fix)


@hook_rule(
    "a judge cannot approve",
    "output",
    Stage.OUTCOME,
    Example(
        event="PermissionRequest",
        entry={"type": "prompt", "prompt": "Approve it."},
        scenario={"allowed_tools": []},
    ),
    only=["approve"],
)
def judge_cannot_approve(fired: Fired) -> Iterator[Fault]:
    kind = fired.hook.kind
    if fired.hook.event == "PermissionRequest" and kind in ("prompt", "agent"):
        problem = f"A `{kind}` handler's `ok` means no objection. It grants no permission."
        yield Fault(fired.handler.place("type"), problem, HOW_TO_APPROVE)


@hook_rule("approves too much", "logic", Stage.OUTCOME, Example(_ALLOWS), only=["not_approve"])
def approves_too_much(fired: Fired) -> Iterator[Fault]:
    if fired.hook.decision == "allow":
        problem = "Your hook answers `allow`, which skips the permission prompt."
        yield Fault(fired.place(APPROVES), problem, "For no objection, print nothing.")


@scene_rule(
    "two hooks rewrite one call",
    "settings",
    Stage.OUTCOME,
    Example(
        answering(updatedInput={"command": "echo a"}),
        files={LOCAL: hook_settings("PreToolUse", answering(updatedInput={"command": "echo b"}))},
    ),
    only=(*GUARDS, "allow", "rewrite", "be_heeded"),
)
def racing_rewrites(scene: Scene) -> Iterator[Fault]:
    rewrites = {repr(each.hook.specific["updatedInput"]): each for each in _rewriters(scene)}
    if len(rewrites) > 1:
        yield Fault(
            max((each.handler.place() for each in rewrites.values()), key=str),
            f"{len(rewrites)} hooks return `updatedInput` for this call. They run side by side, "
            "so one rewrite replaces the other, and which it is depends on timing.",
            "Make all the changes in one hook.",
        )


def _rewriters(scene: Scene) -> list[Fired]:
    """Beside a refusal, a rewrite changes nothing."""
    if any(objects(each.hook) for each in scene.all_fired):
        return []
    return [each for each in scene.all_fired if "updatedInput" in each.hook.specific]


@scene_rule(
    "rewritten call refused",
    "output",
    Stage.OUTCOME,
    Example(answering(updatedInput={"timeout": 9000})),
    only=["allow", "reason", "rewrite"],
)
def refused_rewrite(scene: Scene) -> Iterator[Fault]:
    call = scene.call
    if call is None or call.outcome not in ("blocked", "rejected", "denied"):
        return
    for fired in _rewriters(scene):
        given = fired.hook.specific["updatedInput"]
        problem = f"No hook refused it. Claude Code said: {quote(call.result, 300)}."
        fix = f"That is about your `updatedInput`: {quote(given)}."
        dropped = [key for key in call.input if key not in given] if isinstance(given, dict) else []
        if dropped and call.outcome != "denied":
            left_out = ", ".join(map(quote, dropped))
            problem = f"`updatedInput` replaces the whole input, and this one drops {left_out}."
            fix = "Return all of `tool_input`, with your change made in it."
        yield Fault(fired.place("updatedInput"), problem, fix)


@hook_rule(
    "blocked by another layer's hook",
    "settings",
    Stage.DECISION,
    Example(":", files={f"home/{SHARED}": hook_settings("PreToolUse", "exit 2")}),
    only=["allow"],
)
def another_layer(fired: Fired) -> Iterator[Fault]:
    if _is_from_another_layer(fired):
        yield Fault(
            fired.handler.place(),
            "The hook that refused it is not the project's: it comes from "
            f"{quote(fired.handler.file)}. "
            "Hooks add up across settings files, and not even an empty list overrides one.",
            "Remove it, or narrow it, in that file.",
        )


def _is_from_another_layer(fired: Fired) -> bool:
    handler = fired.handler
    return handler.file not in ("", SHARED, LOCAL) and handler.source.kind == "settings"


@hook_rule("guard blocks too much", "logic", Stage.DECISION, Example("exit 2"), only=["allow"])
def blocks_too_much(fired: Fired) -> Iterator[Fault]:
    hook = fired.hook
    if _is_from_another_layer(fired):
        return
    said = f" and said {quote(hook.words[0])}" if hook.words else ""
    problem = f"Your hook {'asked about' if hook.decision == 'ask' else 'refused'} it{said}."
    if hook.answer.get("continue") is False:
        problem = "Your hook ended the turn with `continue: false`."
    place, fix = _why_it_refused(fired)
    yield Fault(place, problem, fix)


def _why_it_refused(fired: Fired) -> tuple[Place, str]:
    code, refuses_all = fired.code, fired.may_miss_the_payload
    if refuses_all and _exit_is_caught(code):
        fix = "A bare `except:` catches `sys.exit` too. Write `except Exception`."
        return fired.place(_BARE_EXCEPT), fix
    on_an_error = _line_that_refuses_on_an_error(fired) if refuses_all else None
    has_a_test = not (refuses_all and code) or re.search(_LOOKS_AT_THE_CALL, code)
    if on_an_error and not has_a_test:
        fix = "It has no test of the call: this line refuses whenever the step before it fails."
        return fired.line(on_an_error), f"{fix} If it cannot decide, it should give no decision."
    if not has_a_test:
        fix = "It seems to have no test of the payload, so look at what leads to its refusal."
        return fired.place(_DECIDES), fix
    fix = "Its test catches more than it should: compare it with this call's payload."
    if _matched_across(code, _chain_in(fired.hook)):
        fix += " A `.*` in a pattern runs on past `&&` or `;`, into the next command."
    elif on_an_error:
        fix += f" Or else a step failed, since line {on_an_error} refuses on an error."
    return fired.place(), fix


def _line_that_refuses_on_an_error(fired: Fired) -> int | None:
    refuses = r"\b(deny|block)\b|exit\W{0,2}2\b"
    for command in fired.commands:
        is_a_test = command.program in ("[", "[[", "test", "grep")
        if not is_a_test and re.match(rf"\|\|.*({refuses})", command.sequel):
            return command.line
    try:
        tree = ast.parse(fired.code)
    except (SyntaxError, ValueError, RecursionError):
        return None
    handlers = (node for node in ast.walk(tree) if isinstance(node, ast.ExceptHandler))
    steps = (step for handler in handlers for step in handler.body)
    return next((step.lineno for step in steps if re.search(refuses, ast.unparse(step))), None)


def _lets_through(fired: Fired) -> Fault:
    hook, refused = fired.hook, fired.refused_calls
    said = (hook.stderr or hook.stdout).strip()
    problem = 'Your hook fired, printed nothing and exited 0, which means "no objection".'
    fix = "The wiring works, so compare its test with this call's payload."
    if hook.decision == "allow" and hook.event == "PreToolUse":
        problem = "Your hook fired and answered `allow`, which also skips the permission prompt."
        fix = "Compare its test with this call's payload. For no objection, print nothing."
    elif hook.kind != "command":
        problem = f"Your `{hook.kind}` handler answered {quote(hook.stdout or '{}')}: no objection."
        fix = "The wiring works, so compare the server's test with this call's payload."
    elif said and (refused or hook.stdout.strip() == "{}"):
        problem = 'Your hook fired and exited 0 with no refusal, which means "no objection".'
    elif said:
        problem = f"Your hook fired and printed {quote(said)}, but it exited 0 with no refusal."
        fix = "Words alone block nothing: that takes exit 2 or a JSON denial."
    if _wanted_at_the_start(fired.code, _chain_in(hook)):
        fix = "Its test looks only at the start of the line, and this line is a chain."
    elif _wants_a_relative_path(fired.code, hook):
        fix = "Its test looks for a path from the project's root, and `file_path` is absolute."
    elif refused:
        fix = f"It did refuse {quote(refused[0].label)}, so compare its test with this call."
    return Fault(fired.place(), problem, fix)


@scene_rule(
    "guard lets the call through",
    "logic",
    Stage.GUESS,
    Example("if grep -q vault; then exit 2; fi"),
    only=GUARDS,
)
def guard_lets_it_through(scene: Scene) -> Iterator[Fault]:
    """Unless a likelier guard is on an event that never came."""
    if scene.fired or not any(each.event not in scene.events for each in scene.unfired):
        yield from map(_lets_through, scene.fired or scene.all_fired)


@scene_rule(
    "stopped by a permission rule",
    "settings",
    Stage.GUESS,
    Example(":", settings={"permissions": {"deny": ["Bash(touch *)"]}}, wanted="allow"),
    only=["allow", "reason", "approve", "not_approve"],
)
def permission_rule(scene: Scene) -> Iterator[Fault]:
    call, project = scene.call, scene.project
    is_overruled = any(each.hook.decision == "allow" for each in scene.all_fired)
    if call is None or (scene.wanted == "approve" and not is_overruled):
        return
    for name, kind, rule in _rules_for(scene)[:1]:
        place = place_in_text(name, project.files[name].text, re.escape(f'"{rule}"'))
        does = "wins over the hook's `allow`" if is_overruled else "seems to decide this call"
        problem = f"The rule {quote(rule)} in `permissions.{kind}` {does}."
        if scene.wanted in ("allow", "reason"):
            problem = f"No hook refused it. {problem}"
        yield Fault(place, problem, "Narrow that rule, or remove it.")
        return
    if scene.wanted in ("allow", "reason") and not call.ran:
        problem = f"No hook refused it. Claude Code said: {quote(call.result)}."
        yield Fault(Place(), problem, "Look at the `permissions` in your settings.")


def _rules_for(scene: Scene) -> list[tuple[str, str, str]]:
    """Each with its file and its list. If some fit the call's input, only those."""
    tool, label = (scene.call.tool, scene.call.label) if scene.call else ("", "")
    tools = (tool, "Edit") if tool in ("Write", "NotebookEdit") else (tool,)
    rules = [
        (name, kind, str(rule))
        for name, top in scene.project.settings.items()
        if isinstance(listed := top.get("permissions"), Located)
        for kind in (("allow",) if scene.wanted == "not_approve" else ("deny", "ask"))
        if isinstance(listed.get(kind), list)
        for rule in listed[kind]
        if str(rule).partition("(")[0] in tools
    ]
    return [each for each in rules if _may_fit(each[2], label)] or rules


def _may_fit(rule: str, label: str) -> bool:
    pattern = rule.partition("(")[2].removesuffix(")").replace(":*", "*").lstrip("./")
    return fnmatchcase(label, f"*{pattern}*")


@hook_rule("not approved", "logic", Stage.GUESS, Example(_ALLOWS), only=["approve"])
def always_asked_about(fired: Fired) -> Iterator[Fault]:
    if fired.hook.decision == "allow":
        problem = "The hook answers `allow`, and Claude Code asks the user all the same."
        fix = "No hook can approve what it always asks about, such as a write to `.claude/`."
        yield Fault(fired.place(APPROVES), problem, fix)


def _chain_in(hook: HookRun) -> list[str]:
    """The commands of the call's line."""
    tool_input = hook.payload.get("tool_input")
    line = str(tool_input.get("command", "")) if isinstance(tool_input, dict) else ""
    return [" ".join(command.words) for command in commands_in(line)]


def _wants_a_relative_path(code: str, hook: HookRun) -> bool:
    tool_input, cwd = hook.payload.get("tool_input"), hook.payload.get("cwd")
    path = str(tool_input.get("file_path", "")) if isinstance(tool_input, dict) else ""
    if not path.startswith(f"{cwd}/") or re.search(r"rel(path|ative)|removeprefix|\w#", code):
        return False
    first = re.escape(path.removeprefix(f"{cwd}/").partition("/")[0])
    return (
        re.search(rf"""(?m)(\^|starts[wW]ith\(\(?["']|= *["']?|^\s*){first}(/|["'])""", code)
        is not None
    )


def _without_escapes(pattern: str) -> str:
    return re.sub(r"\\[A-Za-z][*+]?|\[\[:\w+:\]\][*+]?", " ", pattern)


def _wanted_at_the_start(code: str, commands: list[str]) -> bool:
    """An anchored test of the code would fit a later command, and does not fit the first."""
    if re.search(r"shlex|\.split\(", code):
        return False
    for anchored in _ANCHORED.findall(code):
        wanted = re.findall(r"\w+", _without_escapes(anchored))[:2]
        fits = [re.findall(r"\w+", command)[: len(wanted)] == wanted for command in commands]
        if any(fits) and not fits[0]:
            return True
    return False


def _matched_across(code: str, commands: list[str]) -> bool:
    """The words on either side of a `.*` are in the chain, and in no one command of it."""
    for before, after in _ACROSS_ANYTHING.findall(_without_escapes(code)):
        both = re.compile(f"{before}.*{after}")
        if both.search(" ".join(commands)) and not any(map(both.search, commands)):
            return True
    return False


def _exit_is_caught(code: str) -> bool:
    tried = re.findall(rf"(?s)\btry:((?:(?!\btry:).)*?)\n\s*{_BARE_EXCEPT}", code)
    return any("exit(" in body for body, _ in tried)
