"""Marks that are already known, filed under everything that they depend on."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from hookschool.classroom.results import Mark
from hookschool.course import Course, Entry
from hookschool.harness import Files, Sandbox, write_whole
from hookschool.workspace.progress import fingerprint
from hookschool.workspace.verdict_keys import VerdictKeys


@dataclass(frozen=True)
class Marked:
    mark: Mark
    html: str  # the report, as a student may see it
    hidden_html: str = ""


class MarkCache:
    """It can be thrown away: what cannot be read is graded again."""

    def __init__(self, folder: Path, course: Course, sandbox: Sandbox) -> None:
        self._folder, self._keys = folder, VerdictKeys(course, sandbox)

    def key(self, entry: Entry, files: Files, with_hidden: bool = False) -> str:
        """A mark also says whether the answer is the published solution."""
        more = (fingerprint(entry.solution), entry.hidden_seed, with_hidden)
        return self._keys.key(entry, files, *more)

    def recall(self, key: str) -> Marked | None:
        with suppress(OSError, ValueError, LookupError, TypeError):
            saved = json.loads((self._folder / f"{key}.json").read_bytes())
            return Marked(Mark(**saved["mark"]), saved["html"], saved["hidden_html"])
        return None

    def remember(self, key: str, marked: Marked) -> None:
        if marked.mark.status != "error":
            write_whole(self._folder / f"{key}.json", json.dumps(asdict(marked)).encode())
