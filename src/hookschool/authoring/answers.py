"""The answers that an exercise is tested with: folders in tests/answers, each with a case.toml."""

from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Annotated, Literal

from hookschool.course import Course, CourseError, Entry
from hookschool.course.errors import fault_at
from hookschool.course.run_bits import course_files
from hookschool.harness import File, Files, overlay, walk
from hookschool.manifests import (
    Count,
    Share,
    Table,
    Tables,
    Text,
    Texts,
    kind,
    read_toml,
    suggestion,
)

CASE = "case.toml"


@dataclass(frozen=True)
class AnswerKeys:
    about: Text = ""
    base: Annotated[Literal["starter", "solution"], kind('"starter" or "solution"')] = "solution"
    crlf: Texts = ()
    edit: Tables = ()
    fails: Text | None = None
    least: Share = 0
    most: Share = 1
    needs: Texts = ()
    not_executable: Texts = ()
    remove: Texts = ()
    says: Texts = ()
    seed: Count = 1


@dataclass(frozen=True)
class _EditKeys:
    file: Text
    old: Text
    new: Text


def answers_root(course: Course) -> Path:
    return course.root / "tests" / "answers"


def folders_in(parent: Path) -> list[Path]:
    """Without the empty ones that git leaves behind."""
    return [path for path in sorted(parent.glob("[!.]*/")) if any(walk(path))]


def read_case(folder: Path) -> Table:
    if not (folder / CASE).is_file():
        raise CourseError(f"{folder} has no {CASE}. Write one that says what verdict it gets.")
    case = read_toml(folder / CASE, fault_at)
    keys = case.checked(AnswerKeys)
    if keys.fails is not None and not keys.says:
        raise case.fault("Add `says`, a list of phrases that the explanation must hold.", "fails")
    return case


def files_of(entry: Entry, case: Table) -> Files:
    base = entry.starter if case.checked(AnswerKeys).base == "starter" else entry.solved
    files = dict(overlay(base, course_files(case.path.parent), {CASE: None}))
    for edit in case.tables("edit"):
        files |= _edited(files, edit)
    for key in ("crlf", "not_executable", "remove"):
        for name in case.values.get(key, []):
            if name not in files:
                advice = suggestion(name, files, "Write its path from the exercise's folder.")
                raise case.fault(f"The answer has no file `{name}`. {advice}", key, name)
            file = files.pop(name)
            if key == "crlf":
                files[name] = File(file.data.replace(b"\n", b"\r\n"), file.executable)
            elif key == "not_executable":
                files[name] = File(file.data)
    return files


def _edited(files: Files, edit: Table) -> Files:
    name, old, new = astuple(edit.checked(_EditKeys))
    if name not in files or old not in files[name].text:
        raise edit.fault(f"The answer has no file `{name}` that holds {old!r}.", "old")
    return {name: File(files[name].text.replace(old, new).encode(), files[name].executable)}
