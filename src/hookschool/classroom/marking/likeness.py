"""Digests that stay the same when only an answer's comments and spacing change."""

import re
from collections import Counter
from collections.abc import Mapping

from hookschool.course.editions import digest
from hookschool.harness import File, Files

# Of a student's own words and signs. About 15 lines: below it, answers are alike by nature.
LONG = 100
LONG_TEXT = 30  # words of a written answer

_TOKEN = re.compile(
    r"""(?P<remark>^[ \t]*(?:"{3}(?s:.{0,5000}?)"{3}|'{3}(?s:.{0,5000}?)'{3})[ \t]*$"""
    r"""|(?<![$\{])\#.*)"""
    r"""|"(?:\\.|[^"\\\n]){0,500}"|'(?:\\.|[^'\\\n]){0,500}'|\w+|\S""",
    re.MULTILINE,
)
_MOST_CHARACTERS = 100_000


def _tokens(file: File) -> list[str]:
    text = file.text[:_MOST_CHARACTERS].replace("\r", "")
    return [found[0] for found in _TOKEN.finditer(text) if not found["remark"]]


def _digest(tokens: list[str]) -> str:
    return digest("".join("".join(tokens).split()).encode())


def likeness(files: Files) -> str:
    return _digest(sorted(_digest(_tokens(file)) for file in files.values()))


def long_files(files: Files, starter: Files) -> dict[str, str]:
    """By name. Not the starter's words, a solution's notes, or settings, which hardly differ."""
    given = Counter(token for file in starter.values() for token in _tokens(file))
    written = {
        name: _tokens(file)
        for name, file in files.items()
        if not name.endswith((".json", "WHY.md")) and b"\0" not in file.data
    }
    return {
        name: _digest(tokens)
        for name, tokens in written.items()
        if (Counter(tokens) - given).total() >= LONG
    }


def long_texts(texts: Mapping[str, str]) -> dict[str, str]:
    """By written task. Only the words count, and not their case."""
    words = {task: re.findall(r"\w+", text.casefold()) for task, text in texts.items()}
    return {task: _digest(own) for task, own in words.items() if len(own) >= LONG_TEXT}
