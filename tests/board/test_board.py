"""The board: its order, its guards, its store, and its pages in a browser."""

import socket
import sqlite3
import time
from contextlib import closing, suppress
from dataclasses import asdict
from types import SimpleNamespace

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from board_process import running_board
from boards import arrive, request, table_of
from hookschool.board.host.addresses import listen, reachable_as
from hookschool.board.host.room import Room
from hookschool.board.host.serving import serve
from hookschool.board.host.store import FILE_NAME, open_store
from hookschool.board.host.summary import save_summary
from hookschool.board.host.views import View
from hookschool.board.link import Link, Removed
from hookschool.board.message import MAX_MESSAGE_BYTES, BoardError, Tally, Update
from hookschool.course import load_course
from support import COURSE, need_program

EXIT_1 = "exit code other than 2"
QUESTION = COURSE.find_question("lost_reason")


def stuck(now, minutes, attempts=1, mistake=EXIT_1, status="failed", idle=0, votes=None):
    exercises = {
        "first_hook": Tally("passed", 1),
        "no_push": Tally(status, attempts, 1, (mistake,)),
    }
    return Update(exercises, votes or {}, "no_push", mistake, now - 60 * minutes, now - 60 * idle)


def test_those_who_need_help_come_first_whatever_their_clocks_say(tmp_path):
    slow, fast = 1e6, 4e9
    with open_store(tmp_path) as store:
        room = Room(store)
        for name, now, update in [
            ("done", slow, Update({}, {}, None)),
            ("busy", slow, Update({}, {}, "log_bash")),
            ("yesterday", slow, stuck(slow, 900, idle=880)),
            ("briefly", fast, stuck(fast, 1, mistake=1)),
            ("often", slow, stuck(slow, 3, attempts=4)),
            ("broken", slow, stuck(slow, 2, status="error")),
            ("long", fast, stuck(fast, 12)),
            ("long", slow, stuck(fast, 12)),  # the same news, after the clock was set
        ]:
            room.admit(name, name)
            room.hear(name, update, now)
    view = View(room, time.time())
    assert [(row.name, row.state, int((row.stuck_for or 0) / 60)) for row in view.rows[:5]] == [
        ("long", "needs help", 12),
        ("often", "needs help", 3),
        ("broken", "needs help", 2),
        ("briefly", "stuck", 1),
        ("busy", "working", 0),
    ]
    assert view.mistakes_now[0] == (EXIT_1, 2)
    assert COURSE.find("no_push").exercise.criteria[0].text in view.rows[3].mistake
    assert (view.busiest_lesson.number, view.steps["first_hook"].passed) == (3, 5)
    assert View(room, time.time() + 3600).states == {"quiet": 6, "finished": 1}


def test_a_vote_after_the_reveal_does_not_count_even_after_a_restart(tmp_path):
    right = Update({}, {QUESTION.id: QUESTION.answer})
    with open_store(tmp_path) as store:
        room = Room(store)
        for name in ("early", "late"):
            room.admit(name, name)
        room.hear("early", right, 0)
        room.ask(QUESTION.id, is_revealed=True)
        room.ask(None, is_revealed=False)
    with open_store(tmp_path) as store:
        room = Room(store)
        for name in ("early", "late"):
            room.hear(name, right, 0)
    assert sum(View(room, 0).polls[QUESTION.id].counts) == 1


def test_practice_is_in_the_summary(tmp_path):
    with open_store(tmp_path) as store:
        room = Room(store)
        room.listen_on(1)
        room.admit("a", "Ada")
        room.hear("a", Update({"protect_paths": Tally("passed", 2)}, {}), 0)
    for name in ("summary.csv", "summary.html"):
        save_summary(tmp_path, None, tmp_path / name)
        assert "protect_paths" in (tmp_path / name).read_text(encoding="utf-8")


def test_the_store_is_private_versioned_and_outlasts_a_cut_off_write(tmp_path, own_course):
    cut = tmp_path / "cut"
    cut.mkdir()
    with open_store(tmp_path) as store:
        room = Room(store)
        room.ask(QUESTION.id, is_revealed=True)
        room.admit("a", "Ada")
        room.admit("b", "Bo")
        assert {path.stat().st_mode & 0o077 for path in tmp_path.glob(f"{FILE_NAME}*")} == {0}
        (cut / FILE_NAME).write_bytes((tmp_path / FILE_NAME).read_bytes())
        (cut / f"{FILE_NAME}-wal").write_bytes((tmp_path / f"{FILE_NAME}-wal").read_bytes()[:-100])
    with open_store(cut) as store:
        again = Room(store)
        assert (again.settings, again.learners) == (room.settings, {"a": room.learners["a"]})
        with pytest.raises(BoardError, match="name another folder"):
            Room(store, load_course(own_course))
    with closing(sqlite3.connect(cut / FILE_NAME)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(BoardError, match="A newer hookschool"), open_store(cut):
        pass


def test_a_wildcard_gives_the_address_on_the_rooms_network(monkeypatch):
    addresses = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "10.0.0.9", "en0": "10.1.1.5"}
    found = {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in addresses.items()}
    states = {name: SimpleNamespace(isup=name != "eth0") for name in addresses}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: found)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    assert reachable_as("0.0.0.0", "0.0.0.0") == ["10.1.1.5", "172.17.0.1"]
    assert reachable_as("laptop.local", "10.1.1.5") == ["laptop.local"]
    with pytest.raises(BoardError, match="--host is empty"):
        listen("", 0)


def test_the_board_refuses_what_is_not_a_learners_to_do(tmp_path):
    with running_board(tmp_path / "board") as board:
        listening = [e.laddr.ip for e in psutil.Process(board.pid).net_connections("tcp")]
        assert listening == ["127.0.0.1"]
        for folder, cause in (("board", "running already"), ("other", "is in use")):
            with pytest.raises(BoardError, match=cause):
                serve(tmp_path / folder, None, "127.0.0.1", board.address.port, print)

        ada = arrive(board, "=Ada()", stuck(time.time(), 1, votes={QUESTION.id: QUESTION.answer}))
        eve = arrive(board, "Eve")
        for method, path in [
            ("GET", "/host/live"),
            ("GET", "/host/summary.csv"),
            ("PUT", "/host/question"),
            ("DELETE", "/host/learner/abc"),
        ]:
            for token in (eve.token, board.address.code):
                assert request(board, path, token, method)[0] == 403
        with pytest.raises(Removed):
            Link(board.address, "x" * 32).send(Update({}, {}))
        assert Link(board.address, eve.token).join("=ada()") == "=ada() (2)"
        eve.join("Eve")

        own = f"/{board.address.code}/learner"
        good = {**asdict(Update({}, {})), "now": 0}
        bad_counts = {**good, "exercises": {"no_push": asdict(Tally("failed", -1))}}
        for body in ("[" * 50_000, "[]", {**good, "now": float("nan")}, bad_counts):
            assert request(board, own, eve.token, "PUT", body)[0] == 400
        assert request(board, own, eve.token, "POST", {"name": "\x1b[2J"})[0] == 400
        with suppress(ConnectionError):  # it may hang up before all of it is sent
            padded = {"name": "Mallory", "more": "x" * MAX_MESSAGE_BYTES}
            assert request(board, own, eve.token, "POST", padded)[0] == 400

        # Eve's own words, wherever she can put them, and then a flood of messages and guesses.
        words = Tally("failed", 1, 0, ("Eve",))
        eve.send(Update({"Eve": words, "no_push": words}, {"Eve": 1}, "Eve", "Eve", 0, 0))
        assert any(request(board, own, eve.token, "PUT", "{")[0] == 429 for _ in range(500))
        assert any(request(board, "/aaaa-1111/about")[0] == 429 for _ in range(500))
        ada.send(stuck(time.time(), 1, attempts=2, votes={QUESTION.id: QUESTION.answer}))
        arrive(board, "Late")
        assert table_of(board) == [
            "'=Ada(),1,3,1,1,1,passed,not yet",
            "Eve,0,1,0,0,0,not started,not yet",
            "Late,0,0,0,0,0,not started,not started",
        ]
        status, projected = request(board, f"/{board.address.code}/projector/live", eve.token)
        assert (status, EXIT_1 in projected) == (200, True)
        assert not any(word in projected for word in ("Ada", "Eve", "Late", "data-action"))


def test_a_host_sees_who_is_stuck_and_puts_a_question_to_the_room(tmp_path):
    chromium = need_program("chromium")
    markup = '"><img src=x onerror=alert(1)>'
    expect.set_options(timeout=90_000)
    with running_board(tmp_path / "board") as board, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium).new_context()
        browser.set_default_timeout(90_000)
        fetched = []
        browser.on("request", lambda each: fetched.append(each.url))
        host, projector = browser.new_page(), browser.new_page()
        host.goto(f"{board.address.origin}/host")
        expect(host.locator("#trouble")).to_contain_text("does not accept")
        host.goto(board.host_page)
        projector.goto(f"{board.address}/projector")
        ada = arrive(board, "Ada", Update({}, {QUESTION.id: 1}, "no_push"))
        arrive(board, markup, stuck(time.time(), 7, votes={QUESTION.id: 1}))
        expect(host.locator(".name")).to_have_text([markup, "Ada"])
        expect(host.locator(".needs-help")).to_contain_text("7 min")
        expect(projector.locator("#stage")).to_contain_text(f"{EXIT_1} (1 person)")
        assert board.host_token not in host.url

        host.select_option("select", QUESTION.id)
        host.get_by_text("Put to the room").click()
        expect(projector.locator("#stage")).to_contain_text("2 of 2 have voted")
        expect(host.locator(".options .number")).to_have_text(["2", "0", "0"])
        assert projector.locator(".right, .wrong, .why, .options .number, .bar").count() == 0
        projector.get_by_text("Reveal the answer").click()
        right = QUESTION.options[QUESTION.answer - 1].text.replace("`", "")
        expect(projector.locator(".right")).to_contain_text(right)
        expect(projector.locator(".options .number")).to_have_text(["2", "0", "0"])

        host.set_viewport_size({"width": 390, "height": 800})
        edge = "document.querySelector('.needs-help i').getBoundingClientRect().toJSON()"
        mistake = host.evaluate(edge)
        assert (mistake["right"] <= 390, mistake["height"] < 25) == (True, True)

        with host.expect_download() as saving:
            host.get_by_text("Save a summary").click()
        summary = saving.value.path().read_text(encoding="utf-8")
        assert ("&lt;img" in summary, "<img" in summary, EXIT_1 in summary) == (True, False, True)
        host.on("dialog", lambda question: question.accept())
        host.locator("[data-name=Ada]").click()
        expect(host.locator(".name")).to_have_text([markup])
        with pytest.raises(Removed):
            ada.send(Update({}, {}))
        assert all(board.address.origin in url for url in fetched)
        psutil.Process(board.pid).terminate()
        expect(projector.locator("#trouble")).to_contain_text("does not answer")
