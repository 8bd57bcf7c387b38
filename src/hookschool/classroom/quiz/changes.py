"""Small changes to one line, in any language. Those that are likely to matter come first."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hookschool.classroom.quiz.code import Code, active
from hookschool.classroom.quiz.findings import Change, Effect
from hookschool.grading import Picker
from hookschool.harness import File, Files


class _Rule(NamedTuple):
    pattern: str
    new: str
    promise: int  # how likely it is to change some actions, and to leave others alone
    fate: str = ""  # of the only actions that it can change


class Expected(NamedTuple):
    """A call, and what probably comes of it."""

    text: str
    effect: Effect


class _Edit(NamedTuple):
    promise: int
    found: re.Match[str]
    new: str
    reach: frozenset[int] = frozenset()  # the calls that it probably changes


_OVERLAP = 3  # what it takes off a change's promise to reach a call that an earlier one did
_RULES = (
    _Rule(r"(?:(?<=[eE]xit[ (])|(?<=return ))2\b", "1", 5, "block"),
    _Rule(r"""(?<=["'])deny(?=\\?["'](?!\s*:))""", "ask", 5, "block"),
    _Rule(r"""(?<=["'])ask(?=\\?["'](?!\s*:))""", "deny", 5, "ask"),
    _Rule(r"(?<![=!])==(?!=)", "!=", 3),
    _Rule(r"!=(?!=)", "==", 3),
    _Rule(r"===", "!==", 3),
    _Rule(r">=", ">", 5),
    _Rule(r"<=", "<", 5),
    _Rule(r"-eq\b", "-ne", 3),
    _Rule(r"-ne\b", "-eq", 3),
    _Rule(r"-ge\b", "-gt", 5),
    _Rule(r"&&", "||", 2),
    _Rule(r"\|\|", "&&", 2),
    _Rule(r"\bPostToolUse\b", "PostToolUseFailure", 3),
    _Rule(r"\bPreToolUse\b", "PostToolUse", 2),
    _Rule(r"\bPostToolUseFailure\b", "PostToolUse", 3),
)
_RULES_FOR_A_CONDITION = (
    _Rule(r"\bnot in\b", "in", 4),
    _Rule(r"(?<!not )\bin\b", "not in", 4),
    _Rule(r"\bif not\b", "if", 3),
    _Rule(r"\band\b", "or", 4),
    _Rule(r"\bor\b", "and", 4),
)
_CONDITION = re.compile(
    r"\s*(el)?if\b(?!.*\bfor\b)|\s*(return|\w+ =) (?!.*(\bfor\b|[\"'].* .*[\"']))"
)
_LEFT_ALONE = re.compile(r"\b(while|until|import|__name__|timeout|HOOKSCHOOL_RUN)\b")
_QUOTED = re.compile(r"""(["'])(?:\\.|(?!\1).)*\1""")
_WORD = re.compile(r"(?<![A-Za-z0-9\\])(?<![A-Z]_)[A-Za-z][A-Za-z0-9]++(?!_[A-Z])")
_NUMBER = re.compile(r"(?<![\w.$&-])\d{1,6}(\.\d{1,6})?(?![\w.>])")


def changes_to(
    code: Code, files: Files, calls: Sequence[Expected], pick: Picker
) -> Iterator[Change]:
    """At most one for each line. Questions need changes that alter different calls."""
    has_script = not all(map(needs_a_restart, code))
    left = []
    for name, lines in code.items():
        cost = 3 if has_script and needs_a_restart(name) else 0
        for number, line in active(lines):
            for promise, found, new, reach in _edits(name, line, calls):
                change = Change(name, number, found[0], new, found.start())
                left.append((promise - cost + pick.between(0, 30) / 10, change, reach))
    taken, reached = set(), set[int]()
    while left:
        best = max(left, key=lambda each: each[0] - _OVERLAP * bool(each[2] & reached))
        left.remove(best)
        _, change, reach = best
        if change.key not in taken and _is_well_formed(change, files):
            taken.add(change.key)
            reached |= reach
            yield change


def needs_a_restart(name: str) -> bool:
    """Claude Code reads these as it starts, and a script each time that it runs it."""
    return name.endswith((".json", ".md"))


def changed_text(change: Change, file: File) -> str:
    """Line endings and a BOM stay, since they may be why the code does what it does."""
    text = file.data.decode()
    bom = "\ufeff" if text.startswith("\ufeff") else ""
    lines = text.removeprefix(bom).split("\n")
    lines[change.line - 1] = changed_line(change, lines[change.line - 1])
    return bom + "\n".join(lines)


def changed_line(change: Change, line: str) -> str:
    return line[: change.column] + change.new + line[change.column + len(change.old) :]


def _edits(name: str, line: str, calls: Sequence[Expected]) -> Iterator[_Edit]:
    if _LEFT_ALONE.search(line):
        return
    if name.endswith(".py"):
        line = re.sub(r"\s+# .*", "", line)
    quoted = [range(*found.span()) for found in _QUOTED.finditer(line)]

    def is_quoted(found: re.Match[str]) -> bool:
        return any(found.start() in span for span in quoted)

    for rule in _RULES:
        reach = frozenset(at for at, call in enumerate(calls) if call.effect.fate == rule.fate)
        for found in re.finditer(rule.pattern, line):
            yield _Edit(rule.promise, found, rule.new, reach)
    for rule in _RULES_FOR_A_CONDITION if _CONDITION.match(line) else ():
        for found in re.finditer(rule.pattern, line):
            if not is_quoted(found):
                yield _Edit(rule.promise, found, rule.new)
    for found in _WORD.finditer(line):
        having = [at for at, call in enumerate(calls) if found[0] in _WORD.findall(call.text)]
        if 0 < len(having) < len(calls) and (is_quoted(found) or not name.endswith(".py")):
            # Where the code does nothing, it seldom does more for want of a word.
            reach = frozenset(at for at in having if calls[at].effect.is_an_act)
            yield _Edit(5 if reach else 3, found, "other", reach)
        elif (
            is_quoted(found) and re.fullmatch(r'\s*"[A-Z_]+": "\w+",?', line) and found[0].islower()
        ):
            yield _Edit(5, found, "other")  # a variable's value, in settings
    for found in _NUMBER.finditer(line):
        is_a_limit = re.search(r"(?i)max|budget|turns|rounds|limit", line[: found.start()])
        more = f"{2 * float(found[0]):g}" if found[1] else str(int(found[0]) + 1)
        if float(more) != float(found[0]):
            yield _Edit(7 if is_a_limit else 2, found, more)


def _is_well_formed(change: Change, files: Files) -> bool:
    try:
        text = changed_text(change, files[change.file]).removeprefix("\ufeff")
        if change.file.endswith(".json"):
            json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
