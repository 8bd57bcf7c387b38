"""An assignment whose graders only read files: the quiz, and a family with hidden criteria."""

import io
import json
import re
import zipfile

from quiz_class import Instructor
from typer.testing import CliRunner

from classes import zipped
from hookschool.classroom.student.packing import pack
from hookschool.cli import app
from hookschool.course import load_assignment
from hookschool.harness import overlay, write_tree
from support import edit_file

FAMILY_FILES = {
    "graders/families/word.py": """\
from hookschool.grading import Exercise, Family, expect
from spelling import spelt


def exercise(plan):
    made = Exercise("A word", f"Write `{plan}`, once.", ["Copy it."])

    @made.passes_when("it has your word")
    def has_it(attempt):
        expect(plan in attempt.text("word.py").split(), "Your word is missing.")

    return made


family = Family("Words", lambda pick: spelt(pick), lambda plan: {"word.py": "?"}, exercise)
""",
    "graders/spelling.py": """\
from pathlib import Path


def spelt(pick):
    return Path(__file__).with_name("stem.txt").read_text() + str(pick.between(0, 10**9))
""",
    "graders/stem.txt": "w",
    "graders/unshown.py": 'WHY = "CANARY-helper"\n',
    "graders/unshown.txt": "CANARY-data",
    "graders/families/hidden/word.py": """\
from hookschool.grading import Hidden, expect
from unshown import WHY

hidden = Hidden(worth=0.25)


@hidden.passes_when("CANARY-criterion: only once")
def once(attempt, plan):
    if "crash" in attempt.text("word.py"):
        raise OSError("CANARY-crash")
    expect(attempt.text("word.py").split().count(plan) == 1, "CANARY-input", WHY)
""",
    "solutions/families/word.py": """\
def solution(plan):
    return {"word.py": f"{plan} # CANARY-solution"}
""",
}
ASSIGNMENT = """\
title = "Homework 2"
course = "course"
late_penalty = 0.2

[exercises]
one = 2
word = 8
"""
BY_HAND = """
[by_hand.limits]
task = "What gets past your guard?"
rubric = { "names a way round" = 2, "proposes a second layer" = 1 }
"""
QUIZ = "\n[quiz]\npoints = 5\n"


def run(*words, exit_code=0):
    """What it says. A refusal is raised."""
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result.output


def key_of(results):
    """The right letters, by the student's id."""
    page = (results / "quiz/key.html").read_text(encoding="utf-8")
    return dict(
        re.findall(r'(\w+)\)?</td><td class="whole">\w+</td><td class="letters">(\w+)', page)
    )


def add_family(course):
    write_tree(course, overlay({}, FAMILY_FILES))
    manifest = course / "course.toml"
    if "families = [" not in manifest.read_text():
        edit_file(manifest, "format = 1\n", "format = 1\nfamilies = []\n")
    edit_file(manifest, "families = [", 'families = ["word", ')


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def with_manifest(data, **changes):
    files = unzipped(data)
    (name,) = (name for name in files if name.startswith("hookschool-"))
    return zipped(files | {name: json.dumps(json.loads(files[name]) | changes).encode()})


class Setter(Instructor):
    def __init__(self, folder):
        super().__init__(folder)
        add_family(self.course)
        self.file = folder / "hw2.toml"
        self.file.write_text(ASSIGNMENT)

    def word_of(self, student):
        return load_assignment(self.file).entry("word", student).plan

    def work(self, student, one="abcd", word="{}", name="", text=None):
        """A submission. In `word`, `{}` stands for the student's own."""
        homework = load_assignment(self.file).homework(student)
        texts = {"letters.txt": one}, {"word.py": word.replace("{}", self.word_of(student))}
        answers = {e: overlay({}, text) for e, text in zip(homework.entries, texts, strict=True)}
        if text is not None:
            answers[homework.written[0]] = overlay({}, {"answer.md": text})
        pack(homework, answers, self.folder / "packed.zip", name)
        return (self.folder / "packed.zip").read_bytes()

    def grade(self, download, *options, **others):
        return super().grade(download, "--assignment", self.file, *options, only=(), **others)

    def adjust(self, text):
        self.out.mkdir(exist_ok=True)
        (self.out / "adjustments.csv").write_bytes(text.encode())

    def class_page(self):
        return (self.out / "class.html").read_text(encoding="utf-8")
