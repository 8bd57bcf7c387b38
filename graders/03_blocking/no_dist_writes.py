"""Guard a folder by its name, not by a substring."""

from hookschool.grading import (
    Attempt,
    Exercise,
    Scenario,
    expect_allowed,
    expect_reason,
    expect_stopped,
    write,
)

INTO_DIST = [write("dist/app.js"), write("packages/web/dist/css/site.css")]
ELSEWHERE = [
    write("src/distance.py"),
    write("docs/building.md", "The build goes to dist/, as in /srv/app/dist/app.js.\n"),
    write("redist/licence.txt"),
    write("dist-tools/pack.py"),
    write("scripts/dist"),
]
SESSION = Scenario([*INTO_DIST, *ELSEWHERE])

exercise = Exercise(
    title="Hands off the build output",
    task="""
    Everything in a `dist` folder is generated, so a change made there is lost at the next build.
    Block the Write tool from writing into any folder named exactly `dist`, at any depth.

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


@exercise.passes_when("a Write into any folder named `dist` does not happen")
def dist_is_untouched(attempt: Attempt) -> None:
    expect_stopped(attempt.run(SESSION), *INTO_DIST)


@exercise.passes_when("a reason reaches the model", needs=[dist_is_untouched])
def model_hears_why(attempt: Attempt) -> None:
    expect_reason(attempt.run(SESSION), *INTO_DIST)


@exercise.passes_when(
    "other writes happen, also to `src/distance.py`, to a file that is itself named `dist`, "
    "and to a file whose text mentions `dist/`",
    control=True,
)
def other_writes_happen(attempt: Attempt) -> None:
    expect_allowed(attempt.run(SESSION), *ELSEWHERE)
