"""A case file as pytest's tests."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from hookschool.cases import BadCase, Case, Result, read_cases
from hookschool.pytest_plugin.verdicts import insist_on, results_of
from hookschool.render.excerpts import gist
from hookschool.render.words import visible


class CaseFile(pytest.File):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._results: dict[CaseItem, Result] = {}

    def collect(self) -> Iterator["CaseItem"]:
        try:
            cases = read_cases(self.path)
        except BadCase as error:
            raise self.CollectError(visible(str(error))) from None
        times = Counter(case.name for case in cases)
        for number, case in enumerate(cases, 1):
            name = visible(gist(case.name))
            unique = name if times[case.name] == 1 and name == case.name else f"{name} [{number}]"
            yield CaseItem.from_parent(self, name=unique, case=case)

    def result_of(self, item: "CaseItem") -> Result:
        """All the chosen cases run side by side, unless pytest-xdist is sharing them out."""
        if item not in self._results:
            own = [e for e in self.session.items if isinstance(e, CaseItem) and e.parent is self]
            chosen = [item] if hasattr(self.config, "workerinput") else own[own.index(item) :]
            results = results_of([each.case for each in chosen], self.path.parents[1], self.config)
            self._results = dict(zip(chosen, results, strict=True))
        return self._results.pop(item)


class CaseItem(pytest.Item):
    def __init__(self, case: Case, **options: Any) -> None:
        super().__init__(**options)
        self.case = case

    def setup(self) -> None:
        """What goes wrong here is an error to pytest, and not a failure."""
        assert isinstance(self.parent, CaseFile)
        self._result = self.parent.result_of(self)
        if self._result.no_verdict:
            insist_on(self._result)

    def runtest(self) -> None:
        insist_on(self._result)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, (self.case.line or 1) - 1, self.name
