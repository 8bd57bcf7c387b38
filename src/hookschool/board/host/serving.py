"""Start a board, and tell its host where everything is."""

from collections.abc import Callable
from contextlib import ExitStack
from ipaddress import ip_address
from pathlib import Path

from hookschool.board.host.addresses import listen, reachable_as
from hookschool.board.host.handlers import Board
from hookschool.board.host.room import Room
from hookschool.board.host.store import open_store
from hookschool.board.link import Address
from hookschool.board.message import MAX_MESSAGE_BYTES, BoardError
from hookschool.course import Course
from hookschool.harness import locked
from hookschool.web import serve_forever


def serve(
    folder: Path, course: Course | None, host: str, port: int | None, say: Callable[[str], object]
) -> None:
    """Until it is interrupted. By default, on the port of last time."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    with ExitStack() as held:
        try:
            held.enter_context(locked(folder / "board.lock", wait=False))
        except BlockingIOError as error:
            raise BoardError(f"The board in {folder.resolve()} is running already.") from error
        store = held.enter_context(open_store(folder))
        is_new = store.settings() is None
        room = Room(store, course)
        sockets = listen(host, room.settings.port if port is None else port)
        bound, port = sockets[0].getsockname()[:2]
        room.listen_on(port)
        hosts = reachable_as(host, bound)
        address = Address(hosts[0] if hosts else "127.0.0.1", port, room.settings.code)
        what = "A new board" if is_new else f"The board of last time ({len(room.learners)} joined)"
        say(
            f"{what}, kept in {folder.resolve()}\n\n"
            f"Learners run:  hookschool join {address} --name NAME\n"
            f"Projector:     {address}/projector\n"
            f"For you alone: {address.origin}/host#{room.settings.host_token}\n\n"
            f"{_reach(bound, hosts)}\nCtrl-C stops it, and the same command brings it back."
        )
        serve_forever(Board(room, address), sockets, MAX_MESSAGE_BYTES)


def _reach(bound: str, hosts: list[str]) -> str:
    if ip_address(bound).is_loopback:
        return "Only this machine can reach it. For other laptops, add --host 0.0.0.0."
    if not hosts:
        return "This machine is on no network, so nobody else can reach it yet."
    others = f" If learners cannot reach it, try --host with {' or '.join(hosts[1:])}."
    return f"It is plain HTTP, for a room's own network.{others if hosts[1:] else ''}"
