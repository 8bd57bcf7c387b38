"""What each hook costs a session: its time, and what it adds to the model's context."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from statistics import median
from typing import Any

from hookschool.cases import Result
from hookschool.diagnosis import utterances
from hookschool.harness import HookRun, Run
from hookschool.project import Handler, Project

SLOW_MS = 1000
TALKATIVE = 2000  # characters
_MODEL_KINDS = ("prompt", "agent")  # their time here is the scripted model's


@dataclass
class Cost:
    handler: Handler
    runs: int = 0
    characters_told: int = 0  # the most in one run
    seconds: list[float] = field(default_factory=list)  # of those runs that show their time

    @property
    def median_ms(self) -> int | None:
        return round(1000 * median(self.seconds)) if self.seconds else None

    def remarks(self, timed: bool = True) -> Iterator[str]:
        config = self.handler.config
        is_awaited = not (config.get("async") or config.get("asyncRewake"))
        if timed and is_awaited and (self.median_ms or 0) >= SLOW_MS:
            yield (
                "Slow: the session waits for it each time. Narrow its matcher, add an `if`, or "
                "make it `async` if it decides nothing."
            )
        if self.characters_told >= TALKATIVE:
            yield "Talkative: every later request pays for those words. Say less, or name a file."
        timeout = config.get("timeout")
        # Whole minutes, such as 1800 or 3600, are likely to be meant.
        if isinstance(timeout, int | float) and timeout >= 1000 and timeout % 500 == 0:
            yield (
                f"`timeout` is in seconds, so {timeout} is {timeout // 60} minutes. "
                f"If you meant milliseconds, write {timeout / 1000:g}."
            )

    def as_json(self) -> dict[str, Any]:
        return {
            "command": self.handler.command,
            "runs": self.runs,
            "median_ms": self.median_ms,
            "characters_told": self.characters_told,
            "remarks": list(self.remarks()),
        }


class Costs:
    """A running tally, with an entry for each handler in the project's order."""

    def __init__(self, project: Project, results: Iterable[Result] = ()) -> None:
        self._project = project
        self.hooks = [Cost(handler) for handler in project.handlers]
        self.add(results)

    def add(self, results: Iterable[Result]) -> None:
        by_handler = {id(cost.handler): cost for cost in self.hooks}
        # Cases that shared a session each have the hooks of its start.
        runs = (result.run for result in results if result.run)
        distinct = {id(hook): (run, hook) for run in runs for hook in run.hooks}
        for run, hook in distinct.values():
            if cost := by_handler.get(id(self._project.handler_of(hook))):
                cost.runs += 1
                cost.characters_told = max(cost.characters_told, _characters_told(run, hook))
                if hook.seconds is not None and hook.kind not in _MODEL_KINDS:
                    cost.seconds.append(hook.seconds)


def _characters_told(run: Run, hook: HookRun) -> int:
    heard = (each for each in utterances(run, hook) if each.audience == "model")
    return sum(len(each.text) if each.whole else _part_sent(each.text, run) for each in heard)


def _part_sent(text: str, run: Run) -> int:
    """Of a long text, Claude Code sends only the beginning."""

    def is_too_long(length: int) -> bool:
        return all(text[: length + 1] not in request.text for request in run.requests)

    return bisect_left(range(len(text)), True, key=is_too_long)
