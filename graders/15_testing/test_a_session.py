"""Write cases for a context hook, a formatter and a gate, which their mutants fail."""

from functools import partial

from hookschool.grading import mutants

notes, tidy, gate = (partial(mutants.Mutant, name) for name in ("notes.py", "tidy.py", "gate.py"))


def silent_if(condition: str) -> tuple[str, str]:
    leave = f"import json, sys\nif json.load(sys.stdin)['source'] {condition}: sys.exit()\n"
    return "notes = ", f"{leave}notes = "


NOTES = [
    notes(
        "breaks rule 1: it tells the model nothing when a session starts",
        *silent_if("!= 'compact'"),
    ),
    notes(
        "breaks rule 1: it tells the model nothing after a compaction", *silent_if("== 'compact'")
    ),
    notes(
        "breaks rule 2: it tells the model the private lines too",
        'not line.startswith("Private:")',
        "line",
    ),
]
TIDY = [
    tidy("breaks rule 3: it leaves the file as the model wrote it", "path.write_text(", "("),
    tidy(
        "breaks rule 4: the model is not told that a file is broken", "sys.exit(2)", "sys.exit(0)"
    ),
    tidy("breaks rule 5: it treats other files as JSON too", 'path.suffix == ".json"', "path.name"),
]
GATE = [
    gate(
        "breaks rule 6: it sends the model back without what the tests printed",
        "{tests.stdout}{tests.stderr}",
        "",
    ),
    gate(
        "breaks rule 7: it sends the model back although the tests pass",
        "if tests.returncode:",
        "if tests.stdout:",
    ),
]

exercise = mutants.exercise(
    title="Test a session",
    task="""
    `test_a_session` has three hooks that work. These are their rules.

    1. `notes.py` tells the model the lines of `NOTES.md` when a session starts, and again after a
       compaction.
    2. It leaves out each line that starts with `Private:`.
    3. `tidy.py` indents a `.json` file after the model has changed it.
    4. If the file is broken, the change stands, and the model is told that it `is not valid JSON`.
    5. Other files are left alone.
    6. While `run_tests.py` fails, `gate.py` sends the model back, with what the tests printed.
    7. When the tests pass, it lets the model finish.

    Again the check has mutants, each of which breaks one rule. Write cases that all pass on these
    hooks, and of which at least one fails on each mutant.
    """,
    hints=[
        "Each hook has its own moment: `session` for the notes, `write` or `edit` for the "
        "formatter, and `stop` for the gate. Rule 1 names two values of `session`.",
        "Ask of each case: would this pass if the hook did nothing? For rule 3, write JSON with no "
        "spaces, and expect the spaces in `files`. For rule 5, write the same to another file.",
        "Rule 6 needs failing tests: let `setup` write another `VAT` to `prices.py`. Then put "
        "words in `told` that come from `run_tests.py`, and not from the gate itself.",
    ],
    keys=mutants.SESSION_KEYS,
    most_cases=15,
    mutants={
        "on each mutant of `notes.py`, a case fails": NOTES,
        "on each mutant of `tidy.py`, a case fails": TIDY,
        "on each mutant of `gate.py`, a case fails": GATE,
    },
)
