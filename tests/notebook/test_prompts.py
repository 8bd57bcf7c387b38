"""Questions and hints remember what a learner did."""

import pytest

from hookschool.notebook import predict
from hookschool.workspace import journal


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
