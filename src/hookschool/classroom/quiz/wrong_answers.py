"""Texts that a student who has not read the code might take for what it says."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from hookschool.classroom.quiz.code import Code, active
from hookschool.harness import PROJECT

_VALUE = re.compile(r"""\s*(\S.*?[:=(] ?)["']([^"'{}\\$]{2,80})["']""")
_PATH = re.compile(r"(?<![\w/.-])/?(?:[\w.-]+/)+([\w-]+\.\w+)")


def near_misses(text: str, code: Code, others: Sequence[str]) -> Iterator[str]:
    """`others` are texts whose first word might be taken for this one's."""
    if rest := text.partition(" ")[2]:
        yield from (f"{other.split()[0]} {rest}" for other in others if other)
    if path := _PATH.search(text):
        inside = path[0].removeprefix(f"{PROJECT}/")
        for spelling in (inside, f"{PROJECT}/{inside.lstrip('/')}", path[1]):
            yield text.replace(path[0], spelling, 1)
    yield from _with_another_value(text, code)
    for found in list(re.finditer(r"(?<![\w.])\d{1,2}(?![\w.])", text))[:2]:
        for number in (int(found[0]) + 1, abs(int(found[0]) - 1)):
            yield f"{text[: found.start()]}{number}{text[found.end() :]}"


def _with_another_value(text: str, code: Code) -> Iterator[str]:
    """One that the code has elsewhere in the same role, such as in another settings file."""
    roles = defaultdict(list)
    for lines in code.values():
        for _, line in active(lines):
            if found := _VALUE.match(line):
                roles[found[1]].append(found[2])
    for values in roles.values():
        for value in (each for each in values if each in text):
            yield from (text.replace(value, other, 1) for other in values if other != value)
