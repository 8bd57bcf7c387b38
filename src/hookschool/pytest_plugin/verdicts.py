"""Run cases for pytest, and put their verdicts in its terms."""

from collections.abc import Sequence
from pathlib import Path

import pytest

from hookschool.cases import Case, Result
from hookschool.errors import ExplainedError
from hookschool.harness import UNCONFINED, whole_sandbox
from hookschool.project import open_project
from hookschool.render.cases import details_text
from hookschool.testing import StandIn, run_cases


def results_of(cases: Sequence[Case], folder: Path, config: pytest.Config) -> list[Result]:
    try:
        sandbox = UNCONFINED
        if not config.getoption("hookschool_no_sandbox"):
            sandbox = whole_sandbox("The project's hooks", "--hookschool-no-sandbox")
        with StandIn(open_project(folder), sandbox=sandbox) as stand_in:
            return run_cases(stand_in, cases, claude=config.getoption("hookschool_claude"))
    except ExplainedError as error:
        return [Result(case, no_verdict=str(error)) for case in cases]


def insist_on(result: Result) -> None:
    """A skip would leave CI green, so a case without a verdict stops the test too."""
    __tracebackhide__ = True
    if not result.passed:
        pytest.fail(details_text(result), pytrace=False)
