"""A figure is drawn from its TOML, and `course check` notices one that is stale or undescribed."""

import re
from xml.etree import ElementTree

import nbformat
import pytest
from typer.testing import CliRunner

from hookschool.authoring import draw_figures, figure_proofs, plan, prove
from hookschool.cli import app
from hookschool.course import CourseError, load_course
from support import COURSE, edit_file, expect_proved

GUIDE = (COURSE.root / "docs/adding-an-exercise.md").read_text(encoding="utf-8")
SOURCE, SHOWN = re.findall(r"(?s)```\w+\n(.*?)```", GUIDE.partition("### Figures")[2])[:2]


@pytest.fixture
def lesson(own_course):
    folder = own_course / "lessons/01_secrets"
    (folder / "figure.toml").write_text(SOURCE)
    return folder


def show(lesson, text):
    notebook = nbformat.read(lesson / "01_secrets.ipynb", as_version=4)
    notebook.cells.append(nbformat.v4.new_markdown_cell(text))
    nbformat.write(notebook, lesson / "01_secrets.ipynb")


def fault(own_course):
    (result,) = prove([each for each in plan(load_course(own_course)) if "figure" in each.claim])
    return result.detail


def test_the_guides_figure_is_drawn_shown_and_kept_current(own_course, lesson):
    assert "course draw" in fault(own_course)
    drawn = CliRunner().invoke(app, ["course", "draw", str(own_course)])
    assert drawn.output == "Drew lessons/01_secrets/figure.svg\n"
    show(lesson, "![ ](figure.svg)")
    assert "say in full what the figure shows" in fault(own_course)
    show(lesson, SHOWN)
    assert fault(own_course) == ""
    given = [name for name in load_course(own_course).material if "figure" in name]
    assert given == ["01_secrets/figure.svg"]
    edit_file(lesson / "figure.toml", "exits 2", "exits 1")
    assert "course draw" in fault(own_course)


def test_files_saved_on_windows_are_the_same_figure(own_course, lesson):
    show(lesson, SHOWN)
    draw_figures(load_course(own_course))
    for path in lesson.glob("figure.*"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert fault(own_course) == ""


def test_an_authors_words_stay_text(own_course, lesson):
    edit_file(lesson / "figure.toml", "exits 2", r"<b> & \u001b")
    (path,) = draw_figures(load_course(own_course))
    assert r"<b> & \x1b" in ElementTree.parse(path).getroot().itertext()


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ('end = "guard"', 'end = "gaurd"', 10, "Did you mean `guard`"),
        ('id = "leak"', 'id = "guard"', 6, "already a box"),
        ("column = 2", "column = 1", 6, "lies on `guard`"),
        ("span = 2", "span = 1", 11, "runs straight"),
        ("column = 2", "column = 900", 6, "from 1 to 4"),
        ('"stop"', '"red"', 6, '"plain", "hook"'),
        ("your guard", "x" * 60, 5, "too wide"),
    ],
)
def test_a_figure_that_cannot_be_drawn_is_refused(own_course, lesson, old, new, line, words):
    edit_file(lesson / "figure.toml", old, new)
    with pytest.raises(CourseError, match=f"toml:{line}: .*{words}"):
        draw_figures(load_course(own_course))
    assert not (lesson / "figure.svg").exists()


def test_the_built_in_lessons_show_their_figures():
    proofs = [proof for lesson in COURSE.lessons for proof in figure_proofs(COURSE, lesson)]
    assert len(proofs) >= 15
    for proof in proofs:
        expect_proved(proof)
