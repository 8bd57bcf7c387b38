"""A hook ran, and Claude Code did not accept its JSON or its exit code."""

import json
import re
from collections.abc import Iterator
from typing import Any

from hookschool.diagnosis.rule import (
    GUARDS,
    START_SCRIPT,
    SURVEY,
    Example,
    Fault,
    Questions,
    Stage,
    handler_rule,
    hook_rule,
)
from hookschool.diagnosis.scene import Fired, Listed
from hookschool.harness import Call, HookRun
from hookschool.knowledge.events import Trait, has
from hookschool.project import quote
from hookschool.project.crashes import EXITS_2
from hookschool.project.scripts import main_command

DECISION = r"permissionDecision|\"decision\""
_AN_ANSWER = rf'{DECISION}|"(hookSpecificOutput|systemMessage)"'
_AS_A_GUARD: Questions = (*GUARDS, "work", "be_heeded")
_MUST_MAKE_THE_FOLDER = (
    "A `WorktreeCreate` hook takes git's place: it has to make the folder and print only its path. "
    "Take a hook that only logs off this event."
)


def printing(answer: dict[str, Any]) -> str:
    """A command for an example."""
    return f"echo '{json.dumps(answer)}'"


def answering(event: str = "PreToolUse", **fields: Any) -> str:
    return printing({"hookSpecificOutput": {"hookEventName": event, **fields}})


_DENIES = answering(permissionDecision="deny")


@hook_rule(
    "JSON without hookEventName",
    "output",
    Stage.ANSWER,
    Example(printing({"hookSpecificOutput": {"permissionDecision": "deny"}})),
)
def no_event_name(fired: Fired) -> Iterator[Fault]:
    if fired.hook.specific and "hookEventName" not in fired.hook.specific:
        problem = "`hookSpecificOutput` has no `hookEventName`, so Claude Code discards it."
        fix = f'Add `"hookEventName": "{fired.hook.event}"` inside it.'
        yield Fault(fired.place("hookSpecificOutput"), problem, fix)


@hook_rule(
    "JSON field at the wrong level",
    "output",
    Stage.ANSWER,
    Example(printing({"permissionDecision": "deny"})),
)
def wrong_level(fired: Fired) -> Iterator[Fault]:
    hook = fired.hook
    stray = {"permissionDecision", "updatedInput", "additionalContext"} & hook.answer.keys()
    is_a_request = hook.event == "PermissionRequest"
    if is_a_request and fired.scene.wanted == "approve" and "decision" in hook.answer:
        problem = "On `PermissionRequest`, a top-level `decision` is ignored."
        yield Fault(fired.place("decision"), problem, HOW_TO_APPROVE)
    elif stray:
        problem = f"`{min(stray)}` is at the top level of the JSON, where it is ignored."
        fix = "Put it inside `hookSpecificOutput`, beside `hookEventName`."
        yield Fault(fired.place(min(stray)), problem, fix)
    elif "decision" in hook.specific and not is_a_request:
        problem = "`decision` is inside `hookSpecificOutput`, where it is ignored."
        fix = "`decision` and `reason` go at the top level."
        if hook.event == "PreToolUse":
            fix = "In there, the field is `permissionDecision`, and the word is `deny`."
        yield Fault(fired.place(DECISION), problem, fix)


HOW_TO_APPROVE = (
    'A command hook approves with `"decision": {"behavior": "allow"}` in `hookSpecificOutput`.'
)


@hook_rule(
    "unknown decision word", "output", Stage.ANSWER, Example(answering(permissionDecision="block"))
)
def unknown_word(fired: Fired) -> Iterator[Fault]:
    word = fired.hook.specific.get("permissionDecision", "ask")
    if word not in ("allow", "deny", "ask", "defer"):
        problem = f"{quote(word)} is not a `permissionDecision`."
        yield Fault(fired.place(DECISION), problem, "To refuse a call, the word is `deny`.")


@hook_rule("JSON rejected", "output", Stage.ANSWER, Example(printing({"decision": "deny"})))
def json_rejected(fired: Fired) -> Iterator[Fault]:
    hook = fired.hook
    rejection = re.search(r"Hook JSON output validation failed\W+(.*)", hook.stderr)
    if rejection and rejection[1].startswith("hookSpecificOutput.hookEventName"):
        problem = f"Claude Code rejects this `hookSpecificOutput` on `{hook.event}`."
        fix = "`hookEventName` has to be the event's own name, and some events take none at all."
        if hook.event == "PreCompact":
            fix = "This event takes none at all. Print the instructions as plain text on stdout."
        yield Fault(fired.place("hookSpecificOutput"), problem, fix)
    elif wrong := re.search(r"incorrect event name: expected '(\w+)' but got '(\w+)'", hook.stderr):
        problem = f"`hookEventName` is `{wrong[2]}`, so Claude Code discards the answer."
        yield Fault(
            fired.place("hookEventName"), problem, f"It has to be this event, `{wrong[1]}`."
        )
    elif rejection:
        problem = f"Claude Code rejected the hook's JSON: {quote(rejection[1], 300)}."
        yield Fault(fired.place(DECISION), problem, "A rejected answer decides nothing.")


@hook_rule(
    "continue: false as a block",
    "output",
    Stage.ANSWER,
    Example(printing({"continue": False}), event="PostToolBatch"),
    only=_AS_A_GUARD,
)
def continue_false(fired: Fired) -> Iterator[Fault]:
    if fired.hook.answer.get("continue") is False:
        problem = "`continue: false` ends the whole run. It does not refuse this action."
        yield Fault(fired.place("continue"), problem, "Exit 2, or return a decision.")


@hook_rule("text mixed with the JSON", "output", Stage.ANSWER, Example(f"echo Checking; {_DENIES}"))
def text_beside_json(fired: Fired) -> Iterator[Fault]:
    stdout = fired.hook.stdout
    if fired.hook.answer or not re.search(_AN_ANSWER, stdout):
        return
    problem = f"stdout is not one valid JSON object: {quote(stdout)}."
    fix = "Print one object and nothing else, built by `json.dumps` or `jq`."
    if not stdout.lstrip().startswith("{"):
        problem = (
            f"stdout starts with {quote(stdout.partition('{')[0])}, "
            "so Claude Code reads all of it as plain text and never sees the JSON."
        )
        fix = "Send everything but the JSON to stderr."
    yield Fault(fired.place(_printer_of(stdout, fired.code)), problem, fix)


def _printer_of(stdout: str, code: str) -> str:
    """A pattern for the line that printed the stray text. Empty if that cannot be told."""
    stray = re.sub(r"(?s)\{.*\}", "", stdout).split()
    if stray and stray[0] in code:
        return re.escape(stray[0])
    printers = re.findall(r"(?m)^(?!.*(?:stderr|>&2|json)).*\b(?:echo|printf?)\b.*$", code)
    return re.escape(printers[0]) if len(printers) == 1 else ""


@hook_rule("JSON on stderr", "output", Stage.ANSWER, Example(f"{_DENIES} >&2"))
def json_on_stderr(fired: Fired) -> Iterator[Fault]:
    if fired.hook.exit_code != 2 and re.search(_AN_ANSWER, fired.hook.stderr):
        problem = "The JSON decision went to stderr, and Claude Code parses only stdout."
        yield Fault(fired.place(DECISION), problem, "Print it to stdout.")


@hook_rule("exit code of the last test", "output", Stage.ANSWER, Example("grep -q vault && exit 2"))
def status_of_the_last_test(fired: Fired) -> Iterator[Fault]:
    last_line, hook = fired.code.strip().rpartition("\n")[2], fired.hook
    is_a_test = "&&" in last_line and "||" not in last_line
    if is_a_test and hook.exit_code == 1 and not hook.stderr.strip() and _is_by_accident(fired):
        problem, fix = _about_the_exit_code(fired)
        fix += (
            " A script exits with the status of the last command that it ran, and a test that "
            "does not match has status 1. Put the test in an `if`."
        )
        yield Fault(fired.place(re.escape(last_line)), problem, fix)


@hook_rule(
    "set -e ended the script", "output", Stage.ANSWER, Example("set -e\nn=$(grep -c vault)\nexit 2")
)
def set_e(fired: Fired) -> Iterator[Fault]:
    if re.search(r"(?m)^\s*set -\w*e", fired.code) and _is_by_accident(fired):
        problem, fix = _about_the_exit_code(fired)
        problem += (
            " `set -e` ends a script at the first command that fails, even a `grep` with no match."
        )
        search = r"^(?!.*(\|\||\b(if|while)\b)).*\bgrep\b"
        culprit = search if re.search(search, fired.code, re.MULTILINE) else r"set -\w*e"
        yield Fault(
            fired.place(culprit), problem, f"{fix} Put `|| true` after a command that may fail."
        )


@hook_rule("exit code other than 2", "output", Stage.ANSWER, Example("echo No. >&2; exit 1"))
def wrong_exit_code(fired: Fired) -> Iterator[Fault]:
    if _has_a_wrong_code(fired.hook):
        pattern = "" if _names_a_line(fired.hook) else _exit_with(fired.hook)
        yield Fault(fired.place(pattern), *_about_the_exit_code(fired))


def _has_a_wrong_code(hook: HookRun) -> bool:
    is_a_process = hook.kind == "command" and hook.outcome != "cancelled"
    return is_a_process and hook.exit_code not in (0, 2, None) and not hook.answer


def _is_by_accident(fired: Fired) -> bool:
    """Whether it has a wrong exit code that neither its code nor the shell accounts for."""
    hook = fired.hook
    is_known = _names_a_line(hook) or re.search(_exit_with(hook), fired.code)
    return _has_a_wrong_code(hook) and not is_known


def _names_a_line(hook: HookRun) -> bool:
    return re.search(r": (line )?\d+: ", hook.stderr) is not None


def _exit_with(hook: HookRun) -> str:
    return rf"exit\W{{0,2}}{hook.exit_code}\b"


def _about_the_exit_code(fired: Fired) -> tuple[str, str]:
    hook = fired.hook
    # Most hooks on `PreCompact` save something, and have no wish to block.
    may_be_a_guard = hook.event != "PreCompact" or fired.scene.wanted in GUARDS
    said = f", said {quote(hook.stderr)}" if hook.stderr.strip() else ""
    fix = 'Claude Code takes that to mean "the hook broke", and carries on.'
    if hook.event == "WorktreeCreate":
        fix = "Claude Code then makes no worktree."
    elif has(hook.event, Trait.BLOCKS) and may_be_a_guard:
        broke = f'{hook.exit_code} means "the hook broke"'
        fix = f"Only exit 2 blocks; {broke}, and Claude Code carries on."
    elif hook.event.startswith("PostToolUse") and (hook.stderr or hook.stdout).strip():
        fix += " The model hears a complaint only on stderr, with exit 2."
    return f"Your hook fired{said} and exited {hook.exit_code}.", fix


@hook_rule(
    "async guard",
    "output",
    Stage.ANSWER,
    Example("exit 2", entry={"async": True}),
    only=(*_AS_A_GUARD, "run_cleanly"),
)
def guard_in_the_background(fired: Fired) -> Iterator[Fault]:
    hook = fired.hook
    tries_to_decide = hook.exit_code == 2 or "permissionDecision" in hook.specific
    is_a_guard = fired.scene.wanted in _AS_A_GUARD or (
        tries_to_decide and hook.event == "PreToolUse"
    )
    if hook.background and is_a_guard:
        problem = "The hook is `async`, so Claude Code goes ahead without waiting for its answer."
        yield Fault(fired.handler.place("async"), problem, "A guard cannot run in the background.")


@hook_rule(
    "no worktree is made",
    "output",
    Stage.ANSWER,
    Example(":", event="WorktreeCreate", call=Call("EnterWorktree", {"name": "a"}), wanted="work"),
)
def no_worktree(fired: Fired) -> Iterator[Fault]:
    if fired.hook.event == "WorktreeCreate" and fired.hook.complaint:
        problem = f"Claude Code got no worktree from the hook: {quote(fired.hook.complaint)}."
        yield Fault(fired.handler.place(), problem, _MUST_MAKE_THE_FOLDER)


@handler_rule(
    "no worktree is made",
    "output",
    Stage.SUSPECT,
    Example("cat >> events.log", event="WorktreeCreate"),
    only=SURVEY,
)
def logger_on_worktree_create(listed: Listed) -> Iterator[Fault]:
    """Only if all its code is known, and none of that could print a path."""
    silent = ("cat", "tee", "date", "true", ":", "exit", "cd")
    is_known = listed.commands and all(each.program in silent for each in listed.commands)
    if listed.handler.event == "WorktreeCreate" and is_known:
        problem = "This hook makes no folder, so no worktree can be created."
        yield Fault(listed.handler.place(), problem, _MUST_MAKE_THE_FOLDER)


@hook_rule(
    "JSON key is ignored", "output", Stage.SUSPECT, Example(printing({"permission": "deny"}))
)
def ignored_key(fired: Fired) -> Iterator[Fault]:
    hook = fired.hook
    only_passes_the_payload_on = "hook_event_name" in hook.ignored
    if hook.ignored and not only_passes_the_payload_on and fired.scene.wanted != "allow":
        keys = ", ".join(map(quote, hook.ignored[:5]))
        problem = f"Claude Code ignores {keys} in the JSON of a `{hook.event}` hook."
        first = re.escape(hook.ignored[0].rpartition(".")[2])
        yield Fault(fired.place(rf"\b{first}\b"), problem, _what_counts(hook.event))


def _what_counts(event: str) -> str:
    inside = "Inside `hookSpecificOutput`, it takes"
    if event == "PreToolUse":
        own = "`permissionDecision`, `permissionDecisionReason`, `updatedInput`"
        return f"{inside} {own} and `additionalContext`."
    if event == "PermissionRequest":
        return f'{inside} `"decision": {{"behavior": "allow"}}`, or `"deny"`.'
    ways = {
        Trait.BLOCKS | Trait.DECISION: (
            'To refuse, put `"decision": "block"` and `reason` at the top level.'
        ),
        Trait.CONTEXT: "Text for the model goes in `hookSpecificOutput.additionalContext`.",
    }
    return " ".join(way for trait, way in ways.items() if has(event, trait)) or "Leave it out."


@handler_rule(
    "exit code is swallowed",
    "output",
    Stage.SUSPECT,
    Example(f"{START_SCRIPT} || true", "#!/bin/sh\nexit 2"),
    only=(*GUARDS, *SURVEY),
)
def swallowed_exit(listed: Listed) -> Iterator[Fault]:
    """A script's exit 2, replaced by the status of what the command line runs after it."""
    handler, command = listed.handler, main_command(listed.handler)
    is_a_guard = (
        listed.script and has(handler.event, Trait.BLOCKS) and re.search(EXITS_2, listed.code)
    )
    passes_it_on = re.search(r"exit +(2|\"?\$)|pipefail", handler.command)
    if is_a_guard and command and command.sequel and not passes_it_on:
        yield Fault(
            handler.place(),
            f"The command goes on with {quote(command.sequel)}, so the script's exit 2 is lost.",
            "Claude Code sees only the status of the last command. Remove that part.",
        )


@handler_rule(
    "exit code is swallowed",
    "output",
    Stage.SUSPECT,
    Example("echo a | while read -r line; do exit 2; done; true"),
    only=GUARDS,
)
def exit_in_a_subshell(listed: Listed) -> Iterator[Fault]:
    for command in listed.commands:
        if command.words == ["exit", "2"] and command.piped_loop_line:
            problem = "A loop after a `|` runs in a subshell, so its `exit 2` ends only the loop."
            fix = "Feed the loop with `done < <(...)`, or end it with `done || exit 2`."
            yield Fault(listed.line(command.piped_loop_line), problem, fix)
