"""What a board is told of a workspace, and what it is never told."""

import json
from dataclasses import asdict

from boards import checked, note
from hookschool.board.learner.digest import digest
from hookschool.board.message import Tally, Update
from hookschool.grading import Report, Verdict
from hookschool.workspace import Workspace, check, journal, reset
from hookschool.workspace.practice import add_variant
from hookschool.workspace.progress import record
from support import COURSE, solve

NO_PUSH = COURSE.find("no_push")


def judge(workspace, name, status):
    """Record a verdict on the files as they are, without a run."""
    verdicts = (Verdict("first", True), Verdict("second", status == "passed"))
    record(workspace, workspace.files(COURSE.find(name)), Report(name, "", status, verdicts))


def test_no_code_output_or_path_is_in_an_update(workspace):
    hook = workspace.root / NO_PUSH.folder / ".claude/hooks/no_push.py"
    hook.write_text("#!/bin/sh\n# canary\necho canary $0 >&2; exit 1\n")
    (report,) = check(workspace, [NO_PUSH])
    assert "canary" in report.criteria[0].detail
    assert digest(workspace).mistake == "exit code other than 2"

    # A grader of the host's own names a mistake after what the learner wrote.
    own = Verdict("canary", False, "canary", mistake="printed /home/canary")
    record(workspace, workspace.files(NO_PUSH), Report("no_push", "canary", "failed", (own,)))
    checked(workspace, "canary")
    checked(workspace, "no_dist_writes", "canary")
    note(workspace, "hint", exercise="no_push", number="canary")
    note(workspace, "vote", question="canary", choice=1)
    note(workspace, "vote", question="lost_reason", choice="canary")
    note(workspace, "canary", exercise="no_push")
    note(workspace, "check", exercise=["canary"])
    update = digest(workspace)
    assert "canary" not in json.dumps(asdict(update))
    assert update.exercises == {"no_push": Tally("failed", 2, 0, ("exit code other than 2", 1))}
    assert Update.parse(json.loads(json.dumps(asdict(update)))) == update


def test_being_stuck_begins_at_the_first_failure_since_a_break(workspace):
    assert digest(workspace) == Update({}, {}, COURSE.entries[0].id)
    checked(workspace, "no_push", minutes_ago=24 * 60)
    first = checked(workspace, "no_push", "failed", "no #! line", minutes_ago=9)
    for number in (1, 2, 1):
        note(workspace, "hint", minutes_ago=5, exercise="no_push", number=number)
    last = checked(workspace, "no_push", missed=2)
    update = digest(workspace)
    assert (update.current, update.mistake) == ("no_push", 2)
    assert (update.stuck_since, update.active_at) == (first, last)
    assert (update.exercises["no_push"].attempts, update.exercises["no_push"].hints) == (3, 2)
    checked(workspace, "no_push", "error")
    assert digest(workspace).exercises["no_push"].status == "error"


def test_a_reset_ends_being_stuck(workspace):
    checked(workspace, "no_push", "error", minutes_ago=9)
    reset(workspace, NO_PUSH)
    update = digest(workspace)
    assert (update.current, update.stuck_since, update.exercises) == ("no_push", None, {})


def test_run_all_moves_nobody_and_progress_outlasts_the_journal(workspace):
    solve(workspace, "log_bash", "no_push")
    for _ in range(2):
        judge(workspace, "log_bash", "failed")  # put aside
        judge(workspace, "no_push", "passed")
        judge(workspace, "too_late", "not_started")
    update = digest(workspace)
    assert (update.current, update.stuck_since) == ("no_dist_writes", None)
    assert update.exercises == {
        "log_bash": Tally("failed", 1, 0, (2,)),
        "no_push": Tally("passed", 1),
    }
    (workspace.root / journal.JOURNAL).unlink()
    assert digest(workspace).exercises == {"log_bash": Tally("failed"), "no_push": Tally("passed")}


def test_the_first_vote_counts_and_a_variant_goes_by_its_family(workspace):
    for choice in (9, 3, 2):
        note(workspace, "vote", question="lost_reason", choice=choice)
    variant = add_variant(workspace, COURSE.find_family("protect_paths"))
    checked(workspace, variant.id)
    update = digest(Workspace.find(workspace.root))
    assert (update.votes, update.current) == ({"lost_reason": 3}, "protect_paths")
    assert list(update.exercises) == ["protect_paths"]
