"""Digests by which a stored variant is recognised. They never choose one: only its seed does."""

import json
from collections.abc import Mapping, Set
from dataclasses import fields, is_dataclass
from enum import Enum

from hookschool.course.editions import digest, starter_edition
from hookschool.harness import Files

OF_A_PLAN = "plan-"  # starts a fingerprint, unless 0.2.0 made it


def plan_fingerprint(requirements: object) -> str:
    return OF_A_PLAN + digest(json.dumps(_as_json(requirements)).encode())


def wording_fingerprint(task: str, starter: Files) -> str:
    """What 0.2.0 recorded."""
    return digest(json.dumps([task.split(), starter_edition(starter)], sort_keys=True).encode())


def _as_json(value: object) -> object:
    """The same in every process, so with no address and no order of a set."""
    match value:
        case None | str() | int() | float():
            return value
        case list() | tuple():
            return list(map(_as_json, value))
        case Set():
            return sorted(map(_as_json, value), key=json.dumps)
        case Mapping():
            return sorted(map(_as_json, value.items()), key=json.dumps)
        case Enum():
            return value.name
        case _ if callable(value):
            return getattr(value, "__name__", "")
        case _ if is_dataclass(value):
            # Without defaults, so that a class can gain a field.
            held = ((field, getattr(value, field.name)) for field in fields(value))
            return _as_json({field.name: each for field, each in held if each != field.default})
    if type(value).__repr__ is object.__repr__:
        return _as_json(getattr(value, "__dict__", {}))
    return repr(value)
