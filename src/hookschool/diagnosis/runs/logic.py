"""Past every boundary: the hook ran cleanly and decided wrongly."""

import re
from collections.abc import Sequence

from hookschool.harness import HookRun, ToolCall
from hookschool.project.finding import Finding, Place, quote
from hookschool.project.project import Project
from hookschool.project.scripts import code_of, place_in_source

# The text that a test wants at the very start: after `^`, or given to `startswith` or `match`.
_ANCHORED = re.compile(r"(?:[\"' ]\^|(?:\.startswith|re\.match)\(\(?r?[\"'])([^\"'\n]+)")
_ACROSS_ANYTHING = re.compile(r"(\w+)\W{0,3}\.[*+]\W{0,3}(\w+)")
_BARE_EXCEPT = r"except( BaseException.*)?:"


def let_through(project: Project, hook: HookRun, refused: Sequence[ToolCall]) -> Finding:
    """`refused` is what the same hook did refuse in this run."""
    handler = project.handler_of(hook)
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
    if _wanted_at_the_start(code_of(project, handler), _commands_in(hook)):
        fix = "Its test looks only at the start of the line, and this line is a chain."
    elif _wants_a_relative_path(code_of(project, handler), hook):
        fix = "Its test looks for a path from the project's root, and `file_path` is absolute."
    elif refused:
        fix = f"It did refuse {quote(refused[0].label)}, so compare its test with this call."
    place = place_in_source(project, handler) if hook.kind == "command" else Place()
    return Finding("logic", "guard lets the call through", place, problem, fix)


def overreached(project: Project, hook: HookRun, *, refuses_all: bool) -> Finding:
    handler = project.handler_of(hook)
    code, pattern = code_of(project, handler), ""
    fix = "Its test catches more than it should: compare it with this call's payload."
    if refuses_all and _exit_is_caught(code):
        fix = "A bare `except:` catches `sys.exit` too. Write `except Exception`."
        pattern = _BARE_EXCEPT
    elif _matched_across(code, _commands_in(hook)):
        fix += " A `.*` in a pattern runs on past `&&` or `;`, into the next command."
    said = f" and said {quote(hook.words[0])}" if hook.words else ""
    place = place_in_source(project, handler, pattern) if hook.kind == "command" else Place()
    verb = "asked about" if hook.decision == "ask" else "refused"
    return Finding("logic", "guard blocks too much", place, f"Your hook {verb} it{said}.", fix)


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


def _commands_in(hook: HookRun) -> list[str]:
    """The links of the call's chain."""
    tool_input = hook.payload.get("tool_input")
    line = str(tool_input.get("command", "")) if isinstance(tool_input, dict) else ""
    return re.split(r"[;&|\n]+", line)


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
