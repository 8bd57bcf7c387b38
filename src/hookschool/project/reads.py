"""The fields that a script looks for in the payload."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from hookschool.project.shell import Command, commands_in

_STDIN = r"sys\.stdin|readFileSync\((?:0|['\"]/dev/stdin)|stdin\.text\(|process\.stdin"
_KEY = r"""\[\s*\\?["'](\w+)\\?["']\s*\]|\.get\(\s*\\?["'](\w+)\\?["'][^()]*\)"""
_PROPERTY = r"\??\.(?!get\()([a-z]\w*)\b(?!\()"
# Where a jq filter starts afresh from the payload.
_JQ_PATH = re.compile(r"(?:^\s*[(\[]?|//\s*|\\\(|[,:]\s*)((?:\.[A-Za-z_]\w*\??)+)")
_MOST_FOLLOWED = 40  # variables that hold a part of the payload


class Read(NamedTuple):
    path: tuple[str, ...]
    line: int


def reads_in(code: str) -> list[Read]:
    """Only what is plainly read from the payload, in Python, JavaScript or jq."""
    of_objects = [Read(path, code.count("\n", 0, at) + 1) for path, at in _object_reads(code)]
    return [read for read in (*_jq_reads(code), *of_objects) if read.path]


def _jq_reads(code: str) -> Iterator[Read]:
    saved = re.findall(r"\b(\w+)=\"?\$\(\s*(?:cat(?: -)?|< */dev/stdin)[\s)]", code)
    for command in commands_in(code) if "jq" in code else ():
        operands = [word for word in command.words[1:] if not word.startswith("-")]
        if command.program == "jq" and len(operands) == 1 and _gets_the_payload(command, saved):
            for path in _JQ_PATH.findall(operands[0].partition("|")[0]):
                yield Read(tuple(re.findall(r"\w+", path)), command.line)


def _gets_the_payload(command: Command, saved: list[str]) -> bool:
    """`saved` names the variables that hold all of stdin."""
    sources = [target for operator, target in command.redirects if operator.startswith("<")]
    if feeder := command.fed_by:
        sources = [] if feeder.words == ["cat"] else feeder.words[-1:]
    return all(source[:1] == "$" and source.strip("${}") in saved for source in sources)


def _object_reads(code: str) -> Iterator[tuple[tuple[str, ...], int]]:
    if not re.search(_STDIN, code):
        return
    raw = re.findall(rf"\b(\w+)\s*=.*(?:{_STDIN})|\b(\w+) \+= (?:chunk|data|[cd])\b", code)
    text = "|".join([_STDIN, *(rf"\b{first or second}\b" for first, second in raw)])
    parsed = (
        rf"(?:json\.loads?|JSON\.parse)\((?=[^\n]{{0,30}}?(?:{text}))(?:[^()\n]|\([^()\n]*\))*\)"
    )
    step = f"{_KEY}|{_PROPERTY}" if "JSON.parse" in code else _KEY
    holders: list[tuple[str, tuple[str, ...]]] = [(parsed, ())]
    named: set[str] = set()
    for holder, start in holders:  # it grows with each variable that is given a part
        chain = rf"(?:\b(?P<name>\w+)\s*=\s*\(?)?(?<![\w.]){holder}(?P<chain>(?:{step})*)"
        for use in re.finditer(chain + r"(?P<rest>\s*=(?!=)|\.\w+\()?", code):
            keys = ("".join(groups) for groups in re.findall(step, use["chain"]))
            path = (*start, *keys)
            if use["chain"] and not (use["rest"] or "").endswith("="):
                yield path, use.start("chain")
            if (
                use["name"]
                and use["name"] not in named
                and not use["rest"]
                and len(named) < _MOST_FOLLOWED
            ):
                named.add(use["name"])
                holders.append((rf"{use['name']}\b", path))


def unanswered(reads: list[Read], payload: dict[str, Any]) -> Iterator[tuple[Read, int]]:
    """Each with the depth at which it fails, unless its line tries another field that is there."""
    depths = {read: _missing_at(payload, read.path) for read in reads}
    answered = [read for read, depth in depths.items() if depth is None]
    for read, depth in depths.items():
        rivals = (each for each in answered if each.line == read.line)
        if depth is not None and not any(len(each.path) > depth for each in rivals):
            yield read, depth


def _missing_at(payload: Any, path: tuple[str, ...]) -> int | None:
    for depth, key in enumerate(path):
        holder = value_at(payload, path[:depth])
        if not isinstance(holder, dict):
            return None
        if key not in holder:
            return depth
    return None


def value_at(value: Any, path: tuple[str, ...]) -> Any:
    for key in path:
        value = value[key]
    return value
