"""A board's addresses, and who may use each.

No limit goes by IP address: on JupyterHub everyone has the same, so one learner could shut out all.
"""

import json
import re
import sqlite3
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

from tornado.web import Application, HTTPError

from hookschool.board.host.allowance import Allowance
from hookschool.board.host.pages import render, sections
from hookschool.board.host.room import MAX_LEARNERS, SELF_CHECK, Room, key_of
from hookschool.board.host.summary import WRITERS
from hookschool.board.host.views import View
from hookschool.board.link import Address
from hookschool.board.message import PROTOCOL, WHAT_IS_SENT, BoardError, Update, moment, plain_name
from hookschool.web import TokenHandler, is_secret

_FRESH_FOR = 0.25  # seconds for which the whole room shares one drawing of the projector's view


class Board(Application):
    def __init__(self, room: Room, address: Address) -> None:
        self.room, self.address = room, address
        self.wrong_guesses = Allowance(at_once=20, a_second=1)
        self.arrivals = Allowance(at_once=MAX_LEARNERS // 2, a_second=5)
        self.messages: defaultdict[str, Allowance] = defaultdict(lambda: Allowance(20, 3))
        self._drawn: tuple[float, dict[str, str]] | None = None
        routes: list[Any] = [
            (r"/board\.js", _Script),
            (r"/host", _HostPage),
            (r"/host/live", _HostSections),
            (r"/host/question", _Question),
            (r"/host/learner/(\w+)", _Removal),
            (r"/host/summary(\.csv|\.html)", _Summary),
            (r"/([\w-]+)/?", _JoinPage),
            (r"/([\w-]+)/about", _About),
            (r"/([\w-]+)/learner", _Learner),
            (r"/([\w-]+)/projector", _ProjectorPage),
            (r"/([\w-]+)/projector/live", _ProjectorSections),
        ]
        super().__init__(routes, default_handler_class=_Nowhere, log_function=lambda _: None)

    def view(self) -> View:
        return View(self.room, time.time())

    def projected(self) -> dict[str, str]:
        if self._drawn is None or time.monotonic() - self._drawn[0] > _FRESH_FOR:
            drawn = sections("projector_sections.html", self.view(), address=self.address)
            self._drawn = time.monotonic(), drawn
        return self._drawn[1]

    def remove(self, key: str) -> None:
        self.room.remove(key)
        self.messages.pop(key, None)


class _Handler(TokenHandler):
    application: Board

    def write_error(self, status_code: int, **details: Any) -> None:
        if isinstance(details.get("exc_info", [None, None])[1], sqlite3.Error):
            self.set_status(status_code := HTTPStatus.SERVICE_UNAVAILABLE)
        self.finish({"error": HTTPStatus(status_code).phrase})

    def log_exception(self, kind: Any, error: Any, traceback: Any) -> None:
        if isinstance(error, sqlite3.Error):
            print(f"The board cannot save: {error}", file=sys.stderr)
        elif not isinstance(error, HTTPError):
            super().log_exception(kind, error, traceback)

    @property
    def room(self) -> Room:
        return self.application.room

    @property
    def is_host(self) -> bool:
        return is_secret(self.token, self.room.settings.host_token)

    def wrong_guess(self) -> HTTPError:
        """The right secret always gets in. What defeats guessing is its length."""
        is_allowed = self.application.wrong_guesses.take()
        return HTTPError(HTTPStatus.FORBIDDEN if is_allowed else HTTPStatus.TOO_MANY_REQUESTS)

    @contextmanager
    def message(self) -> Iterator[Any]:
        try:
            yield json.loads(self.request.body)
        except (BoardError, ValueError, LookupError, TypeError, RecursionError) as error:
            raise HTTPError(HTTPStatus.BAD_REQUEST) from error


def _spend(allowance: Allowance) -> None:
    if not allowance.take():
        raise HTTPError(HTTPStatus.TOO_MANY_REQUESTS)


class _Nowhere(_Handler):
    def prepare(self) -> None:
        self.set_status(HTTPStatus.NOT_FOUND)
        self.finish(render("no_code.html"))


class _Script(_Handler):
    def get(self) -> None:
        self.set_header("Content-Type", "text/javascript; charset=utf-8")
        self.write(render("board.js"))


class _WithCode(_Handler):
    def prepare(self) -> None:
        code = self.room.settings.code.replace("-", "")
        if not is_secret(self.path_args[0].lower().replace("-", ""), code):
            raise self.wrong_guess()


class _PageWithCode(_WithCode):
    def write_error(self, status_code: int, **details: Any) -> None:
        self.finish(render("no_code.html"))


class _JoinPage(_PageWithCode):
    def get(self, _: str) -> None:
        self.write(render("join.html", address=self.application.address, sent=WHAT_IS_SENT))


class _ProjectorPage(_PageWithCode):
    def get(self, _: str) -> None:
        self.write(render("projector.html", code=self.room.settings.code))


class _ProjectorSections(_WithCode):
    def get(self, _: str) -> None:
        controls = render("controls.html", room=self.room) if self.is_host else ""
        self.write({**self.application.projected(), "controls": controls})


class _About(_WithCode):
    def get(self, _: str) -> None:
        self.write({"protocol": PROTOCOL, "course": self.room.course.id})


class _Learner(_WithCode):
    """A learner makes up their own token, so that joining again after a lost reply is harmless."""

    def prepare(self) -> None:
        super().prepare()
        if not re.fullmatch(r"[\w-]{32,64}", self.token):
            raise HTTPError(HTTPStatus.UNAUTHORIZED)
        self.key = key_of(self.token)
        self.is_known = self.key in self.room.learners
        if self.is_known and self.request.method != "DELETE":
            _spend(self.application.messages[self.key])

    def post(self, _: str) -> None:
        with self.message() as sent:
            name = plain_name(sent["name"])
        if not self.is_known:
            if len(self.room.learners) >= MAX_LEARNERS:
                raise HTTPError(HTTPStatus.CONFLICT)
            _spend(self.application.arrivals)
        self.write({"name": self.room.admit(self.key, name).name})

    def put(self, _: str) -> None:
        if not self.is_known:
            raise HTTPError(HTTPStatus.GONE)
        with self.message() as sent:
            update, their_now = Update.parse(sent), moment(sent["now"])
        self.room.hear(self.key, update, their_now)
        self.write({})

    def delete(self, _: str) -> None:
        self.application.remove(self.key)
        self.write({})


class _HostPage(_Handler):
    """Only a shell. Its script has the token, which a browser never sends as part of an address."""

    def get(self) -> None:
        self.write(render("host.html"))


class _ForHost(_Handler):
    def prepare(self) -> None:
        if not self.is_host:
            raise self.wrong_guess()


class _HostSections(_ForHost):
    def get(self) -> None:
        board = self.application
        drawn = sections("host_sections.html", board.view(), address=board.address)
        self.write({**drawn, "controls": render("controls.html", room=self.room)})


class _Question(_ForHost):
    def put(self) -> None:
        with self.message() as sent:
            question = sent["question"] or None
            if question not in (None, SELF_CHECK, *self.room.questions):
                raise LookupError(question)
            is_revealed = sent["reveal"] is True
        self.room.ask(question, is_revealed)
        self.write({})


class _Removal(_ForHost):
    def delete(self, key: str) -> None:
        self.application.remove(key)
        self.write({})


class _Summary(_ForHost):
    def get(self, suffix: str) -> None:
        self.set_header("Content-Type", f"text/{suffix[1:]}; charset=utf-8")
        self.write(WRITERS[suffix](self.application.view()))
