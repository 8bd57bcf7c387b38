"""Find out which spellings of a line really do the same, without running its programs.

A double of each spelling is run in the sandbox. In it every program is a stand-in that records its
arguments and its input, and every file that the shell would open is a scratch file.
"""

import json
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hookschool.harness import HarnessError, Runner, Scenario, Shell, overlay
from hookschool.testing.harder.kinds import Kind
from hookschool.testing.harder.line import STAND_IN, TARGET, CannotDerive, Doubled
from hookschool.testing.harder.options import meaning_of
from hookschool.testing.harder.spellings import spellings_of

STAND_INS = "./bin"
_PLAYER = Path(__file__).with_name("rehearse.py")


def rehearsed(
    lines: Sequence[Doubled], runner: Runner
) -> list[list[tuple[Kind, str]] | CannotDerive]:
    """For each line, its spellings that do the same, or why that could not be established."""
    candidates = [_candidates(line) for line in lines]
    steps, files = [], {_PLAYER.name: _PLAYER.read_text(encoding="utf-8")}
    for number, (line, own) in enumerate(zip(lines, candidates, strict=True)):
        doubles = [line.double.text, *(double for _, double in own.values())]
        files[f"{number}.json"] = json.dumps(doubles)
        words = ["python3", "-I", _PLAYER.name, f"{number}.json", STAND_INS, STAND_IN, TARGET]
        steps.append(Shell(shlex.join(words)))
    try:
        run = runner.run(overlay({}, files), Scenario(steps, patience=60))
    except HarnessError as error:
        return [CannotDerive(f"its rehearsal failed ({error})") for _ in lines]
    answers = [json.loads(each.stdout) if each.exit_code == 0 else None for each in run.shells]
    answers += [None] * (len(lines) - len(answers))
    return [_borne_out(*each) for each in zip(lines, candidates, answers, strict=True)]


def _candidates(line: Doubled) -> dict[str, tuple[Kind, str]]:
    """Each spelling, with its kind and its double."""
    found: dict[str, tuple[Kind, str]] = {}
    pairs = zip(spellings_of(line.real), spellings_of(line.double), strict=True)
    for (kind, real), (_, double) in pairs:
        if real != line.real.text and double != line.double.text:
            found.setdefault(real, (kind, double))
    return found


def _borne_out(
    line: Doubled, candidates: dict[str, tuple[Kind, str]], records: list[Any] | None
) -> list[tuple[Kind, str]] | CannotDerive:
    if not records or not records[0]:
        return CannotDerive("its rehearsal did not finish")
    if len({start["number"] for start in records[0]["starts"]}) < len(line.programs):
        return CannotDerive("a part of it did not run in the rehearsal")
    original, *others = (record and _effect(line, record) for record in records)
    same = [
        (kind, real)
        for (real, (kind, _)), effect in zip(candidates.items(), others, strict=True)
        if effect == original
    ]
    return same or CannotDerive("no other spelling was seen to do the same")


def _effect(line: Doubled, record: dict[str, Any]) -> object:
    starts = [
        (
            start["number"],
            meaning_of(line.programs[start["number"]], start["arguments"], start["folder"]),
            start["folder"],
            start["input"],
        )
        for start in record["starts"]
    ]
    return sorted(starts), record["files"]
