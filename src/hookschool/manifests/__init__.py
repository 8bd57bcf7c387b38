"""Read the TOML that people write and the JSON that hookschool stores, each into a dataclass."""

from hookschool.manifests.schema import (
    Count,
    Flag,
    Share,
    Tables,
    Text,
    Texts,
    Unfit,
    checked_value,
    kind,
    suggestion,
)
from hookschool.manifests.stored import Damaged, Newer, read_stored
from hookschool.manifests.table import Table
from hookschool.manifests.toml_file import parse_toml, read_toml

__all__ = [
    "Count",
    "Damaged",
    "Flag",
    "Newer",
    "Share",
    "Table",
    "Tables",
    "Text",
    "Texts",
    "Unfit",
    "checked_value",
    "kind",
    "parse_toml",
    "read_stored",
    "read_toml",
    "suggestion",
]
