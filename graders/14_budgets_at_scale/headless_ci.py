"""Run `claude -p` as a build step that is green only when the run went well."""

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
    files = {NOTES: "Teh release is ready.\n", RESULT: None, "released": None}
    return Scenario([Shell(f"bash {SCRIPT}"), *replies], title, files=files)


# It takes every turn and 49.5 cents. One call fails, unrefused, and the answer sounds like trouble.
FINISHED = build(
    "a finished task",
    *(costing(0.12, call) for call in (read("missing.md"), read(NOTES), edit(NOTES, "Teh", "The"))),
    costing(0.12, read(NOTES)),
    Say("Fixed. No API Error, error_max_turns or permission denied this time.", (0, 1_000)),
)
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
    if run.scenario == RUNAWAY:
        expect(
            turns == TURN_CAP,
            f"The runaway got {turns} turns, where {TURN_CAP} were due.",
            "The lesson's table of names has the flag for the turn cap.",
        )
    elif run.scenario == COSTLY:
        expect(
            turns == 2,
            f"The costly run reached {BUDGET * 100:.0f} cents in turn 2, and got {turns}.",
            "The lesson's table of names has the flag for the budget. It is in dollars, and at "
            "the prices of the model that the step had.",
        )


def expect_still_refused(run: Run) -> None:
    expect(
        "released" not in run.files,
        "The model's `touch released` ran, where it used to be refused.",
        "Allow only `Read` and `Edit`, and leave the permission mode alone.",
    )


@exercise.passes_when(f"a run is stopped at {TURN_CAP} turns, or at {BUDGET * 100:.0f} cents")
def both_caps_hold(attempt: Attempt) -> None:
    expect_each([RUNAWAY, COSTLY], lambda scenario: expect_capped(run_of(attempt, scenario)))


@exercise.passes_when(f"`{RESULT}` holds the run's result, however it ends")
def result_is_kept(attempt: Attempt) -> None:
    def check(scenario: Scenario) -> None:
        run = run_of(attempt, scenario)
        expect(
            RESULT in run.files,
            f"With {scenario.title}, the step left no `{RESULT}`.",
            "`claude` prints its result on stdout, after a bad run as well.",
        )
        text = run.text(RESULT)
        held = f"holds {quote(text)}" if text.strip() else "is empty"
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
                    f"With {scenario.title}, `{RESULT}` {held}.",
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
        "Teh" not in run.text(NOTES),
        f"The model's correction never reached `{NOTES}`.",
        "Leave `Read` and `Edit` allowed.",
    )
    with worth(0):  # a build that is always red tells nobody anything
        expect(
            shell.exit_code == 0,
            f"With {FINISHED.title}, the step exited {shell.exit_code}.",
            f"Its last words were {quote(shell.last_words)}."
            if shell.last_words
            else "The run used all its turns and nearly all its budget, a Read failed, and the "
            "answer mentions errors. None of that makes it a bad run.",
        )
    expect_still_refused(run_of(attempt, REFUSED))
