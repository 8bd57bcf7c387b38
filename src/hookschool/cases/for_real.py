"""Play cases as an exercise does: in a throwaway project, where the calls really run.

Plain calls share a session, and so do plain prompts. Each is judged on its own part of the record.
One that an earlier call may have disturbed is played again, in a new session.
"""

import posixpath
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from hookschool.cases.batching import (
    as_if_alone,
    batches_of,
    conditions_of,
    is_plain_call,
    is_plain_prompt,
    prompt_as_if_alone,
)
from hookschool.cases.case import Case
from hookschool.cases.outcome import Observed
from hookschool.cases.playing import Play, change_folder, play_for, real_path
from hookschool.cases.programs import replies_to_pass_the_limits
from hookschool.harness import HOME, ROOT, Files, Judge, Prompt, Run, Scenario, Step, ToolCall, User


@dataclass(frozen=True)
class Played:
    seen: Observed  # as if the case had been alone
    session: Run  # all of it


def play_all(
    cases: Sequence[Case],
    setting: Scenario,
    files: Files,
    run_all: Callable[[Sequence[Scenario]], Sequence[Run]],
) -> list[Played]:
    """In the cases' order. Cases in which the same happens are played once."""
    plays: dict[str, Play] = {}
    for case in cases:
        plays.setdefault(repr(case.happening), _play_of(case, setting))
    # The agent changes folder as late as it can.
    waiting = sorted(plays.values(), key=lambda play: play.case.cd or "")
    found: dict[str, tuple[Run, Run]] = {}
    while waiting:
        batches = batches_of(waiting, _shares_with)
        runs = run_all([_session(batch, setting, files) for batch in batches])
        for batch, run in zip(batches, runs, strict=True):
            for play, own in _undisturbed(batch, run):
                found[repr(play.case.happening)] = own, run
        waiting = [play for play in waiting if repr(play.case.happening) not in found]
    played = []
    for case in cases:
        own, run = found[repr(case.happening)]
        play = replace(plays[repr(case.happening)], case=case)
        played.append(Played(Observed(play, replace(own, files=_named_by(case, own))), run))
    return played


def session_alone(case: Case, setting: Scenario) -> Scenario:
    """The one that `play_all` makes for a program's case."""
    return _session([_play_of(case, setting)], setting, {})


def _play_of(case: Case, setting: Scenario) -> Play:
    root = Path(ROOT, setting.project_name)
    return play_for(case, root, Path(HOME), replies_to_pass_the_limits(case))


def _shares_with(play: Play) -> tuple[str, str] | None:
    case = play.case
    may_share = is_plain_call(case) or is_plain_prompt(case)
    return (case.action, conditions_of(case)) if may_share else None


def _steps(plays: Sequence[Play]) -> Iterator[Step]:
    if _shares_with(plays[0]) is None:
        yield from (*plays[0].steps, *plays[0].ending)
        return
    folder = "."
    for play in plays:
        if play.case.cd and (path := posixpath.relpath(f"/{play.case.cd}", f"/{folder}")) != ".":
            yield change_folder(path)
            folder = play.case.cd
        yield from play.replies if play.call else play.steps
    if plays[-1].case.action == "prompt" and plays[-1].case.not_told:
        yield Prompt("Carry on.")  # which would bring a prompt along that was only held up


def _session(plays: Sequence[Play], setting: Scenario, files: Files) -> Scenario:
    case = plays[0].case
    tools = {play.call.tool for play in plays if play.call}
    flags = ["--init"] if case.session == "setup" else []
    flags += [f"--permission-mode={case.mode}"] if case.mode else []
    tasks = {"CLAUDE_CODE_ENABLE_TASKS": "1"} if any(t.startswith("Task") for t in tools) else {}
    awaited = ["PermissionRequest", *(["Notification"] if case.notification else [])]
    hooked = [event for event in awaited if any(event in file.text for file in files.values())]
    is_usual = setting.allowed_tools is Scenario.allowed_tools
    more_tools = sorted(tools - set(setting.allowed_tools)) if is_usual else []
    patience = case.timeout if case.timeout != Case.timeout or case.program else setting.patience
    return replace(
        setting,
        script=list(_steps(plays)),
        title=setting.title if _shares_with(plays[0]) else case.name,
        setup="\n".join(filter(None, [setting.setup, case.setup])),
        env={**tasks, **setting.env, **(case.env or {})},
        flags=[*setting.flags, *flags],
        allowed_tools=[] if case.notification else [*setting.allowed_tools, *more_tools],
        user=None if case.program else setting.user and User(hooked),
        overhear=setting.overhear
        or case.session == "end"
        or bool(case.notification or case.api_error),
        already_read=[str(p.target) for p in plays if p.target and not p.case.read],
        judge=Judge([""]) if case.judge == "no" else setting.judge,
        patience=max(patience, case.ends_within or 0),
    )


def _undisturbed(plays: Sequence[Play], run: Run) -> Iterator[tuple[Play, Run]]:
    """Each play with its own record, if that can be trusted. The first one's always can."""
    earlier: list[tuple[Case, ToolCall]] = []
    for number, play in enumerate(plays):
        call = run.call(play.call) if play.call else None
        if _shares_with(play) is None:
            yield play, run
        elif play.call is None:
            yield play, prompt_as_if_alone(number, run)
        elif call is None:  # a hook ended the turn before it
            yield play, replace(run, timeline=tuple(h for h in run.hooks if h.ends_the_turn))
        else:
            own = replace(as_if_alone(call, run), files=_files_after(call, run))
            if not (number and _was_disturbed(Observed(play, own), call, earlier)):
                yield play, own
            earlier.append((play.case, call))


def _was_disturbed(
    seen: Observed, call: ToolCall, earlier: Sequence[tuple[Case, ToolCall]]
) -> bool:
    case = seen.play.case
    folder = posixpath.normpath(f"{ROOT}/{seen.run.scenario.project_name}/{case.cd or ''}")
    if seen.folder not in (None, folder):
        return True
    if call.fate is None:  # perhaps its file has gone
        return any(name in call.label for _, other in earlier for name in other.changed)
    looks_closer = case.told or case.not_told or case.watched_files or case.result is not None
    damaged = (n for c, other in earlier if c.expect in ("block", "ask") for n in other.changed)
    return bool(looks_closer) and call.ran and any(name in call.label for name in damaged)


def _files_after(call: ToolCall, run: Run) -> Files:
    """The project as it began, with only this call's changes."""
    if any(hook.background for hook in call.hooks):
        return run.files
    home = {n: file for n, file in run.files.items() if n.startswith(run.scenario.home_folder)}
    untouched = {n: file for n, file in run.calls[0].before.items() if n not in call.changed}
    return {**home, **untouched, **{n: call.after[n] for n in call.changed if n in call.after}}


def _named_by(case: Case, run: Run) -> Files:
    """The files that a case looks at, as it spells them."""
    top = Path("/")
    home = top / run.scenario.home_folder
    paths = {name: real_path(name, top, home).as_posix()[1:] for name in case.files or {}}
    return {name: run.files[path] for name, path in paths.items() if path in run.files}
