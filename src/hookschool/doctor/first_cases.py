"""Write a project's first case file, from what its hooks did when they were fired."""

import json
import os
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from textwrap import indent
from typing import Any

from hookschool.cases import CASE_FILE, Result
from hookschool.doctor.checkup import Checkup
from hookschool.errors import ExplainedError
from hookschool.harness import write_whole
from hookschool.project import Project

_HEADING = """\
# Run these with `hookschool test`. They record what the hooks did with made-up events, which may
# not be what they should do. Add a case for what each guard must block, and for a look-alike.
"""


def insist_on_no_case_file(project: Project) -> None:
    if os.path.lexists(Path(project.root, CASE_FILE)):
        raise ExplainedError(f"{CASE_FILE} is there already, and the doctor never writes over it.")


def write_first_cases(checkup: Checkup) -> int:
    """The number of cases. One that did not pass is a comment, and with none there is no file."""
    results = [firing.result for firing in checkup.firings if firing.result]
    results += [probe.result for probe in checkup.probes]
    distinct = {id(result): result for result in results}.values()
    count = sum(result.passed for result in distinct)
    if count:
        text = "\n".join([_HEADING, *map(_case_text, distinct)])
        insist_on_no_case_file(checkup.project)
        write_whole(Path(checkup.project.root, CASE_FILE), text.encode(errors="replace"))
    return count


def _case_text(result: Result) -> str:
    case = result.case
    given = (each for each in fields(case) if getattr(case, each.name) != each.default)
    keys = {each.name: getattr(case, each.name) for each in given}
    if case.fires:
        keys["name"] = f"{case.fires} hooks run ({case.name})"
    if result.passed and case.action in ("call", "prompt", "stop"):
        keys["expect"] = result.outcome
    text = "".join(["[[case]]\n", *(f"{key} = {_toml(value)}\n" for key, value in keys.items())])
    if result.passed:
        return text
    reason = _toml(result.no_verdict or result.problems[0])
    return indent(f"This did not pass: {reason}\n{text}", "# ")


def _toml(value: Any) -> str:
    """JSON's strings, numbers and booleans are TOML's, but for one control character."""
    if isinstance(value, Mapping):
        return f"{{ {', '.join(f'{key} = {_toml(each)}' for key, each in value.items())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
