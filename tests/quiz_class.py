"""A course whose graders only read files, so that a whole class is graded in no time."""

import csv
import json

from typer.testing import CliRunner

from classes import table, zipped
from hookschool import __version__
from hookschool.cli import app
from hookschool.harness import File, write_tree

GRADER = """\
from pathlib import Path

from hookschool.grading import Exercise, expect

exercise = Exercise("Letters", "Write a, b, c and d.", ["Start with a."])

for letter in "abcd":

    @exercise.passes_when(f"it has {letter}")
    def has_it(attempt, letter=letter):
        if (Path(__file__).parents[2] / "outage").exists():
            raise OSError("The machine is unwell.")
        expect(letter in attempt.text("letters.txt"), f"There is no {letter}.")
"""
COURSE_FILES = {
    "course.toml": 'id = "quiz"\ntitle = "Quiz"\nformat = 1\n'
    '[[part]]\ntitle = "All"\nlessons = ["01_letters"]\n',
    "lessons/01_letters/lesson.toml": 'title = "Letters"\nsummary = "Four."\nminutes = 1\n'
    'exercises = ["one", "two"]\n',
}
for name in ("one", "two"):
    COURSE_FILES[f"lessons/01_letters/{name}/letters.txt"] = "?"
    COURSE_FILES[f"solutions/01_letters/{name}/letters.txt"] = "dcba"
    COURSE_FILES[f"graders/01_letters/{name}.py"] = GRADER


def answer(one, two="?", **about):
    """A submission. Each of the letters a to d earns a quarter of its exercise."""
    manifest = {"format": 1, "course_id": "quiz", "course_version": __version__, **about}
    return zipped(
        {
            "hookschool-submission.json": json.dumps({**manifest, "executable": []}).encode(),
            "01_letters/one/letters.txt": one.encode(),
            "01_letters/two/letters.txt": two.encode(),
        }
    )


class Instructor:
    def __init__(self, folder):
        self.folder, self.course, self.out = folder, folder / "course", folder / "out"
        self.roster = folder / "roster.csv"
        write_tree(self.course, {name: File(text.encode()) for name, text in COURSE_FILES.items()})

    def grade(self, download, *options, roster=None, only=("one",), exit_code=0):
        """What it says. A refusal is raised."""
        (self.folder / "download.zip").write_bytes(zipped(download))
        if roster:
            self.roster.write_text(roster, encoding="utf-8")
            options = (*options, "--roster", self.roster)
        words = ["grade", self.folder / "download.zip", "--out", self.out, "--no-sandbox"]
        words += ["--course", self.course, *(f"--only={name}" for name in only), *options]
        result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return result.output

    def rows(self):
        return {row["id"]: row for row in table(self.out / "grades.csv")}

    def scores(self):
        return {id: row["score"] or row["status"] for id, row in self.rows().items()}

    def upload(self):
        (path,) = self.out.glob("*-upload.csv")
        return path.read_text(encoding="utf-8")

    def cells(self, title):
        """What the roster's column holds once the upload has been applied to it."""

        def by_student(text):
            rows = csv.DictReader(text.splitlines())
            key = "ID" if "Student" in rows.fieldnames else rows.fieldnames[0]
            return {row[key]: row.get(title) for row in rows if row[key]}

        before = by_student(self.roster.read_text(encoding="utf-8"))
        uploaded = by_student(self.upload())
        return [
            cell or "" if uploaded.get(id) is None else uploaded[id] for id, cell in before.items()
        ]

    def page(self, id):
        return (self.out / f"feedback/{id}.html").read_text(encoding="utf-8")

    def files(self):
        """What a person would open."""
        paths = [*self.out.glob("*.*"), *self.out.glob("feedback/*")]
        return {str(p.relative_to(self.out)): p.read_bytes() for p in paths if p.is_file()}
