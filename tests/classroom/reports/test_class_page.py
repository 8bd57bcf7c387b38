"""The class page in Chromium: on a phone, and as it is printed."""

import pytest
from playwright.sync_api import sync_playwright

from hookschool.classroom.reports.pages import class_page
from hookschool.classroom.results import Mark, StudentResult
from support import COURSE, need_program

A4_WIDTH = 718  # in CSS pixels, inside margins of 1 cm
RIGHT_EDGES = "cells => cells.map(cell => cell.getBoundingClientRect().right)"


def student(number):
    mistakes = {"exits 1": "Only 2 blocks.", f"mistake {number % 3}": "Another."}
    passed = len(COURSE.entries) * (7 * number % 47) // 46  # all, for student 20 alone
    marks = {
        entry.id: Mark("passed", 1) if at < passed else Mark("failed", 0.67, mistakes)
        for at, entry in enumerate(COURSE.entries)
    }
    return StudentResult(str(number), f"Student With A Long Name {number}", "graded", marks=marks)


@pytest.fixture(scope="module")
def page():
    chromium = need_program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 375, "height": 667})
        results = [student(number) for number in range(40)]
        page.set_content(class_page(results, COURSE, COURSE.entries, None).decode())
        yield page
        browser.close()


def test_on_a_phone_it_sorts_and_names_stay_in_view(page):
    first = page.locator("td.who:visible").first
    assert first.inner_text().endswith(" 0")
    page.get_by_label("Sort by score").check()
    assert first.inner_text().endswith(" 20")
    before = first.bounding_box()
    assert (
        page.locator(".scroller").evaluate("box => (box.scrollLeft = 900, box.scrollLeft)") == 900
    )
    assert first.bounding_box() == before
    assert before["width"] < 375 / 2
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_in_print_no_column_or_name_is_lost(page):
    page.set_viewport_size({"width": A4_WIDTH, "height": 1000})
    page.emulate_media(media="print")
    edges = page.locator(".turned span").evaluate_all(RIGHT_EDGES)
    assert len(edges) == len(COURSE.entries)
    assert max(edges) <= A4_WIDTH
    assert page.locator(".scroller").evaluate("box => box.scrollHeight - box.clientHeight") == 0
    assert page.locator("ol a:visible").count() == 2 * 39  # one student made no mistake
