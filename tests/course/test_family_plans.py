"""What has to hold for every seed of a built-in family, and can be shown without Claude Code."""

import re
import subprocess
import sys

import pytest

from hookschool.harness import write_tree
from support import COURSE

FAMILIES = {family.id: family for family in COURSE.families}


def variants(name, count=200):
    return map(FAMILIES[name].variant, range(count))


def guard_in(files):
    guard = re.search(r".*HOOKSCHOOL_RUN.*", files["agent.py"].text)
    assert guard.end() < files["agent.py"].text.index("ClaudeAgentOptions(")
    return guard[0]


def test_a_budget_job_has_lesson_5s_guard_against_a_start_by_hand():
    lessons_own = guard_in(COURSE.find("report_outcome").starter)
    for variant in variants("budget_job", 10):
        assert guard_in(variant.starter) == guard_in(variant.solved) == lessons_own


def test_a_budget_job_can_be_solved_and_not_by_a_turn_cap_alone():
    for plan in (variant.plan for variant in variants("budget_job")):
        turns = plan.calls + 1
        assert turns < plan.most_turns
        assert plan.ordinary < plan.ceiling - plan.dearest < 4 * plan.dearest
        assert turns * plan.dearest > plan.ceiling


@pytest.mark.parametrize("name", ["audit_log", "budget_job", "finish_gate"])
def test_every_program_that_a_learner_gets_compiles(name):
    for variant in variants(name):
        for path, file in [*variant.starter.items(), *variant.solution.items()]:
            if path.endswith(".py"):
                assert compile(file.text, path, "exec")


def test_a_finish_gates_check_exits_as_its_task_says(tmp_path):
    variant = FAMILIES["finish_gate"].variant(1)
    plan, checked = variant.plan, tmp_path / variant.plan.check.file
    write_tree(tmp_path, variant.starter)

    def exit_code():
        command = [sys.executable, "-S", tmp_path / plan.script]
        return subprocess.run(command, capture_output=True, check=False).returncode

    assert exit_code() == 0
    checked.write_text(plan.check.warning)
    assert exit_code() == plan.warnings_code
    checked.write_text(f"{plan.check.warning}\n{plan.check.error}")
    assert exit_code() == 1
    checked.unlink()
    assert exit_code() not in (0, 1, plan.warnings_code)
