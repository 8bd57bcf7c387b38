"""`hookschool course new`, `course draw`, `course site` and `course check`."""

import shlex
from collections import Counter
from pathlib import Path
from textwrap import indent
from typing import Annotated

import typer

from hookschool.cli.common import complain, progress_bar, say
from hookschool.course import BUILT_IN, Course, CourseError, load_course

course = typer.Typer(no_args_is_help=True, help="Write a course of your own, and prove it.")

_MARKS = {"passed": "✓", "failed": "✗", "error": "!", "skipped": "·"}
_WORDS = {"passed": "hold", "failed": "failed", "error": "could not be tried", "skipped": "skipped"}


@course.command()
def new(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Write a small working course into a new folder."""
    from hookschool.authoring import new_course

    new_course(folder)
    name = shlex.quote(str(folder))
    say(f"{folder} holds a course with one lesson, one exercise and one family.")
    say(f"Prove it:  hookschool course check {name}")
    say(f"Take it:   hookschool start NEW_FOLDER --course {name}")


@course.command()
def draw(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Draw each lesson's figure.toml as a figure.svg beside it."""
    from hookschool.authoring import draw_figures

    course = load_course(folder)
    drawn = [f"Drew {path.relative_to(course.root)}" for path in draw_figures(course)]
    say("\n".join(drawn) or "No lesson of this course has a figure.toml.")


@course.command()
def site(
    out: Annotated[
        Path, typer.Option(metavar="SITE", help="A new or empty folder, or an earlier site.")
    ],
    folder: Annotated[
        Path | None, typer.Argument(metavar="DIR", help="By default, the built-in course.")
    ] = None,
    github: Annotated[
        str | None,
        typer.Option(metavar="OWNER/NAME", help="The course's repository, to clone or to launch."),
    ] = None,
) -> None:
    """Write the course as a static website, with slides."""
    from hookschool.authoring.site import build_site

    for warning in build_site(load_course(folder or BUILT_IN), out, github):
        say(f"! {warning}")
    say(f"The site is written. Open {out / 'index.html'}")


@course.command()
def check(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="EXERCISE_LESSON_OR_FAMILY", help="By default, the whole course."),
    ] = None,
    store_outputs: Annotated[
        bool, typer.Option("--store-outputs", help="Write each notebook's outputs into it.")
    ] = False,
    seeds: Annotated[int, typer.Option(min=1, help="Variants to try of each family.")] = 1,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Proofs at once. By default, the cores.")
    ] = None,
) -> None:
    """Prove a course. Exits 0 if all holds, 1 if not, and 2 if something could not be tried."""
    from hookschool.authoring import plan, prove

    loaded = load_course(folder)
    proofs = plan(loaded, names or [], store_outputs, seeds)
    _insist_on_graders(loaded, {proof.subject for proof in proofs})
    with progress_bar("Proving", len(proofs)) as advance:
        results = prove(proofs, jobs, advance)
    shown: set[str] = set()
    for result in results:
        say(f"{_MARKS[result.status]} {result.proof.subject}: {result.proof.claim}")
        if result.detail:
            say(indent("The same as above." if result.detail in shown else result.detail, "    "))
            shown.add(result.detail)
    count: Counter[str] = Counter(result.status for result in results)
    summary = ", ".join(f"{count[key]} {word}" for key, word in _WORDS.items() if count[key])
    say(f"\nProofs: {summary}." if results else "That is borrowed, so there is nothing to prove.")
    raise typer.Exit(2 if count["error"] else 1 if count["failed"] else 0)


def _insist_on_graders(course: Course, subjects: set[str]) -> None:
    """One that cannot be loaded would fail all its proofs, each in other words."""
    faults = {}
    entries = [*course.entries, *(family.variant(1) for family in course.families)]
    for entry in (entry for entry in entries if entry.id in subjects):
        try:
            _ = entry.exercise
        except CourseError as error:
            faults[str(error)] = f"{error}\n{indent(error.traceback, '    ')}".rstrip()
    if faults:
        complain("\n".join(faults.values()))
        raise typer.Exit(2)
