"""Ways in which the stand-in, and not the hooks, may have decided a case."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from hookschool.cases.expectations import unknowns_in
from hookschool.cases.outcome import Observed
from hookschool.cases.problem import Problem
from hookschool.harness import HookRun
from hookschool.project import code_of, quote
from hookschool.testing.refusals import refused_files, refused_network
from hookschool.testing.scenarios import is_dry, withheld_in_command
from hookschool.testing.stand_in import Copy, StandIn
from hookschool.testing.stand_in.mentions import paths_in, variables_in
from hookschool.testing.stand_in.plan import TMP, is_within
from hookschool.testing.trials import Trial
from hookschool.testing.withheld import may_have_needed_withheld, needed_withheld

_OWN_LIMITS = ("processes", "memory", "disk", "claude_exited")
_LIMITS_OF_A_PROGRAM = ("program_flood", "namespace")
_ALWAYS_SET = {"HOME", "PATH", "PWD", "OLDPWD", "SHELL", "LANG", "SHLVL", "TMPDIR", "_"}


def doubt_about(
    seen: Observed, problems: Sequence[Problem], stand_in: StandIn, copy: Copy
) -> str | None:
    """A known difference from the real project cancels any verdict. A possible one, a failure."""
    doubts = [*_seen_to_differ(seen, stand_in, copy), *unknowns_in(seen, problems)]
    if problems and not all(problem.kind == "load" for problem in problems):
        doubts += _may_differ(seen, problems, stand_in, copy)
    return next(iter(doubts), None)


def _seen_to_differ(seen: Observed, stand_in: StandIn, copy: Copy) -> Iterator[str]:
    project, run, case = stand_in.project, seen.run, seen.play.case
    if run.cut_short in _OWN_LIMITS or (case.program and run.cut_short in _LIMITS_OF_A_PROGRAM):
        yield str(run.trouble)
    may_have_run = isinstance(case, Trial) or (seen.call and seen.call.ran)  # it, or one like it
    own = [seen.play.target, *(withheld_in_command(seen.play, stand_in) if may_have_run else ())]
    for path in copy.withheld_but_read():
        if path not in own and project.key_of(str(path)) not in case.watched_files:
            yield (
                f"{quote(project.key_of(str(path)))} was read, and the stand-in leaves it out as a "
                "credential. Write a harmless one in the case's `setup`."
            )
    began = run.requests[0].at if run.requests and case.action in ("call", "stop") else 0
    if (
        run.sought_network
        and run.sought_network > began
        and case.network is None
        and not case.program
    ):
        yield refused_network(run)
    yield from refused_files(run, copy, stand_in.plan.root)
    denied = seen.outcome in ("block", "invalid") and not any(hook.halts for hook in seen.deciders)
    names_a_file = any(key.endswith("_path") for rewrite in seen.rewrites for key in rewrite)
    if denied and names_a_file and stand_in.is_unconfined:
        yield "A hook rewrote the call, perhaps to a real file. Without a sandbox, that is denied."
    yield from needed_withheld(seen.deciders, case, stand_in)


def _may_differ(
    seen: Observed, problems: Sequence[Problem], stand_in: StandIn, copy: Copy
) -> Iterator[str]:
    project, run, case = stand_in.project, seen.run, seen.play.case
    if run.sought_network and case.network is None:
        yield refused_network(run)
    after_the_call = [hook for hook in run.hooks if hook.event == "PostToolUse"]
    if seen.outcome == "allow" and (seen.is_vetoed or is_dry(seen.play)):
        on_effects = all(
            problem.hook in after_the_call
            or problem.kind in ("files", "told", "shown", "fires", "result")
            for problem in problems
        )
        later = any(handler.event.startswith("PostToolUse") for handler in project.handlers)
        own = any(each.kind == "files" and each.about in (case.bash or "") for each in problems)
        if on_effects and (own or after_the_call or (later and seen.is_vetoed)):
            yield "The call was not made, so it had no effect or result. Add `really_run = true`."
    given = {*run.scenario.env, *project.env, *_ALWAYS_SET}
    for name in sorted(_variables_of(run.hooks, stand_in) & os.environ.keys() - given):
        if not name.startswith("CLAUDE"):
            yield f"A hook reads ${name}, which is not passed on. Set it in the case's `env`."
    any_hook_counts = any(problem.kind in ("files", "told", "shown") for problem in problems)
    suspects = [*seen.deciders, *(problem.hook for problem in problems if problem.hook)]
    yield from may_have_needed_withheld(run.hooks if any_hook_counts else suspects, case, stand_in)
    yield from _left_out(seen, stand_in, copy)


def _left_out(seen: Observed, stand_in: StandIn, copy: Copy) -> Iterator[str]:
    project, plan, run = stand_in.project, stand_in.plan, seen.run
    handlers = [each for each in map(project.handler_of, run.hooks) if each]
    code = "\n".join(code_of(project, handler) for handler in handlers)
    complaints = "\n".join(hook.stderr for hook in run.hooks)
    for path in paths_in(f"{code}\n{complaints}", plan.home, plan.root):
        is_hidden = is_within(path, [plan.home, TMP])
        is_missing = is_hidden and os.path.lexists(path) and not copy.has(path)
        if is_missing or (path in plan.left_out and path != plan.home):
            yield f"A hook names {quote(path)}, which the stand-in leaves out."
    if plan.top in plan.left_out and "git" in code:
        yield f"The repository is all of {quote(plan.top)}, and the stand-in has only a part of it."
    for path in (path for path in plan.left_out if path.is_relative_to(plan.top)):
        if run.hooks and path != plan.top:
            yield f"{quote(path)} is too big to copy, and hooks may need it."
    for name in (Path(path).name for path in sorted(plan.withheld) if not copy.notices_reads):
        if name in code:
            yield f"A hook names {quote(name)}, which the stand-in leaves out as a credential."


def _variables_of(hooks: Sequence[HookRun], stand_in: StandIn) -> set[str]:
    project = stand_in.project
    handlers = [each for each in map(project.handler_of, hooks) if each]
    texts = [f"{code_of(project, each)}\n{each.config.get('headers', '')}" for each in handlers]
    return {name for text in texts for name in variables_in(text)}
