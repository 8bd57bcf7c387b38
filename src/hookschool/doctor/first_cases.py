"""Write a project's first case file, from what its hooks did when they were fired."""

import os
from collections.abc import Sequence
from pathlib import Path
from textwrap import indent

from hookschool.cases import CASE_FILE, Result
from hookschool.doctor.checkup import Checkup
from hookschool.doctor.dangers import stopped_calls
from hookschool.errors import ExplainedError
from hookschool.harness import write_whole
from hookschool.project import Project
from hookschool.testing.case_text import case_text, keys_of, toml

_HEADING = """\
# Run these with `hookschool test`. They record what the hooks did with made-up events, which may
# not be what they should do. Add what else each guard must block, and a look-alike. Then try
# `hookschool test --harder`.
"""


def insist_on_no_case_file(project: Project) -> None:
    if os.path.lexists(Path(project.root, CASE_FILE)):
        raise ExplainedError(f"{CASE_FILE} is there already, and the doctor never writes over it.")


def write_first_cases(checkup: Checkup, dangers: Sequence[Result] = ()) -> int:
    """The number of cases. One that did not pass is a comment, and with none there is no file."""
    results = [firing.result for firing in checkup.firings if firing.result]
    results += [probe.result for probe in checkup.probes]
    results += stopped_calls(checkup.project, dangers, known=results)
    distinct = {id(result): result for result in results}.values()
    count = sum(result.passed for result in distinct)
    if count:
        text = "\n".join([_HEADING, *map(_case_text, distinct)])
        insist_on_no_case_file(checkup.project)
        write_whole(Path(checkup.project.root, CASE_FILE), text.encode(errors="replace"))
    return count


def _case_text(result: Result) -> str:
    case = result.case
    keys = keys_of(case)
    if case.fires:
        keys["name"] = f"{case.fires} hooks run ({case.name})"
    if result.passed and case.action in ("call", "prompt", "stop"):
        keys["expect"] = result.outcome
    text = case_text(keys)
    if result.passed:
        return text
    reason = toml(result.no_verdict or result.problems[0])
    return indent(f"This did not pass: {reason}\n{text}", "# ")
