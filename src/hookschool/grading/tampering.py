"""Notice an answer that changes, while it runs, the code that its exercise supplies."""

from collections.abc import Sequence
from dataclasses import replace

from hookschool.grading.attempt import Attempt
from hookschool.harness import Run, Runner

_CODE = (".py", ".sh", "settings.json", ".mcp.json")


def tampering_in(attempt: Attempt, supplied: Sequence[str], runner: Runner) -> str | None:
    """In plain words. To put a file back afterwards does not hide it."""
    code = {name for name in supplied if name.endswith(_CODE) or attempt.starter[name].executable}
    for run in attempt.runs:
        if (touched := run.touched & code) and (own := touched - _by_script(run, attempt, runner)):
            return (
                f"Your code wrote to `{min(own)}` during the run, or changed its mode.\n"
                "The exercise supplies that file. Use it as it is."
            )
    return None


def _by_script(run: Run, attempt: Attempt, runner: Runner) -> frozenset[str]:
    """What the scenario's own steps change, on the starter and with no hook in their way."""
    settings = {**run.scenario.settings, "disableAllHooks": True}
    alone = runner.run(attempt.starter, replace(run.scenario, settings=settings))
    return run.touched if alone.trouble else alone.touched
