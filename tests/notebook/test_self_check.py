"""The self-check's forms: what they show, and what outlasts a restart and a second go."""

import pytest
from markupsafe import Markup

from hookschool.course import CourseError
from hookschool.course.self_check import SELF_CHECK_PAGE, in_order
from hookschool.notebook import self_check
from hookschool.workspace import journal
from hookschool.workspace.self_check import right_ideas, sittings
from support import COURSE

NO_IDEA = "I do not know."


@pytest.fixture(autouse=True)
def inside(workspace, monkeypatch):
    monkeypatch.chdir(workspace.root)


def radios(sheet):
    return [question.children[1] for question in sheet.widget.children[: len(COURSE.ideas)]]


def button(sheet):
    return sheet.widget.children[-2]


def text_of(sheet):
    return Markup(sheet.widget.children[0].value).striptags()


def take(form, knows, sheet=None):
    """Answer rightly for the lessons with these numbers, and finish."""
    sheet = sheet or self_check(form)
    for idea, choices in zip(in_order(COURSE.ideas, form), radios(sheet), strict=True):
        choices.value = idea.puzzles[form].answer if int(idea.lesson[:2]) in knows else NO_IDEA
    button(sheet).click()
    return sheet


def test_the_start_page_links_to_it(workspace):
    assert f"({SELF_CHECK_PAGE})" in (workspace.root / "start.ipynb").read_text()
    assert 'self_check(\\"after\\")' in (workspace.root / SELF_CHECK_PAGE).read_text()


def test_the_first_form_says_what_to_skip_and_gives_no_answer_away():
    text = text_of(take("before", {1, 3}))
    assert "5 of 12 right." in text
    assert "Blocking an action 3 of 3 ✓ You can skip it." in text
    assert (text.count("You can skip it"), text.count("Take it")) == (2, 3)
    assert not any(idea.puzzles["before"].question in text for idea in COURSE.ideas)


def test_the_second_form_shows_the_gain_and_the_answers_also_after_a_restart():
    take("before", {1})
    text = text_of(take("after", {1, 2, 3, 4}))
    assert "You had 2 before the lessons and 9 after: a gain of 7." in text
    assert "63 cents. The budget is checked" in text
    assert text.count("Look at it again") == 1
    again = self_check("after")
    assert text_of(again) == text
    assert "a gain of 7" in again.resting


def test_choices_outlast_a_restart_and_an_open_question_holds_up_the_finish(workspace):
    radios(self_check("before"))[2].value = NO_IDEA
    sheet = self_check("before")
    assert [each.value for each in radios(sheet)][:4] == [None, None, NO_IDEA, None]
    button(sheet).click()
    assert "Still open: 1, 2, 4," in sheet.widget.children[-1].value
    assert right_ideas(workspace) == {}


def test_a_second_go_starts_blank_and_changes_no_gain(workspace):
    take("before", {1})
    sheet = take("after", {1, 2})
    counted = right_ideas(workspace)
    button(sheet).click()
    assert {each.value for each in radios(self_check("after"))} == {None}
    text = text_of(take("after", range(6), sheet))
    assert "12 of 12 right. This go is practice" in text
    assert "a gain of 2" in text
    assert right_ideas(workspace) == counted


def test_a_stale_tab_adds_no_go_and_a_late_first_form_is_no_before(workspace):
    stale = self_check("after")
    assert "no gain to show" in text_of(take("after", {1}))
    assert "2 of 12 right." in text_of(take("after", {2, 3}, stale))
    assert len(sittings(workspace)["after"].goes) == 1
    assert "This go is practice" in text_of(take("before", range(6)))
    assert list(right_ideas(workspace)) == ["after"]


def test_lines_that_were_edited_by_hand_and_a_wrong_name_do_no_harm(workspace):
    journal.append(workspace, "self_check", form="before", choices=3, right=None)
    journal.append(workspace, "self_check_choice", form="before", idea="request", choice="Gone.")
    journal.append(workspace, "self_check_choice", form=[], idea=[], choice=1)
    assert {each.value for each in radios(self_check("before"))} == {None}
    with pytest.raises(CourseError, match="two forms"):
        self_check("during")
