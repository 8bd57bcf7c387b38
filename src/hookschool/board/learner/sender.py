"""The process that keeps a board up to date, so that no check ever waits for one."""

import os
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from hookschool.board.learner.digest import digest
from hookschool.board.link import Address, Link, Removed
from hookschool.board.message import NOTICE_OF_THE_SELF_CHECK, BoardError
from hookschool.errors import ExplainedError
from hookschool.workspace import journal, membership
from hookschool.workspace.folder import Workspace
from hookschool.workspace.membership import Membership
from hookschool.workspace.self_check import right_ideas

# In seconds.
POLL = 0.4
RETRY = 2.0  # and ten times that once the learner has been idle for LINGER
REPEAT = 60.0  # it mends a write that the board lost, and tells of edits and resets
LINGER = 15 * 60.0  # after the learner's last event, if the board has it
GIVE_UP = 12 * 3600.0  # if it has not. The next event starts another sender
LAPSE = 3 * 24 * 3600.0  # a laptop must not go on calling a workshop that is over


def deliver(root: Path) -> None:
    """Tell the board all that it should know, or raise BoardError."""
    with membership.changing(root) as member:
        if member is None or not member.needs_sender:
            return
        try:
            membership.write(root, _exchange(root, member))
        except Removed:
            membership.write(root, replace(member, state="removed"))
        except BoardError:
            if member.unreached_for > LAPSE:
                ended = replace(member, state="left" if member.state == "leaving" else "lapsed")
                membership.write(root, ended)
            raise


def _exchange(root: Path, member: Membership) -> Membership:
    link = Link(Address.parse(member.address), member.token)
    course_id = link.greet()
    if member.state == "leaving":
        link.leave()
        return replace(member, state="left")
    workspace = Workspace.find(root)
    insist_on_course(workspace, course_id)
    name = link.join(member.name) if member.state == "joining" else member.name
    update = digest(workspace)
    if member.notice >= NOTICE_OF_THE_SELF_CHECK:
        update = replace(update, self_check=right_ideas(workspace))
    link.send(update)
    return replace(member, name=name, state="joined", reached_at=time.time())


def insist_on_course(workspace: Workspace, course_id: str) -> None:
    if course_id != workspace.course.id:
        raise BoardError(
            f"That board is for the course {course_id}, and this workspace holds "
            f"{workspace.course.id}. Join from that course's workspace, or ask your host to "
            "start the board with --course."
        )


def _news(root: Path) -> object:
    """It changes when there is something to tell, and is None when nothing is to be sent."""
    member = membership.read(root)
    if member is None or not member.needs_sender:
        return None
    edition = None
    with suppress(FileNotFoundError):
        about = (root / journal.JOURNAL).stat()
        edition = (about.st_size, about.st_mtime_ns)
    return member.address, member.token, member.state, edition


def keep_sending(root: Path, lock: int) -> None:
    """`lock` is the open file that keeps other senders out."""
    seen = delivered = None
    seen_at = due_at = 0.0
    has_failed = False
    while (news := _news(root)) and os.fstat(lock).st_nlink:
        now = time.monotonic()
        if news != seen:
            seen, seen_at, due_at = news, now, now
        if now - seen_at > (LINGER if news == delivered else GIVE_UP):
            break
        if now >= due_at:
            try:
                deliver(root)
            except (ExplainedError, OSError):
                has_failed = True
                due_at = time.monotonic() + RETRY * (1 if now - seen_at < LINGER else 10)
            else:
                # A board that was slow may yet act on an older message, so it is told once more.
                due_at = time.monotonic() + (RETRY if has_failed else REPEAT)
                delivered, has_failed = news, False
        time.sleep(POLL)
    os.close(lock)
    if _news(root) not in (None, news):  # whoever wrote it found the lock still taken
        membership.wake_sender(root)


if __name__ == "__main__":
    keep_sending(Path(sys.argv[1]), int(sys.argv[2]))
