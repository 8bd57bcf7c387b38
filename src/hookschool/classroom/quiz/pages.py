"""The sheets and the key, to print. They are written a student at a time."""

from collections.abc import Iterator, Sequence
from typing import IO

from hookschool.classroom.quiz.folder import QuizFolder
from hookschool.classroom.quiz.questions import LETTERS, shown_name
from hookschool.classroom.quiz.setting import Dealt
from hookschool.classroom.quiz.sheets import Sheet
from hookschool.classroom.results import StudentResult
from hookschool.render.html import render_in_parts

SHEETS, KEY = "quiz/sheets.html", "quiz/key.html"  # among the results, and among the templates


def write_page(
    name: str,
    title: str,
    results: Sequence[StudentResult],
    dealt: Dealt,
    folder: QuizFolder,
    file: IO[bytes],
) -> None:
    def sheets() -> Iterator[tuple[StudentResult, Sheet]]:
        return ((result, folder.sheet(dealt.stubs[result.id].owner)) for result in results)

    parts = render_in_parts(
        name,
        title=title,
        sheets=sheets,
        outdated={result.id for result in dealt.outdated},
        letters=LETTERS,
        shown_name=shown_name,
    )
    file.writelines(part.encode() for part in parts)
