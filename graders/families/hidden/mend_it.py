"""The same duty, in a session with other commands, files and texts."""

from dataclasses import replace

from mend_it import Plan, exercise

from hookschool.grading import Exercise, Hidden, Picker, expect_passed


def draw(plan: Plan, pick: Picker) -> Exercise:
    return exercise(replace(plan, job=plan.job_with(pick.word())))


hidden = Hidden(worth=0.25, draw=draw)
hidden.passes_when("it is mended for other inputs too")(expect_passed)
