"""Past every boundary: the hook ran cleanly and decided wrongly."""

import re
from collections.abc import Iterator

from hookschool.diagnosis.finding import Finding, Place, quote
from hookschool.diagnosis.project import Project
from hookschool.diagnosis.scripts import place_in_source, source_of
from hookschool.harness import HookRun

_INVENTED_VARIABLE = r"\b(CLAUDE_)?(TOOL_(INPUT|NAME|ARGS|COMMAND)\w*|FILE_PATHS)\b"
_READS_STDIN = re.compile(r"\$\(\s*(cat\s*\)|jq\b(?![^\n]*(<|\s-\w*n)))|sys\.stdin")


_CHAIN = re.compile(r"[;&|\n]")
_ANCHORED = re.compile(r"[\"' ]\^\w|\.startswith\(|re\.match\(")


def misreadings(project: Project, hook: HookRun) -> Iterator[Finding]:
    """Ways to look for the payload where it is not."""
    handler = project.handler_of(hook)
    code = re.sub(r"(?m)^\s*#.*$", "", source_of(project, handler)[1])
    invented = re.search(_INVENTED_VARIABLE, code)
    if invented and not re.search(rf"\b{invented[0]}\s*=", code):
        yield Finding(
            "logic",
            "payload read from a variable",
            place_in_source(project, handler, invented[0]),
            f"The hook reads the variable `{invented[0]}`, which Claude Code never sets.",
            "The event arrives as JSON on stdin.",
        )
    if len(_READS_STDIN.findall(code)) > 1:
        yield Finding(
            "logic",
            "stdin read twice",
            place_in_source(project, handler, _READS_STDIN.pattern),
            "The hook seems to read stdin twice, and a second read gets nothing.",
            "Read it once into a variable.",
        )
    if "tool_result" in code and "tool_response" in hook.payload:
        place = place_in_source(project, handler, "tool_result")
        problem = "The hook looks for `tool_result`, and the payload has no such field."
        yield Finding("logic", "wrong payload field", place, problem, "It is `tool_response`.")


def let_through(project: Project, hook: HookRun) -> Finding:
    place = place_in_source(project, project.handler_of(hook))
    if hook.specific.get("permissionDecision") == "allow":
        problem = "Your hook fired and answered `allow`, which also skips the permission prompt."
        fix = "Compare its test with this call's payload. For no objection, print nothing."
    elif hook.kind != "command":
        problem = f"Your `{hook.kind}` handler answered {quote(hook.stdout or '{}')}: no objection."
        fix = "The wiring works, so compare the server's test with this call's payload."
        place = Place()
    elif said := (hook.stderr or hook.stdout).strip():
        problem = f"Your hook fired and printed {quote(said)}, but it exited 0 with no refusal."
        fix = "Words alone block nothing: that takes exit 2 or a JSON denial."
    else:
        problem = 'Your hook fired, printed nothing and exited 0, which means "no objection".'
        fix = "The wiring works, so compare its test with this call's payload."
        source = source_of(project, project.handler_of(hook))[1]
        splits_it_up = re.search(r"shlex|\.split\(", source)
        if _CHAIN.search(_command_in(hook)) and _ANCHORED.search(source) and not splits_it_up:
            fix = "Its test looks only at the start of the line, and this line is a chain."
    return Finding("logic", "guard lets the call through", place, problem, fix)


def overreached(project: Project, hook: HookRun) -> Finding:
    said = f" and said {quote(hook.words[0])}" if hook.words else ""
    fix = "Its test catches more than it should: compare it with this call's payload."
    source = source_of(project, project.handler_of(hook))[1]
    if _CHAIN.search(_command_in(hook)) and re.search(r"\w ?\.[*+] ?[-\w]", source):
        fix += " A `.*` in a pattern runs on past `&&` or `;`, into the next command."
    if re.search(r"except( BaseException.*)?:", source) and "exit(" in source:
        fix = "A bare `except:` catches `sys.exit` too. Write `except Exception`."
    return Finding(
        "logic",
        "guard blocks too much",
        place_in_source(project, project.handler_of(hook)) if hook.kind == "command" else Place(),
        f"Your hook refused it{said}.",
        fix,
    )


def _command_in(hook: HookRun) -> str:
    tool_input = hook.payload.get("tool_input")
    return str(tool_input.get("command", "")) if isinstance(tool_input, dict) else ""
