"""Join a board, leave it, and say how things stand."""

import secrets
import time
from contextlib import suppress
from dataclasses import replace

from hookschool.board.learner.sender import deliver, insist_on_course
from hookschool.board.link import Address, Link
from hookschool.board.message import NOTICE, NOTICE_OF_THE_SELF_CHECK, BoardError, plain_name
from hookschool.workspace import membership
from hookschool.workspace.folder import Workspace
from hookschool.workspace.membership import Membership, State

_STANDINGS: dict[State, str] = {
    "joining": "You will be on the board at {address} as {name}, as soon as it answers.",
    "joined": "You are on the board at {address} as {name}.",
    "leaving": "You have left, and no more of your work is sent. The board at {address} does "
    "not answer just now, and will be told to delete your record once it does.",
    "left": "You have left the board, and nothing is sent.",
    "removed": "The host has taken you off the board, and nothing is sent.",
    "lapsed": "The board at {address} was out of reach for days, so nothing is sent any more.",
}


def standing(workspace: Workspace) -> str:
    member = membership.read(workspace.root)
    if member is None:
        return "This workspace has joined no board, and nothing is sent."
    return _STANDINGS[member.state].format(address=member.address, name=member.name)


def about_the_self_check(workspace: Workspace) -> str:
    """Empty unless the learner is on a board."""
    member = membership.read(workspace.root)
    if member is None or member.state not in ("joining", "joined"):
        return ""
    if member.notice < NOTICE_OF_THE_SELF_CHECK:
        return (
            "Your result is not sent to the board, because you joined before that was part of "
            "joining. To have it counted in the room's totals, join again."
        )
    return (
        "The board is sent which questions you got right in your first go. It shows only the "
        "room's totals, without names."
    )


def join(workspace: Workspace, typed_address: str, name: str) -> str:
    """Joining the same board again keeps one place there, under the new name."""
    address, name = Address.parse(typed_address), plain_name(name)
    insist_on_course(workspace, Link(address).greet())
    with membership.changing(workspace.root) as before:
        remark = _begin(workspace, before, address, name)
    try:
        deliver(workspace.root)
    except BoardError as error:
        remark += f"{error}\n"
    membership.wake_sender(workspace.root)
    return remark + standing(workspace)


def join_for_learner(workspace: Workspace, typed_address: str, name: str) -> str:
    """For a start-up script: it waits for no board, and what the learner has chosen stands."""
    address, name = Address.parse(typed_address), plain_name(name)
    remark = ""
    with membership.changing(workspace.root) as before:
        if before is None or before.state == "lapsed" or not _is_same_board(before, address):
            remark = _begin(workspace, before, address, name)
        else:
            membership.write(workspace.root, replace(before, address=str(address)))
    membership.wake_sender(workspace.root)
    return remark + standing(workspace)


def leave(workspace: Workspace) -> str:
    if membership.read(workspace.root) is None:
        return standing(workspace)
    with membership.changing(workspace.root) as member:
        if member and member.state not in ("left", "removed"):
            membership.write(workspace.root, replace(member, state="leaving"))
    with suppress(BoardError):
        deliver(workspace.root)
    membership.wake_sender(workspace.root)
    return standing(workspace)


def _is_same_board(member: Membership, address: Address) -> bool:
    """By its code, since a host's laptop may get another address."""
    return Address.parse(member.address).code == address.code


def _begin(workspace: Workspace, before: Membership | None, address: Address, name: str) -> str:
    """What is left to say of an earlier board."""
    token, remark = secrets.token_urlsafe(24), ""
    if before and _is_same_board(before, address):
        token = before.token
    elif before and before.needs_sender:
        earlier = Link(Address.parse(before.address), before.token)
        try:
            earlier.greet()
            earlier.leave()
            remark = f"You have left the board at {before.address}.\n"
        except BoardError:
            remark = f"The board at {before.address} does not answer, and may still list you.\n"
    joined = Membership(str(address), name, token, "joining", time.time(), NOTICE)
    membership.write(workspace.root, joined)
    return remark
