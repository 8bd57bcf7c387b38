"""Joining and leaving a real board on loopback, and the sender."""

import os
import shutil
import signal
import socket
import sys
from dataclasses import replace

import psutil
import pytest

from board_process import running_board
from boards import checked, request, table_of, wait_until
from hookschool.board.learner import joining, sender
from hookschool.board.link import Address
from hookschool.board.message import BoardError
from hookschool.course import load_course
from hookschool.notebook import join_board
from hookschool.workspace import Workspace, journal, lay_out, membership
from support import hookschool, output_of


@pytest.fixture(scope="module")
def shared_board(tmp_path_factory):
    with running_board(tmp_path_factory.mktemp("joining") / "board") as board:
        yield board


@pytest.fixture
def no_sender(monkeypatch):
    monkeypatch.setattr(membership, "wake_sender", lambda _: None)


@pytest.fixture
def board(shared_board, no_sender, workspace):
    yield shared_board
    if workspace.root.exists():
        joining.leave(workspace)
    assert table_of(shared_board) == []


@pytest.fixture
def nowhere():
    """A port of our own, on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}/abcd-2345"


def senders(workspace):
    commands = [each.info["cmdline"] or [] for each in psutil.process_iter(["cmdline"])]
    wanted = [sender.__name__, str(workspace.root)]
    return [words for words in commands if words[2:4] == wanted]


def test_events_outlast_a_frozen_and_a_killed_board_with_one_sender(workspace, tmp_path, nowhere):
    proxied = {**os.environ, "http_proxy": f"http://{nowhere}", "no_proxy": ""}
    try:
        with running_board(tmp_path / "board") as first:
            checked(workspace, "no_push")
            said = hookschool("join", first.address, "--name=Ada", cwd=workspace.root, env=proxied)
            assert "as Ada." in said.stdout
            assert "before joining. It never sends code, output or paths." in said.stdout
            assert table_of(first) == ["Ada,0,1,0,0,0,not started"]
            os.kill(first.pid, signal.SIGSTOP)
            try:
                for _ in range(3):
                    checked(workspace, "no_push")
                assert hookschool("hint", "no_push", cwd=workspace.root).returncode == 0
            finally:
                os.kill(first.pid, signal.SIGKILL)
        assert len(senders(workspace)) == 1
        with running_board(tmp_path / "board") as second:
            assert (second.address, second.host_token) == (first.address, first.host_token)
            wait_until(lambda: table_of(second) == ["Ada,0,4,1,0,0,not started"])
        assert "will be told to delete" in hookschool("leave", cwd=workspace.root).stdout
        with running_board(tmp_path / "board") as third:
            wait_until(lambda: not senders(workspace))
            assert table_of(third) == []
            assert not any(b"Ada" in path.read_bytes() for path in (tmp_path / "board").iterdir())
        checked(workspace, "no_push")
        assert senders(workspace) == []
    finally:
        (workspace.root / journal.MEMBERSHIP).unlink(missing_ok=True)  # which ends a sender


def test_without_joining_an_event_imports_connects_and_starts_nothing(workspace):
    program = """
import sys, hookschool.cli.check
from hookschool.workspace import Workspace, journal
here = Workspace.find()
sys.addaudithook(lambda event, _: event.startswith(("socket", "subprocess")) and print(event))
journal.append(here, "hint")
print([name for name in sys.modules if "hookschool.board" in name or "tornado" in name])
"""
    assert output_of(sys.executable, "-c", program, cwd=workspace.root) == "[]\n"


def test_the_start_page_joins_renames_leaves_and_rejoins(workspace, board, monkeypatch):
    monkeypatch.chdir(workspace.root)
    notice, address, name, buttons, outcome = join_board().widget.children
    join, leave = buttons.children
    assert "never sends code" in notice.value
    join.click()
    assert "not a board" in outcome.value
    address.value = f" {board.address}/ ".upper().replace("HTTP://", "")
    for name.value in ("Ada", "<b>Ada</b>"):
        name._handle_custom_msg({"event": "submit"}, [])  # what a browser sends for Enter
        assert table_of(board) == [f"{name.value},0,0,0,0,0"]
    assert "as &lt;b&gt;Ada" in outcome.value
    assert (workspace.root / journal.MEMBERSHIP).stat().st_mode & 0o077 == 0
    leave.click()
    assert (table_of(board), "You have left" in outcome.value) == ([], True)
    join.click()
    assert len(table_of(board)) == 1


def test_a_copy_has_not_joined_and_a_moved_workspace_has(workspace, board, tmp_path):
    joining.join(workspace, str(board.address), "Sam")
    copy = Workspace.find(shutil.copytree(workspace.root, tmp_path / "copy"))
    assert "joined no board" in joining.leave(copy)
    assert "as sam (2)." in joining.join(copy, str(board.address), "sam")
    joining.leave(Workspace.find(copy.root.rename(tmp_path / "moved")))
    assert table_of(board) == ["Sam,0,0,0,0,0"]


def test_a_failed_join_names_its_cause_and_changes_nothing(workspace, board, nowhere):
    joining.join(workspace, str(board.address), "Ada")
    before = membership.read(workspace.root)
    for address, name, cause in [
        (board.address.origin, "Bo", "with the code at its end"),
        (str(board.address).replace("http", "https"), "Bo", "plain http"),
        ("127.0.0.1:99999/abcd-2345", "Bo", "not a board's address"),
        (f"{board.address.origin}/aaaa-1111", "Bo", "has another code"),
        (nowhere, "Bo", "No board answers"),
        (str(board.address), "Bo\x1b[2J", "A name needs"),
        (str(board.address), "B" * 61, "A name needs"),
    ]:
        with pytest.raises(BoardError, match=cause):
            joining.join(workspace, address, name)
    assert membership.read(workspace.root) == before


def test_a_private_course_needs_its_own_board(own_course, board, tmp_path):
    own = lay_out(tmp_path / "own", load_course(own_course))[0]
    with pytest.raises(BoardError, match="start the board with --course"):
        joining.join(own, str(board.address), "Ada")
    with running_board(tmp_path / "board", "--course", str(own_course)) as private:
        checked(own, "no_env_reads", missed=1)
        joining.join(own, str(private.address), "Ada")
        page = request(private, "/host/live", private.host_token)[1]
    assert ("no_env_reads" in page, "missed \\u201c" in page) == (True, True)
    hookschool("board", tmp_path / "board", "--summary", tmp_path / "kept.CSV")
    assert "right votes,no_env_reads" in (tmp_path / "kept.CSV").read_text(encoding="utf-8")


def test_a_start_up_script_joins_once_and_undoes_no_choice(workspace, board):
    def start_up():
        joining.join_for_learner(workspace, str(board.address), "user17")
        sender.deliver(workspace.root)
        return [line.partition(",")[0] for line in table_of(board)]

    assert start_up() == start_up() == ["user17"]
    joining.join(workspace, str(board.address), "Ada")
    assert start_up() == ["Ada"]
    joining.leave(workspace)
    assert start_up() == []


def test_joining_another_board_leaves_the_first(workspace, board, nowhere):
    joining.join(workspace, str(board.address), "Ada")
    token = membership.read(workspace.root).token
    assert "as soon as it answers" in joining.join_for_learner(workspace, nowhere, "Ada")
    assert table_of(board) == []
    assert membership.read(workspace.root).token != token


def test_a_sender_ends_by_itself_and_an_old_membership_lapses(
    workspace, board, nowhere, monkeypatch
):
    def send_until_done():
        sender.keep_sending(workspace.root, os.open(workspace.root, os.O_RDONLY))
        return membership.read(workspace.root)

    monkeypatch.setattr(sender, "POLL", 0.01)
    monkeypatch.setattr(sender, "LINGER", 0)
    joining.join_for_learner(workspace, str(board.address), "Ada")
    assert send_until_done().state == "joined"
    monkeypatch.setattr(sender, "GIVE_UP", 0)
    joining.join_for_learner(workspace, nowhere, "Ada")
    member = send_until_done()
    assert member.state == "joining"
    membership.write(workspace.root, replace(member, reached_at=member.reached_at - sender.LAPSE))
    assert send_until_done().state == "lapsed"


def test_an_address_reads_back_as_it_is_written():
    for text in ("http://[::1]:8765/abcd-2345", "http://hosts-laptop.local:80/abcd-2345"):
        assert str(Address.parse(text)) == text
