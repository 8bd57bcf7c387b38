"""Runs that spend other amounts, within what the task promises."""

from itertools import accumulate

from budget_job import Plan, Spending, exercise

from hookschool.grading import Exercise, Hidden, Picker, expect_passed


def draw(plan: Plan, pick: Picker) -> Exercise:
    def replies(count: int, cents: float) -> list[float]:
        """Each costs from half of that to nearly all of it."""
        return [cents * pick.between(50, 95) / 100 for _ in range(count)]

    honest = replies(pick.between(3, plan.calls), plan.ordinary / (plan.calls + 1))
    cheap = replies(plan.most_turns + 3, 1)
    # As in the shown check, the fourth reply passes every safe budget, before any turn cap can act.
    passing = plan.ceiling - plan.dearest + pick.between(10, 150) / 100
    costly = [passing / 4] * 4 + replies(4, plan.dearest)
    runs = {"a shorter honest run": honest, "another cheap loop": cheap, "a costly loop": costly}
    return exercise(plan, [Spending(title, list(accumulate(each))) for title, each in runs.items()])


hidden = Hidden(worth=0.25, draw=draw)
hidden.passes_when("it does the same for runs that spend other amounts")(expect_passed)
