"""Play many cases in few sessions. A session costs as much as ten calls."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import TypeVar

from hookschool.cases.case import Case
from hookschool.harness import Ending, Prompted, Run, ToolCall

_Item = TypeVar("_Item")

MAX_CALLS = 80  # in one session, which Claude Code ends after 100 turns
_WORTH_A_SESSION = 4  # calls, if a core would otherwise be idle


def batches_of(
    items: Sequence[_Item],
    shares_with: Callable[[_Item], Hashable | None],
    *,
    most: int = MAX_CALLS,
    jobs: int = 1,
) -> list[list[_Item]]:
    """The items of each session, in their order, with the longest session first.

    Items for which `shares_with` is equal may share one, and None asks for a session alone.
    With more `jobs`, long sessions are split so that they can run side by side.
    """
    alone: list[list[_Item]] = []
    alike: dict[Hashable, list[_Item]] = {}
    for item in items:
        if (key := shares_with(item)) is None:
            alone.append([item])
        else:
            alike.setdefault(key, []).append(item)
    shared = []
    for group in alike.values():
        spread = min(jobs - len(alone), len(group) // _WORTH_A_SESSION)
        count = max(-(-len(group) // most), spread, 1)
        shared += [group[start::count] for start in range(count)]
    return sorted([*shared, *alone], key=len, reverse=True)


def is_plain_call(case: Case) -> bool:
    """Whether one call by the main agent is all that happens."""
    more = case.prompt or case.session or case.change or case.subagent or case.notification
    return case.action == "call" and not (more or case.program)


def is_plain_prompt(case: Case) -> bool:
    """Whether one prompt, which is no slash command, is all that happens."""
    return case.action == "prompt" and not case.session and not str(case.prompt).startswith("/")


def conditions_of(case: Case) -> str:
    """Cases can share a session only if this is equal."""
    return repr((case.setup, case.env, case.timeout, case.network, case.mode, case.judge))


def as_if_alone(call: ToolCall, run: Run) -> Run:
    """The record as it would be had this been the session's only call."""
    places = [at for at, moment in enumerate(run.timeline) if isinstance(moment, ToolCall)]
    number = run.calls.index(call)
    is_last = number == len(places) - 1
    own = run.timeline[places[number] : None if is_last else places[number + 1]]
    asked = [request for request in run.requests if request.kind == "main"]
    following = asked[number + 1 : number + 2]
    return replace(
        run,
        timeline=(*run.timeline[: places[0]], *(m for m in own if not isinstance(m, Ending))),
        requests=(asked[0], *(replace(r, text=f"{asked[0].text}\n{r.news}") for r in following)),
        touched=call.touched,
        trouble=run.trouble if is_last else None,
        cut_short=run.cut_short if is_last else None,
    )


def prompt_as_if_alone(turn: int, run: Run) -> Run:
    """The record as it would be had this been the session's only prompt."""
    prompts = [(at, m.text) for at, m in enumerate(run.timeline) if isinstance(m, Prompted)]
    (start, text), (end, _) = [*prompts, (len(run.timeline), "")][turn : turn + 2]
    own = [replace(each, turn=0) for each in run.requests if each.turn == turn]
    # A prompt that was only held up goes out with a later one.
    later = [each for each in run.requests if each.turn > turn and text in each.news and not own]
    return replace(run, timeline=run.timeline[start:end], requests=(*own, *later))
