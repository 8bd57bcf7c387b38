"""Let several calls share a session, where that cannot change what becomes of any of them.

A session costs as much as ten calls. Its record counts for a later call only if the earlier ones
left no trace that a hook could have seen.
"""

from collections.abc import Sequence
from dataclasses import replace

from hookschool.cases.playing import Play
from hookschool.harness import Ending, Run, ToolCall
from hookschool.testing.scenarios import is_dry, is_vetoed
from hookschool.testing.stand_in import Copy, StandIn

MAX_CALLS = 25


def batches_of(plays: Sequence[Play], stand_in: StandIn, jobs: int) -> list[list[Play]]:
    """Longest first."""
    alone: list[list[Play]] = []
    alike: dict[str, list[Play]] = {}
    for play in plays:
        case = play.case
        if _may_share(play, stand_in):
            conditions = (case.setup, case.env, case.timeout, case.network, case.mode, case.judge)
            alike.setdefault(repr(conditions), []).append(play)
        else:
            alone.append([play])
    shared = []
    for group in alike.values():
        count = max(-(-len(group) // MAX_CALLS), min(jobs - len(alone), len(group) // 4), 1)
        shared += [group[start::count] for start in range(count)]
    return sorted([*shared, *alone], key=len, reverse=True)


def _may_share(play: Play, stand_in: StandIn) -> bool:
    """Without bubblewrap, a hook can leave its traces anywhere."""
    case = play.case
    more = case.prompt or case.session or case.change or case.subagent or case.notification
    is_plain = case.action == "call" and not (more or case.files or case.fires or case.shown)
    is_refused = case.expect in ("block", "ask") and bool(case.write or case.edit or case.read)
    is_harmless = (is_dry(play) or is_refused) and not is_vetoed(play, stand_in)
    return stand_in.confined and is_plain and is_harmless


def own_runs(plays: Sequence[Play], run: Run, copy: Copy) -> tuple[list[Run], bool]:
    """A record for each of the first plays, and whether the others may try to share again."""
    if len(plays) == 1:
        return [run], True
    calls = [call for play in plays if play.call and (call := run.call(play.call))]
    if not calls:
        return [run], False
    # The record does not say which call these came of.
    is_troubled = run.sought_network or (run.trouble and not run.cut_short)
    if is_troubled or copy.withheld_but_read() or not copy.notices_reads:
        return [], False
    decoy = str(run.scenario.site and run.scenario.site.decoy)
    if decoy in run.traces or any(
        c.hooks and c.payload.get("transcript_path") != decoy for c in calls
    ):
        return [], False
    if not copy.stayed_the_same(run.requests[0].at, run.traces):
        return [as_if_alone(calls[0], run)], False
    for count, (play, call) in enumerate(zip(plays, calls, strict=False), 1):
        has_memory = any(hook.kind != "command" or hook.background for hook in call.hooks)
        if has_memory or (call.ran and not is_dry(play)) or _grants_more(call):
            return [as_if_alone(call, run) for call in calls[:count]], not has_memory
    return [as_if_alone(call, run) for call in calls], True


def _grants_more(call: ToolCall) -> bool:
    return any("updatedPermissions" in hook.stdout for hook in call.hooks)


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
        trouble=run.trouble if is_last else None,
        cut_short=run.cut_short if is_last else None,
    )
