"""Write a case as it stands in a case file."""

import json
import re
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from hookschool.cases.case import KEYS, Case


def keys_of(case: Case) -> dict[str, Any]:
    """Those that differ from their defaults."""
    given = (each for each in fields(case) if getattr(case, each.name) != each.default)
    return {each.name: getattr(case, each.name) for each in given if each.name in KEYS}


def case_text(keys: Mapping[str, Any]) -> str:
    return "".join(["[[case]]\n", *(f"{key} = {toml(value)}\n" for key, value in keys.items())])


def toml(value: Any) -> str:
    """JSON's strings, numbers and booleans are TOML's, but for one control character."""
    if isinstance(value, Mapping):
        return f"{{ {', '.join(f'{_key(key)} = {toml(each)}' for key, each in value.items())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(toml, value))}]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")


def _key(name: str) -> str:
    return name if re.fullmatch(r"[\w-]+", name, re.ASCII) else toml(name)
