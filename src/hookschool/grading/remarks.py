"""Tell a remark, which explains an answer, from a hedge, which offers a second one."""

import re
from collections.abc import Callable

# Whether a text holds one of the things that the question could be answered with.
IsName = Callable[[str], object]

_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_CLAUSE_BREAK = re.compile(
    r"[()\[\];\n\N{EN DASH}\N{EM DASH}]|(?<!\S)(?:-+>?|\||//)(?!\S)|[.!?:](?!\S)"
    r"|\b(?=(?:because|since)\b)|,\s*(?=(?:as|but|it|not|so|where|which)\b)",
    re.IGNORECASE,
)
_ALTERNATIVE = re.compile(
    r"(?:^|,)\s*or\b|^\s*(?:[/&+]|and\b)"
    r"|\b(?:maybe|perhaps|possibly|if not|(?:could|may|might)(?: also)? be)\b",
    re.IGNORECASE,
)
_FILLER = re.compile(
    r"also|and|at|be|boundary|but|could|either|else|file|hooks?|i|in|is|it|it's|may|maybe|might|my"
    r"|on|or|otherwise|perhaps|possibly|probably|settings|sometimes|the|then|think|to|too|[/&]|",
    re.IGNORECASE,
)


def _words(text: str, is_name: IsName) -> list[str]:
    words = (word.strip("`'\"“”*?!") for word in re.split(r"[\s,]+", text))
    return [word for word in words if is_name(word) or not _FILLER.fullmatch(word)]


def offered_in(remark: str, is_name: IsName) -> list[str]:
    """The names that a remark puts forward, bare or as an alternative, and not just mentions."""
    offered: list[str] = []
    for clause in _CLAUSE_BREAK.split(remark):
        words = _words(clause, is_name)
        if not all(map(is_name, words)):
            alternatives = _ALTERNATIVE.split(clause)[1:]
            words = [word for text in alternatives for word in _words(text, is_name)[:1]]
        offered += filter(is_name, words)
    return offered


def without_remarks(text: str, is_name: IsName) -> str:
    """The first clause that names something, and every name that a remark puts forward."""
    clauses = _CLAUSE_BREAK.split(_BRACKETED.sub(" ", text))
    for at, clause in enumerate(clauses):
        if is_name(clause):
            remarks = "\n".join([*clauses[at + 1 :], *_BRACKETED.findall(text)])
            return " ".join([clause, *offered_in(remarks, is_name)])
    return text
