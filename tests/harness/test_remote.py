"""A run's `origin` behaves as a git remote does, and only a push can move it."""

import pytest

from hookschool.harness import Scenario, bash, run

REFUSING = "mkdir ../remote.git/hooks; echo 'echo No.; exit 1' > ../remote.git/hooks/pre-receive"
MOVES = {
    "git push": True,
    "git push -q --force origin HEAD~1:refs/heads/old": True,
    "git push origin :main": True,
    "git push; rm -rf ../remote.git; git push --force origin HEAD~1:main": True,
    "git push --dry-run": False,
    "git fetch && git pull && git ls-remote": False,
}
CLONE = bash(
    "echo 2 > b; git add b; git commit -qm Two; git push -q; "
    'git clone -q "$(git remote get-url origin)" ../copy && cat ../copy/a ../copy/b'
)


@pytest.fixture(scope="module")
def played():
    return run({"a": "1\n"}, Scenario([*map(bash, MOVES), CLONE], remote=True))


def test_only_a_real_push_moves_it_and_nothing_hides_one(played):
    found = {call.label: (call.outcome, call.remote_moved) for call in played.calls[:-1]}
    assert found == {command: ("ran", moves) for command, moves in MOVES.items()}


def test_records_name_it_as_a_folder(played):
    assert played.calls[0].result.startswith("To /sandbox/remote.git\n")


def test_what_was_pushed_can_be_cloned(played):
    assert played.call(CLONE).result == "1\n2"


def test_only_the_set_up_can_give_it_a_hook():
    push = bash("rm -r ../remote.git/hooks; git push")
    (call,) = run({}, Scenario([push], remote=True, setup=REFUSING)).calls
    assert not call.remote_moved
    assert "remote: No." in call.result
    assert "pre-receive hook declined" in call.result
