"""How Claude Code reads a matcher and an `if` rule. This explains verdicts, and decides none."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from regress import Regex


def names_in(matcher: str) -> list[str]:
    """A matcher's exact names. Empty if it is a regular expression, or matches everything."""
    if not re.fullmatch(r"[\w\- ,|]+", matcher):
        return []
    return re.split(r"\s*[|,]\s*", matcher.strip())


def covers(matcher: str, subject: str) -> bool:
    if matcher in ("", "*") or not subject:
        return True
    if names := names_in(matcher):
        return subject in names
    pattern = _compiled(matcher)
    return pattern is not None and pattern.find(subject) is not None


def is_a_pattern(matcher: str) -> bool:
    """Whether it is a valid regular expression in JavaScript."""
    return _compiled(matcher) is not None


def is_invalid(matcher: str) -> bool:
    """Whether it is meant as a regular expression, and is none."""
    return not (matcher in ("", "*") or names_in(matcher) or is_a_pattern(matcher))


@lru_cache(maxsize=256)
def _compiled(matcher: str) -> "Regex | None":
    import regress  # most matchers are plain names, and need no engine

    try:
        return regress.Regex(matcher)
    except (regress.RegressError, UnicodeError):
        return None


def is_several_rules(rule: str) -> bool:
    return re.search(r"\)\s*(\|\|?|,|&&|or\b|\s)\s*[A-Z]\w*\(", rule) is not None


def is_a_rule(rule: str) -> bool:
    return re.fullmatch(r"(?s)([A-Z]\w*|mcp__[\w*-]+)(\(.*\))?|\*?", rule.strip()) is not None
