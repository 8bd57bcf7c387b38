"""What lesson 15 says of `hookschool test` without showing it, and its graders rely on."""

import pytest

from hookschool.cases import CASE_FILE, parse_cases
from projects import assert_passed, lay_out, results_of
from support import COURSE, grade, need_sandbox


def results_for(name, folder, more=""):
    """What the real command makes of an exercise's solution."""
    files = COURSE.find(name).solved
    return results_of(lay_out(folder, files), *parse_cases(files[CASE_FILE].text + more))


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    return results_for("test_a_session", tmp_path_factory.mktemp("session"))


def test_the_guards_cases_pass_and_no_command_is_run(tmp_path):
    more = '[[case]]\nbash = "touch made"\nexpect = "allow"\nfiles = { made = false }\n'
    assert_passed(*results_for("catch_the_mutants", tmp_path, more))


def test_the_sessions_cases_pass_though_one_breaks_the_tests_for_itself(session):
    assert_passed(*session)
    assert [each.outcome for each in session if each.case.stop] == ["block", "allow"]


def test_a_stop_case_ends_at_the_first_attempt(session):
    (sent_back,) = (each.run for each in session if each.outcome == "block")
    assert [hook.payload["stop_hook_active"] for hook in sent_back.hooks_on("Stop")] == [False]


def test_in_a_class_a_setup_runs_in_the_sandbox_and_no_mutant_is_shown(tmp_path):
    need_sandbox()
    secret, made = tmp_path / "secret", tmp_path / "made"
    secret.write_text("hidden")
    setup = f"cat {secret} > seen; touch {made}; echo 'VAT = 0' > prices.py"
    cases = f'[[case]]\nsetup = "{setup}"\nstop = "Done."\ntold = "test_vat"\n'
    report = grade("test_a_session", {CASE_FILE: cases})
    assert (report.status, report.criteria[-1].share) == ("failed", 0.5)
    (run,) = report.runs
    assert (run.files["seen"].text, made.exists()) == ("", False)
