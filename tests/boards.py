"""Simulated learners, and a board as its host reads it."""

import json
import secrets
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection

from hookschool.board.link import Link
from hookschool.workspace import journal


def arrive(board, name, update=None):
    link = Link(board.address, secrets.token_urlsafe(24))
    link.join(name)
    if update:
        link.send(update)
    return link


def request(board, path, token="", method="GET", body=None):
    """The status and the text."""
    body = json.dumps(body) if isinstance(body, dict) else body
    with closing(HTTPConnection(board.address.host, board.address.port)) as connection:
        connection.request(method, path, body, {"Authorization": f"Bearer {token}"})
        reply = connection.getresponse()
        return reply.status, reply.read().decode("utf-8-sig")


def table_of(board):
    """The lines of its summary, without the heading."""
    return request(board, "/host/summary.csv", board.host_token)[1].splitlines()[1:]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def note(workspace, kind, minutes_ago=0, **fields):
    """Add to the journal, and give the time that was written."""
    when = (datetime.now(UTC) - timedelta(minutes=minutes_ago)).replace(microsecond=0)
    journal.append(workspace, kind, time=when.isoformat(), **fields)
    return when.timestamp()


def checked(workspace, exercise, status="failed", *mistakes, **fields):
    return note(workspace, "check", exercise=exercise, status=status, mistakes=mistakes, **fields)
