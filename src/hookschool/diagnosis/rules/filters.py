"""What is wrong with a handler's matcher or `if` rule."""

import re
from collections.abc import Iterator

from hookschool.diagnosis.rule import (
    SURVEY,
    Example,
    Fault,
    Stage,
    handler_rule,
    hook_rule,
    idle_rule,
    project_rule,
)
from hookschool.diagnosis.scene import Fired, Idle, Listed
from hookschool.harness import EVERYDAY_TOOLS
from hookschool.knowledge.events import TOOL_EVENTS, Trait, facts_of, has
from hookschool.project import Handler, Project, covers, quote, why_off
from hookschool.project.matching import (
    is_a_pattern,
    is_a_rule,
    is_invalid,
    is_several_rules,
    names_in,
)

_NEVER_FIRED = "matcher never fired"
_NO_MATCH = "`if` rule does not match"
_TOOLS = (*EVERYDAY_TOOLS, "Glob", "Grep", "WebFetch", "WebSearch")
_NO_SUCH_KEY = {
    "matcher": "It belongs to the group, beside `hooks`.",
    "env": "Set variables in the command, or under `env` at the top of the settings.",
    "cwd": "Start the command with `cd`.",
}
_IF_ON_THE_GROUP = {"if": "Bash(git *)", "hooks": [{"type": "command", "command": ":"}]}
_IN_A_SKILL = "---\nhooks:\n  PreToolUse: [{hooks: [{type: command, command: exit 2}]}]\n---\n"


@project_rule(
    "`if` in the wrong place",
    "match",
    Stage.IDLE,
    Example("", settings={"hooks": {"PreToolUse": [_IF_ON_THE_GROUP]}}),
    only=SURVEY,
)
def rule_on_the_group(project: Project) -> Iterator[Fault]:
    return (_misplaced_rule(handler) for handler in project.handlers if "if" in handler.group)


@project_rule(_NO_MATCH, "match", Stage.IDLE, Example(":", entry={"if": "git *"}), only=SURVEY)
def dead_rule(project: Project) -> Iterator[Fault]:
    for handler in (each for each in project.handlers if "if" in each.config):
        rule = str(handler.config["if"])
        if handler.event not in TOOL_EVENTS or not is_a_rule(rule) or is_several_rules(rule):
            yield _rule_missed(handler)


@project_rule(
    _NEVER_FIRED, "match", Stage.IDLE, Example(":", entry={"matcher": "bash"}), only=SURVEY
)
def dead_matcher(project: Project) -> Iterator[Fault]:
    for handler in project.handlers:
        subjects = facts_of(handler.event).subjects
        if is_invalid(handler.matcher) and not has(handler.event, Trait.NO_MATCHER):
            yield _invalid_matcher(handler)
        elif handler.event in TOOL_EVENTS:
            yield from _dead_tool_matcher(handler)
        elif subjects and not any(covers(handler.matcher, subject) for subject in subjects):
            yield _matcher_missed(handler, subjects[0])


@idle_rule(_NO_MATCH, "match", Stage.IDLE, Example("exit 2", entry={"if": "Bash(git *)"}))
def rule_missed(idle: Idle) -> Iterator[Fault]:
    if "if" in idle.handler.config and covers(idle.handler.matcher, idle.subject):
        yield _rule_missed(idle.handler, idle.subject)


@idle_rule(
    "hook is not active",
    "match",
    Stage.IDLE,
    Example("", files={".claude/skills/ship/SKILL.md": _IN_A_SKILL}),
)
def not_active(idle: Idle) -> Iterator[Fault]:
    handler, source = idle.handler, idle.handler.source
    is_due = covers(handler.matcher, idle.subject) and not why_off(idle.project, handler)
    if is_due and source.kind not in ("settings", "plugin"):
        key = "subagent" if source.kind == "agent" else "prompt"
        value = source.name if source.kind == "agent" else f"/{source.name}"
        fix = f'Move it to the settings, or give the case `{key} = "{value}"`.'
        yield Fault(handler.place(), f"This hook is in force only {source.active}.", fix)


@idle_rule(_NEVER_FIRED, "match", Stage.IDLE, Example("exit 2", entry={"matcher": "Write"}))
def matcher_missed(idle: Idle) -> Iterator[Fault]:
    if is_invalid(idle.handler.matcher):
        yield _invalid_matcher(idle.handler)
    elif not covers(idle.handler.matcher, idle.subject):
        yield _matcher_missed(idle.handler, idle.subject)


def has_an_ignored_filter(listed: Listed) -> bool:
    return any(ignored_matcher(listed)) or "matcher" in listed.handler.config


@handler_rule(
    "matcher is ignored",
    "match",
    Stage.SUSPECT,
    Example(":", event="UserPromptSubmit", entry={"matcher": "ship"}),
    only=(*SURVEY, "allow", "not_tell", "file"),
)
def ignored_matcher(listed: Listed) -> Iterator[Fault]:
    handler = listed.handler
    prompt = listed.hook.payload.get("prompt") if isinstance(listed, Fired) else None
    would_fit = prompt and covers(f"(?:{handler.matcher})", str(prompt))
    is_a_filter = handler.matcher not in ("", "*", ".*")
    if is_a_filter and has(handler.event, Trait.NO_MATCHER) and not would_fit:
        problem = f"`{handler.event}` takes no matcher, so this hook runs every time."
        fix = "Remove the matcher, and let the hook test the payload."
        yield Fault(handler.place("matcher"), problem, fix)


@handler_rule(
    "handler key is ignored",
    "settings",
    Stage.SUSPECT,
    Example(":", entry={"cwd": "app"}),
    also=SURVEY,
)
def ignored_handler_key(listed: Listed) -> Iterator[Fault]:
    for key in filter(listed.handler.config.__contains__, _NO_SUCH_KEY):
        problem = f"`{key}` means nothing in a handler, and Claude Code ignores it."
        yield Fault(listed.handler.place(key), problem, _NO_SUCH_KEY[key])


def _invalid_matcher(handler: Handler) -> Fault:
    problem = f"The matcher {quote(handler.matcher)} can match nothing."
    fix = "It is no list of names, and no valid regular expression in JavaScript either."
    if handler.matcher.startswith("(?"):
        fix += " Flags such as `(?i)` do not exist there."
    return Fault(handler.place("matcher"), problem, fix)


def _dead_tool_matcher(handler: Handler) -> Iterator[Fault]:
    matcher = handler.matcher
    if rule := re.match(r"([A-Z]\w+)\((?![|?)])[^)]*[\w:/ ][^)]*\)(\||$)", matcher):
        if rule[1] in _TOOLS and not any(covers(matcher, tool) for tool in _TOOLS):
            yield _matcher_missed(handler, rule[1])
    elif re.search(r"^\s*tool\s*==|^[A-Z]\w+:", matcher):
        problem = f"The matcher {quote(matcher)} can match no tool's name."
        fix = "It is a list of names or a regular expression. Test arguments with `if`."
        yield Fault(handler.place("matcher"), problem, fix)
    for name in names_in(matcher):
        meant = [tool for tool in _TOOLS if tool.lower() == name.lower()]
        if re.fullmatch(r"mcp__(?!.*__).+", name):
            yield _matcher_missed(handler, f"{name}__some_tool")
        elif " " in name:
            yield _matcher_missed(handler, name.split()[0])
        elif meant and not covers(matcher, meant[0]):
            yield _matcher_missed(handler, meant[0])


def _misplaced_rule(handler: Handler) -> Fault:
    problem = "`if` is on the matcher group, where it is ignored."
    fix = "Put it in the handler, beside `command`."
    return Fault(handler.place("if"), problem, fix)


def _rule_missed(handler: Handler, tool: str = "") -> Fault:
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
    return Fault(handler.place("if"), problem, fix)


def _matcher_missed(handler: Handler, subject: str) -> Fault:
    seen = "the tool's name" if handler.event in TOOL_EVENTS else "this value"
    problem = (
        f"Your hook never fired. Its matcher is {quote(handler.matcher)}, "
        f"and a matcher is tested against {seen}: {quote(subject)}."
    )
    fix = _advice_on(handler, subject)
    return Fault(handler.place("matcher"), problem, fix)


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
        values = ", ".join(map(quote, facts_of(handler.event).subjects))
        listed = f" This event's values are {values}." if values else ""
        if names and set(names) <= set(facts_of(handler.event).subjects):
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


@hook_rule("matcher too wide", "match", Stage.OUTCOME, Example(":"), only=["skip_tool"])
def matcher_too_wide(fired: Fired) -> Iterator[Fault]:
    handler, tool = fired.handler, fired.hook.subject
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
    yield Fault(handler.place("matcher"), problem, fix)


@handler_rule(
    "`if` in the wrong place",
    "match",
    Stage.OUTCOME,
    Example("", settings={"hooks": {"PreToolUse": [_IF_ON_THE_GROUP]}}),
    only=["skip_call"],
)
def rule_on_the_group_was_ignored(listed: Listed) -> Iterator[Fault]:
    if "if" in listed.handler.group and not listed.handler.config.get("if"):
        yield _misplaced_rule(listed.handler)


@handler_rule("`if` rule too wide", "match", Stage.OUTCOME, Example(":"), only=["skip_call"])
def rule_too_wide(listed: Listed) -> Iterator[Fault]:
    handler = listed.handler
    rule = str(handler.config.get("if") or "")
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
    yield Fault(handler.place("if"), problem, fix)
