"""Other findings on other lines, which change from one round to the next."""

from finish_gate import Plan, exercise

from hookschool.grading import Exercise, Hidden, Picker, expect_passed

LINES = 9  # so that no line's number is the start of another's


def draw(plan: Plan, pick: Picker) -> Exercise:
    def failing() -> str:
        errors = pick.between(1, 6)
        rest = [pick.one("WG") for _ in range(LINES - errors)]
        return "".join(pick.shuffled(["E"] * errors + rest))

    def passing() -> str:
        return "".join(pick.one("WG") for _ in range(pick.between(3, LINES)))

    hopeless = [failing() for _ in range(plan.rounds + 1)]
    mended = [*(failing() for _ in range(pick.between(1, plan.rounds - 1))), passing()]
    return exercise(plan, [[passing()], hopeless, mended])


hidden = Hidden(worth=0.25, draw=draw)
hidden.passes_when("it does the same for other findings")(expect_passed)
