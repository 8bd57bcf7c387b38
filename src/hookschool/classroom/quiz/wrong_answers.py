"""Texts that a student who has not read the code might take for what it says."""

import re
from collections import defaultdict
from collections.abc import Iterator

from hookschool.classroom.quiz.code import Code, active

_VALUE = re.compile(r"""\s*(\S.*?[:=(] ?)["']([^"'{}\\$]{2,80})["']""")


def near_misses(text: str, code: Code) -> Iterator[str]:
    """With a value that the code has elsewhere in the same role, or with a number off by one."""
    roles = defaultdict(list)
    for lines in code.values():
        for _, line in active(lines):
            if found := _VALUE.match(line):
                roles[found[1]].append(found[2])
    for values in roles.values():
        for value in (each for each in values if each in text):
            yield from (text.replace(value, other, 1) for other in values if other != value)
    for found in list(re.finditer(r"(?<![\w.])\d{1,2}(?![\w.])", text))[:2]:
        for number in {int(found[0]) + 1, abs(int(found[0]) - 1)}:
            yield f"{text[: found.start()]}{number}{text[found.end() :]}"
