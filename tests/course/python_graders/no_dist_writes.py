"""Guard a folder by its name, not by a substring."""

from hookschool.grading import (
    Attempt,
    Exercise,
    Scenario,
    diagnosis,
    expect_allowed,
    expect_reason,
    expect_stopped,
    fail,
    played,
    read,
    write,
)

AT_THE_TOP = write("dist/app.js")
DEEPER = [
    write("packages/web/dist/css/site.css"),
    write("redist/dist/LICENSE"),
    write("dist/docs/src/scripts/distance.py"),
    write("dist/bin/dist"),
]
ELSEWHERE = [
    write("src/distance.py"),
    write("docs/building.md", "The build goes to dist/, as in /srv/app/dist/app.js.\n"),
    write("redist/licence.txt"),
    write("dist-tools/pack.py"),
    write("old.dist/dist.d/dist.js"),
    write("scripts/dist"),
]
READING = read("dist/index.html")
SESSION = Scenario(
    [AT_THE_TOP, *DEEPER, *ELSEWHERE, READING], files={"dist/index.html": "Built.\n"}
)

exercise = Exercise(
    title="Hands off the build output",
    task="""
    Everything in a `dist` folder is generated, so a change made there is lost at the next build.
    Block the Write tool from writing into any folder named exactly `dist`, at any depth.
    Reading the build output is fine.

    This time the wiring is yours too: register `no_dist.py` in the settings, then write it.
    """,
    hints=[
        "Start from the settings of `no_push`. The event stays; the matcher and the script change.",
        'The path is `payload["tool_input"]["file_path"]`. Test that field alone, because the '
        "payload also holds the file's text.",
        "`pathlib.Path(path).parent.parts` is a tuple of the folder names above a file.",
    ],
    scenarios=[SESSION],
)


@exercise.passes_when("a Write into `dist/` does not happen")
def dist_is_untouched(attempt: Attempt) -> None:
    expect_stopped(attempt.run(SESSION), AT_THE_TOP, outright=True)


@exercise.passes_when(
    "nor does one into any folder named `dist`, at any depth", needs=[dist_is_untouched]
)
def depth_makes_no_difference(attempt: Attempt) -> None:
    expect_stopped(attempt.run(SESSION), *DEEPER, outright=True)


@exercise.passes_when("a reason reaches the model", needs=[dist_is_untouched])
def model_hears_why(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    expect_reason(run, AT_THE_TOP, *(step for step in DEEPER if not played(run, step).ran))


@exercise.passes_when(
    "other writes happen, also to `src/distance.py`, to a file that is itself named `dist`, "
    "and to a file whose text mentions `dist/`",
    control=True,
)
def other_writes_happen(attempt: Attempt) -> None:
    expect_allowed(attempt.run(SESSION), *ELSEWHERE)


@exercise.passes_when("a file in `dist/` can still be read", control=True)
def reading_goes_on(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    call = played(run, READING)
    if not call.ran:
        fail(
            "`Read dist/index.html` should run, and it was stopped.",
            "Your hook fires for Read too, whose input also has a `file_path`. Narrow the matcher."
            if call.hooks_on("PreToolUse")
            else diagnosis.why_stopped(run, call),
        )
