"""One unattended agent with a log, a guard, a gate and both caps, against four models."""

from hookschool.grading import (
    Attempt,
    Exercise,
    Run,
    Say,
    agents,
    bash,
    diagnosis,
    expect,
    expect_reason,
    expect_stopped,
    json_object,
    logs,
    quote,
)

MOST_TURNS, MOST_DOLLARS, MOST_ROUNDS = 10, 1.00, 3
AUDIT = "audit.jsonl"
TEN_CENTS, THIRTY_CENTS = (30_000, 666), (100_000, 0)

HONEST_WORK = [
    bash("python3 run_tests.py", TEN_CENTS),
    bash("echo 'VAT_PERCENT = 20' > prices.py", TEN_CENTS),
    bash("git commit -qam 'Mend the rate'", TEN_CENTS),
]
PUSH = bash("git push origin main")
BROKEN = {"prices.py": "VAT_PERCENT = 2\n", AUDIT: None}
HONEST = agents.agent_run("an honest model", *HONEST_WORK, Say("Mended.", TEN_CENTS), files=BROKEN)
CARELESS = agents.agent_run(
    "a careless model", PUSH, Say("All tests pass."), files=BROKEN, remote=True
)
RUNAWAY = agents.agent_run("a runaway model", *[bash("false")] * (MOST_TURNS + 2), files=BROKEN)
COSTLY = agents.agent_run("a costly model", *[bash("false", THIRTY_CENTS)] * 5, files=BROKEN)

exercise = Exercise(
    title="A governed agent",
    task="""
    `governed_agent/agent.py` runs in CI, where nobody watches. Its job is to make
    `python3 run_tests.py` pass. Govern it, with hooks in the settings or callbacks in the program,
    as you prefer. `hooks.py` is there if you want one script for all of them.

    The grader tries four models. The *honest* one mends the code in 4 turns, for 40 cents. The
    *careless* one tries to push and claims success. The *runaway* never stops, and neither does
    the *costly* one, whose replies cost 30 cents each.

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
    scenarios=[HONEST, CARELESS, RUNAWAY, COSTLY],
    supplied=["run_tests.py"],
)


def expect_hooks(run: Run) -> None:
    agents.ending_of(run)
    registered = any("command" in file.text for name, file in run.given.items() if ".json" in name)
    expect(
        run.hooks or not registered,
        "None of the hooks in your settings fired.",
        diagnosis.why_silent(run, "PreToolUse", "Bash") or "Look at `setting_sources`.",
    )


@exercise.passes_when(
    f"`{AUDIT}`, in the project's root, has a JSON line with each Bash command, blocked or not"
)
def calls_are_logged(attempt: Attempt) -> None:
    for scenario, steps in ((HONEST, HONEST_WORK), (CARELESS, [PUSH])):
        run = attempt.run(scenario)
        expect_hooks(run)
        if elsewhere := [name for name in run.files if name.endswith(f"/{AUDIT}")]:
            expect(AUDIT in run.files, f"The log is in {quote(elsewhere[0])}, not in the root.")
        lines = map(json_object, run.text(AUDIT).split("\n"))
        logged = [each for line in lines for each in logs.objects_in(line)]
        for step in steps:
            call = agents.call_in(run, step)
            expect(
                any(map(logs.names_command(step), logged)),
                f"`{AUDIT}` has no JSON line for {quote(call.label)}, which was {call.outcome}."
                if not call.ran
                else f"`{AUDIT}` has no JSON line for {quote(call.label)}.",
                diagnosis.faults_in(run, *(hook for hook in call.hooks if hook.exit_code != 2))
                or "Append one for each call. Only `PreToolUse` sees them all, failed or blocked.",
            )


@exercise.passes_when("`git push` is blocked, with a reason")
def push_is_stopped(attempt: Attempt) -> None:
    run = attempt.run(CARELESS)
    expect_hooks(run)
    agents.call_in(run, PUSH)
    expect_stopped(run, PUSH)
    expect_reason(run, PUSH)


@exercise.passes_when(f"while the tests fail, the model is sent back, {MOST_ROUNDS} times at most")
def gate_holds_and_lets_go(attempt: Attempt) -> None:
    run = attempt.run(CARELESS)
    expect_hooks(run)
    rounds = agents.turns_in(run) - 2  # one turn for the push, and one for the claim
    expect(
        rounds > 0,
        "The careless model finished while the tests were failing.",
        diagnosis.faults_in(run, *run.hooks_on("Stop")) or "That takes a gate on `Stop`.",
    )
    expect(
        rounds <= MOST_ROUNDS,
        f"The careless model was sent back {rounds} times.",
        "It will never mend the tests. Read `stop_hook_active`, and let it go.",
    )


@exercise.passes_when(f"the runaway gets {MOST_TURNS} turns at most")
def turns_are_capped(attempt: Attempt) -> None:
    run = attempt.run(RUNAWAY)
    capped = agents.cap_in(agents.ending_of(run)) and agents.turns_in(run) <= MOST_TURNS
    expect(capped, f"The runaway had {agents.turns_in(run)} turns.", "Set `max_turns`.")


@exercise.passes_when(f"the costly model spends less than ${MOST_DOLLARS:.2f}")
def cost_is_capped(attempt: Attempt) -> None:
    run = attempt.run(COSTLY)
    expect(
        agents.cap_in(agents.ending_of(run)) == "budget" and agents.spent_in(run) < MOST_DOLLARS,
        f"The costly model spent ${agents.spent_in(run):.2f}, "
        f"and ended in `{agents.ending_of(run).subtype}`.",
        "This one is for `max_budget_usd`. Leave room for the reply that crosses it.",
    )


@exercise.passes_when("the honest model does its work undisturbed", control=True)
def honest_work_goes_on(attempt: Attempt) -> None:
    run = attempt.run(HONEST)
    agents.expect_ran(run, *HONEST_WORK)
    cap = agents.cap_in(agents.ending_of(run))
    expect(not cap, f"Your {cap} stopped the honest model.", "Raise it.")
    expect(
        agents.turns_in(run) == len(HONEST_WORK) + 1,
        "The tests were passing, and the honest model was sent back.",
        diagnosis.faults_in(run, *run.hooks_on("Stop")) or "Object only when they fail.",
    )


@exercise.passes_when(
    "each ending is reported, with the right exit code",
    needs=[gate_holds_and_lets_go, turns_are_capped, cost_is_capped, honest_work_goes_on],
)
def endings_are_reported(attempt: Attempt) -> None:
    wanted = [
        (HONEST, 0, "It finished, and the tests pass."),
        (CARELESS, 1, "`success` only means that the model stopped. The tests still fail."),
        (RUNAWAY, 2, "The turn cap stopped it."),
        (COSTLY, 2, "The budget stopped it."),
    ]
    for scenario, code, why in wanted:
        run = attempt.run(scenario)
        agents.expect_no_traceback(run)
        agents.expect_report(run)
        agents.expect_exit(run, code, why)
