"""How Claude Code reads a matcher and an `if` rule. This explains verdicts, and decides none."""

import re
import warnings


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
    return is_a_pattern(matcher) and re.search(_for_python(matcher), subject) is not None


def is_a_pattern(matcher: str) -> bool:
    if re.match(r"\(\?[a-z]+\)", matcher):  # Python has flags such as `(?i)`, and JavaScript not
        return False
    try:
        with warnings.catch_warnings(action="ignore"):  # about Python's own future syntax
            re.compile(_for_python(matcher))
    except re.error:
        return False
    return True


def _for_python(matcher: str) -> str:
    return re.sub(r"\(\?<(?=\w)", "(?P<", matcher)


def is_several_rules(rule: str) -> bool:
    return re.search(r"\)\s*(\|\|?|,|&&|or\b|\s)\s*[A-Z]\w*\(", rule) is not None


def is_a_rule(rule: str) -> bool:
    return re.fullmatch(r"(?s)([A-Z]\w*|mcp__[\w*-]+)(\(.*\))?|\*?", rule.strip()) is not None
