"""The three settings files, and the many ways in which people write their names."""

import re

from hookschool.grading.failure import fail
from hookschool.grading.remarks import without_remarks
from hookschool.project import quote

USER = "home/.claude/settings.json"
PROJECT = ".claude/settings.json"
LOCAL = ".claude/settings.local.json"

# Claude Code's own names for them, in its listing of hooks.
FILE_OF_SOURCE = {"userSettings": USER, "projectSettings": PROJECT, "localSettings": LOCAL}

_JSON_PATH = re.compile(r"[\w.~$%{}/-]*\.json\b")
_HOME = re.compile(r"(^|/)(~|\$\{?home\}?|%userprofile%|home|user|root)$|^/(home|users)/[^/]+$")
_LAYER_WORDS = {USER: "user|home|global", PROJECT: "project|shared", LOCAL: "local"}


def files_named(text: str) -> set[str]:
    """The files that a line names, by path or by layer. Any other JSON file stays as written."""
    text = text.casefold().replace("\\", "/")
    paths = [path for path in _JSON_PATH.findall(text) if path != "settings.json"]
    prose = re.sub(r"\S*/\S*", " ", text)
    by_word = {
        file for file, words in _LAYER_WORDS.items() if re.search(rf"\b({words})(\b|sett)", prose)
    }
    if LOCAL in by_word:  # "project local" is one layer
        by_word.discard(PROJECT)
    if by_word == {USER} and paths == [PROJECT]:  # ".claude/settings.json in the home"
        return by_word
    return set(map(_file_at, paths)) or by_word


def one_file_named(text: str) -> str:
    named = files_named(without_remarks(text, files_named))
    if len(named) != 1:
        fail(
            f"{quote(text)} does not name exactly one settings file.",
            f"Write one path in full: `{USER}`, `{PROJECT}` or `{LOCAL}`.",
        )
    return named.pop()


def _file_at(path: str) -> str:
    found = re.fullmatch(r"(?:(.*?)/)??(?:\.?claude/)?settings(\.local)?\.json", path)
    if not found:
        return path
    in_home = _HOME.search(found[1] or "")
    if found[2]:
        return path if in_home else LOCAL
    return USER if in_home else PROJECT
