"""Run a formatter on whatever the model has just changed."""

from hookschool.grading import (
    PROJECT,
    Attempt,
    Call,
    Exercise,
    Expectation,
    Run,
    Scenario,
    ToolCall,
    edit,
    expect,
    expect_each,
    expect_fired,
    explain,
    fail,
    played,
    quote,
    read,
    write,
)

UNTIDY, TIDY = '{"tea":2}', '{\n  "tea": 2\n}\n'
EDITED, WRITTEN = edit("stock.json", "1", "2"), write("data/new.json", UNTIDY)
SPACED = [edit("price list.json", "1", "2"), write("old stock/ada's $5 teas.v2.json", UNTIDY)]
# Each change that breaks a file, with what tidy.py says about it.
BROKEN = [
    (edit("orders.json", "1", ""), "orders.json is not valid JSON"),
    (write("data/sales.json", '{\n"tea": 2,\n?}'), "sales.json is not valid JSON at line 3"),
]
NOT_JSON = [
    edit("notes.md", "1", "2"),
    write("events.jsonl", UNTIDY),
    write("shops.geojson", UNTIDY),
    write("export.json/readme.txt", UNTIDY),
]
EXISTING = ["stock.json", "price list.json", "orders.json", "notes.md", "legacy.json"]
GOOD = [EDITED, WRITTEN, *SPACED, *NOT_JSON]
SESSION = Scenario(
    [*map(read, EXISTING), *GOOD, *(step for step, _ in BROKEN)],
    files=dict.fromkeys(EXISTING, '{"tea":1}'),
)

exercise = Exercise(
    title="Format on edit",
    task="""
    `python3 tidy.py FILE` formats one JSON file, or complains on stderr and exits 1. The hook is
    meant to run it on every `.json` file that the model edits or writes. It worked the one time
    that its author tried it. Find its three faults, in the settings and the script.
    """,
    hints=[
        "The model has two tools for changing a file. Which does the matcher name?",
        "What does the shell make of `$file` when it holds `price list.json`?",
        "The script ends with `tidy.py`'s exit code. Which code makes Claude Code pass stderr to "
        "the model? `command || exit N` changes it.",
    ],
    scenarios=[SESSION],
    supplied=["tidy.py"],
)


def path_of(step: Call) -> str:
    return str(step.input["file_path"]).removeprefix(f"{PROJECT}/")


def expect_formatted(run: Run, step: Call) -> None:
    hooks = expect_fired(run, "PostToolUse", step)
    if run.text(path_of(step)) == TIDY:
        return
    what = f"`{path_of(step)}` was not formatted after the {step.tool}."
    said = "".join(hook.stderr + hook.stdout for hook in hooks)
    if "expected one file" in said and " " in path_of(step) and "got 0" not in said:
        fail(what, "`tidy.py` did not get the path as one argument. A shell splits it at spaces.")
    why = "Your hook fired and ended cleanly. Does it run `tidy.py` on `tool_input.file_path`?"
    if failed := [hook for hook in hooks if hook.exit_code]:
        last_words = "".join(failed[0].stderr.strip().splitlines()[-1:])
        why = f"Your hook exited {failed[0].exit_code}, after {quote(last_words)}."
    fail(what, explain(Expectation.to_work(*hooks), run) or why)


@exercise.passes_when("a `.json` file is formatted after an Edit and after a Write")
def files_are_formatted(attempt: Attempt) -> None:
    for step in (EDITED, WRITTEN):
        expect_formatted(attempt.run(SESSION), step)


@exercise.passes_when("so is one with a space or a quote in its name")
def spaces_do_no_harm(attempt: Attempt) -> None:
    expect_each(SPACED, lambda step: expect_formatted(attempt.run(SESSION), step))


def expect_fed_back(run: Run, step: Call, complaint: str) -> None:
    hooks = expect_fired(run, "PostToolUse", step)
    if complaint in played(run, step).told:
        return
    what = f"The model broke `{path_of(step)}` and never heard `tidy.py`'s complaint."
    for hook in hooks:
        expect(
            complaint not in hook.stderr or hook.answer or hook.background,
            what,
            f"Your hook had it on stderr but exited {hook.exit_code}. "
            "The model is given stderr only on exit 2.",
        )
    why = "Pass on the formatter's own words: on stderr with exit 2, or in a JSON answer."
    fail(what, explain(Expectation.to_work(*hooks), run) or why)


@exercise.passes_when("when `tidy.py` fails, its complaint reaches the model")
def failure_is_fed_back(attempt: Attempt) -> None:
    expect_each(BROKEN, lambda broken: expect_fed_back(attempt.run(SESSION), *broken))


@exercise.passes_when("other files are left alone", control=True)
def nothing_else_changes(attempt: Attempt) -> None:
    run = attempt.run(SESSION)

    def check(path: str) -> None:
        why = "Run it only when the name ends in `.json`."
        if path.endswith(".json"):
            why = "The model only read it. Format only the file that an Edit or a Write names."
        expect(run.text(path) in (UNTIDY, '{"tea":1}'), f"`{path}` was reformatted.", why)

    expect_each(["legacy.json", *map(path_of, NOT_JSON)], check)


@exercise.passes_when("good edits draw no complaint", control=True)
def good_edits_pass(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    # A file that was not formatted has already cost its criterion.
    steps = [step for step in GOOD if step in NOT_JSON or run.text(path_of(step)) == TIDY]
    calls = [played(run, step) for step in steps]

    def check(call: ToolCall) -> None:
        for hook in call.hooks:
            if hook.refused:
                fail(
                    f"{quote(call.label)} was fine, and your hook objected to it.",
                    explain(Expectation.to_work(hook), run)
                    or "Object only when `tidy.py` has failed.",
                )

    expect_each(calls, check)
    for call in calls:
        for hook in call.hooks:
            expect(
                not hook.exit_code,
                f"{quote(call.label)} was fine, and your hook exited {hook.exit_code}.",
                explain(Expectation.to_work(hook), run)
                if hook.stderr.strip()
                else "The user sees that as an error. Unless a script ends with `exit 0`, its exit "
                "code is that of its last command.",
            )
