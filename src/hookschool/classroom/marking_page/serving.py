"""Serve the marking page on loopback, to whoever has its token."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Annotated, Any

import msgspec
from tornado.netutil import bind_sockets
from tornado.web import Application, Finish

from hookschool.classroom.intake.members import ClassroomError
from hookschool.classroom.marking_page.desk import Changed, Desk
from hookschool.classroom.marking_page.views import View
from hookschool.render.html import render
from hookschool.web import TokenHandler, is_secret, serve_forever

LOOPBACK = "127.0.0.1"
MOST_CHARACTERS = 10_000  # of a comment
_MOST_BYTES = 2**17


def serve(desk: Desk, port: int, hide_names: bool, announce: Callable[[str], object]) -> None:
    """Until it is interrupted. `announce` gets the page's address."""
    try:
        sockets = bind_sockets(port, LOOPBACK)
    except OSError as error:
        raise ClassroomError(f"Port {port}: {error.strerror}. Leave out --port.") from error
    page = _MarkingPage(desk, hide_names)
    # A browser never sends the part after the `#`.
    announce(f"http://{LOOPBACK}:{sockets[0].getsockname()[1]}/#{page.token}")
    serve_forever(page, sockets, _MOST_BYTES)


class _MarkingPage(Application):
    def __init__(self, desk: Desk, hide_names: bool) -> None:
        self.desk, self.hide_names, self.token = desk, hide_names, secrets.token_urlsafe(24)
        routes: list[Any] = [
            ("/", _Shell),
            (r"/mark\.js", _Script),
            (r"/paper/(\w*)", _Paper),
            (r"/part/(\w+)", _Part),
        ]
        super().__init__(routes, log_function=lambda _: None)


class _Handler(TokenHandler):
    application: _MarkingPage


class _Shell(_Handler):
    def get(self) -> None:
        hide_names = self.application.hide_names
        self.write(render("marking/shell.html", hide_names=hide_names))


class _Script(_Handler):
    def get(self) -> None:
        self.set_header("Content-Type", "text/javascript; charset=utf-8")
        self.write(render("marking/mark.js"))


class _ForTheMarker(_Handler):
    def prepare(self) -> None:
        if not is_secret(self.token, self.application.token):
            raise self.refusal(HTTPStatus.FORBIDDEN, "Open the address that `mark` printed last.")

    def refusal(self, status: HTTPStatus, why: str) -> Finish:
        self.set_status(status)
        return Finish({"error": why})

    @contextmanager
    def desk(self) -> Iterator[Desk]:
        try:
            self.application.desk.catch_up()
            yield self.application.desk
        except Changed as error:
            raise self.refusal(HTTPStatus.CONFLICT, str(error)) from error
        except (ClassroomError, OSError) as error:  # the page tries these again
            raise self.refusal(HTTPStatus.SERVICE_UNAVAILABLE, str(error)) from error

    def view(self, desk: Desk) -> View:
        return View(desk, hides_names=self.get_argument("names", "") != "shown")


class _Paper(_ForTheMarker):
    def get(self, key: str) -> None:
        with self.desk() as desk:
            about = f"{desk.assignment}, marked as {desk.marker}"
            self.write({**self.view(desk).whole(key), "about": about})


class _Value(msgspec.Struct, tag="value"):
    item: Annotated[int, msgspec.Meta(ge=0)]
    typed: str


class _Comment(msgspec.Struct, tag="comment"):
    typed: Annotated[str, msgspec.Meta(max_length=MOST_CHARACTERS)]


class _Repeat(msgspec.Struct, tag="repeat"):
    digests: tuple[str]


class _Overrule(msgspec.Struct, tag="overrule"):
    digests: list[str]


class _Part(_ForTheMarker):
    def put(self, key: str) -> None:
        try:
            sent = msgspec.json.decode(
                self.request.body, type=_Value | _Comment | _Repeat | _Overrule
            )
        except ValueError as error:
            raise self.refusal(HTTPStatus.BAD_REQUEST, str(error)) from error
        with self.desk() as desk:
            paper, part = desk.find(key)
            is_in_range = True
            match sent:
                case _Value(at, typed) if at < len(part.items):
                    desk.set_value(part, part.items[at], typed)
                    is_in_range = bool(part.items[at].value_of(typed)) or not typed.strip()
                case _Comment(typed):
                    desk.set_comment(part, typed)
                case _Repeat((digest,)):
                    desk.repeat(part, digest)
                case _Overrule(digests):
                    desk.overrule(part, digests)
                case _:
                    raise self.refusal(HTTPStatus.BAD_REQUEST, "The part has no such item.")
            self.write({**self.view(desk).progress(paper), "isInRange": is_in_range})
