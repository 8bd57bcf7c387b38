"""The room's before and after, and who is asked for theirs."""

import json
from dataclasses import asdict

import pytest
from markupsafe import Markup

from board_process import running_board
from boards import arrive, request
from hookschool.board.host.gains import Gains
from hookschool.board.host.room import SELF_CHECK
from hookschool.board.learner import joining, sender
from hookschool.board.link import Link
from hookschool.board.message import WHAT_IS_SENT, Update
from hookschool.workspace import journal, membership
from hookschool.workspace.self_check import finish
from support import COURSE

IDS = tuple(idea.id for idea in COURSE.ideas)


def result(**right):
    return Update({}, {}, self_check={form: IDS[:count] for form, count in right.items()})


def test_too_few_people_give_no_total_and_then_those_with_both_forms_are_compared():
    updates = [result(before=3, after=9), result(before=3, after=9)]
    assert Gains(COURSE, updates).overall[1:] == (None, None)
    updates.append(result(before=12))
    assert Gains(COURSE, updates).overall[1:] == (50, None)
    gains = Gains(COURSE, [*updates, result(before=3, after=9)])
    assert (gains.overall[1:], gains.paired) == ((25, 75), 3)
    assert [row[1:] for row in gains.by_lesson] == [(100, 100), (50, 100), *[(0, 100)] * 2, (0, 0)]


def test_an_update_without_it_still_parses_and_a_malformed_one_does_not():
    sent = json.loads(json.dumps(asdict(result(before=2))))
    assert Update.parse(sent) == result(before=2)
    with pytest.raises(TypeError):
        Update.parse(sent | {"self_check": {"before": [["request"]]}})
    del sent["self_check"]
    assert Update.parse(sent) == Update({}, {})


def test_the_board_shows_totals_without_names_also_after_a_restart(tmp_path):
    with running_board(tmp_path / "board") as board:
        for name in ("Ada", "Grace", "Linus"):
            arrive(board, name, result(before=3, after=9))
        arrive(board, "Eve", Update({}, {}, self_check={"before": ("canary",)}))
        shown = {"question": SELF_CHECK, "reveal": False}
        assert request(board, "/host/question", board.host_token, "PUT", shown)[0] == 200
    assert not any(b"canary" in path.read_bytes() for path in (tmp_path / "board").iterdir())
    with running_board(tmp_path / "board") as board:
        stage = json.loads(request(board, f"/{board.address.code}/projector/live")[1])["stage"]
        own = json.loads(request(board, "/host/live", board.host_token)[1])["gains"]
        summary = request(board, "/host/summary.html", board.host_token)[1]
        for page in (stage, own, summary):
            assert "All questions 25% 75%" in Markup(page).striptags()
        assert "Ada" not in stage + own


def test_who_joined_under_the_old_notice_sends_no_result_until_they_join_again(
    workspace, tmp_path, monkeypatch
):
    sent = []
    monkeypatch.setattr(membership, "wake_sender", lambda _: None)
    monkeypatch.setattr(Link, "send", lambda _, update: sent.append(update.self_check))
    finish(workspace, "before", {"request": "It runs.", "canary": "canary"})
    assert joining.about_the_self_check(workspace) == ""
    with running_board(tmp_path / "board") as board:
        joining.join(workspace, str(board.address), "Ada")
        path = workspace.root / journal.MEMBERSHIP
        stored = json.loads(path.read_text())
        assert list(stored["membership"]) == ["address", "name", "token", "state", "reached_at"]
        del stored["notice"]  # which leaves it as 0.2.0 wrote it
        path.write_text(json.dumps(stored))
        joining.join_for_learner(workspace, str(board.address), "Ada")
        sender.deliver(workspace.root)
        assert "is not sent" in joining.about_the_self_check(workspace)
        joining.join(workspace, str(board.address), "Ada")
    assert sent == [{"before": ("request",)}, {}, {"before": ("request",)}]
    assert "self-check" in WHAT_IS_SENT
    assert "The board is sent" in joining.about_the_self_check(workspace)
