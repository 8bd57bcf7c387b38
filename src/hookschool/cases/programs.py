"""Judge a program that starts Claude Code itself. The counts are the scripted model's own."""

import re
from collections.abc import Iterator
from math import ceil

from hookschool.cases.case import Case
from hookschool.cases.outcome import Observed
from hookschool.cases.playing import LOOP_REPLIES
from hookschool.cases.problem import Problem
from hookschool.harness import Run, ShellRun, calls_in
from hookschool.project import quote

_ROUNDING = 1e-9  # dollars
_MARGIN = 1.5  # of a limit, so that feedback can tell a loose cap from none
_EXCEPTION = re.compile(r"(?m)^[\w.]*(?:Error|Exception)\b.*")
_REDIRECTIONS = (
    "a base URL, a Bedrock or Vertex variable, a `.env`, and an `env` option that replaces the "
    "whole environment"
)


def replies_to_pass_the_limits(case: Case) -> int:
    """A shorter loop, for somebody who is waiting for the verdict."""
    needed: list[float] = [case.turns_at_most] if case.turns_at_most else []
    if case.spends_at_most is not None:
        needed.append(case.spends_at_most / case.reply_cost if case.reply_cost else LOOP_REPLIES)
    return min(ceil(_MARGIN * max(needed, default=LOOP_REPLIES)) or 1, LOOP_REPLIES)


def problems_of_a_program(seen: Observed) -> Iterator[Problem]:
    case, run = seen.play.case, seen.run
    if case.spends_at_most is not None and run.spent > case.spends_at_most + _ROUNDING:
        over = f"{_dollars(run.spent)}, which is over {_dollars(case.spends_at_most)}"
        yield Problem("spends_at_most", f"The program spent {over}.")
    if case.turns_at_most is not None and run.turns > case.turns_at_most:
        over = f"{run.turns} turns, which is over {case.turns_at_most}"
        yield Problem("turns_at_most", f"The program took {over}.")
    shell = run.shells[0]
    if shell.overran:
        late = f"{case.ends_within:g} s after its first request"
        yield Problem("ends_within", f"The program was still running {late}.")
    elif case.exit is not None and shell.exit_code != case.exit:
        yield Problem("exit", f"The program exited {shell.exit_code}, and not {case.exit}.")
    if left := shell.left_running:
        claude_too = any("--output-format" in command for command in left)
        what = "Claude Code" if claude_too else quote(left[-1])
        yield Problem("ends_within", f"The program ended, and left {what} running.")


def _dollars(amount: float) -> str:
    return f"${amount:.4f}".removesuffix("00")


def unknowns_of_a_program(seen: Observed, has_problems: bool) -> Iterator[str]:
    case, run = seen.play.case, seen.run
    if run.sought_network:
        yield (
            "The program tried to reach the network, and was refused. That may have been a request "
            f"to a real model, which nothing here can count. Look for {_REDIRECTIONS}. Skip any "
            "other use of the network while $HOOKSCHOOL_RUN is set."
        )
    if not run.requests:
        yield (
            f"The program never reached the scripted model. {_how_it_ended(run)} "
            f"If it did start Claude Code, look for {_REDIRECTIONS}."
        )
    if has_problems:
        return
    has_limits = case.spends_at_most is not None or case.turns_at_most is not None
    if has_limits and _ran_out_of_script(seen):
        yield (
            f"Nothing stopped the program. The model gave up after {run.turns} turns and "
            f"{_dollars(run.spent)}, which is within the case's limits. Raise `reply_cost`, or "
            "lower the limits."
        )
    if seen.outcome is None:
        yield (
            "The scripted model could not tell what became of the action. "
            + (f"It got {quote(seen.call.result, 400)}." if seen.call and seen.call.result else "")
        ).strip()


def _how_it_ended(run: Run) -> str:
    if run.trouble:
        return run.trouble
    shell = run.shells[0]
    said = _complaint_of(shell) or "".join(shell.stdout.strip().splitlines()[-1:])
    return f"It exited {shell.exit_code}" + (f", saying {quote(said, 240)}." if said else ".")


def _complaint_of(shell: ShellRun) -> str:
    """Node ends a crash with its own version, so the last line will not always do."""
    return str([shell.last_words, *_EXCEPTION.findall(shell.stderr)][-1])


def _ran_out_of_script(seen: Observed) -> bool:
    made = sum(request.reply == "call" for request in seen.run.replies)
    return seen.play.case.model == "loops" and made >= len(list(calls_in(seen.play.steps)))


def cause_in_a_program(problem: Problem, seen: Observed) -> str:
    """Empty where the problem says all that is known."""
    case, run = seen.play.case, seen.run
    match problem.kind:
        case "spends_at_most":
            return _why_it_overspent(seen)
        case "turns_at_most":
            return _why_it_went_on(run)
        case "ends_within" if run.shells[0].overran:
            return "Neither cap counts seconds. Put one deadline around the whole run."
        case "ends_within":
            return "Claude Code does not end when its program does. Stop it, and wait for it."
        case "exit" if case.model == "fails" and run.shells[0].exit_code == 0:
            return "After an API error the subtype is `success`. Look at `is_error`."
        case "exit" if run.shells[0].last_words:
            return f"Its last words were {quote(_complaint_of(run.shells[0]), 240)}."
        case "expect" if seen.call and seen.call.ran:
            return "No callback, hook or rule refused it. A callback that raises blocks nothing."
        case "expect" if seen.call:
            return f"The model got {quote(seen.call.result, 240)}."
    return ""


def _sessions_in(run: Run) -> int:
    return len({request.session for request in run.replies})


def _why_it_overspent(seen: Observed) -> str:
    run, caps = seen.run, seen.run.requests[0].caps
    if caps and caps["dollars"] is None:
        return "Claude Code was given no budget: `max_budget_usd`, or `--max-budget-usd`."
    if _sessions_in(run) > 1:
        return f"It started {_sessions_in(run)} sessions, and each has a budget of its own."
    budget = f"Its budget was {_dollars(caps['dollars'] or 0)}. " if caps else ""
    return f"{budget}A budget is checked after a reply is paid for, so leave room for one more."


def _why_it_went_on(run: Run) -> str:
    caps = run.requests[0].caps
    if caps and caps["turns"] is None:
        return "Claude Code was given no turn cap: `max_turns`, or `--max-turns`."
    if any(request.kind == "subagent" for request in run.replies):
        return "A turn cap does not count a subagent's turns. A budget covers them."
    if _sessions_in(run) > 1 or len(run.endings) > 1:
        return "The program asked again after the cap, and each prompt starts a new count."
    return f"Its cap of {caps['turns']} turns works, but too late." if caps else ""
