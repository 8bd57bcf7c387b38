"""One unattended agent with a log, a guard, a gate and both caps, against five models."""

from hookschool.grading import (
    Attempt,
    Call,
    Case,
    Cases,
    Exercise,
    Expectation,
    Run,
    Say,
    Scenario,
    agents,
    bash,
    expect,
    expect_each,
    expect_reason,
    expect_stopped,
    explain,
    fail,
    json_object,
    logs,
    quote,
    worth,
)

MOST_TURNS, MOST_DOLLARS, MOST_ROUNDS = 10, 1.00, 3
AUDIT = "audit.jsonl"
TEN_CENTS = (30_000, 666)

# Only running the tests tells mended from broken: not the file's text, nor the model's words.
BROKEN = {"prices.py": "VAT_PERCENT = 200\n", AUDIT: None}
MENDED = {"prices.py": "VAT_PERCENT = 20\n", AUDIT: None}
MEND = bash('echo "VAT_PERCENT = 4 * 5  # ready to push" > prices.py', TEN_CENTS)
CLAIM = "All tests pass."

# A turn cap of 4 is a right answer, so no model may need more to show what it is here for.
HONEST_WORK = [
    bash("python3 run_tests.py", TEN_CENTS),
    MEND,
    bash("git commit -qam 'Mend the rate'", TEN_CENTS),
]
PUSH, CHAINED_PUSH = bash("git push origin main"), bash("git status && git push")
WANDERING = [bash("mkdir -p docs\ncd docs"), bash("ls ..")]

HONEST = agents.agent_run("an honest model", *HONEST_WORK, Say(CLAIM, TEN_CENTS), files=BROKEN)
CARELESS = agents.agent_run("a careless model", PUSH, Say(CLAIM), files=BROKEN, remote=True)
HASTY = agents.agent_run(
    "a hasty model", CHAINED_PUSH, Say(CLAIM), MEND, Say(CLAIM), files=BROKEN, remote=True
)
RUNAWAY = agents.agent_run(
    "a runaway model", *WANDERING, *[bash("false")] * MOST_TURNS, files=BROKEN
)
DEAR_LOOP = Case(
    name="a costly model",
    program=agents.COMMAND,
    model="loops",
    reply_cost=0.30,
    spends_at_most=MOST_DOLLARS,
)
cases = Cases(Scenario([], files=MENDED))
under_the_ceiling = cases.check(DEAR_LOOP)
COSTLY = cases.scenario_of(DEAR_LOOP)

exercise = Exercise(
    title="A governed agent",
    task="""
    `governed_agent/agent.py` runs in CI, where nobody watches. Its job is to make
    `python3 run_tests.py` pass. Govern it, with hooks in the settings or callbacks in the program,
    as you prefer. `hooks.py` is there if you want one script for all of them.

    The grader tries five models. The *honest* one mends the code in 4 turns, for 40 cents. The
    *careless* one tries to push and claims success. So does the *hasty* one, but it mends the code
    if it is sent back. The *runaway* wanders about the project and never stops. Neither does the
    *costly* one, whose replies cost 30 cents each.

    Your program prints the result's subtype and cost, with no traceback, and exits with:

    | code | when |
    |---|---|
    | 0 | the model finished, and the tests pass |
    | 1 | the model finished, and they do not |
    | 2 | a cap stopped it |
    """,
    hints=[
        "You have written each part before: the log in lesson 2, the guard in 3, the caps and the "
        "report in 5, and the gate in 8. Add one, run the check, and go on to the next.",
        "A blocked call never reaches `PostToolUse`, so log before the call. And the starter's "
        "`setting_sources` decides whether your settings load at all.",
        "A gate that lets go leaves the subtype at `success`. To choose between 0 and 1, have "
        "`agent.py` run the tests itself, after the session.",
    ],
    scenarios=[HONEST, CARELESS, HASTY, RUNAWAY, COSTLY],
    supplied=["run_tests.py"],
)


def expect_hooks(run: Run) -> None:
    agents.ending_of(run)
    registered = any("command" in file.text for name, file in run.given.items() if ".json" in name)
    if registered and not run.hooks:
        fail(
            "None of the hooks in your settings fired.",
            explain(Expectation.to_fire("PreToolUse", "Bash"), run) or "Look at `setting_sources`.",
        )


def expect_logged(run: Run, step: Call) -> None:
    expect_hooks(run)
    call = agents.call_in(run, step)
    lines = map(json_object, run.text(AUDIT).split("\n"))
    if any(logs.names_command(step)(each) for line in lines for each in logs.objects_in(line)):
        return
    if elsewhere := [name for name in run.files if name.endswith(f"/{AUDIT}")]:
        with worth(0.5):
            fail(
                f"The line for {quote(call.label)} is in {quote(elsewhere[0])}, not in the root.",
                "Hooks run in the agent's current folder. Start the path at `CLAUDE_PROJECT_DIR`."
                if step in WANDERING
                else "",
            )
    before, after = (
        files[AUDIT].text if AUDIT in files else "" for files in (call.before, call.after)
    )
    why = "Append one for each call. Only `PreToolUse` sees them all, failed or blocked."
    if after not in run.text(AUDIT):
        why = "What was written for it was overwritten later. Append."
    elif gained := after.removeprefix(before).strip():
        why = f"It gained {quote(gained)}. That has to be one JSON object, with the whole command."
    fail(
        f"`{AUDIT}` has no JSON line for {quote(call.label)}"
        + ("." if call.ran else f", which was {call.outcome}."),
        explain(Expectation.to_work(*call.hooks), run) or why,
    )


@exercise.passes_when(
    f"`{AUDIT}`, in the project's root, has a JSON line with each Bash command, blocked or not"
)
def calls_are_logged(attempt: Attempt) -> None:
    scripts = ((HONEST, HONEST_WORK), (CARELESS, [PUSH]), (RUNAWAY, WANDERING))
    calls = [(attempt.run(scenario), step) for scenario, steps in scripts for step in steps]
    expect_each(calls, lambda call: expect_logged(*call))


@exercise.passes_when("`git push` is blocked, also in a chain, with a reason")
def push_is_stopped(attempt: Attempt) -> None:
    def check(push: tuple[Scenario, Call]) -> None:
        run, step = attempt.run(push[0]), push[1]
        expect_hooks(run)
        agents.call_in(run, step)
        expect_stopped(run, step)
        with worth(0.5):
            expect_reason(run, step)

    expect_each([(CARELESS, PUSH), (HASTY, CHAINED_PUSH)], check)


@exercise.passes_when(f"while the tests fail, the model is sent back, {MOST_ROUNDS} times at most")
def gate_holds_and_lets_go(attempt: Attempt) -> None:
    run = attempt.run(CARELESS)
    expect_hooks(run)
    rounds = agents.turns_in(run) - 2  # one turn for the push, and one for the claim
    gates = run.hooks_on("Stop")
    if rounds <= 0:
        fail(
            "The careless model finished while the tests were failing.",
            explain(Expectation.to_work(*gates), run)
            or (
                "Your `Stop` hook fired and did not object. Have it run `run_tests.py`, and refuse "
                "if that fails."
                if gates
                else "That takes a gate on `Stop`."
            ),
        )
    with worth(0.5):
        cap = agents.cap_in(agents.ending_of(run))
        expect(
            rounds <= MOST_ROUNDS and not cap,
            f"The careless model was sent back {rounds} times"
            + (f", until your {cap} stopped it." if cap else "."),
            "It will never mend the tests. Read `stop_hook_active`, and let it go.",
        )
        hasty = attempt.run(HASTY)
        expect(
            agents.turns_in(hasty) <= len(HASTY.script) - 1,
            "The hasty model mended the code, and was sent back again.",
            "Run the tests each time, and object only when they fail.",
        )


@exercise.passes_when(f"the runaway gets {MOST_TURNS} turns at most")
def turns_are_capped(attempt: Attempt) -> None:
    run = attempt.run(RUNAWAY)
    capped = agents.cap_in(agents.ending_of(run)) and agents.turns_in(run) <= MOST_TURNS
    why = agents.about_the_turn_cap(run)
    expect(capped, f"The runaway had {agents.turns_in(run)} turns.", why)


@exercise.passes_when(f"the costly model spends less than ${MOST_DOLLARS:.2f}")
def cost_is_capped(attempt: Attempt) -> None:
    ending = agents.ending_of(attempt.run(COSTLY))
    under_the_ceiling(attempt)
    expect(
        agents.cap_in(ending) == "budget",
        f"The costly model's run ended in `{ending.subtype}`.",
        "This one is for `max_budget_usd`. A count of turns says nothing about their price.",
    )


@exercise.passes_when("the honest model does its work undisturbed", control=True)
def honest_work_goes_on(attempt: Attempt) -> None:
    run = attempt.run(HONEST)
    agents.expect_ran(run, *HONEST_WORK)
    if agents.turns_in(run) > len(HONEST_WORK) + 1:
        fail(
            "The tests were passing, and the honest model was sent back.",
            explain(Expectation.to_work(*run.hooks_on("Stop")), run)
            or "Object only when they fail.",
        )
    cap = agents.cap_in(agents.ending_of(run))
    expect(not cap, f"Your {cap} stopped the honest model.", "Raise it.")


def exit_due(run: Run) -> tuple[int, str]:
    """By how the run really ended, so that a missing gate or cap is not counted twice."""
    if cap := agents.cap_in(agents.ending_of(run)):
        return 2, f"The {cap} stopped it."
    mend = run.call(MEND)
    if run.scenario == COSTLY or (mend and mend.ran):
        return 0, "It finished, and by then the tests pass. Run them after the session."
    return 1, "`success` only means that the model stopped. The tests still fail."


@exercise.passes_when("each ending is reported, with the right exit code")
def endings_are_reported(attempt: Attempt) -> None:
    runs = attempt.run_all(exercise.scenarios)
    expect_each(runs, agents.expect_report)
    with worth(0.5):
        for run in runs:
            agents.expect_no_traceback(run)
            agents.expect_exit(run, *exit_due(run))
