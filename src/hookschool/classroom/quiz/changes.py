"""Small changes to one line, in any language. Those that are likely to matter come first."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hookschool.classroom.quiz.code import Code, active
from hookschool.classroom.quiz.findings import Change
from hookschool.grading import Picker
from hookschool.harness import File, Files


class _Rule(NamedTuple):
    pattern: str
    new: str
    promise: int  # how likely it is to change some actions, and to leave others alone


_RULES = (
    _Rule(r"(?:(?<=[eE]xit[ (])|(?<=return ))2\b", "1", 5),
    _Rule(r"""(?<=["'])deny(?=\\?["'](?!\s*:))""", "ask", 5),
    _Rule(r"""(?<=["'])ask(?=\\?["'](?!\s*:))""", "deny", 5),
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


def changes_to(code: Code, files: Files, steps: Sequence[str], pick: Picker) -> Iterator[Change]:
    """At most one for each line. `steps` are the texts of what the model does."""
    words = [set(_WORD.findall(step)) for step in steps]
    telling = set[str]().union(*words) - (set.intersection(*words) if words else set())
    has_script = not all(map(needs_a_restart, code))
    ranked = []
    for name, lines in code.items():
        cost = 3 if has_script and needs_a_restart(name) else 0
        for number, line in active(lines):
            for promise, found, new in _edits(name, line, telling):
                change = Change(name, number, found[0], new, found.start())
                ranked.append((promise - cost + pick.between(0, 30) / 10, change))
    taken = set()
    for _, change in sorted(ranked, key=lambda pair: -pair[0]):
        if (change.file, change.line) not in taken and _is_well_formed(change, files):
            taken.add((change.file, change.line))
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


def _edits(name: str, line: str, telling: set[str]) -> Iterator[tuple[int, re.Match[str], str]]:
    if _LEFT_ALONE.search(line):
        return
    if name.endswith(".py"):
        line = re.sub(r"\s+# .*", "", line)
    quoted = [range(*found.span()) for found in _QUOTED.finditer(line)]

    def is_quoted(found: re.Match[str]) -> bool:
        return any(found.start() in span for span in quoted)

    for rule in _RULES:
        for found in re.finditer(rule.pattern, line):
            yield rule.promise, found, rule.new
    for rule in _RULES_FOR_A_CONDITION if _CONDITION.match(line) else ():
        for found in re.finditer(rule.pattern, line):
            if not is_quoted(found):
                yield rule.promise, found, rule.new
    for found in _WORD.finditer(line):
        if found[0] in telling and (is_quoted(found) or not name.endswith(".py")):
            yield 5, found, "other"
        elif (
            is_quoted(found) and re.fullmatch(r'\s*"[A-Z_]+": "\w+",?', line) and found[0].islower()
        ):
            yield 5, found, "other"  # a variable's value, in settings
    for found in _NUMBER.finditer(line):
        is_a_limit = re.search(r"(?i)max|budget|turns|rounds|limit", line[: found.start()])
        more = f"{2 * float(found[0]):g}" if found[1] else str(int(found[0]) + 1)
        if float(more) != float(found[0]):
            yield (7 if is_a_limit else 2), found, more


def _is_well_formed(change: Change, files: Files) -> bool:
    try:
        text = changed_text(change, files[change.file]).removeprefix("\ufeff")
        if change.file.endswith(".json"):
            json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
