"""The fourth boundary: did Claude Code accept what the hook said?"""

import re
from collections.abc import Iterator

from hookschool.harness import HookRun
from hookschool.project.finding import Finding, quote
from hookschool.project.project import Project
from hookschool.project.scripts import code_of, place_in_source

_DECISION = r"permissionDecision|\"decision\""
_AN_ANSWER = rf'{_DECISION}|"(hookSpecificOutput|systemMessage)"'
_CAN_REFUSE = ("PreToolUse", "UserPromptSubmit", "Stop", "SubagentStop")


def output_faults(project: Project, hook: HookRun) -> Iterator[Finding]:
    """Why an attempt to refuse did not count as one."""
    handler = project.handler_of(hook)
    yield from _findings(project, hook, as_a_guard=True)
    if hook.background and handler:
        problem = "The hook is `async`, so Claude Code goes ahead without waiting for its answer."
        fix = "A guard cannot run in the background."
        yield Finding("output", "async guard", handler.place("async"), problem, fix)


def answer_faults(project: Project, hook: HookRun) -> Iterator[Finding]:
    """What is wrong with an answer, whatever it was meant to do."""
    return _findings(project, hook, as_a_guard=False)


def _findings(project: Project, hook: HookRun, *, as_a_guard: bool) -> Iterator[Finding]:
    handler = project.handler_of(hook)
    for kind, pattern, problem, fix in _unheard(hook, code_of(project, handler), as_a_guard):
        yield Finding("output", kind, place_in_source(project, handler, pattern), problem, fix)


def ignored_keys(project: Project, hook: HookRun) -> Iterator[Finding]:
    """Not for a hook that only passes the payload on."""
    if hook.ignored and "hook_event_name" not in hook.ignored:
        keys = ", ".join(map(quote, hook.ignored[:5]))
        problem = f"Claude Code ignores {keys} in the JSON of a `{hook.event}` hook."
        first = re.escape(hook.ignored[0].rpartition(".")[2])
        place = place_in_source(project, project.handler_of(hook), rf"\b{first}\b")
        yield Finding("output", "JSON key is ignored", place, problem, _what_counts(hook.event))


def _what_counts(event: str) -> str:
    inside = "Inside `hookSpecificOutput`, it takes"
    if event == "PreToolUse":
        own = "`permissionDecision`, `permissionDecisionReason`, `updatedInput`"
        return f"{inside} {own} and `additionalContext`."
    if event == "PermissionRequest":
        return f'{inside} `"decision": {{"behavior": "allow"}}`, or `"deny"`.'
    context = "Text for the model goes in `hookSpecificOutput.additionalContext`."
    if event in _CAN_REFUSE:
        return f'To refuse, put `"decision": "block"` and `reason` at the top level. {context}'
    return context


def _unheard(hook: HookRun, source: str, as_a_guard: bool) -> Iterator[tuple[str, str, str, str]]:
    answer = hook.answer
    rejection = re.search(r"Hook JSON output validation failed\W+(.*)", hook.stderr)
    if hook.specific and "hookEventName" not in hook.specific:
        problem = "`hookSpecificOutput` has no `hookEventName`, so Claude Code discards it."
        fix = f'Add `"hookEventName": "{hook.event}"` inside it.'
        yield "JSON without hookEventName", "hookSpecificOutput", problem, fix
    elif stray := {"permissionDecision", "updatedInput", "additionalContext"} & answer.keys():
        problem = f"`{min(stray)}` is at the top level of the JSON, where it is ignored."
        fix = "Put it inside `hookSpecificOutput`, beside `hookEventName`."
        yield "JSON field at the wrong level", min(stray), problem, fix
    elif "decision" in hook.specific and hook.event != "PermissionRequest":
        problem = "`decision` is inside `hookSpecificOutput`, where it is ignored."
        fix = "`decision` and `reason` go at the top level."
        if hook.event == "PreToolUse":
            fix = "In there, the field is `permissionDecision`, and the word is `deny`."
        yield "JSON field at the wrong level", _DECISION, problem, fix
    elif hook.specific.get("permissionDecision", "ask") not in ("allow", "deny", "ask", "defer"):
        problem = f"{quote(hook.specific['permissionDecision'])} is not a `permissionDecision`."
        yield "unknown decision word", _DECISION, problem, "To refuse a call, the word is `deny`."
    elif rejection and rejection[1].startswith("hookSpecificOutput.hookEventName"):
        problem = f"Claude Code rejects this `hookSpecificOutput` on `{hook.event}`."
        fix = "`hookEventName` has to be the event's own name, and some events take none at all."
        if hook.event == "PreCompact":
            fix = "This event takes none at all. Print the instructions as plain text on stdout."
        yield "JSON rejected", "hookSpecificOutput", problem, fix
    elif wrong := re.search(r"incorrect event name: expected '(\w+)' but got '(\w+)'", hook.stderr):
        problem = f"`hookEventName` is `{wrong[2]}`, so Claude Code discards the answer."
        yield "JSON rejected", "hookEventName", problem, f"It has to be this event, `{wrong[1]}`."
    elif hook.stderr.startswith("Failed to run: "):
        problem = f"Claude Code gave up on the hook: {quote(hook.stderr, 300)}."
        yield "could not start", "", problem, "Such a hook decides nothing."
    elif rejection:
        problem = f"Claude Code rejected the hook's JSON: {quote(rejection[1], 300)}."
        yield "JSON rejected", _DECISION, problem, "A rejected answer decides nothing."
    elif as_a_guard and answer.get("continue") is False:
        problem = "`continue: false` ends the whole run. It does not refuse this action."
        yield "continue: false as a block", "continue", problem, "Exit 2, or return a decision."
    elif not answer and re.search(_AN_ANSWER, hook.stdout):
        if hook.stdout.lstrip().startswith("{"):
            problem = f"stdout is not one valid JSON object: {quote(hook.stdout)}."
            fix = "Print one object and nothing else, built by `json.dumps` or `jq`."
        else:
            problem = (
                f"stdout starts with {quote(hook.stdout.partition('{')[0])}, "
                "so Claude Code reads all of it as plain text and never sees the JSON."
            )
            fix = "Send everything but the JSON to stderr."
        yield "text mixed with the JSON", _printer_of(hook.stdout, source), problem, fix
    elif hook.exit_code != 2 and re.search(_AN_ANSWER, hook.stderr):
        problem = "The JSON decision went to stderr, and Claude Code parses only stdout."
        yield "JSON on stderr", _DECISION, problem, "Print it to stdout."
    elif hook.exit_code not in (0, 2, None) and not answer and hook.outcome != "cancelled":
        yield _wrong_exit_code(hook, source)


def _printer_of(stdout: str, source: str) -> str:
    """A pattern for the line that printed the stray text. Empty if that cannot be told."""
    stray = re.sub(r"(?s)\{.*\}", "", stdout).split()
    if stray and stray[0] in source:
        return re.escape(stray[0])
    printers = re.findall(r"(?m)^(?!.*(?:stderr|>&2|json)).*\b(?:echo|printf?)\b.*$", source)
    return re.escape(printers[0]) if len(printers) == 1 else ""


def _wrong_exit_code(hook: HookRun, source: str) -> tuple[str, str, str, str]:
    code = hook.exit_code
    said = f", said {quote(hook.stderr)}" if hook.stderr.strip() else ""
    problem = f"Your hook fired{said} and exited {code}."
    fix = f'Only exit 2 blocks; {code} means "the hook broke", and Claude Code carries on.'
    if hook.event not in _CAN_REFUSE:
        fix = 'Claude Code takes that to mean "the hook broke", and carries on.'
    if hook.event.startswith("PostToolUse") and (hook.stderr or hook.stdout).strip():
        fix += " The model hears a complaint only on stderr, with exit 2."
    explicit = rf"exit\W{{0,2}}{code}\b"
    if re.search(r": (line )?\d+: ", hook.stderr):
        return "exit code other than 2", "", problem, fix  # the shell has named the line itself
    if re.search(explicit, source):
        return "exit code other than 2", explicit, problem, fix
    last_line = source.strip().rpartition("\n")[2]
    if code == 1 and "&&" in last_line and "||" not in last_line and not hook.stderr.strip():
        fix += (
            " A script exits with the status of the last command that it ran, and a test that "
            "does not match has status 1. Put the test in an `if`."
        )
        return "exit code of the last test", re.escape(last_line), problem, fix
    if re.search(r"^\s*set -\w*e", source, re.MULTILINE):
        problem += (
            " `set -e` ends a script at the first command that fails, even a `grep` with no match."
        )
        fix += " Put `|| true` after a command that may fail."
        search = r"^(?!.*(\|\||\b(if|while)\b)).*\bgrep\b"
        culprit = search if re.search(search, source, re.MULTILINE) else r"set -\w*e"
        return "set -e ended the script", culprit, problem, fix
    return "exit code other than 2", "", problem, fix


def reason_faults(project: Project, hook: HookRun) -> Iterator[Finding]:
    """Why a hook that blocked told the model nothing."""
    handler = project.handler_of(hook)
    if hook.exit_code == 2 and hook.stdout.strip() and not hook.answer:
        yield Finding(
            "output",
            "reason on the wrong stream",
            place_in_source(project, handler, re.escape(hook.stdout.strip()[:20])),
            f"The reason {quote(hook.stdout)} went to stdout, and on exit 2 the model gets stderr.",
            "Send it there: `>&2` in shell, `file=sys.stderr` in Python.",
        )
    elif hook.exit_code == 2:
        place = place_in_source(project, handler, r"exit\W{0,2}2")
        problem = "The hook exited 2 without a word, so the model can only guess what to do next."
        yield Finding("output", "block without a reason", place, problem, "Say why, on stderr.")
    elif hook.answer:
        place = place_in_source(project, handler, _DECISION)
        field = "permissionDecisionReason" if hook.specific else "reason"
        problem = "The JSON decision carries no reason."
        yield Finding("output", "block without a reason", place, problem, f"Add `{field}`.")
