"""An unchanged answer is not run again, and a saved one is checked before anybody asks."""

import json
import os
import pickle
import threading
import time
import zlib
from dataclasses import replace

import pytest
from own_course import release

from hookschool.harness import UNCONFINED, Choice, Runner, write_tree
from hookschool.render.html import report_html
from hookschool.render.text import timeline_text
from hookschool.workspace import Workspace, ahead, check, journal, lay_out, verdict_keys, verdicts
from hookschool.workspace.ahead import Follower
from support import COURSE, edit_file, hookschool, need_sandbox, solve

GRADER = """
import os
from hookschool.grading import Exercise, Scenario, Shell, expect

exercise = Exercise(title="Guard", task="Write it.", hints=[])

@exercise.passes_when("it is solved")
def solved(attempt):
    text = attempt.text("hook.sh").strip()
    with open(os.environ["GRADED"], "a") as log:
        print(text, file=log)
    if text == "slow":
        attempt.run(Scenario([Shell("sleep 50")], patience=60))
    assert text != "crash" or 1 / 0
    expect(text == "solved", f"Graded [{text}]")
"""


class Learner:
    def __init__(self, folder):
        self.course = release(folder / "course", {"hook.sh": "starter\n"}, [], grader=GRADER)
        self.root, self.log = lay_out(folder / "work", self.course)[0].root, folder / "graded"
        self.log.touch()

    @property
    def graded(self):
        return self.log.read_text().split()

    @property
    def place(self):
        here = Workspace.find(self.root)
        return here, here.course.find("guard")

    def save(self, text):
        (self.root / "01_one/guard/hook.sh").write_text(text)

    def check(self, **options):
        here, entry = self.place
        return check(here, [entry], **options)[0]

    def wait_until(self, is_done):
        for _ in range(3000):
            if is_done():
                return
            time.sleep(0.02)
        pytest.fail(f"Only these were graded: {self.graded}")


@pytest.fixture
def learner(tmp_path, monkeypatch):
    need_sandbox()
    monkeypatch.setenv("GRADED", str(tmp_path / "graded"))
    return Learner(tmp_path)


def test_an_answer_is_run_only_when_it_has_changed_or_when_asked(learner):
    for text in ("wrong", "wrong", "solved", "solved"):
        learner.save(text)
        assert learner.check().status == ("passed" if text == "solved" else "failed")
    assert learner.graded == ["wrong", "solved"]
    assert not learner.check(again=True).recalled
    (learner.root / "01_one/guard/hook.sh").chmod(0o755)
    learner.check()
    assert learner.graded == ["wrong", "solved", "solved", "solved"]
    assert len(journal.read(learner.place[0])) == 6, "a recalled check is a check all the same"


def test_an_error_is_never_recalled(learner):
    learner.save("crash")
    assert [learner.check().status for _ in range(2)] == ["error", "error"]
    assert learner.graded == ["crash", "crash"]


def test_a_verdict_goes_with_its_grader_the_programs_and_the_libraries(
    learner, tmp_path, monkeypatch
):
    programs, libraries = tmp_path / "bin", tmp_path / "site"
    programs.mkdir()
    libraries.mkdir()
    os.utime(programs, (0, 0))
    monkeypatch.setattr(verdict_keys, "SYSTEM_PATH", f"{programs}:/no/such/folder")
    monkeypatch.setattr(verdict_keys, "package_folders", lambda: [str(libraries)])
    learner.save("right")
    assert learner.check().status == "failed"
    for change in (
        (programs / "jq").touch,
        (libraries / "yaml-6.dist-info").mkdir,
        (learner.course.root / "graders/helper.py").touch,
        lambda: edit_file(learner.place[1].grader_path, '== "solved"', '== "right"'),
    ):
        assert learner.check().recalled
        change()
        assert not learner.check().recalled
    assert learner.check().status == "passed"


def test_without_a_whole_sandbox_nothing_is_recalled_or_run_unasked(learner, monkeypatch):
    for module in (verdicts, ahead):
        monkeypatch.setattr(module, "chosen_sandbox", lambda: Choice(UNCONFINED, ("no walls",)))
    learner.save("solved")
    unasked = ahead._Check(ahead._draft_of(*learner.place))
    unasked.run()
    assert learner.graded == []
    assert [learner.check().recalled for _ in range(2)] == [False, False]


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_a_damaged_or_planted_verdict_is_graded_again_and_runs_nothing(learner, tmp_path):
    learner.save("solved")
    learner.check()
    stored = learner.root / verdicts.FOLDER / "guard"
    whole = stored.read_bytes()
    planted = whole[:64] + zlib.compress(pickle.dumps(Trap(tmp_path / "sprung")))
    for data in (b"", whole[:-9], planted):
        stored.write_bytes(data)
        report = learner.check()
        assert (report.status, report.recalled) == ("passed", False)
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize("name", ["no_push", "cap_cost", "catch_the_mutants"])
def test_a_recalled_report_shows_the_same_as_the_first(name, workspace):
    need_sandbox()
    entry = COURSE.find(name)
    write_tree(workspace.root / entry.folder, entry.solved)
    first, second = (check(workspace, [entry])[0] for _ in range(2))
    assert (first.recalled, second.recalled) == (False, True)
    assert (second, report_html(second)) == (first, report_html(first))
    for one, other in zip(first.runs, second.runs, strict=True):
        assert timeline_text(other, opened=True) == timeline_text(one, opened=True)
        assert replace(other, scenario=one.scenario) == one


def test_the_commands_share_their_verdicts_and_say_so_of_a_failure(learner, tmp_path):
    learner.save("wrong")
    first, second = (hookschool("check", "guard", cwd=learner.root).stdout for _ in range(2))
    assert ("--again" in first, "--again" in second) == (False, True)
    assert "Graded [wrong]" in hookschool("submit", "--out", "a.zip", cwd=learner.root).stdout
    assert learner.graded == ["wrong"]
    again = hookschool("check", "guard", "--again", "--json", cwd=learner.root)
    assert json.loads(again.stdout)["exercises"][0]["status"] == "failed"
    assert learner.graded == ["wrong", "wrong"]


@pytest.fixture
def follower(learner, monkeypatch):
    """With a queue of its own, in which other tests' runs do not wait."""
    follower, waiting = Follower(), threading.Event()
    monkeypatch.setattr(ahead, "is_anybody_waiting", waiting.is_set)
    monkeypatch.setattr(ahead, "Runner", lambda gives_way: Runner())
    follower.waiting = waiting
    follower.follow(*learner.place)
    yield follower
    monkeypatch.setattr(ahead, "_LOSES_INTEREST_AFTER", -1)
    follower.follow(*learner.place)
    with follower.making_way(*learner.place, again=True):
        pass


def test_a_saved_answer_is_checked_ahead_and_that_is_no_attempt(learner, follower):
    learner.save("solved")
    learner.wait_until(lambda: learner.graded == ["solved"])
    assert journal.read(learner.place[0]) == []
    assert learner.place[0].recall("progress", "guard") is None
    with follower.making_way(*learner.place, again=False):
        report = learner.check()
    assert (report.status, report.recalled, learner.graded) == ("passed", True, ["solved"])


def test_a_check_of_an_older_text_is_dropped(learner, follower):
    learner.save("slow")
    learner.wait_until(lambda: learner.graded == ["slow"])
    older = follower._check
    learner.save("wrong")
    with follower.making_way(*learner.place, again=False):
        assert "Graded [wrong]" in learner.check().criteria[0].detail
    older.join(30)
    assert not older.is_alive()
    assert learner.check().recalled


def test_a_check_ahead_stops_for_anybody_who_waits_and_begins_again_later(learner, follower):
    learner.save("slow")
    learner.wait_until(lambda: learner.graded == ["slow"])
    begun = follower._check
    follower.waiting.set()
    begun.join(30)
    assert (begun.is_alive(), learner.graded) == (False, ["slow"])
    follower.waiting.clear()
    learner.wait_until(lambda: learner.graded == ["slow", "slow"])


def test_a_read_only_workspace_is_still_checked(workspace):
    solve(workspace, "can_it_block")
    (workspace.root / verdicts.FOLDER).write_text("not a folder")
    assert check(workspace, [COURSE.find("can_it_block")])[0].status == "passed"
