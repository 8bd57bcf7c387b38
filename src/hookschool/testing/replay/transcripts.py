"""Read the latest tool calls from a project's transcripts, a line at a time."""

import heapq
import json
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO, Literal

from hookschool.harness import transcript_name
from hookschool.project import Project

LONGEST_LINE = 8 * 2**20
LONGEST_CALL = 100_000  # characters of input
_LONGEST_NAME = 200  # of a folder. Claude Code cuts a longer one here, and adds a hash.
_WITHOUT_CALLS = {
    *("user", "system", "summary", "attachment", "progress", "queue-operation", "last-prompt"),
    *("file-history-snapshot", "custom-title", "ai-title", "tag", "agent-name", "agent-color"),
    *("agent-setting", "mode", "permission-mode", "pr-link", "worktree-state", "cost-state"),
}

Gap = Literal["cut_off", "unknown", "too_long", "unreadable"]


@dataclass(frozen=True)
class PastCall:
    tool: str
    input: str | None  # as JSON, so that equal calls are equal. None if it is too long to keep


@dataclass
class Past:
    calls: list[PastCall] = field(default_factory=list)  # the oldest first
    gaps: Counter[Gap] = field(default_factory=Counter)  # lines, or files, that were passed over


def transcripts_of(project: Project) -> list[Path]:
    """With those of subagents."""
    name = transcript_name(project.root)
    pattern = name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}*"
    folders = Path(project.user_folder, "projects").glob(pattern)
    return sorted(path for each in folders for path in each.rglob("*.jsonl") if path.is_file())


def read_past(
    files: Sequence[Path], root: str, most: int, on_file: Callable[[], object] = lambda: None
) -> Past:
    past, order = Past(), 0
    latest: list[tuple[float, int, str, PastCall]] = []  # a heap, with the oldest on top
    kept: set[str] = set()  # a resumed or forked session repeats its calls, with their ids
    for path in files:
        try:
            for at, block in _calls_in(path, root, past.gaps):
                order += 1
                key = str(block.get("id") or order)
                if key in kept or (len(latest) == most and at < latest[0][0]):
                    continue
                given = json.dumps(block["input"], sort_keys=True, ensure_ascii=False)
                call = PastCall(block["name"], given if len(given) <= LONGEST_CALL else None)
                kept.add(key)
                heapq.heappush(latest, (at, order, key, call))
                if len(latest) > most:
                    kept.remove(heapq.heappop(latest)[2])
        except OSError:
            past.gaps["unreadable"] += 1
        on_file()
    past.calls = [call for *_, call in sorted(latest)]
    return past


def _calls_in(path: Path, root: str, gaps: Counter[Gap]) -> Iterator[tuple[float, dict[str, Any]]]:
    at, folder = os.path.getmtime(path), None
    with path.open("rb") as file:
        for entry in _entries(file, gaps):
            if folder is None and "cwd" in entry:  # where the session began
                folder = str(entry["cwd"])
                if _is_a_namesake(folder, root):
                    return
            match entry:
                case {"type": "assistant", "message": {"content": list(blocks)}}:
                    at = _time_of(entry) or at
                    for block in blocks:
                        match block:
                            case {"type": "tool_use", "name": str(), "input": dict()}:
                                yield at, block
                            case {"type": "tool_use"}:
                                gaps["unknown"] += 1
                case {"type": "assistant", "message": {"content": str()}}:
                    pass
                case _:
                    gaps["unknown"] += str(entry.get("type")) not in _WITHOUT_CALLS


def _is_a_namesake(folder: str, root: str) -> bool:
    """`/a/b-c` and `/a/b/c` keep their transcripts in one folder."""
    names = (transcript_name(each)[:_LONGEST_NAME] for each in (folder, root))
    return len(set(names)) == 1 and not Path(folder).is_relative_to(root)


def _entries(file: BinaryIO, gaps: Counter[Gap]) -> Iterator[dict[str, Any]]:
    while line := file.readline(LONGEST_LINE):
        if len(line) == LONGEST_LINE and not line.endswith(b"\n"):
            gaps["too_long"] += 1
            while line and not line.endswith(b"\n"):
                line = file.readline(LONGEST_LINE)
        elif line.strip():
            try:
                entry = json.loads(line)
            except (ValueError, RecursionError):
                gaps["cut_off"] += 1
            else:
                yield entry if isinstance(entry, dict) else {}


def _time_of(entry: dict[str, Any]) -> float | None:
    try:
        return datetime.fromisoformat(entry["timestamp"]).timestamp()
    except (KeyError, TypeError, ValueError):
        return None
