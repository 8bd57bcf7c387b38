"""A schema is a dataclass. The type of each field says what it takes, to msgspec and in words."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import MISSING, fields
from difflib import get_close_matches
from functools import cache
from typing import Annotated, Any, get_args

import msgspec


def kind(words: str = "", **constraints: Any) -> msgspec.Meta:
    """For `Annotated`. The words complete "It has to be ...", and the constraints are msgspec's."""
    return msgspec.Meta(description=words, **constraints)


Text = Annotated[str, kind("text in quotes")]
Count = Annotated[int, kind("a whole number above 0, without quotes", gt=0)]
Share = Annotated[float, kind("a number from 0 to 1", ge=0, le=1)]
Flag = Annotated[bool, kind("true or false, without quotes")]
Texts = Annotated[Sequence[str], kind('a list of texts, such as ["one", "two"]')]
Tables = Annotated[
    Sequence[Mapping[str, Any]],
    kind("tables, each in braces or under a heading in double brackets"),
]


class Unfit(Exception):
    def __init__(self, message: str, key: str = "") -> None:
        super().__init__(message)
        self.key = key


def suggestion(word: str, known: Iterable[str], otherwise: str) -> str:
    close = get_close_matches(word.lower(), list(known), n=1, cutoff=0.7)
    return f"Did you mean `{close[0]}`?" if close else otherwise


def checked_values(schema: type, values: Mapping[str, Any]) -> dict[str, Any]:
    """Raises Unfit for the first key that is unknown, wrong or missing."""
    checked = {key: checked_value(schema, key, value) for key, value in values.items()}
    for field in fields(schema):
        if field.name not in values and field.default is field.default_factory is MISSING:
            raise Unfit(f"`{field.name}` is missing. Add it, as {_words_for(field.type)}.")
    return checked


def checked_value(schema: type, key: str, value: object) -> Any:
    types = _types_in(schema)
    if key not in types:
        advice = suggestion(key, types, f"The keys here are {', '.join(types)}.")
        raise Unfit(f"There is no key `{key}`. {advice}", key)
    try:
        return msgspec.convert(value, types[key])
    except ValueError:  # a ValidationError, or text that is not Unicode
        raise Unfit(f"`{key}` has to be {_words_for(types[key])}.", key) from None


@cache
def _types_in(schema: type) -> dict[str, Any]:
    return {field.name: field.type for field in fields(schema)}


def _words_for(hint: object) -> str:
    """Those of its outermost `kind`, which may be inside a union with None."""
    parts = get_args(hint)
    own = (part.description for part in parts if isinstance(part, msgspec.Meta))
    return next(filter(None, (*own, *map(_words_for, parts))), "")
