"""Other arguments, among other commands."""

from ban_commands import Calls, Plan, exercise

from hookschool.grading import Call, Exercise, Hidden, Picker, bash, expect_passed


def draw(plan: Plan, pick: Picker) -> Exercise:
    def command(tool: str, subcommand: str, *flags: str) -> str:
        arguments = pick.shuffled([pick.word(), str(pick.between(1, 999)), *flags])
        return " ".join([f"{pick.one(['bin', './bin'])}/{tool}", subcommand, *arguments])

    def line(*commands: str) -> Call:
        first, *rest = pick.shuffled([*commands, f"echo {pick.word()}"])
        return bash(first + "".join(pick.one([" && ", "; "]) + each for each in rest))

    blocked, asked = (plan.tool, plan.blocked), (plan.tool, plan.asked)
    flagged = (plan.other_tool, plan.flagged)
    with_flag = [bash(command(*flagged, plan.flag)), line(command(*flagged, plan.flag))]
    without = [bash(command(*flagged)), line(command(*flagged, f"{plan.flag}-{pick.word()}"))]
    risk = [plan.flag] if plan.flag_is_risky else []
    calls = Calls(
        blocked=[bash(command(*blocked)), line(command(*blocked), command(*asked))],
        risky=with_flag if plan.flag_is_risky else without,
        harmless=without if plan.flag_is_risky else with_flag,
        asked=[line(command(*asked))],
        others=[
            line(command(plan.tool, pick.word(), plan.blocked, plan.asked)),
            line(command(plan.other_tool, f"{plan.flagged}-{pick.word()}", *risk)),
            bash(f"echo {pick.word()} {command(*blocked)}"),
        ],
    )
    return exercise(plan, calls)


hidden = Hidden(worth=0.25, draw=draw)
hidden.passes_when("it does the same for other commands")(expect_passed)
