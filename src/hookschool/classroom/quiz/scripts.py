"""Make a short, new session out of one that grading played. Hidden ones never come here."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from hookschool.classroom.quiz.observing import OPENINGS, effects_in, opened, whole
from hookschool.grading import Picker
from hookschool.harness import ROOT, Call, Cut, Prompt, Run, Say, Scenario, Shell, Step

CALLS = 4
MOST_STEPS = 14
LONGEST_STEP = 500  # characters
_WORDS = ("ready", "checked", "next", "okay", "onward")
_FOLDERS = ("drafts", "extra", "spare", "misc", "later")


def can_be_retold(run: Run) -> bool:
    """Whether a sheet could say all that there is to know of it."""
    scenario = run.scenario
    has_subagent = any(isinstance(step, Call) and step.replies for step in scenario.script)
    is_unusual = scenario.hidden_hooks or scenario.site or scenario.vetoed_tool or scenario.moved
    is_ordinary = scenario.home_folder == Scenario.home_folder and not is_unusual
    is_ordinary &= bool(scenario.script) and _fits(scenario.script[0])
    return is_ordinary and not has_subagent and not run.trouble and bool(run.requests)


def is_a_program(run: Run) -> bool:
    return isinstance(run.scenario.script[0], Shell)


def variety_of(*runs: Run) -> int:
    """How many different things the code did."""
    effects = (each for run in runs for each in effects_in(whole(run)).values())
    return len({(each.fate, *sorted(each.words)) for each in effects})


def new_session(run: Run, pick: Picker) -> Scenario:
    steps = [step for step in opened(run.scenario.script) if not isinstance(step, Cut)]
    scenario = replace(run.scenario, script=steps)
    if all(isinstance(step, Call) for step in steps[1:]) and not run.hooks_on("Stop"):
        return _with_new_calls(scenario, _sample(run, pick), run, pick)
    if run.hooks_on("Stop") and isinstance(steps[-1], Call | Prompt):
        steps.append(Say("Done."))
    return shortened(scenario)


def shortened(scenario: Scenario) -> Scenario:
    """To whole turns, if the first one is short enough."""
    steps = scenario.script
    if not all(map(_fits, steps)):
        return shortened(replace(scenario, script=opened(list(filter(_fits, steps)))))
    if len(steps) <= MOST_STEPS:
        return scenario
    ends = [at for at in range(1, MOST_STEPS + 1) if isinstance(steps[at], OPENINGS)]
    if ends and ends[-1] > CALLS:
        return replace(scenario, script=steps[: ends[-1]])
    return replace(scenario, script=[*steps[: MOST_STEPS - 1], Say("Done.")])


def repriced(scenario: Scenario, pick: Picker) -> Scenario:
    """The same replies, at another cost."""
    percent = pick.one([55, 65, 75, 135, 160, 185])

    def scaled(step: Step) -> Step:
        if not isinstance(step, Call | Say):
            return step
        return replace(step, tokens=tuple(count * percent // 100 for count in step.tokens))

    return replace(scenario, script=list(map(scaled, scenario.script)))


def changes_folder(step: Step) -> bool:
    command = step.input.get("command", "") if isinstance(step, Call) else ""
    return re.search(r"\b(cd|pushd) ", str(command)) is not None


def _fits(step: Step) -> bool:
    return len(repr(step)) <= LONGEST_STEP


def _sample(run: Run, pick: Picker) -> list[Call]:
    """Calls with as many different effects as there are."""
    stretch, alike = whole(run), defaultdict(list)
    for index, effect in effects_in(stretch).items():
        step = stretch.steps[index]
        if isinstance(step, Call) and _fits(step) and not changes_folder(step):
            alike[effect.fate, *sorted(effect.words)].append(step)
    in_turn = chain(*zip_longest(*(pick.shuffled(calls) for calls in alike.values())))
    return list(pick.shuffled(list(filter(None, in_turn))[:CALLS]))


def _with_new_calls(scenario: Scenario, calls: Sequence[Call], run: Run, pick: Picker) -> Scenario:
    project = f"{ROOT}/{scenario.project_name}/"
    files, steps = dict(scenario.files), [scenario.script[0]]
    for call in calls:
        new = dict(call.input)
        path = str(new.get("file_path", ""))
        name = path.removeprefix(project)
        if call.tool == "Bash":
            new["command"] = _another_command(str(new.get("command")), pick)
        elif name != path and path not in scenario.already_read:
            folder, base = posixpath.split(name)
            moved = posixpath.join(folder, pick.one(_FOLDERS), base)
            makes_its_file = call.tool == "Write" or new.get("old_string") == ""
            if call.tool == "Read" and name in run.given:
                files[moved] = run.given[name]
            if makes_its_file or moved in files:
                new["file_path"] = project + moved
        steps.append(replace(call, input=new))
    if isinstance(steps[0], Prompt):
        return replace(scenario, script=steps, files=files)
    return scenario


def _another_command(command: str, pick: Picker) -> str:
    if re.search(r"[\n#]|[&;\\]\s*$|\$[A-Z{]", command):
        return command
    command = re.sub(r"(?<= )\d\d(?= |$)", lambda _: str(pick.between(10, 99)), command)
    word = pick.one(_WORDS)
    return pick.one([f"{command} && echo {word}"] * 2 + [f"echo {word} && {command}"])
