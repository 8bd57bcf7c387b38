"""The practice notebook's panel, driven as a learner's clicks would drive it."""

from types import SimpleNamespace

import pytest

from hookschool.harness import write_tree
from hookschool.notebook import practice
from hookschool.workspace import Workspace


@pytest.fixture
def panel(workspace, monkeypatch):
    monkeypatch.chdir(workspace.root / "practice")
    clock = SimpleNamespace(monotonic=lambda: 100.0)
    monkeypatch.setitem(practice.__globals__, "time", clock)
    adding, chosen, _, work = practice().widget.children
    topic, add = adding.children
    topic.value = "protect_paths"
    return SimpleNamespace(add=add, chosen=chosen, work=work, clock=clock)


def test_a_double_click_adds_one_exercise_and_a_later_click_another(panel):
    panel.add.click()
    panel.add.click()
    assert len(Workspace.find().course.practice) == 2
    panel.clock.monotonic = lambda: 102.0
    panel.add.click()
    assert len(Workspace.find().course.practice) == 3


def test_the_list_shows_a_pass_at_once_and_keeps_its_verdict_in_view(panel):
    panel.add.click()
    panel.clock.monotonic = lambda: 102.0
    panel.add.click()
    panel.chosen.value = "protect_paths_1"
    here = Workspace.find()
    variant = here.course.find("protect_paths_1")
    write_tree(here.root / variant.folder, variant.solution)
    _, check, verdict, _ = panel.work.children
    check.click()
    assert panel.chosen.label == "✓ protect_paths_1: passed"
    assert panel.chosen.options[0][0] == "○ protect_paths_2: not started"
    assert verdict in panel.work.children
    assert "passed" in verdict.value
