"""What a board keeps across restarts, in SQLite, where a write that was cut off never happened."""

import json
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from hookschool.board.message import BoardError, Update

FORMAT_VERSION = 1
FILE_NAME = "board.sqlite"

_CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none is like another on a far screen
_SCHEMA = f"""
BEGIN;
CREATE TABLE settings (only INTEGER PRIMARY KEY, fields TEXT NOT NULL);
CREATE TABLE learners (key TEXT PRIMARY KEY, fields TEXT NOT NULL);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


@dataclass(frozen=True)
class Settings:
    code: str
    host_token: str
    course_id: str
    course_folder: str | None  # None for the built-in course
    port: int = 8765
    question: str | None = None  # the one that is put to the room
    is_revealed: bool = False


def new_settings(course_id: str, course_folder: str | None) -> Settings:
    halves = ("".join(secrets.choice(_CODE_LETTERS) for _ in range(4)) for _ in range(2))
    return Settings("-".join(halves), secrets.token_urlsafe(24), course_id, course_folder)


@dataclass(frozen=True)
class Learner:
    """Its own times are by the board's clock."""

    key: str  # the digest of their token
    name: str
    joined_at: float
    update: Update | None = None
    stuck_since: float | None = None
    active_at: float | None = None


class Store:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def settings(self) -> Settings | None:
        row = self._database.execute("SELECT fields FROM settings").fetchone()
        return Settings(**json.loads(row[0])) if row else None

    def learners(self) -> Iterator[Learner]:
        for (text,) in self._database.execute("SELECT fields FROM learners").fetchall():
            fields = json.loads(text)
            update = fields.pop("update")
            yield Learner(**fields, update=update and Update.parse(update))

    def revealed(self) -> set[str]:
        """The questions whose answers the room has seen."""
        return {id for (id,) in self._database.execute("SELECT question FROM revealed")}

    def save_revealed(self, question: str) -> None:
        self._database.execute("REPLACE INTO revealed VALUES (?)", [question])

    def save_settings(self, settings: Settings) -> None:
        self._database.execute("REPLACE INTO settings VALUES (1, ?)", [_json(settings)])

    def save(self, learner: Learner) -> None:
        self._database.execute("REPLACE INTO learners VALUES (?, ?)", [learner.key, _json(learner)])

    def delete(self, key: str) -> None:
        self._database.execute("DELETE FROM learners WHERE key = ?", [key])
        self._database.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # the log holds older copies


def _json(record: Settings | Learner) -> str:
    return json.dumps(asdict(record))


@contextmanager
def open_store(folder: Path) -> Iterator[Store]:
    path = folder / FILE_NAME
    path.touch(0o600)  # SQLite gives its log the same mode
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise BoardError(f"A newer hookschool made {path}. Upgrade to open it.")
            for pragma in ("journal_mode = WAL", "synchronous = NORMAL", "secure_delete = ON"):
                database.execute(f"PRAGMA {pragma}")
            if version == 0:
                database.executescript(_SCHEMA)
            # Boards of 0.2.0 lack it, and that release passes over it.
            database.execute("CREATE TABLE IF NOT EXISTS revealed (question TEXT PRIMARY KEY)")
            yield Store(database)
    except sqlite3.Error as error:
        raise BoardError(
            f"{path} cannot be used: {error}. To start a new board, name another folder."
        ) from error
