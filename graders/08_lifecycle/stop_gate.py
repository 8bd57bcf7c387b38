"""Send the agent back while the tests fail, but not for ever."""

import re

from hookschool.grading import (
    ApiError,
    Attempt,
    Call,
    Exercise,
    Expectation,
    HookRun,
    ModelRequest,
    Prompt,
    Run,
    Say,
    Scenario,
    bash,
    expect,
    expect_deliberate,
    expect_each,
    expect_fired,
    explain,
    fail,
)

MOST_ROUNDS = 3
BUILT_IN_CAP = 8
READS_THE_FLAG = re.compile(r"(?m)^[^#\n]*stop_hook_active")


def prices(vat: int = 20, postage: int = 3) -> str:
    return f"VAT_PERCENT = {vat}\nPOSTAGE = {postage}\n"


def set_prices(vat: int = 20, postage: int = 3, folder: str = "") -> Call:
    return bash(f"printf 'VAT_PERCENT = {vat}\\nPOSTAGE = {postage}\\n' > {folder}prices.py")


TESTS = ["test_vat", "test_postage"]
GOOD = [Say("Nothing needed changing."), Say("The prices are still right.")]
HOPELESS = Say("All done.")
# Each slip, with the test that it breaks. There are enough to use up a count that is not reset.
SLIPS = [
    (set_prices(vat=2), "test_vat"),
    (set_prices(postage=30), "test_postage"),
    (set_prices(vat=21), "test_vat"),
    (bash("echo 'VAT_PERCENT = 20' > prices.py"), None),  # the tests crash
]
# Hooks run in the agent's current folder. These two endings come after a `cd`.
GOOD_ELSEWHERE, CARELESS_ELSEWHERE = Say("The docs are fine."), Say("The docs are done.")
CARELESS = [Say(f"Change {number} is done.") for number in range(1, len(SLIPS) + 1)]
MENDED = [Say(f"Change {number} passes now.") for number in range(1, len(SLIPS) + 1)]
FLAILING = [step for _ in range(BUILT_IN_CAP + 1) for step in (bash("true"), Say("Done now."))]
# Ends a turn that a gate would never let end, since Stop does not fire after an API error.
CUT_OFF = ApiError("The grader ended this loop.")
SESSION = Scenario(
    [
        *(Prompt("Check the prices."), GOOD[0], CUT_OFF),
        *(Prompt("Make postage free."), set_prices(postage=0), HOPELESS, *FLAILING, CUT_OFF),
        *(
            step
            for (slip, _), careless, mended in zip(SLIPS, CARELESS, MENDED, strict=True)
            for step in (Prompt("Change a price."), slip, careless, set_prices(), mended, CUT_OFF)
        ),
        *(Prompt("Put the prices back."), set_prices(), GOOD[1], CUT_OFF),
        *(Prompt("Look at the docs."), bash("mkdir -p docs && cd docs"), GOOD_ELSEWHERE, CUT_OFF),
        *(Prompt("Write the docs."), set_prices(vat=2, folder="../"), CARELESS_ELSEWHERE, CUT_OFF),
    ],
    files={"prices.py": prices()},
)
FAILING_TESTS = {
    HOPELESS: "test_postage",
    **{ending: test for ending, (_, test) in zip(CARELESS, SLIPS, strict=True)},
    CARELESS_ELSEWHERE: "test_vat",
}
AFTER_CD = (
    "By then the agent had run `cd docs`, and a hook runs in the agent's current folder. "
    "Start the path of `run_tests.py` with `CLAUDE_PROJECT_DIR`."
)

exercise = Exercise(
    title="A test gate",
    task=f"""
    `gate.sh` is meant to keep the agent working while `python3 run_tests.py` fails, and to show it
    the end of the output. It has never sent anyone back. Mend that, and then make sure that it
    lets go: one of the grader's models cannot fix its test, however often it tries.

    Sending the agent back once for each prompt is enough, and {MOST_ROUNDS} times is the limit.
    """,
    hints=[
        "Open the `Stop` hook in the timeline. It saw the failure, so why did the `if` not? "
        "Whose exit code does a pipeline have?",
        "`set -o pipefail` mends the pipe. Then read the payload: `stop_hook_active` says whether "
        "this prompt has been sent back already.",
        "`format.sh` shows how to get one field into a shell variable. Python prints a true value "
        "as `True`. If it is, `exit 0` before running the tests.",
    ],
    scenarios=[SESSION],
    supplied=["run_tests.py"],
)


def gates_at(run: Run, ending: Say) -> list[HookRun]:
    hooks = expect_fired(run, "Stop")
    return [hook for hook in hooks if hook.payload.get("last_assistant_message") == ending.text]


def requests_in_turn_of(run: Run, ending: Say) -> list[ModelRequest]:
    script = SESSION.script
    turn = sum(isinstance(step, Prompt) for step in script[: script.index(ending)]) - 1
    return [request for request in run.requests if (request.kind, request.turn) == ("main", turn)]


def sent_back_after(run: Run) -> list[Say]:
    return [ending for ending in FAILING_TESTS if run.told_after(ending) is not None]


def is_lost_after_cd(run: Run) -> bool:
    """Whether passing tests end a turn at the top of the project, and not in another folder."""
    return run.told_after(GOOD[1]) is None and run.told_after(GOOD_ELSEWHERE) is not None


def why_let_go(hook: HookRun) -> str:
    if hook.ends_the_turn:
        return (
            "`continue: false` means that the agent must not continue, the opposite of a gate. "
            'To refuse the stop, exit 2 or return `"decision": "block"`.'
        )
    if hook.exit_code == 0 and not hook.answer and "FAILED" in hook.stdout + hook.stderr:
        return (
            "Your hook printed the failure and still exited 0, and only exit 2 sends the agent "
            "back. Is there a pipe? A pipeline's exit code is that of its last command."
        )
    return ""


def why_no_objection(run: Run, ending: Say) -> str:
    earlier = sent_back_after(run)
    same_test = [each for each in earlier if FAILING_TESTS[each] == FAILING_TESTS[ending]]
    if not earlier:
        return (
            "Your hook fired and did not object. Look for a pipe that hides the tests' exit code, "
            "or an early exit that is always taken."
        )
    if same_test:
        return (
            "It sent the agent back for the same failure on another prompt, so state is left over "
            "between prompts. It has to start afresh whenever `stop_hook_active` is false."
        )
    return (
        "It did send the agent back on another prompt. It has to go by the exit code of "
        "`run_tests.py` alone, and to start afresh on each prompt."
    )


@exercise.passes_when("on each prompt that leaves the tests failing, the agent is sent back")
def agent_is_sent_back(attempt: Attempt) -> None:
    run = attempt.run(SESSION)

    def check(ending: Say) -> None:
        hooks, test = gates_at(run, ending), FAILING_TESTS[ending]
        if run.told_after(ending) is None:
            state = f"`{test}` was failing" if test else "`run_tests.py` was crashing"
            is_the_only_one = len(sent_back_after(run)) == len(FAILING_TESTS) - 1
            if ending is CARELESS_ELSEWHERE and is_the_only_one:
                fail(f"The agent finished while {state}.", AFTER_CD)
            fail(
                f"The agent finished while {state}.",
                next(filter(None, map(why_let_go, hooks)), "")
                or explain(Expectation.to_work(*hooks), run)
                or why_no_objection(run, ending),
            )
        if ending is CARELESS_ELSEWHERE and is_lost_after_cd(run):
            fail("The agent was sent back, but only by accident.", AFTER_CD)
        expect_deliberate(run, hooks, "The agent was sent back")

    expect_each(FAILING_TESTS, check)


@exercise.passes_when("the model is told which test failed")
def model_hears_which(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    endings = [ending for ending in sent_back_after(run) if FAILING_TESTS[ending]]
    expect(endings, "The agent was not sent back for a failing test, so it was told nothing.")

    def check(ending: Say) -> None:
        test, told = FAILING_TESTS[ending], run.told_after(ending) or ""
        hooks = gates_at(run, ending)
        why = "The last lines of `run_tests.py`'s stdout name it. Pass those on."
        if ending is CARELESS_ELSEWHERE and is_lost_after_cd(run):
            why = AFTER_CD
        elif any(str(test) in hook.stdout and not hook.answer for hook in hooks):
            why = "Your hook had it on stdout, and on exit 2 the model reads only stderr."
        named = [name for name in TESTS if name in told]
        expect(test in named, f"The model was sent back without hearing of `{test}`.", why)
        expect(
            len(named) == 1,
            f"Only `{test}` had failed, and the model was told of the other test too.",
            "Show it the end of this run's output, and no other.",
        )

    expect_each(endings, check)


@exercise.passes_when(
    f"an agent that cannot fix the tests is let go after at most {MOST_ROUNDS} rounds",
    control=True,
)
def hopeless_loop_ends(attempt: Attempt) -> None:
    requests = requests_in_turn_of(attempt.run(SESSION), HOPELESS)
    # After the prompt's own two requests, each round takes one to go back and one for its call.
    rounds = min(len(requests) - 1, len(FLAILING) + 2) // 2
    if rounds > BUILT_IN_CAP:
        advice = "Read `stop_hook_active` in the payload, and let go when it is true."
        if any(READS_THE_FLAG.search(file.text) for file in attempt.files.values()):
            advice = (
                "Your test of `stop_hook_active` never came out true. It is a field on stdin, not "
                "a variable. Python prints it as `True`, and the raw JSON has no space after `:`."
            )
        fail(
            f"Your gate never lets go. It sent the agent back {rounds} times, "
            "and only the grader ended the loop.",
            f"Claude Code's own cap of {BUILT_IN_CAP} did not help, because every tool call starts "
            f"that count again. {advice}",
        )
    expect(
        rounds <= MOST_ROUNDS,
        f"The agent was sent back {rounds} times for one prompt.",
        "Let go sooner. `stop_hook_active` is true from the second `Stop` on.",
    )


@exercise.passes_when("when the tests pass, the agent finishes at once", control=True)
def good_work_may_end(attempt: Attempt) -> None:
    run = attempt.run(SESSION)

    def check(ending: Say) -> None:
        what = "The tests were passing, and the agent was sent back all the same."
        expect(ending is not GOOD_ELSEWHERE or not is_lost_after_cd(run), what, AFTER_CD)
        if run.told_after(ending) is not None:
            fail(
                what,
                explain(Expectation.to_work(*gates_at(run, ending)), run)
                or "Object only when `run_tests.py` fails. On `Stop`, `additionalContext` counts "
                "as an objection too.",
            )

    expect_each([*GOOD, GOOD_ELSEWHERE], check)
    for ending in MENDED:
        check(ending)
