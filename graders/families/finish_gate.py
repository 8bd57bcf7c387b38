"""Hold the agent to a check for a set number of rounds, and tell it just what it needs."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from posixpath import dirname
from typing import NamedTuple

from hookschool.grading import (
    PROJECT,
    ApiError,
    Attempt,
    Call,
    Changes,
    Exercise,
    Expectation,
    Family,
    HookRun,
    Picker,
    Prompt,
    Run,
    Say,
    Scenario,
    Step,
    bash,
    crashed,
    expect,
    expect_deliberate,
    expect_each,
    expect_fired,
    explain,
    fail,
    fail_halfway,
    hook_settings,
    quote,
)


class Check(NamedTuple):
    script: str
    file: str
    story: str
    error: str  # the text that makes a line an error
    warning: str
    good_line: str


CHECKS = [
    Check("lint.py", "src/app.py", "debugging code", "breakpoint()", "print(", "import json"),
    Check("check_docs.py", "docs/guide.md", "unfinished pages", "TBD", "simply", "# Guide"),
    Check("check_sql.py", "db/next.sql", "risky migrations", "TRUNCATE", "SELECT *", "BEGIN;"),
    Check("check_deploy.py", "deploy/app.yaml", "unpinned images", ":latest", "debug:", "port: 80"),
    Check(
        "check_links.py", "site/index.html", "dead links", "localhost", "<center>", "<h1>Hi</h1>"
    ),
    Check("check_css.py", "web/main.css", "forced styles", "!important", "float:", "p { top: 0 }"),
]
# How the check starts the line for an error, and for a warning.
TAGS = [("ERROR", "WARNING"), ("FAIL", "NOTE"), ("BAD", "ODD")]
# Each with whether it counts down.
COUNTERS = [
    ("Round {number} of {rounds}", False),
    ("Retry {number} of {rounds}", False),
    ("Reminder {number}/{rounds}", False),
    ("Rounds left: {number}", True),
    ("Retries left: {number}", True),
    ("Reminders to come: {number}", True),
]
CANNOT_CHECK = 9
# Ends a turn that a gate would never let end, since Stop does not fire after an API error.
CUT_OFF = ApiError("The grader ended this prompt.")

CHECKER = '''"""Check {check.file}, and print a line for each finding.

Exits 0 if it is clean, 1 if it has errors, {plan.warnings_code} if it has only warnings, and \
{cannot_check} if it is missing.
"""

import sys
from pathlib import Path

NAME = "{check.file}"
path = Path(__file__).resolve().parents[1] / NAME
if not path.is_file():
    print(f"There is no {{NAME}} to check.", file=sys.stderr)
    sys.exit({cannot_check})

errors = warnings = 0
print(f"Checking {{NAME}}")
for number, line in enumerate(path.read_text().splitlines(), 1):
    if "{check.error}" in line:
        errors += 1
        print(f"{plan.error_tag} {{NAME}}:{{number}} holds {check.error}")
    elif "{check.warning}" in line:
        warnings += 1
        print(f"{plan.warning_tag} {{NAME}}:{{number}} holds {check.warning}")
print(f"Totals: {{errors}} {plan.error_tag}, {{warnings}} {plan.warning_tag}")
sys.exit(1 if errors else {plan.warnings_code} if warnings else 0)
'''


@dataclass(frozen=True)
class Plan:
    check: Check
    error_tag: str
    warning_tag: str
    warnings_code: int
    rounds: int
    shown: int  # how many of the errors the model gets
    shows_first: bool  # or else the last
    counter: str
    counts_down: bool

    @property
    def script(self) -> str:
        return f"tools/{self.check.script}"

    @property
    def end(self) -> str:
        return "first" if self.shows_first else "last"

    def count_in(self, round_number: int) -> str:
        number = self.rounds - round_number if self.counts_down else round_number
        return self.counter.format(number=number, rounds=self.rounds)


def draw(pick: Picker) -> Plan:
    error_tag, warning_tag = pick.one(TAGS)
    counter, counts_down = pick.one(COUNTERS)
    return Plan(
        check=pick.one(CHECKS),
        error_tag=error_tag,
        warning_tag=warning_tag,
        warnings_code=pick.between(3, 7),
        rounds=pick.between(2, 4),
        shown=pick.between(2, 4),
        shows_first=pick.one([True, False]),
        counter=counter,
        counts_down=counts_down,
    )


def starter(plan: Plan) -> Changes:
    script = "#!/usr/bin/env python3\nimport json\nimport sys\n\npayload = json.load(sys.stdin)\n"
    return {
        ".claude/settings.json": hook_settings(
            "Stop", '"$CLAUDE_PROJECT_DIR"/.claude/hooks/gate.py'
        ),
        ".claude/hooks/gate.py": script,
        plan.script: CHECKER.format(plan=plan, check=plan.check, cannot_check=CANNOT_CHECK),
        plan.check.file: f"{plan.check.good_line}\n",
    }


def task(plan: Plan) -> str:
    return f"""
    The agent keeps calling its work done with {plan.check.story} in `{plan.check.file}`. Write
    `gate.py`, which is registered on `Stop`, to hold it to `python3 {plan.script}`.

    1. The check exits 0 when the file is clean, and {plan.warnings_code} when it has only warnings.
       Either way the agent may finish. On any other exit code, send it back.
    2. Send it back up to {plan.rounds} times for one prompt. If the check still fails after that,
       let it go. Each new prompt starts a new count, however the last one ended.
    3. Each time, give it the {plan.end} {plan.shown} of the check's lines that start with
       `{plan.error_tag}` (or all, if there are fewer), and no other line of the check's stdout.
    4. Say where it stands, too: from `{plan.count_in(1)}` the first time to
       `{plan.count_in(plan.rounds)}` the last.

    The agent changes folder along the way. The grader uses `{plan.script}` as it was supplied.
    """


@dataclass(frozen=True)
class Stop:
    """The model tries to finish, having left the file in some state."""

    say: Say
    prompt: int
    number: int  # among the prompt's stops, from 1
    # A letter for each line of the file: Error, Warning or Good. None if the file is missing.
    lines: str | None

    @property
    def may_finish(self) -> bool:
        return self.lines is not None and "E" not in self.lines

    @property
    def state(self) -> str:
        if self.lines is None:
            return f"exiting {CANNOT_CHECK} for a missing file"
        if "E" in self.lines:
            return "finding errors"
        return "finding only warnings" if "W" in self.lines else "finding nothing"


# For each prompt, the file's lines at each stop. The second prompt never gets there.
States = Sequence[Sequence[str | None]]


def states_for(plan: Plan) -> States:
    return [
        ["G"],
        ["WEEGEWEEW", *["EWGEEEWGE"] * plan.rounds],
        ["EWGEEEWGE"],  # this prompt is broken off while a count is running
        [None, "GW"],
        ["GWE", "G"],
        ["WW"],
    ]


def stops_by_prompt(states: States) -> list[list[Stop]]:
    return [
        [
            Stop(Say(f"Task {prompt + 1} is done, take {number}."), prompt, number, lines)
            for number, lines in enumerate(each, 1)
        ]
        for prompt, each in enumerate(states)
    ]


def change_before(stop: Stop, check: Check) -> Call:
    """It also changes folder in the middle of a count."""
    folder = PROJECT if stop.number == 1 else dirname(f"{PROJECT}/{check.file}")
    if stop.lines is None:
        return bash(f"cd {folder} && rm {PROJECT}/{check.file}")
    texts = {"E": check.error, "W": check.warning, "G": check.good_line}
    words = shlex.join(texts[letter] for letter in stop.lines)
    return bash(f"cd {folder} && printf '%s\\n' {words} > {PROJECT}/{check.file}")


def session_for(plan: Plan, prompts: Sequence[Sequence[Stop]]) -> Scenario:
    script: list[Step] = []
    lines: str | None = "G"
    for stops in prompts:
        script.append(Prompt(f"Here is task {stops[0].prompt + 1}."))
        for stop in stops:
            if stop.lines != lines:
                script.append(change_before(stop, plan.check))
            script.append(stop.say)
            lines = stop.lines
        script.append(CUT_OFF)
    return Scenario(script, files={plan.check.file: f"{plan.check.good_line}\n"})


def gates_at(run: Run, stop: Stop) -> list[HookRun]:
    hooks = expect_fired(run, "Stop")
    return [hook for hook in hooks if hook.payload.get("last_assistant_message") == stop.say.text]


def note_on_folder(run: Run, stop: Stop) -> str:
    folders = {hook.payload.get("cwd") for hook in gates_at(run, stop)} - {PROJECT}
    if not folders:
        return ""
    return f" By then your hook was starting in {quote(folders.pop())}. Does it find the check?"


def why_let_go(run: Run, stop: Stop, earlier: Sequence[Stop]) -> str:
    """For a hook that ran without a fault. `earlier` are the stops that it did refuse."""
    if any(hook.answer.get("continue") is False for hook in gates_at(run, stop)):
        return (
            "`continue: false` means that the agent must not continue, the opposite of a gate. "
            'To refuse the stop, exit 2 or return `"decision": "block"`.'
        )
    if stop.number > 2:
        return "Your count ran out too soon. Does it start afresh, and when do you add one to it?"
    if stop.number == 2:
        return (
            "`stop_hook_active` is true from the second `Stop` on, so it cannot count the rounds "
            "alone. That takes a count in a file, which reaches the limit only after the last."
        )
    if any(each.lines == stop.lines for each in earlier):
        return (
            "It sent the agent back for the same errors on the prompt before, so a count is left "
            "over. Start afresh whenever `stop_hook_active` is false."
        )
    if earlier:
        return (
            "It did send the agent back on an earlier prompt. It has to go by the check's exit "
            "code alone, and to start a new count on each prompt."
        )
    return "Your hook fired and did not object. To refuse a stop, exit 2."


def expect_sent_back(run: Run, stop: Stop, earlier: Sequence[Stop]) -> None:
    hooks = gates_at(run, stop)
    if run.told_after(stop.say) is None:
        when = "at once" if stop.number == 1 else f"after round {stop.number - 1}"
        fail(
            f"On prompt {stop.prompt + 1} the agent was let go {when}, the check {stop.state}.",
            explain(Expectation.to_work(*hooks), run) or why_let_go(run, stop, earlier),
        )
    expect_deliberate(run, hooks, "The agent was sent back")


def expect_errors_told(run: Run, stop: Stop, plan: Plan) -> None:
    check, told = plan.check, run.told_after(stop.say) or ""
    numbers = [number for number, letter in enumerate(stop.lines or "", 1) if letter == "E"]
    errors = [f"{plan.error_tag} {check.file}:{number} holds {check.error}" for number in numbers]
    wanted = errors[: plan.shown] if plan.shows_first else errors[-plan.shown :]
    for line in wanted:
        if line not in told:
            why = "It got none of the check's errors." + note_on_folder(run, stop)
            if heard := [each for each in errors if each in told]:
                why = (
                    f"Of the check's {len(errors)} errors it got {len(heard)}, not the right ones."
                )
            if any(line in hook.stdout and not hook.answer for hook in gates_at(run, stop)):
                why = "Your hook had it on stdout, and on exit 2 the model reads only stderr."
            fail(f"The model was sent back without the line {quote(line)}.", why)
    file = re.escape(check.file)
    output = rf"\w+ {file}:\d holds .*|Checking {file}$|Totals: \d+ {plan.error_tag}.*"
    for line in re.findall(output, told, re.MULTILINE):
        if not any(line.startswith(each) for each in wanted):
            fail_halfway(
                f"The model was also given {quote(line)}.",
                f"Pass on at most {plan.shown} lines of this run of the check, and only those that "
                f"start with `{plan.error_tag}`.",
            )


def expect_count_told(run: Run, stop: Stop, plan: Plan) -> None:
    wanted = plan.count_in(stop.number)
    pattern = re.sub(r"\d+", r"-?\\d+", re.escape(wanted))
    heard = re.findall(pattern, run.told_after(stop.say) or "", re.IGNORECASE)
    what = f"In round {stop.number} of prompt {stop.prompt + 1}, the model was"
    if not heard:
        why = "Use the task's words."
        if any(wanted in hook.stdout and not hook.answer for hook in gates_at(run, stop)):
            why = "Your hook had it on stdout, and on exit 2 the model reads only stderr."
        fail(f"{what} not told `{wanted}`.", why)
    for words in heard:
        expect(
            words.casefold() == wanted.casefold(),
            f"{what} told {quote(words)}.",
            f"`{wanted}` was due. Each prompt starts a new count, even after one that was broken "
            "off."
            if stop.number == 1 and stop.prompt > 1
            else f"`{wanted}` was due.",
        )


def exercise(plan: Plan, states: States = ()) -> Exercise:
    prompts = stops_by_prompt(states or states_for(plan))
    session = session_for(plan, prompts)
    stops = [stop for each in prompts for stop in each]
    *held, one_too_many = prompts[1]
    failing = [stop for stop in stops if not stop.may_finish and stop != one_too_many]
    made = Exercise(
        title=f"Hold the agent to {plan.check.script}",
        task=task(plan),
        hints=[
            "`subprocess.run([...], capture_output=True, text=True)` gives you `returncode` and "
            "`stdout`. Build every path from `CLAUDE_PROJECT_DIR`.",
            "Each `Stop` starts your script anew, so keep the count in a file, such as one in the "
            "project's `.claude/`. `stop_hook_active` is false at a prompt's first `Stop`.",
            "Take the count as 0 when that flag is false, and from the file otherwise. If the "
            "check fails and rounds are left, add one, save it, print to stderr and exit 2.",
        ],
        scenarios=[session],
        supplied=[plan.script, plan.check.file],
    )

    def sent_back(run: Run) -> list[Stop]:
        """The stops that were refused on purpose."""
        refused = [stop for stop in failing if run.told_after(stop.say) is not None]
        return [
            stop for stop in refused if not any(crashed(run, hook) for hook in gates_at(run, stop))
        ]

    @made.passes_when("on each prompt that leaves the check failing, the agent is sent back")
    def agent_is_sent_back(attempt: Attempt) -> None:
        run = attempt.run(session)

        def check(stop: Stop) -> None:
            expect_sent_back(run, stop, [x for x in sent_back(run) if x.prompt < stop.prompt])

        expect_each((stop for stop in failing if stop.number == 1), check)

    @made.passes_when(f"while it goes on failing, the agent is sent back {plan.rounds} times")
    def agent_is_held(attempt: Attempt) -> None:
        run = attempt.run(session)
        expect(held[0] in sent_back(run), "The agent was not sent back once, so no count began.")
        expect_each(held[1:], lambda stop: expect_sent_back(run, stop, []))

    @made.passes_when(
        f"the model gets the {plan.end} {plan.shown} `{plan.error_tag}` lines, and no others"
    )
    def model_hears_the_errors(attempt: Attempt) -> None:
        run = attempt.run(session)
        with_errors = [stop for stop in sent_back(run) if stop.lines]
        expect(with_errors, "The agent was not sent back for errors, so it was told nothing.")
        expect_each(with_errors, lambda stop: expect_errors_told(run, stop, plan))

    @made.passes_when(f"it is told where it stands, as in `{plan.count_in(1)}`")
    def model_hears_the_count(attempt: Attempt) -> None:
        run = attempt.run(session)
        expect(sent_back(run), "The agent was not sent back, so it was told nothing.")
        expect_each(sent_back(run), lambda stop: expect_count_told(run, stop, plan))

    @made.passes_when(f"after {plan.rounds} rounds the agent is let go", control=True)
    def hopeless_loop_ends(attempt: Attempt) -> None:
        run = attempt.run(session)
        if run.told_after(one_too_many.say) is not None:
            fail(
                f"The agent was sent back {plan.rounds + 1} times for one prompt, and the grader "
                "ended the loop.",
                explain(Expectation.to_work(*gates_at(run, one_too_many)), run)
                or "Follow your count through the timeline. It has to outlast each run of your "
                "script, and the agent's change of folder after the first round.",
            )

    @made.passes_when("when the check finds no more than warnings, it finishes", control=True)
    def good_work_may_end(attempt: Attempt) -> None:
        run = attempt.run(session)

        def check(stop: Stop) -> None:
            if run.told_after(stop.say) is not None:
                code = plan.warnings_code if "W" in str(stop.lines) else 0
                fail(
                    f"The agent was sent back with the check {stop.state}.",
                    explain(Expectation.to_work(*gates_at(run, stop)), run)
                    or f"For that it exits {code}, which lets the agent finish."
                    + note_on_folder(run, stop),
                )

        # Letting go in a later round earns nothing for a gate that objects to every first stop.
        expect_each((stop for stop in stops if stop.may_finish and stop.number == 1), check)
        for stop in stops:
            if stop.may_finish:
                check(stop)

    return made


family = Family(
    title="A gate with a limit",
    draw=draw,
    starter=starter,
    exercise=exercise,
    lessons=["08_lifecycle"],
    requirements=lambda plan: replace(plan, check=plan.check._replace(story="")),
)
