"""Parse a TOML file, or say on which line it is wrong and what to do."""

import re
import tomllib
from pathlib import Path

from hookschool.manifests import limits
from hookschool.manifests.table import Refusal, Table

_USUAL_ADVICE = "Look for a missing quote, comma or bracket."
# Each may lack its end, so that no text is scanned twice.
_STRING_OR_COMMENT = re.compile(
    r'"""(?:[^"\\]|\\[\s\S]|"(?!""))*+"{0,5}'
    r"|'''(?:[^']|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]|\\.)*+"?'
    r"|'[^'\n]*+'?"
    r"|#.*"
)
# Refused before parsing: tomllib takes quadratic time on the first, and may crash on the second.
_EXCESSES = {
    rf"(?:\.[^.,=\n]*+){{{limits.MAX_DEPTH}}}": limits.TOO_DEEP,
    rf"(?<![\w-])[\w-]{{{limits.MAX_WORD + 1}}}": limits.TOO_LONG,
}


def read_toml(path: Path, refusal: Refusal, advice: str = _USUAL_ADVICE) -> Table:
    """`refusal` makes the error to raise. `advice` is for a slip of syntax that is not known."""
    with path.open("rb") as file:
        data = file.read(limits.MAX_BYTES + 1)
    if len(data) > limits.MAX_BYTES:
        raise refusal(path, 1, limits.TOO_BIG)
    try:
        text = re.sub("\r\n?", "\n", data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise refusal(path, line, "This text is not in UTF-8. Save it as UTF-8.") from None
    return parse_toml(text, path, refusal, advice)


def parse_toml(text: str, path: Path, refusal: Refusal, advice: str = _USUAL_ADVICE) -> Table:
    unquoted = _STRING_OR_COMMENT.sub(_emptied, text)
    for pattern, excess in _EXCESSES.items():
        if found := re.search(pattern, unquoted):
            raise refusal(path, unquoted.count("\n", 0, found.start()) + 1, excess)
    try:
        values = tomllib.loads(text)
    except RecursionError:
        raise refusal(path, 1, limits.TOO_DEEP) from None
    except tomllib.TOMLDecodeError as error:
        problem, _, where = str(error).rpartition(" (at ")
        lines = text.rstrip().split("\n")
        number = int(found[1]) if (found := re.match(r"line (\d+)", where)) else len(lines)
        advice = _advice_on("".join(lines[number - 1 : number])) or advice
        raise refusal(path, number, f"This is not valid TOML: {problem}. {advice}") from None
    if excess := limits.excess_in(values):
        raise refusal(path, 1, excess)
    return Table(path, values, refusal, _STRING_OR_COMMENT.sub(_if_short, text).split("\n"))


def _emptied(found: re.Match[str]) -> str:
    return '""' + "\n" * found[0].count("\n")


def _if_short(found: re.Match[str]) -> str:
    """A comment, or a string of several lines, may hold what looks like a key or a heading."""
    return _emptied(found) if found[0].startswith("#") or "\n" in found[0] else found[0]


def _advice_on(line: str) -> str:
    if re.search("[\u2018\u2019\u201c\u201d]", line):
        return "Use straight quotes, not curly ones."
    if "\N{NO-BREAK SPACE}" in line:
        return "The line holds a no-break space. Type an ordinary one."
    if line.startswith("```"):
        return "Remove the lines of backticks, which belong to the page that this was copied from."
    if "\\" in line:
        return "Put text with a backslash in single quotes."
    if re.match(r'\s*\w+\s*=\s*"(?!")[^"]*"[^"#]*"', line):
        return "Put text that holds double quotes in single quotes."
    return ""
