"""Questions and hints remember what a learner did."""

import pytest

from hookschool.course import load_assignment
from hookschool.notebook import hints, predict
from hookschool.workspace import journal, lay_out, next_hint
from support import COURSE


@pytest.fixture(autouse=True)
def _in_the_workspace(workspace, monkeypatch):
    monkeypatch.chdir(workspace.root)


def test_a_choice_is_journalled_and_shown_the_next_time(workspace):
    _, choices, reply = predict("lost_reason").widget.children
    assert (choices.value, reply.value) == (None, "")
    choices.value = 3
    assert "Not quite" in reply.value
    choices.value = 2
    _, choices, reply = predict("lost_reason").widget.children
    assert choices.value == 2
    assert "Right." in reply.value
    votes = [(e["kind"], e["question"], e["choice"]) for e in journal.read(workspace)]
    assert votes == [("vote", "lost_reason", 3), ("vote", "lost_reason", 2)]


def test_a_choice_that_the_question_has_lost_is_forgotten(workspace):
    journal.append(workspace, "vote", question="lost_reason", choice=9)
    assert predict("lost_reason").widget.children[1].value is None


def test_a_learners_notebook_keeps_no_answer_before_a_choice():
    resting = predict("lost_reason").resting
    assert "The push goes through." in resting
    assert not any(words in resting for words in ("Right", "Not quite", "stderr"))


def test_a_notebook_and_a_terminal_share_their_hints(workspace):
    hints("no_push").widget.children[1].click()
    assert len(next_hint(workspace, COURSE.find("no_push"))) == 2
    given, button = hints("no_push").widget.children
    assert len(given.children) == 2
    button.click()
    assert "solution(" in given.children[-1].value
    assert [event["number"] for event in journal.read(workspace)] == [1, 2, 3]


def test_homework_records_hints_and_offers_no_solution(tmp_path, monkeypatch):
    (tmp_path / "hw.toml").write_text('title = "Homework"\n[exercises]\nno_push = 1\n')
    homework = load_assignment(tmp_path / "hw.toml", None).homework("ada")
    here, _ = lay_out(tmp_path / "hw", homework)
    monkeypatch.chdir(here.root)
    given, button = hints("no_push").widget.children
    for _ in range(3):
        button.click()
    assert "solution(" not in given.children[-1].value
    assert len(journal.read(here)) == 3
