"""The answers that an exercise is tested with: folders in tests/answers, each with a case.toml."""

from pathlib import Path

from hookschool.course import Course, CourseError, Entry
from hookschool.course.errors import suggestion
from hookschool.course.run_bits import course_files
from hookschool.course.table import Kind, Table
from hookschool.harness import File, Files, overlay, walk

CASE = "case.toml"
_KEYS: dict[str, Kind] = {
    "about": "text",
    "base": "text",
    "crlf": "texts",
    "edit": "tables",
    "fails": "text",
    "least": "share",
    "most": "share",
    "needs": "texts",
    "not_executable": "texts",
    "remove": "texts",
    "says": "texts",
    "seed": "count",
}


def answers_root(course: Course) -> Path:
    return course.root / "tests" / "answers"


def folders_in(parent: Path) -> list[Path]:
    """Without the empty ones that git leaves behind."""
    return [path for path in sorted(parent.glob("[!.]*/")) if any(walk(path))]


def read_case(folder: Path) -> Table:
    if not (folder / CASE).is_file():
        raise CourseError(f"{folder} has no {CASE}. Write one that says what verdict it gets.")
    case = Table.read(folder / CASE).checked({}, _KEYS)
    if case.values.get("base", "solution") not in ("starter", "solution"):
        raise case.fault('`base` has to be "starter" or "solution".', "base")
    if "fails" in case.values and not case.values.get("says"):
        raise case.fault("Add `says`, a list of phrases that the explanation must hold.", "fails")
    return case


def files_of(entry: Entry, case: Table) -> Files:
    base = entry.starter if case.values.get("base") == "starter" else entry.solved
    files = dict(overlay(base, course_files(case.path.parent), {CASE: None}))
    for edit in case.tables("edit") if "edit" in case.values else []:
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
    edit.checked({"file": "text", "old": "text", "new": "text"}, {})
    name, old, new = (edit.values[key] for key in ("file", "old", "new"))
    if name not in files or old not in files[name].text:
        raise edit.fault(f"The answer has no file `{name}` that holds {old!r}.", "old")
    return {name: File(files[name].text.replace(old, new).encode(), files[name].executable)}
