"""Append what was found to the case file."""

from pathlib import Path
from textwrap import indent
from typing import Any

from hookschool.cases.case_file import parse_cases, read_cases, shared_keys
from hookschool.harness import write_whole
from hookschool.testing.case_text import case_text, keys_of
from hookschool.testing.harder.search import Harder
from hookschool.testing.harder.variant import Variant

_DELIBERATE = "A hook cannot be expected to stop this. Use a rule, the sandbox or the server.\n"


def save_findings(path: Path, harder: Harder) -> int:
    """The number of new cases. A deliberate way round is a comment, or it would fail for ever."""
    before, shared = path.read_bytes(), shared_keys(path)
    known = [case.happening for case in read_cases(path)]
    ending = "\r\n" if b"\r\n" in before else "\n"
    added, count = b"", 0
    for variant in (*harder.ways_round, *harder.false_blocks):
        text = case_text(_keys_for(variant, shared))
        is_a_comment = variant.kind.group == "deliberate"
        text = indent(_DELIBERATE + text, "# ") if is_a_comment else text
        data = f"\n{text}".replace("\n", ending).encode()
        if variant.case.happening not in known and data not in before:
            added += data
            count += not is_a_comment
    if added:
        after = before + (b"" if before.endswith(b"\n") else ending.encode()) + added
        parse_cases(after.decode("utf-8-sig", errors="replace"), str(path))  # it has to stay valid
        write_whole(path.resolve(), after)
    return count


def _keys_for(variant: Variant, shared: dict[str, Any]) -> dict[str, Any]:
    """Without what the top of the file gives to every case."""
    keys = {key: value for key, value in keys_of(variant.case).items() if shared.get(key) != value}
    if "setup" in keys and "setup" in shared:
        keys["setup"] = keys["setup"].removeprefix(f"{shared['setup']}\n")
    keys["name"] = f"{variant.kind.name}: {' '.join(variant.call.split())}"
    return keys | {"expect": "allow" if variant.control else "block"}
