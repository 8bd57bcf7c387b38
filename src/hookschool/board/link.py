"""Speak to a board. `http.client` follows no redirect and uses no proxy, so nothing goes astray."""

import json
import re
import time
from contextlib import closing, suppress
from dataclasses import asdict, dataclass
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from typing import Any, Self
from urllib.parse import urlsplit

from hookschool.board.message import PROTOCOL, BoardError, Update, plain_name

_TIMEOUT = 5.0
_MAX_REPLY_BYTES = 4096
_CODE = re.compile(r"/([a-z0-9]{4})-?([a-z0-9]{4})(?:/projector)?/?")
_REFUSALS: dict[int, str] = {
    HTTPStatus.FORBIDDEN: "has another code. Compare the end of the address with your host's",
    HTTPStatus.TOO_MANY_REQUESTS: "has had too many messages or wrong codes. Check the code, "
    "and try again in a moment",
    HTTPStatus.CONFLICT: "is full",
    HTTPStatus.SERVICE_UNAVAILABLE: "cannot save anything. Tell your host",
}


class Removed(BoardError):
    """The board no longer knows this learner."""


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    code: str

    @classmethod
    def parse(cls, typed: str) -> Self:
        """As it is copied from a screen: with or without `http://`, in either case."""
        text = typed.strip().lower()
        with suppress(ValueError):
            url = urlsplit(text if "://" in text else f"http://{text}")
            host = (url.hostname or "").encode("idna").decode()
            code = _CODE.fullmatch(url.path)
            if url.scheme == "http" and re.fullmatch(r"[\w.:-]+", host) and code:
                return cls(host, url.port or 80, f"{code[1]}-{code[2]}")
        raise BoardError(
            "That is not a board's address. One looks like http://192.168.1.20:8765/abcd-2345: "
            "plain http, with the code at its end."
        )

    @property
    def origin(self) -> str:
        return f"http://{f'[{self.host}]' if ':' in self.host else self.host}:{self.port}"

    def __str__(self) -> str:
        return f"{self.origin}/{self.code}"


@dataclass(frozen=True)
class Link:
    address: Address
    token: str = ""

    def greet(self) -> str:
        """The id of the board's course. It comes first: on another network, this is no board."""
        about = self._ask("GET", "about")
        if "protocol" not in about:
            raise self._stranger()
        if about["protocol"] != PROTOCOL:
            raise self._error("is of another version of hookschool. Use the same as your host")
        return str(about.get("course"))

    def join(self, name: str) -> str:
        """The name that the board shows, which has a number if another learner has it too."""
        return plain_name(str(self._ask("POST", "learner", {"name": name}).get("name", name)))

    def send(self, update: Update) -> None:
        self._ask("PUT", "learner", {**asdict(update), "now": time.time()})

    def leave(self) -> None:
        self._ask("DELETE", "learner")

    def _ask(self, method: str, what: str, message: object = None) -> dict[str, Any]:
        headers = {} if what == "about" else {"Authorization": f"Bearer {self.token}"}
        body = None if message is None else json.dumps(message).encode()
        try:
            with closing(HTTPConnection(self.address.host, self.address.port, _TIMEOUT)) as board:
                board.request(method, f"/{self.address.code}/{what}", body, headers)
                with board.getresponse() as reply:
                    answer = json.loads(reply.read(_MAX_REPLY_BYTES))
        except OSError as error:
            raise BoardError(
                f"No board answers at {self.address.origin} ({error.strerror or error}). Check the "
                "address, that you are on your host's network, and that they gave --host."
            ) from error
        except (HTTPException, ValueError, RecursionError) as error:
            raise self._stranger() from error
        if reply.status == HTTPStatus.GONE:
            raise Removed("The host has taken you off the board.")
        if reply.status in _REFUSALS:
            raise self._error(_REFUSALS[reply.status])
        if reply.status != HTTPStatus.OK or not isinstance(answer, dict):
            raise self._stranger()
        return answer

    def _error(self, what: str) -> BoardError:
        return BoardError(f"The board at {self.address.origin} {what}.")

    def _stranger(self) -> BoardError:
        return BoardError(f"What answers at {self.address.origin} is no board. Check the port.")
