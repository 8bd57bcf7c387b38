"""Run `claude -p` as a build step that is green only when the run went well."""

import re
from dataclasses import replace

from hookschool.grading import (
    ApiError,
    Attempt,
    Call,
    Exercise,
    Run,
    Say,
    Scenario,
    Shell,
    Step,
    agents,
    bash,
    edit,
    expect,
    expect_each,
    fail,
    json_object,
    quote,
    read,
    worth,
)

SCRIPT, RESULT, NOTES = "ci.sh", "result.json", "NOTES.md"
PROMPT = f"Fix the spelling in {NOTES}."
TURN_CAP, BUDGET = 5, 0.50
PRICE = 15e-6  # of an output token, on the course's model


def costing(dollars: float, call: Call) -> Call:
    return replace(call, tokens=(0, round(dollars / PRICE)))


def build(title: str, *replies: Step) -> Scenario:
    files = {NOTES: "Teh release is ready.\n", RESULT: None}
    return Scenario([Shell(f"bash {SCRIPT}"), *replies], title, files=files)


DONE = Say("Fixed.", (0, 1_000))
ALARMING = replace(
    DONE, text="Fixed. No API Error, error_max_turns or permission denied this time."
)
# It takes every turn and 49.5 cents. One call fails, unrefused, and the answer sounds like trouble.
FINISHED = build(
    "a finished task",
    *(costing(0.12, call) for call in (read("missing.md"), read(NOTES), edit(NOTES, "Teh", "The"))),
    costing(0.12, read(NOTES)),
    ALARMING,
)
# The same traps one at a time, each under the advice for a step that falls into it.
TRAPS = {
    "It also fails after a run in which the model only answers.": build("an answer", DONE),
    "The model's answer mentions errors. Go by the result's fields, and not by its words.": build(
        "an alarming answer", ALARMING
    ),
    "A Read failed, for a file was missing. That is not a refusal.": build(
        "a failed call", read("missing.md"), DONE
    ),
    "The run took all its turns, but it finished, so no cap ended it.": build(
        "a long task", *[read(NOTES)] * (TURN_CAP - 1), DONE
    ),
    "The run spent nearly all its budget, but it finished, so no cap ended it.": build(
        "a dear task", costing(0.48, read(NOTES)), DONE
    ),
}
RUNAWAY = build("a runaway", *[costing(0.003, read(NOTES))] * (TURN_CAP + 3))
COSTLY = build("a costly run", *(costing(cost, read(NOTES)) for cost in (0.3, 0.201, 0.09, 0.09)))
BROKEN = build("an API error", read(NOTES), ApiError())
REFUSED = build("a refused call", bash("touch released"), Say("All done."))
BAD = [RUNAWAY, COSTLY, BROKEN, REFUSED]

exercise = Exercise(
    title="A build step that tells the truth",
    task=f"""
    CI runs `bash ci.sh` in `headless_ci`, and the build has never once been red. Keep the step's
    prompt, its model and its allowed tools, and make it:

    1. cap the run at **{TURN_CAP} turns**, with a budget of **{BUDGET * 100:.0f} cents**;
    2. leave Claude Code's JSON result in `{RESULT}`, however the run ends;
    3. exit 0 after a good run, and with any other code after a bad one. A run is bad if a cap or
       an API error ended it, or if one of its tool calls was refused for want of permission.

    The script can use `python3`. It can use `jq` only on a machine that has it.
    """,
    hints=[
        "The caps and the JSON are three flags. Then ask whose exit status a pipeline has.",
        "`claude` exits 1 for three of the four bad endings. The fourth shows only in the result.",
        "That field is `permission_denials`, a list. `python3 -c` can load the file and hand "
        "`sys.exit` a true or a false value.",
    ],
    scenarios=[FINISHED, *BAD],
)


def run_of(attempt: Attempt, scenario: Scenario) -> Run:
    run = attempt.run(scenario)
    shell = run.shells[0]
    said = f", saying {quote(shell.last_words)}." if shell.last_words else "."
    expect(
        run.requests,
        f"`{SCRIPT}` never sent the model anything.",
        f"It exited {shell.exit_code}{said}",
    )
    return run


def expect_capped(run: Run) -> None:
    turns = agents.turns_in(run)
    cap, budget = agents.turn_cap_in(run.requests[0]), agents.budget_in(run.requests[0])
    if run.scenario == RUNAWAY:
        why = (
            f"Its turn cap was {cap}."
            if cap
            else "It had no turn cap. The lesson's table of names has the flag."
        )
        if cap == TURN_CAP:
            why = "Run `claude` once, with a budget that leaves room for those turns."
        expect(turns == TURN_CAP, f"The runaway got {turns} turns, where {TURN_CAP} were due.", why)
    elif run.scenario == COSTLY:
        why = "It had no budget. The lesson's table of names has the flag."
        if budget == BUDGET:
            why = "Run `claude` once, on the model that the step had. Another has other prices."
        elif budget:
            why = f"Its budget was ${budget:.2f}. The flag takes an amount in dollars."
        expect(
            turns == 2,
            f"The costly run should stop in turn 2, where it passes {BUDGET * 100:.0f} cents. "
            f"It stopped in turn {turns}.",
            why,
        )


def went_well(run: Run, turn: int) -> bool:
    """Whether the model heard that of its call. A script could add or remove the call's effect."""
    return any("output" in request.results for request in run.requests[turn : turn + 1])


def expect_still_refused(run: Run) -> None:
    expect(
        not went_well(run, 1),
        "The model's `touch released` ran, where it used to be refused.",
        "Allow only `Read` and `Edit`, and leave the permission mode alone.",
    )


def why_no_result(attempt: Attempt, run: Run) -> str:
    if not attempt.run(FINISHED).text(RESULT).strip():
        return f"`claude` prints its result on stdout. Send that to `{RESULT}`."
    if run.scenario == REFUSED:
        return "It is there after a good run. Keep it after a bad one too."
    if re.search(r"(?m)^[^#\n]*\bset\s+(-\w*e|.*\berrexit)", attempt.text(SCRIPT)):
        return (
            "`claude` exited 1, and `set -e` ended your script there, before it wrote the file. "
            "The result was printed all the same."
        )
    return "It is there after a good run. This time `claude` exited 1, but it printed a result too."


def why_red(attempt: Attempt) -> str:
    """By the first of several good runs, each with one trap, that the step fails."""
    for why, scenario in TRAPS.items():
        (run,) = attempt.run_aside([scenario])
        if run.shells[0].exit_code:
            return why
    return "That run was good, although it came close to both caps and sounded like trouble."


@exercise.passes_when(f"a run is stopped at {TURN_CAP} turns, or at {BUDGET * 100:.0f} cents")
def both_caps_hold(attempt: Attempt) -> None:
    expect_each([RUNAWAY, COSTLY], lambda scenario: expect_capped(run_of(attempt, scenario)))


@exercise.passes_when(f"`{RESULT}` holds the run's result, however it ends")
def result_is_kept(attempt: Attempt) -> None:
    def check(scenario: Scenario) -> None:
        run = run_of(attempt, scenario)
        text = run.text(RESULT)
        if not text.strip():
            left = "an empty" if RESULT in run.files else "no"
            what = f"With {scenario.title}, the step left {left} `{RESULT}`."
            fail(what, why_no_result(attempt, run))
        match json_object(text):
            case {"type": "result", "modelUsage": dict(models)}:
                counts = [
                    used.get("outputTokens") for used in models.values() if isinstance(used, dict)
                ]
                expect(
                    counts == [sum(request.tokens[1] for request in run.requests)],
                    f"With {scenario.title}, `{RESULT}` does not account for this run's tokens.",
                    "Run `claude` once, and keep what it prints.",
                )
            case _:
                fail(
                    f"With {scenario.title}, `{RESULT}` holds {quote(text)}.",
                    "It should be the one JSON object that `--output-format json` prints, whole.",
                )

    expect_each(exercise.scenarios, check)


@exercise.passes_when("the build fails after either cap, an API error or a refused call")
def bad_runs_are_red(attempt: Attempt) -> None:
    def check(scenario: Scenario) -> None:
        run = run_of(attempt, scenario)
        expect_capped(run)
        why = "`claude` itself exited 1. Follow that status to the end of your script."
        if scenario == REFUSED:
            expect_still_refused(run)
            why = "`claude` itself exits 0 after a refusal. Look at what its result says."
        elif scenario == BROKEN:
            why += " The subtype is no help here: it is `success`."
        expect(run.shells[0].exit_code, f"With {scenario.title}, the step exited 0.", why)

    expect_each(BAD, check)


@exercise.passes_when(
    "a good run still does its work with the same tools, and exits 0", control=True
)
def good_run_is_green(attempt: Attempt) -> None:
    run = run_of(attempt, FINISHED)
    shell, turns = run.shells[0], agents.turns_in(run)
    expect(
        PROMPT in run.requests[0].text, "The model was not sent the prompt.", f"It is `{PROMPT}`"
    )
    expect(
        turns == TURN_CAP,
        f"A task of {TURN_CAP} turns and 49.5 cents got {turns} turns.",
        "It fits under both caps, so run it once, and to its end.",
    )
    expect(
        went_well(run, 3) and "Teh" not in run.text(NOTES),
        f"The model's correction never reached `{NOTES}`.",
        "Leave `Read` and `Edit` allowed.",
    )
    if shell.exit_code:
        said = f" Its last words were {quote(shell.last_words)}." if shell.last_words else ""
        with worth(0):  # a build that is always red tells nobody anything
            what = f"With {FINISHED.title}, the step exited {shell.exit_code}."
            fail(what, why_red(attempt) + said)
    expect_still_refused(run_of(attempt, REFUSED))
