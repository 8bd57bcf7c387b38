"""Whatever is past a limit is refused in a few words, before anything slow or recursive sees it."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from homework_class import run, unzipped

from classes import zipped
from hookschool.course import CourseError, load_course
from hookschool.course.errors import fault_at
from hookschool.harness import TreeRefused, read_tree
from hookschool.manifests import Damaged, Newer, parse_toml, read_stored, read_toml
from hookschool.project.frontmatter import hooks_in
from hookschool.project.located import parse_located
from hookschool.workspace import WorkspaceError, reset
from support import COURSE, REPO

DEEP = "a/" * 1500
HANDOUT = REPO / "tests/workspace/format_2/handout.zip"


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("a." * 3000 + "a = 1", ":2: .*nested too deeply. The limit is 32"),
        ("[" + "'a' . " * 100_000 + "a]", ":2: .*nested too deeply"),
        ("a = { " + "b." * 100_000 + "c = 1 }", ":2: .*nested too deeply"),
        ("a = " + "[" * 40 + "]" * 40, "nested too deeply"),
        ("a = " + "{ b = " * 5000, "nested too deeply"),
        ("a = " + "9" * 5000, ":2: A number, .* limit of 100 characters"),
        ("a = 0x" + "f_f" * 5000, ":2: A number"),
        ("a" * 200_000 + " = 1", ":2: .*a key without quotes"),
        (f'"{"a" * 200_000}" = 1', "A key is over the limit of 1000 characters"),
        ("#" * 2**20, "over the limit of 1 MB"),
        ('a = """' + '\\"""' * 100_000, "not valid TOML"),
    ],
    ids=lambda text: text[:20],
)
def test_toml_past_a_limit(tmp_path, text, says):
    (tmp_path / "a.toml").write_text(f"# First.\n{text}\n")
    with pytest.raises(CourseError, match=says) as caught:
        read_toml(tmp_path / "a.toml", fault_at)
    assert len(str(caught.value)) < 400


@pytest.mark.parametrize("quote", ['"', "'", '"""', "'''"])
def test_strings_and_comments_count_towards_no_limit_but_the_size(quote):
    words = "a." * 3000 + "9" * 5000
    text = f"# It's {words}\na = {quote}{words}{quote}\nb = [{'0.5, ' * 50}]"
    assert parse_toml(text, Path("a.toml"), fault_at).values == {"a": words, "b": [0.5] * 50}


@dataclass
class Note:
    words: str


@pytest.mark.parametrize(
    "rest",
    [
        '"words": 1',
        '"words": "", "more": ' + "9" * 5000,
        '"words": "", "more": ' + "[" * 40 + "]" * 40,
        '"words": ' + "[" * 5000,
        f'"words": "{"a" * 2**20}"',
    ],
    ids=lambda text: text[:25],
)
def test_stored_json_that_is_wrong_or_past_a_limit(rest):
    with pytest.raises(Damaged):
        read_stored(f'{{"format": 1, {rest}}}'.encode(), Note, 1)


def test_stored_json_may_have_a_bom_and_other_keys_but_no_later_format():
    text = json.dumps({"format": 2, "words": "é", "more": 1})
    assert read_stored(text.encode("utf-8-sig"), Note, 2) == Note("é")
    with pytest.raises(Newer):
        read_stored(b'{"format": 3, "words": []}', Note, 2)


def test_a_long_number_in_a_project_s_settings_or_skills_is_read():
    assert parse_located(f'{{"a": {"9" * 5000}, "b": 7}}') == {"a": float("inf"), "b": 7}
    assert hooks_in(f"---\nhooks: {'9' * 5000}\n---\n") == {"hooks": "9" * 5000}


@pytest.mark.parametrize(
    ("name", "says"),
    [
        (f"{DEEP}b", "64 levels of folders"),
        ("é" * 200, "255 bytes a name"),
        ("/".join(["a" * 200] * 30), "1000 characters a path"),
        ("graders/families", "inside something that is also a file"),
    ],
    ids=["deep", "long name", "long path", "clash"],
)
def test_a_handout_with_a_path_that_cannot_be_written(tmp_path, monkeypatch, name, says):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    (tmp_path / "hw.zip").write_bytes(zipped(unzipped(HANDOUT.read_bytes()) | {name: b""}))
    with pytest.raises(CourseError, match=says):
        run("init", tmp_path / "work", "--assignment", tmp_path / "hw.zip", "--student", "ada")
    assert [path.name for path in tmp_path.iterdir()] == ["hw.zip"]


@pytest.fixture
def make_deep():
    """By other programs, since Python can neither make nor remove such a folder."""
    made = []

    def make(folder):
        made.append(folder / "a")
        subprocess.run(["mkdir", "-p", "a/" * 500], cwd=folder, check=True)

    yield make
    subprocess.run(["rm", "-r", *made], check=True)


def test_a_deep_folder_in_an_answer(workspace, make_deep):
    entry = COURSE.find("no_push")
    make_deep(workspace.root / entry.folder)
    with pytest.raises(TreeRefused, match="64 levels of folders"):
        read_tree(workspace.root / entry.folder)
    with pytest.raises(WorkspaceError, match=r"Nothing was reset.*nested too deeply"):
        reset(workspace, entry)


def test_a_deep_folder_in_a_lesson(own_course, make_deep):
    make_deep(own_course / "lessons/01_secrets")
    with pytest.raises(TreeRefused, match="64 levels of folders"):
        _ = load_course(own_course).material
