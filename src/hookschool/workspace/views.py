"""Keep a `%%save` cell, or an editor, in step with its file.

A view remembers the text on which it last agreed with the file. That tells which side has changed.
"""

from dataclasses import dataclass
from typing import Literal

from hookschool.workspace.notebooks import plain
from hookschool.workspace.versions import VersionedFile

Changed = Literal["neither", "view", "file", "both"]


@dataclass(frozen=True)
class Comparison:
    changed: Changed
    file_text: str | None  # None if there is no file


def _changed(text: str, agreed: str | None, file_text: str | None) -> Changed:
    if text == file_text:
        return "neither"
    if text == agreed:
        return "file"
    return "view" if file_text in (agreed, None) else "both"


def compare_cell(file: VersionedFile, text: str, agreed: str | None) -> Comparison:
    """A cell that remembers no text, as after an upgrade, goes by the workspace's notes."""
    file_text = file.text_for_cell()
    if agreed is None and text != file_text:
        if file.is_earlier_version(text) or (not text and file_text):
            agreed = text
        elif file_text is not None and file.is_the_courses(file_text):
            agreed = file_text
        else:
            agreed = file.last_agreed()
    changed = _changed(text, agreed, file_text)
    if changed == "both" and file.is_earlier_version(text):
        changed = "file"  # the notebook was saved just before this edit reached the file
    if file_text is None and not file.is_in_an_exercise():
        changed = "view"  # only in an exercise can a deleted file be part of the answer
    return Comparison(changed, file_text)


def sync_cell(file: VersionedFile, body: str, before: str | None, save: bool) -> Comparison:
    """Do the file's part. If only the file has changed, the caller shows it in the cell."""
    text, agreed = plain(body), None if before is None else plain(before)
    found = compare_cell(file, text, agreed)
    if found.changed == "view" and save:
        file.write(text)
        return Comparison("neither", text)
    if found.changed == "neither" and text != agreed:
        file.note_agreement(text)
    elif found.changed == "file" and found.file_text is not None:
        if text:
            file.back_up(f"{text}\n".encode(errors="replace"))
            file.note_versions(text)
        file.note_agreement(found.file_text)
    elif found.changed == "both" and save:  # the page may be gone before the learner chooses
        file.back_up(f"{text}\n".encode(errors="replace"))
    return found


def sync_editor(file: VersionedFile, text: str, agreed: str, save: bool) -> Comparison:
    """Lab itself saves and reloads an editor. Here its text is only backed up."""
    file_text = file.read()
    changed = _changed(text, agreed, file_text)
    if changed == "file" or (save and changed != "neither"):
        file.back_up(text.encode(errors="replace"))
    return Comparison(changed, file_text)
