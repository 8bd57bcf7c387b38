"""Put past calls to the hooks, and count what becomes of them. No call is made."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from hookschool.cases import BadCase, Case, Result
from hookschool.cases.expectations import how_it_broke
from hookschool.cases.playing import real_path
from hookschool.harness import HookRun
from hookschool.knowledge.secret_values import masked
from hookschool.project import Project
from hookschool.testing.replay.transcripts import LONGEST_CALL, Past, PastCall
from hookschool.testing.stand_in import StandIn
from hookschool.testing.trials import Trial, text_in, unique_line

Verdict = Literal["blocked", "asked", "broke", "no_verdict"]

# The calls whose records are in memory at once, and the characters of their input.
_MOST_CALLS, _MOST_CHARACTERS = 1000, 1_000_000
_SHORTEST_SECRET = 4  # a shorter value would be found in every other word
# These change nothing for a guard, and would keep equal commands apart or the session waiting.
_IDLE_FIELDS = ("description", "run_in_background", "timeout")


@dataclass
class Replay:
    past: Past
    # For each verdict and its cause, such as a hook, how often each call got it. All is masked.
    found: defaultdict[tuple[Verdict, str], Counter[str]] = field(
        default_factory=lambda: defaultdict(Counter)
    )

    def calls(self, verdict: Verdict) -> Counter[str]:
        own = (calls for (kind, _), calls in self.found.items() if kind == verdict)
        return sum(own, Counter())

    @property
    def exit_code(self) -> int:
        """What is found is for a person to judge. It is 2 if nothing could be."""
        return 2 if self.calls("no_verdict").total() == len(self.past.calls) else 0

    def as_json(self) -> dict[str, Any]:
        verdicts: tuple[Verdict, ...] = ("blocked", "asked", "broke", "no_verdict")
        lists: dict[str, Any] = {
            verdict: [{"call": call, "count": n} for call, n in self.calls(verdict).most_common()]
            for verdict in verdicts
        }
        return {"calls": len(self.past.calls), **lists, "passed_over": dict(+self.past.gaps)}


def replay(
    past: Past,
    stand_in: StandIn,
    conditions: Mapping[str, Any],
    play: Callable[[Sequence[Case]], list[Result]],
) -> Replay:
    """Equal calls are played once. `conditions` are those at the top of the case file."""
    report = Replay(past)
    withheld = [*stand_in.withheld_from(stand_in.project.settings), *stand_in.mask.secrets]
    mask = partial(
        masked, known=[each for each in map(str, withheld) if len(each) >= _SHORTEST_SECRET]
    )
    trials: dict[str, Trial] = {}
    counts: Counter[str] = Counter()
    for call, count in Counter(past.calls).items():
        try:
            trial = _trial_for(call, stand_in, conditions)
        except BadCase as error:
            report.found["no_verdict", mask(str(error))][mask(call.tool)] += count
            continue
        key = json.dumps([trial.tool, trial.input])
        trials.setdefault(key, trial)
        counts[key] += count
    for part in _parts_of(trials):
        for key, result in zip(part, play([trials[key] for key in part]), strict=True):
            for verdict, cause in _verdicts(result, stand_in.project):
                label = _label(result.case, stand_in.project)
                report.found[verdict, mask(cause)][mask(label)] += counts[key]
    return report


def _parts_of(keys: Iterable[str]) -> Iterator[list[str]]:
    part: list[str] = []
    size = 0
    for key in keys:
        if len(part) == _MOST_CALLS or size > _MOST_CHARACTERS:
            yield part
            part, size = [], 0
        part.append(key)
        size += len(key)
    yield part


def _trial_for(call: PastCall, stand_in: StandIn, conditions: Mapping[str, Any]) -> Trial:
    if call.input is None:
        raise BadCase(f"Its input is over the limit of {LONGEST_CALL:,} characters.")
    given = json.loads(call.input)
    if "\\u0000" in json.dumps([given.get("file_path"), given.get("notebook_path")]):
        raise BadCase("Its path is not one that a file can have.")
    if call.tool == "Bash":
        given = {key: value for key, value in given.items() if key not in _IDLE_FIELDS}
    if call.tool == "Edit":
        given = _fitted_to_the_file(given, stand_in)
    tool = "Agent" if call.tool == "Task" else call.tool
    return Trial(**{**conditions, "network": False}, tool=tool, input=given)


def _fitted_to_the_file(edit: dict[str, Any], stand_in: StandIn) -> dict[str, Any]:
    """The text that a past edit replaced is mostly gone, and then no hook would be asked."""
    plan = stand_in.plan
    text = text_in(stand_in, real_path(str(edit.get("file_path")), plan.root, plan.home)) or ""
    old = str(edit.get("old_string"))
    if old and text.count(old) == 1:
        return edit
    return edit | {"old_string": unique_line(text, unlike=str(edit.get("new_string")))}


def _verdicts(result: Result, project: Project) -> Iterator[tuple[Verdict, str]]:
    """Hooks that come after a call saw no real result, so only those before it count."""
    hooks = [hook for call in result.run.calls for hook in call.deciders] if result.run else []
    is_offline = result.run and any(
        hook.kind == "http" or hook in result.run.denied_network for hook in hooks
    )
    broken = [(hook, how) for hook in hooks if (how := how_it_broke(hook, project))]
    deciding = [hook for hook in hooks if hook.halts and hook not in [each for each, _ in broken]]
    if is_offline and not (deciding and result.outcome == "block"):
        yield "no_verdict", "A hook needs the network, and past calls are sent nowhere."
    elif result.no_verdict:
        is_refused = result.run and any(call.outcome == "rejected" for call in result.run.calls)
        refusal = "Claude Code does not take the call here, so no hook was asked."
        yield "no_verdict", refusal if is_refused else result.no_verdict
    elif result.outcome is None and not broken:
        yield "no_verdict", " ".join(result.problems)
    else:
        for hook, how in broken[:1] if not is_offline else ():
            yield "broke", f"{_named(hook, project)} {how}"
        if result.outcome == "invalid":
            yield "broke", "a hook rewrote the call into one that Claude Code does not accept"
        if result.outcome == "block" and (deciding or not any(hook.halts for hook in hooks)):
            yield "blocked", _named(deciding[0], project) if deciding else "a permission rule"
        if result.outcome == "ask":
            asking = [_named(hook, project) for hook in hooks if hook.decision == "ask"]
            yield "asked", asking[0] if asking else "a permission rule"


def _named(hook: HookRun, project: Project) -> str:
    handler = project.handler_of(hook)
    return f"the hook at {handler.place()}" if handler else f"a {hook.event} hook"


def _label(case: Case, project: Project) -> str:
    """What a file was to hold is never shown."""
    given = case.input or {}
    if case.tool == "Bash":
        return str(given.get("command"))
    if path := given.get("file_path") or given.get("notebook_path"):
        return f"{case.tool} {str(path).removeprefix(f'{project.root}/')}"
    return f"{case.tool} {json.dumps(given, ensure_ascii=False)}"
