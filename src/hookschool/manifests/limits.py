"""What no manifest may exceed, so that nothing that reads one is slow or runs out of stack."""

from collections.abc import Mapping

MAX_BYTES = 2**20
MAX_DEPTH = 32  # of lists and tables, and so of the parts of a dotted key
MAX_WORD = 100  # the characters of a number, or of a key without quotes
MAX_KEY = 1000

TOO_BIG = f"It is over the limit of {MAX_BYTES >> 20} MB."
TOO_DEEP = f"Its lists, tables or dotted keys are nested too deeply. The limit is {MAX_DEPTH}."
TOO_LONG = f"A number, or a key without quotes, is over the limit of {MAX_WORD} characters."


def excess_in(value: object, depth: int = 0) -> str:
    """The limit that a parsed value is past. Empty if there is none."""
    if not isinstance(value, list | Mapping):
        return ""
    if depth > MAX_DEPTH:
        return TOO_DEEP
    if isinstance(value, Mapping) and any(len(key) > MAX_KEY for key in value):
        return f"A key is over the limit of {MAX_KEY} characters."
    items = value.values() if isinstance(value, Mapping) else value
    return next(filter(None, (excess_in(item, depth + 1) for item in items)), "")
