"""Play one script several times in one session, each time on another copy of the code.

A session costs as much as ten calls. Between two passes, a shell puts the project back as it was,
and lays the next change in.
"""

import shlex
from collections.abc import Sequence
from dataclasses import replace

from hookschool.classroom.quiz.changes import changed_text, needs_a_restart
from hookschool.classroom.quiz.findings import Change, Unusable
from hookschool.classroom.quiz.observing import OPENINGS, Stretch
from hookschool.classroom.quiz.scripts import changes_folder
from hookschool.harness import (
    HOME,
    ROOT,
    ApiError,
    Files,
    Moment,
    Prompt,
    Restart,
    Run,
    Runner,
    Scenario,
    Shell,
    ShellRun,
    Step,
    bash,
)

_BETWEEN = ": between passes"
_GIT = 'git --git-dir="$TMPDIR/quiz.git" --work-tree=. -c core.autocrlf=false'
_KEEP = f"{_GIT} init -q && {_GIT} add -Af"
_PUT_BACK = f"{_GIT} checkout -q -- . && {_GIT} clean -qfdx"


def played(files: Files, scenario: Scenario, runner: Runner) -> Run:
    run = runner.run(files, scenario)
    if run.trouble:
        raise Unusable("hung, flooded or left a process behind")
    return run


def play_passes(
    files: Files,
    scenario: Scenario,
    changes: Sequence[Change | None],
    runner: Runner,
    each_anew: bool,
) -> list[Stretch]:
    """None stands for the code as it is. With `each_anew`, no two passes share a session."""
    project = f"{ROOT}/{scenario.project_name}"
    script: list[Step] = []
    starts: list[tuple[list[Step], int]] = []
    for number, change in enumerate(changes):
        earlier = changes[number - 1] if number else None
        is_read_once = any(each and needs_a_restart(each.file) for each in (change, earlier))
        if number and (each_anew or is_read_once):
            script.append(Restart())
        elif number and any(map(changes_folder, scenario.script)):
            script += [Prompt("Go back."), bash(f"cd {project}/{scenario.start_in}"), ApiError()]
        if earlier and earlier.file.startswith(scenario.home_folder):
            script.append(_between(scenario, "true", earlier, files[earlier.file].data.decode()))
        text = changed_text(change, files[change.file]) if change else None
        script.append(_between(scenario, _PUT_BACK if number else _KEEP, change, text))
        steps = [replace(step) for step in scenario.script]  # calls are told apart by identity
        starts.append((steps, sum(isinstance(step, OPENINGS) for step in script)))
        script += steps
    run = played(files, replace(scenario, script=script), runner)
    return [
        Stretch(run, steps, turn, timeline)
        for (steps, turn), timeline in zip(starts, _timelines(run), strict=True)
    ]


def _between(scenario: Scenario, first: str, change: Change | None, text: str | None) -> Shell:
    line = f"{_BETWEEN}; cd {shlex.quote(f'{ROOT}/{scenario.project_name}')} && {first}"
    if change:
        name, home = change.file, scenario.home_folder
        path = f"{HOME}/{name.removeprefix(home)}" if name.startswith(home) else name
        quoted = shlex.quote(path)
        line += f" && cat > {quoted}"
        if path == name:  # or a scripted `git stash` would take the change out again
            line += f" && {{ git update-index --skip-worktree -- {quoted}; true; }}"
    return Shell(line, text)


def _timelines(run: Run) -> list[list[Moment]]:
    timelines: list[list[Moment]] = []
    for moment in run.timeline:
        if not (isinstance(moment, ShellRun) and moment.line.startswith(_BETWEEN)):
            if timelines:
                timelines[-1].append(moment)
        elif moment.exit_code:
            raise Unusable("left its project so that it could not be put back")
        elif _GIT in moment.line:
            timelines.append([])
    return timelines
