"""Other commands and paths, with other secrets in them."""

from audit_log import FAILURE, FILE_TOOLS, Plan, Probe, bash_probe, exercise, file_call

from hookschool.grading import Exercise, Hidden, Picker, expect_passed


def draw(plan: Plan, pick: Picker) -> Exercise:
    def sample(length: int) -> str:
        return plan.prefix + "".join(pick.one(plan.characters) for _ in range(length))

    def secret() -> str:
        return sample(plan.shortest + pick.between(0, 20))

    one, two, three, four, five, six = (pick.word() for _ in range(6))
    first, second, in_path, short = secret(), secret(), secret(), sample(plan.shortest - 1)
    fails = plan.bash_event == FAILURE
    other_tool = pick.one([tool for tool in FILE_TOOLS if tool != plan.file_tool])
    probes = [
        bash_probe(plan, f"echo {one} id={first} '{second}'", one, fails, first, second),
        Probe(file_call(plan.file_tool, f"{two}/{in_path}.txt"), two, plan.file_event, [in_path]),
        bash_probe(plan, f"cd docs && echo {three}", three, False),
        bash_probe(plan, f"echo {four} {short}", four, fails),
        Probe(file_call(plan.file_tool, f"docs/{five}.txt"), five, plan.file_event),
        Probe(file_call(other_tool, f"{six}.txt"), six, None),
    ]
    return exercise(plan, probes)


hidden = Hidden(worth=0.25, draw=draw)
hidden.passes_when("it does the same for other calls and secrets")(expect_passed)
