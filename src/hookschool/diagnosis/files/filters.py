"""What is wrong with one handler's matcher or `if` rule."""

import re
from collections.abc import Iterator

from hookschool.diagnosis.events import WITHOUT_MATCHER
from hookschool.harness import EVERYDAY_TOOLS, TOOL_EVENTS
from hookschool.project.finding import Finding, quote
from hookschool.project.handler import Handler
from hookschool.project.matching import (
    covers,
    is_a_pattern,
    is_a_rule,
    is_several_rules,
    names_in,
)
from hookschool.project.project import Project

_TOOLS = (*EVERYDAY_TOOLS, "Glob", "Grep", "WebFetch", "WebSearch")
_VALUES = {
    "SessionStart": ("startup", "resume", "clear", "compact", "fork"),
    "SessionEnd": ("clear", "resume", "logout", "prompt_input_exit", "other"),
    "PreCompact": ("manual", "auto"),
    "PostCompact": ("manual", "auto"),
}


def dead_matchers(project: Project) -> Iterator[Finding]:
    """Matchers and `if` rules that nothing could ever fit."""
    for handler in project.handlers:
        if "if" in handler.group:
            yield _misplaced_rule(handler)
        on_a_tool = handler.event in TOOL_EVENTS
        rule = str(handler.config.get("if", ""))
        if "if" in handler.config and (
            not (on_a_tool and is_a_rule(rule)) or is_several_rules(rule)
        ):
            yield rule_missed(handler)
        values = _VALUES.get(handler.event, ("",))
        if project.is_invalid(handler.matcher) and handler.event not in WITHOUT_MATCHER:
            yield invalid_matcher(handler)
        elif on_a_tool:
            yield from _dead_tool_matcher(handler)
        elif not any(covers(handler.matcher, value) for value in values):
            yield matcher_missed(handler, values[0])


def invalid_matcher(handler: Handler) -> Finding:
    problem = f"The matcher {quote(handler.matcher)} can match nothing."
    fix = "It is no list of names, and no valid regular expression in JavaScript either."
    if handler.matcher.startswith("(?"):
        fix += " Flags such as `(?i)` do not exist there."
    return Finding("match", "matcher never fired", handler.place("matcher"), problem, fix)


def _dead_tool_matcher(handler: Handler) -> Iterator[Finding]:
    matcher = handler.matcher
    if rule := re.match(r"([A-Z]\w+)\((?![|?)])[^)]*[\w:/ ][^)]*\)(\||$)", matcher):
        if rule[1] in _TOOLS and not any(covers(matcher, tool) for tool in _TOOLS):
            yield matcher_missed(handler, rule[1])
    elif re.search(r"^\s*tool\s*==|^[A-Z]\w+:", matcher):
        problem = f"The matcher {quote(matcher)} can match no tool's name."
        fix = "It is a list of names or a regular expression. Test arguments with `if`."
        yield Finding("match", "matcher never fired", handler.place("matcher"), problem, fix)
    for name in names_in(matcher):
        meant = [tool for tool in _TOOLS if tool.lower() == name.lower()]
        if re.fullmatch(r"mcp__(?!.*__).+", name):
            yield matcher_missed(handler, f"{name}__some_tool")
        elif " " in name:
            yield matcher_missed(handler, name.split()[0])
        elif meant and not covers(matcher, meant[0]):
            yield matcher_missed(handler, meant[0])


def _misplaced_rule(handler: Handler) -> Finding:
    problem = "`if` is on the matcher group, where it is ignored."
    fix = "Put it in the handler, beside `command`."
    return Finding("match", "`if` in the wrong place", handler.place("if"), problem, fix)


def rule_missed(handler: Handler, tool: str = "") -> Finding:
    rule = str(handler.config["if"]).strip()
    named, _, pattern = rule.partition("(")
    problem = f"The matcher fits, but the `if` rule {quote(rule)} does not match this call."
    if handler.event not in TOOL_EVENTS:
        problem = f"`if` works on tool events only, so on `{handler.event}` the hook never runs."
        fix = "Remove it."
    elif not is_a_rule(rule):
        problem = f"The `if` value {quote(rule)} is not a permission rule, so nothing matches it."
        fix = "A rule is `Tool(pattern)`, such as `Bash(npm *)`."
    elif is_several_rules(rule):
        problem = f"The `if` value {quote(rule)} is read as one rule, which nothing matches."
        fix = "`if` holds one rule. For several, write a handler for each."
    elif tool and named != tool:
        fix = f"The rule is for {quote(named)}, and this call is to {quote(tool)}."
    elif named != "Bash":
        fix = "Widen it, or let the script decide."
    elif re.search(r"\.\*\)| \.\*|^\^|\\[sbw]", pattern):
        fix = "A rule is not a regular expression. Its only wildcard is `*`."
    elif "*" not in pattern:
        fix = "Without a `*`, a rule matches that exact command and no other."
    else:
        fix = "A rule matches a command from its start. Widen it, or let the script decide."
    return Finding("match", "`if` rule does not match", handler.place("if"), problem, fix)


def matcher_missed(handler: Handler, subject: str) -> Finding:
    seen = "the tool's name" if handler.event in TOOL_EVENTS else "this value"
    problem = (
        f"Your hook never fired. Its matcher is {quote(handler.matcher)}, "
        f"and a matcher is tested against {seen}: {quote(subject)}."
    )
    fix = _advice_on(handler, subject)
    return Finding("match", "matcher never fired", handler.place("matcher"), problem, fix)


def _advice_on(handler: Handler, subject: str) -> str:
    matcher, names = handler.matcher, names_in(handler.matcher)
    if covers(matcher.lower(), subject.lower()):
        return "Matchers are case-sensitive."
    if any(subject in name.split() for name in names):
        return "Separate names with `|` or `,`. A space does not separate them."
    if re.match(rf"{re.escape(subject)}\(.*\)$", matcher):
        return (
            "That is a permission rule. It belongs in the handler's `if` field, not in a matcher."
        )
    if not is_a_pattern(matcher):
        return "That is no list of names, and no valid regular expression either."
    if handler.event not in TOOL_EVENTS:
        values = ", ".join(map(quote, _VALUES.get(handler.event, ())))
        listed = f" This event's values are {values}." if values else ""
        if names and set(names) <= set(_VALUES.get(handler.event, ())):
            return (
                "Name every value that the hook is for, with `|` between them, "
                f"or leave the matcher out.{listed}"
            )
        return f"Name that value, or leave the matcher out.{listed}"
    if subject.startswith("mcp__") and re.search(r"(?i)mcp|_", matcher):
        return _advice_on_mcp(matcher, subject)
    if part := next((name for name in names if name and name in subject), None):
        return f"A plain name has to be the whole name, and {quote(part)} is only a part of it."
    if names and set(names) <= set(_TOOLS):
        return "That is not on the list, so name every tool that the hook is for."
    if names:
        return "It is a list of whole tool names, and never sees the command or the file."
    if subject in matcher and re.search(rf"{re.escape(subject)}[^|)$]", matcher):
        return "Nothing follows the name: a matcher never sees the command or the file."
    return "As a regular expression, it matches nowhere in that name."


def _advice_on_mcp(matcher: str, tool: str) -> str:
    prefix, names = "__".join(tool.split("__")[:2]) + "__", names_in(matcher)
    if prefix.removesuffix("__") in names:
        return "A plain name has to be the whole name. For all of a server's tools, add `__.*`."
    if prefix in names:
        return "A plain name has to be the whole name. End it with `.*` to match a prefix."
    if any(name.startswith(prefix) for name in names):
        return "A list of names goes stale. Match the part that all of the server's tools share."
    if f"{prefix}*" in matcher:
        return "In a regular expression, `*` repeats the character before it. Any text is `.*`."
    if prefix in matcher:
        return "The server's part fits, and what the pattern asks for beyond it does not."
    return (
        "Compare the two letter by letter. The name is `mcp__SERVER__TOOL`, "
        "with two underscores on each side of the server's name."
    )


def matcher_too_wide(handler: Handler, tool: str) -> Finding:
    if handler.matcher in ("", "*"):
        problem = "A matcher that is `*`, empty or missing matches every tool."
    elif names_in(handler.matcher):
        problem = f"The matcher {quote(handler.matcher)} names it."
    else:
        problem = (
            f"The matcher {quote(handler.matcher)} is a regular expression, "
            f"and it only has to match somewhere inside {quote(tool)}."
        )
    fix = "Narrow it to the tools that the hook is for."
    return Finding("match", "matcher too wide", handler.place("matcher"), problem, fix)


def rule_too_wide(handler: Handler) -> Finding:
    """Why a handler started for a command that it is not meant for."""
    rule = str(handler.config.get("if") or "")
    if not rule and "if" in handler.group:
        return _misplaced_rule(handler)
    problem = f"The rule {quote(rule)} fits it."
    if not rule:
        problem = (
            "That handler has no `if` of its own, beside `command`, so it starts for every call "
            "that its matcher lets through."
        )
        fix = "A test inside the command would come too late."
    elif re.search(r"\w\*", rule):
        fix = "`*` stands for any text, even the rest of a word."
    elif "(*" in rule:
        fix = "A `*` at the start stands for any text, even another program's name."
    else:
        fix = "Narrow it to the commands that the hook is for."
    return Finding("match", "`if` rule too wide", handler.place("if"), problem, fix)
