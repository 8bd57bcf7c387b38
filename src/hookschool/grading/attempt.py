"""A learner's files for one exercise, and the runs made on them."""

import threading
from collections.abc import Sequence

from hookschool.harness import Files, HarnessError, Run, Runner, Scenario

# The truth is the same for every learner, so a whole class shares one run of each experiment.
_experiments: dict[str, Run] = {}
_experiment_locks: dict[str, threading.Lock] = {}


class Trouble(Exception):
    """A run hung, flooded or the like, so that no criterion can be judged."""


class Attempt:
    def __init__(self, files: Files, starter: Files, runner: Runner) -> None:
        self.files = files
        self.starter = starter
        self.runs: list[Run] = []
        self._runner = runner

    def text(self, path: str) -> str:
        """The text of one of the learner's files; empty if there is no such file."""
        return self.files[path].text if path in self.files else ""

    def run(self, scenario: Scenario) -> Run:
        """Play a scenario on the learner's files. Criteria that ask for the same one share it."""
        return self.run_all([scenario])[0]

    def experiment(self, scenario: Scenario, files: Files | None = None) -> Run:
        """Establish a fact by a run without the learner's files. It stays out of the report."""
        key = repr((scenario, files))
        with _experiment_locks.setdefault(key, threading.Lock()):
            if key not in _experiments:
                run = self._runner.run(files or {}, scenario)
                if run.trouble:
                    raise HarnessError(run.trouble)
                _experiments[key] = run
        return _experiments[key]

    def run_all(self, scenarios: Sequence[Scenario]) -> list[Run]:
        new = [scenario for scenario in scenarios if self._made(scenario) is None]
        self.runs += self._runner.run_each(self.files, new)
        for run in self.runs:
            if run.trouble:
                raise Trouble(run.trouble)
        return list(filter(None, map(self._made, scenarios)))

    def run_aside(self, scenarios: Sequence[Scenario]) -> list[Run]:
        """As `run_all`, but these stay out of the report, whose timelines would tell too much."""
        return Attempt(self.files, self.starter, self._runner).run_all(scenarios)

    def _made(self, scenario: Scenario) -> Run | None:
        return next((run for run in self.runs if run.scenario == scenario), None)
