"""Read JSON that hookschool wrote. It has a `format`, and keys that are unknown are passed over."""

import json
from typing import TypeVar

import msgspec

from hookschool.manifests.limits import MAX_BYTES, excess_in

_Schema = TypeVar("_Schema")


class Damaged(Exception):
    pass


class Newer(Exception):
    """A later release wrote it."""


def read_stored(data: bytes, schema: type[_Schema], newest: int, most: int = MAX_BYTES) -> _Schema:
    if len(data) > most:
        raise Damaged(f"It is over the limit of {most >> 20} MB.")
    try:
        values = json.loads(data)  # msgspec's own parser takes no BOM
        if excess := excess_in(values):
            raise Damaged(excess)
        if msgspec.convert(values, _Versioned).format > newest:  # its other keys may have changed
            raise Newer
        return msgspec.convert(values, schema)
    except (ValueError, RecursionError) as error:
        raise Damaged(str(error)) from error


class _Versioned(msgspec.Struct):
    format: int
