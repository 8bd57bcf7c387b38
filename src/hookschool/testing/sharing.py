"""Which calls may share a session in a stand-in, without changing what becomes of any of them.

A session's record counts for a later call only if the earlier ones left no trace that a hook could
have seen.
"""

from collections.abc import Sequence

from hookschool.cases.batching import as_if_alone, conditions_of, is_plain_call
from hookschool.cases.playing import Play
from hookschool.harness import UNCONFINED, Run, ToolCall
from hookschool.testing.scenarios import is_dry, is_vetoed, withheld_in_command
from hookschool.testing.stand_in import Copy, StandIn
from hookschool.testing.trials import Trial

MAX_CALLS = 25
MAX_TRIALS = 60


def shares_with(stand_in: StandIn, play: Play) -> str | None:
    """Without a sandbox, a hook can leave its traces anywhere."""
    case = play.case
    if isinstance(case, Trial):
        return _trial_shares_with(stand_in, play)
    looks_closer = case.watched_files or case.fires or case.shown
    is_plain = is_plain_call(case) and not (looks_closer or case.cd)
    is_refused = case.expect in ("block", "ask") and bool(case.write or case.edit or case.read)
    is_harmless = (is_dry(play) or is_refused) and not is_vetoed(play, stand_in)
    return (
        conditions_of(case) if is_plain and is_harmless and stand_in.sandbox != UNCONFINED else None
    )


def _trial_shares_with(stand_in: StandIn, play: Play) -> str | None:
    case = play.case
    needs_more = case.session or case.change or case.subagent or case.cd
    # Claude Code reads a file that is to be changed, and nobody could tell that from a hook's read.
    is_withheld = str(play.target) in stand_in.plan.withheld
    if needs_more or is_withheld or (case.tool or "").startswith("Task"):
        return None
    named = withheld_in_command(play, stand_in)
    return repr((conditions_of(case), case.prompt, is_vetoed(play, stand_in), named))


def own_runs(plays: Sequence[Play], run: Run, copy: Copy) -> tuple[list[Run], bool]:
    """A record for each of the first plays, and whether the others may try to share again."""
    if len(plays) == 1:
        return [run], True
    calls = [call for play in plays if play.call and (call := run.call(play.call))]
    if not calls:
        return [run], False
    if isinstance(plays[0].case, Trial):
        return _runs_of_trials(calls, run)
    # The record does not say which call these came of.
    is_troubled = run.sought_network or (run.trouble and not run.cut_short)
    if is_troubled or copy.withheld_but_read() or not copy.notices_reads:
        return [], False
    site = run.scenario.site
    decoy = copy.real_name(site.decoy) if site and site.decoy else ""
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


def _runs_of_trials(calls: Sequence[ToolCall], run: Run) -> tuple[list[Run], bool]:
    """Traces do not count. If the session ended early, the calls that are left go on in another."""
    if run.cut_short and len(calls) > 1:
        calls = calls[:-1]
    return [as_if_alone(call, run) for call in calls], True


def _grants_more(call: ToolCall) -> bool:
    return any("updatedPermissions" in hook.stdout for hook in call.hooks)
