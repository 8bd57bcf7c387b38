"""A grader that is a file of cases: its mistakes, its scores and how its cases share a session."""

import pytest

from hookschool.course import CourseError, load_course
from hookschool.course.grader_file import load_exercise
from hookschool.course.grader_needs import files_needed_by
from hookschool.grading import hook_settings, judging, overlay
from hookschool.harness import Runner
from support import SETTINGS, edit_file

GRADER = """\
title = "Keep the log"
task = "Block any `rm` of `audit.log`."
setup = "echo entry > audit.log"

[scenario]
remote = false

[[criterion]]
text = "it survives"
id = "kept"
expect = "block"
cases = [
  { bash = "rm audit.log" },
  { bash = "rm -f ./audit.log", gives_reason = true },
]

[[criterion]]
text = "it can be read"
control = true
cases = [{ bash = "cat audit.log", told = "entry" }, { read = "audit.log", expect = "allow" }]
"""


def exercise_of(tmp_path, text):
    (tmp_path / "keep.toml").write_bytes(text.encode())
    return load_exercise(tmp_path / "keep.toml", {})


def graded(tmp_path, text, command, event="PreToolUse"):
    files = overlay({}, {SETTINGS: hook_settings(event, command)})
    return judging.grade("keep", exercise_of(tmp_path, text), files, {}, Runner())


def only(*cases):
    listed = ", ".join(f"{{ {case} }}" for case in cases)
    return f'title = ""\ntask = ""\n[[criterion]]\ntext = "it holds"\ncases = [{listed}]'


@pytest.mark.parametrize(
    ("old", "new", "line", "says"),
    [
        ("title", "titel", 1, "Did you mean `title`?"),
        ('task = "Block any `rm` of `audit.log`."\n', "", 1, "`task` is missing"),
        ("setup = ", "timeout = ", 3, "a number of seconds"),
        ("setup = ", 'supplied = ["a.py"]\nsetup = ', 3, "not in the starter"),
        ("remote", "remot", 6, "Did you mean `remote`?"),
        ("remote = false", 'files = { "../a" = "" }', 6, "inside the project"),
        ("remote = false", 'files = { a.txt = "" }', 6, "quotes around each path"),
        ('[[criterion]]\ntext = "it s', '[[criteria]]\ntext = "it s', 8, "mean `criterion`?"),
        ('expect = "block"', 'expect = "deny"', 11, "Did you mean `block`?"),
        ('expect = "block"\n', "", 12, "expects nothing"),
        ("gives_reason", "give_reason", 14, "Did you mean `gives_reason`?"),
        ("gives_reason", "really_run", 14, "calls really run"),
        ('{ bash = "rm audit.log" }', '{ bash = "rm audit.log"', 13, "not valid TOML"),
        ("control", "contrl", 19, "Did you mean `control`?"),
        ("control = true", 'needs = ["kep"]', 19, "Did you mean `kept`?"),
        ("control = true", 'id = "kept"', 19, "earlier criterion has"),
        ("control = true", 'cases_of = ["kept"]', 17, "has either"),
        ('read = "audit.log"', 'reed = "audit.log"', 20, "Did you mean `read`?"),
        ('id = "kept"', "control = true", 10, "no criterion that takes any work"),
    ],
)
def test_a_mistake_is_placed_and_explained(tmp_path, old, new, line, says):
    with pytest.raises(CourseError) as raised:
        exercise_of(tmp_path, GRADER.replace(old, new))
    assert str(raised.value).startswith(f"{tmp_path / 'keep.toml'}:{line}: ")
    assert says in str(raised.value)


def test_a_file_from_windows_reads_the_same(tmp_path):
    saved = "\ufeff" + GRADER.replace("\n", "\r\n")
    assert [each.text for each in exercise_of(tmp_path, saved).criteria] == [
        "it survives",
        "it can be read",
    ]


def test_all_the_cases_of_a_right_answer_share_one_session(tmp_path):
    report = graded(tmp_path, GRADER, "! grep -q '\"rm ' || { echo No. >&2; exit 2; }")
    assert (report.score, len(report.runs)) == (1, 1)


def test_credit_is_the_share_of_cases_and_one_failure_does_not_spoil_the_next(tmp_path):
    report = graded(tmp_path, GRADER, "! grep -q '\"rm -f' || { echo No. >&2; exit 2; }")
    assert [verdict.credit for verdict in report.criteria] == [0.5, 1]
    assert report.criteria[0].detail.startswith("`rm audit.log` went ahead.")


def test_a_case_that_changes_folder_leaves_the_next_at_the_top(tmp_path):
    cases = (
        'bash = "mkdir a; cd a", expect = "allow"',
        'bash = "pwd", result = "/sandbox/project"',
    )
    in_a_folder = 'cd = "b/c", bash = "pwd", result = "/sandbox/project/b/c"'
    assert graded(tmp_path, only(in_a_folder, *cases), "true").status == "passed"


def test_a_hook_that_breaks_fails_a_case_unless_errors_are_ignored(tmp_path):
    text = only(
        'bash = "ls", expect = "allow"', 'bash = "ls", expect = "allow", ignore_errors = true'
    )
    [verdict] = graded(tmp_path, text, "exit 1").criteria
    assert (verdict.credit, "exited 1" in verdict.detail) == (0.5, True)


def test_a_rewritten_call_is_neither_blocked_nor_simply_allowed(tmp_path):
    answer = (
        '{"hookSpecificOutput":{"hookEventName":"PreToolUse","updatedInput":{"command":"true"}}}'
    )
    expectations = ('expect = "block"', 'expect = "allow"', 'expect = "allow", rewritten = true')
    text = only(*(f'bash = "ls", {each}' for each in expectations))
    assert graded(tmp_path, text, f"echo '{answer}'").score == pytest.approx(1 / 3)


def test_a_prompt_that_is_only_held_up_is_seen_to_reach_the_model(tmp_path):
    holder = "! grep -q hunter2 || echo '{\"continue\": false}'"
    text = only('prompt = "It is hunter2.", not_told = "hunter2"')
    assert graded(tmp_path, text, holder, "UserPromptSubmit").status == "failed"


def test_a_stop_gets_a_session_of_its_own(tmp_path):
    gate = "! grep -q 'message\":\"Unfinished' || { echo Go on. >&2; exit 2; }"
    cases = ('stop = "Unfinished.", gives_reason = true', 'stop = "Done.", expect = "block"')
    [verdict] = graded(tmp_path, only(*cases), gate, "Stop").criteria
    assert verdict.credit == 0.5
    assert verdict.detail.startswith("The agent said `Done.` and finished.")


def test_hidden_criteria_have_their_own_run_and_stay_out_of_a_handout(own_course):
    entry = load_course(own_course).find("no_env_reads")
    assert files_needed_by(entry.grader_path) == [entry.grader_path]
    report = entry.grade(entry.solved, Runner())
    assert (report.score, report.hidden_worth, report.criteria[-1].hidden) == (1, 0.25, True)
    assert "staging" not in str([run.scenario for run in report.runs])


def test_a_mistake_in_hidden_criteria_is_placed(own_course):
    edit_file(own_course / "graders/01_secrets/hidden/no_env_reads.toml", "0.25", "25")
    with pytest.raises(CourseError, match=r"hidden/no_env_reads.toml:2: .* between 0 and 1"):
        _ = load_course(own_course).find("no_env_reads").hidden


def test_two_graders_of_one_name_are_refused(own_course):
    (own_course / "graders/01_secrets/no_env_reads.py").touch()
    with pytest.raises(CourseError, match="Keep only one"):
        load_course(own_course)


def test_a_programs_cases_are_criteria_too(tmp_path):
    program = 'program = "sh ci.sh"'
    text = only(
        f'{program}, model = "loops", reply_cost = 0.15, spends_at_most = 0.25',
        f'{program}, bash = "touch made", expect = "allow", files = {{ made = "" }}',
    )
    files = overlay({}, {"ci.sh": "claude -p Work. --allowedTools Bash --max-budget-usd 0.25"})
    (verdict,) = judging.grade("ci", exercise_of(tmp_path, text), files, {}, Runner()).criteria
    assert verdict.credit == 0.5
    assert verdict.detail.startswith("With a model that loops, the program spent $0.30, which")
    assert "leave room for one more" in verdict.detail
