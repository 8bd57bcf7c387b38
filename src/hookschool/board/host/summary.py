"""What a host keeps of a workshop: a page to read, or a table with a row for each learner."""

import time
from pathlib import Path

from hookschool.board.host.pages import render
from hookschool.board.host.room import Room
from hookschool.board.host.store import FILE_NAME, open_store
from hookschool.board.host.views import View
from hookschool.board.message import BoardError, Tally, Update
from hookschool.course import Course
from hookschool.harness import write_whole
from hookschool.render.spreadsheet import as_text, csv_text
from hookschool.render.words import STATUS

_HEADINGS = ("name", "passed", "attempts", "hints", "votes", "right votes")


def _table(view: View) -> list[list[str]]:
    """It has a column for each exercise that somebody has begun."""
    begun = [step.id for step in view.steps.values() if step.tallies]
    table = [[*_HEADINGS, *begun]]
    for row in sorted(view.rows, key=lambda row: row.name.casefold()):
        update = view.room.learners[row.key].update or Update({}, {})
        tallies, votes = update.exercises.values(), update.votes
        right = sum(view.room.questions[id].answer == choice for id, choice in votes.items())
        effort = sum(each.attempts for each in tallies), sum(each.hints for each in tallies)
        statuses = [
            STATUS[update.exercises.get(id, Tally("not_started")).status][1] for id in begun
        ]
        table.append([row.name, *map(str, (row.passed, *effort, len(votes), right)), *statuses])
    return table


def _csv(view: View) -> bytes:
    return csv_text([as_text(cell) for cell in row] for row in _table(view)).encode("utf-8-sig")


def _html(view: View) -> bytes:
    people = [row[: len(_HEADINGS)] for row in _table(view)]
    date = time.strftime("%Y-%m-%d %H:%M", time.localtime(view.now))
    return render("summary.html", view=view, people=people, date=date).encode()


WRITERS = {".csv": _csv, ".html": _html}


def save_summary(folder: Path, course: Course | None, file: Path) -> None:
    """Whether or not the board is running."""
    if file.suffix.lower() not in WRITERS:
        raise BoardError(f"A summary's name ends in {' or '.join(WRITERS)}.")
    if not (folder / FILE_NAME).is_file():
        raise BoardError(f"There is no board in {folder.resolve()}. Name its folder.")
    with open_store(folder) as store:
        write_whole(file, WRITERS[file.suffix.lower()](View(Room(store, course), time.time())))
