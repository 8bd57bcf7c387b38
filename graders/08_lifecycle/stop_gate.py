"""Send the agent back while the tests fail, but not for ever."""

from hookschool.grading import (
    ApiError,
    Attempt,
    Call,
    Exercise,
    HookRun,
    Prompt,
    Run,
    Say,
    Scenario,
    bash,
    diagnosis,
    expect,
    expect_deliberate,
    expect_fired,
    fail,
)

MOST_ROUNDS = 3
BUILT_IN_CAP = 8


def prices(vat: int = 20, postage: int = 3) -> str:
    return f"VAT_PERCENT = {vat}\nPOSTAGE = {postage}\n"


def set_prices(vat: int = 20, postage: int = 3) -> Call:
    return bash(f"printf 'VAT_PERCENT = {vat}\\nPOSTAGE = {postage}\\n' > prices.py")


GOOD, CARELESS, HOPELESS = Say("Nothing needed changing."), Say("VAT is done."), Say("All done.")
MENDED = Say("Now the tests pass.")
FLAILING = [step for _ in range(BUILT_IN_CAP + 1) for step in (bash("true"), Say("Done now."))]
# Ends a turn that a gate would never let end, since Stop does not fire after an API error.
CUT_OFF = ApiError("The grader ended this loop.")
SESSION = Scenario(
    [
        *(Prompt("Check the prices."), GOOD, CUT_OFF),
        *(Prompt("Change the VAT."), set_prices(vat=2), CARELESS, set_prices(), MENDED, CUT_OFF),
        *(Prompt("Make postage free."), set_prices(postage=0), HOPELESS, *FLAILING, CUT_OFF),
    ],
    files={"prices.py": prices()},
)
FAILING_TESTS = {CARELESS: "test_vat", HOPELESS: "test_postage"}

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


def told_after(run: Run, ending: Say) -> str | None:
    """What the model was sent back with after these words, or None if it was let go."""
    script = SESSION.script
    turn = sum(isinstance(step, Prompt) for step in script[: script.index(ending)]) - 1
    later = (r for r in run.requests if (r.kind, r.turn) == ("main", turn))
    return next((request.news for request in later if ending.text in request.text), None)


def why_let_go(hook: HookRun) -> str:
    if hook.answer.get("continue") is False:
        return (
            "`continue: false` means that the agent must not continue, the opposite of a gate. "
            'To refuse the stop, exit 2 or return `"decision": "block"`.'
        )
    if hook.exit_code == 0 and not hook.answer and "FAILED" in hook.stdout + hook.stderr:
        return (
            "Your hook printed the failure and still exited 0. Is there a pipe? "
            "A pipeline's exit code is that of its last command, and `tail` always succeeds."
        )
    return ""


@exercise.passes_when("on each prompt that leaves a test failing, the agent is sent back")
def agent_is_sent_back(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    for ending, test in FAILING_TESTS.items():
        hooks = gates_at(run, ending)
        if told_after(run, ending) is None:
            fail(
                f"The agent finished while `{test}` was failing.",
                next(filter(None, map(why_let_go, hooks)), "")
                or diagnosis.faults_in(run, *hooks)
                or "Your hook fired and did not object. Look for a pipe that hides the tests' exit "
                "code, an early exit that is always taken, or state left from the last prompt.",
            )
        expect_deliberate(run, hooks, "The agent was sent back")


@exercise.passes_when("the model is told which test failed", needs=[agent_is_sent_back])
def model_hears_which(attempt: Attempt) -> None:
    for ending, test in FAILING_TESTS.items():
        expect(
            test in (told_after(attempt.run(SESSION), ending) or ""),
            f"The model was sent back without hearing that `{test}` had failed.",
            "`run_tests.py` prints to stdout, and on exit 2 the model reads only stderr.",
        )


@exercise.passes_when(
    f"an agent that cannot fix the tests is let go after at most {MOST_ROUNDS} rounds",
    needs=[agent_is_sent_back],
)
def hopeless_loop_ends(attempt: Attempt) -> None:
    last_turn = [r for r in attempt.run(SESSION).requests if (r.kind, r.turn) == ("main", 2)]
    # After the prompt's own two requests, each round takes one to go back and one for its call.
    rounds = (len(last_turn) - 1) // 2
    if rounds > BUILT_IN_CAP:
        advice = "Read `stop_hook_active` in the payload, and let go when it is true."
        if any("stop_hook_active" in file.text for file in attempt.files.values()):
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
    for ending in (GOOD, MENDED):
        if told_after(run, ending) is not None:
            fail(
                "The tests were passing, and the agent was sent back all the same.",
                diagnosis.faults_in(run, *gates_at(run, ending))
                or "Object only when `run_tests.py` fails. On `Stop`, `additionalContext` counts "
                "as an objection too.",
            )
