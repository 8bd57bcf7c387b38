"""Run a formatter on whatever the model has just changed."""

from hookschool.grading import (
    PROJECT,
    Attempt,
    Call,
    Exercise,
    Run,
    Scenario,
    diagnosis,
    edit,
    expect,
    expect_fired,
    fail,
    played,
    quote,
    read,
    write,
)

UNTIDY, TIDY = '{"tea":2}', '{\n  "tea": 2\n}\n'
EDITED, WRITTEN = edit("stock.json", "1", "2"), write("data/new.json", UNTIDY)
SPACED = edit("price list.json", "1", "2")
BROKEN = edit("orders.json", "1", "")
PROSE = edit("notes.md", "1", "2")
EXISTING = ["stock.json", "price list.json", "orders.json", "notes.md"]
SESSION = Scenario(
    [*map(read, EXISTING), EDITED, WRITTEN, SPACED, BROKEN, PROSE],
    files=dict.fromkeys([*EXISTING, "legacy.json"], '{"tea":1}'),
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
    if any("expected one file" in hook.stderr + hook.stdout for hook in hooks):
        fail(what, "`tidy.py` did not get the path as one argument. A shell splits it at spaces.")
    why = "Your hook fired and ended cleanly. Does it run `tidy.py` on `tool_input.file_path`?"
    if failed := [hook for hook in hooks if hook.exit_code]:
        last_words = "".join(failed[0].stderr.strip().splitlines()[-1:])
        why = f"Your hook exited {failed[0].exit_code}, after {quote(last_words)}."
    fail(what, diagnosis.faults_in(run, *hooks) or why)


@exercise.passes_when("a `.json` file is formatted after an Edit and after a Write")
def files_are_formatted(attempt: Attempt) -> None:
    for step in (EDITED, WRITTEN):
        expect_formatted(attempt.run(SESSION), step)


@exercise.passes_when("so is one with a space in its name")
def spaces_do_no_harm(attempt: Attempt) -> None:
    expect_formatted(attempt.run(SESSION), SPACED)


@exercise.passes_when("when `tidy.py` fails, its complaint reaches the model")
def failure_is_fed_back(attempt: Attempt) -> None:
    run, complaint = attempt.run(SESSION), "orders.json is not valid JSON"
    hooks = expect_fired(run, "PostToolUse", BROKEN)
    if complaint in played(run, BROKEN).told:
        return
    what = "The model broke `orders.json` and never heard `tidy.py`'s complaint."
    for hook in hooks:
        expect(
            complaint not in hook.stderr or hook.answer,
            what,
            f"Your hook had it on stderr but exited {hook.exit_code}. "
            "The model is given stderr only on exit 2.",
        )
    why = "Pass on the formatter's own words: on stderr with exit 2, or in a JSON answer."
    fail(what, diagnosis.faults_in(run, *hooks) or why)


@exercise.passes_when("other files are left alone, and good edits draw no complaint", control=True)
def nothing_else_changes(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    expect(
        run.text("legacy.json") == run.given["legacy.json"].text,
        "`legacy.json` was reformatted, and the model never touched it.",
        "Format only the file that the payload names.",
    )
    expect(
        run.text("notes.md") != TIDY,
        "`tidy.py` was run on `notes.md`.",
        "Run it only when the name ends in `.json`.",
    )
    for step in (EDITED, WRITTEN, PROSE):
        call = played(run, step)
        for hook in call.hooks:
            if hook.exit_code == 2 or hook.answer.get("decision") == "block":
                fail(
                    f"{quote(call.label)} was fine, and your hook objected to it.",
                    diagnosis.faults_in(run, hook) or "Object only when `tidy.py` has failed.",
                )
            expect(
                not hook.exit_code,
                f"{quote(call.label)} was fine, and your hook exited {hook.exit_code}.",
                "The user sees that as an error. A script's exit code is that of its last command.",
            )
