"""What adopting a recipe would change in a project, and making those changes."""

import difflib
import json
import os
import posixpath
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from hookschool.adopting.json_text import append_to_list, line_ending_of
from hookschool.adopting.recipe import CASES, SETTINGS, CannotAdopt, Recipe
from hookschool.harness import write_whole
from hookschool.knowledge.secret_values import holds_values, without_secrets
from hookschool.manifests import parse_toml

MAX_BYTES = 512 * 2**10
_BOM = "\ufeff"


@dataclass(frozen=True)
class Change:
    name: str
    old: str | None  # None if there is no such file yet
    new: str

    @property
    def diff(self) -> str:
        old, new = (self._shown(text or "").splitlines() for text in (self.old, self.new))
        source = os.devnull if self.old is None else self.name
        return "\n".join(difflib.unified_diff(old, new, source, self.name, lineterm=""))

    def _shown(self, text: str) -> str:
        if holds_values(self.name):
            text = without_secrets(self.name, text.encode()).decode()
        return text.removeprefix(_BOM)


@dataclass(frozen=True)
class Adoption:
    root: Path
    changes: tuple[Change, ...]
    keeps_edited_script: bool
    case_file: str  # its text afterwards

    def carry_out(self) -> None:
        for change in self.changes:
            if _read(self.root, change.name) != change.old:
                raise CannotAdopt(f"{change.name} has changed meanwhile. Nothing was written.")
        for change in self.changes:
            path = (self.root / change.name).resolve()
            if change.old is None:
                write_whole(path, change.new.encode(), executable=change.new.startswith("#!"))
            else:
                mode = path.stat().st_mode
                write_whole(path, change.new.encode())
                path.chmod(mode)


def plan_adoption(recipe: Recipe, folder: Path) -> Adoption:
    if not folder.is_dir():
        raise CannotAdopt(f"There is no folder {folder}.")
    root = folder.resolve()
    own_folder = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
    if os.path.realpath(root / ".claude") == os.path.realpath(own_folder):
        raise CannotAdopt(
            f"{own_folder} holds your settings for every project, and the others would not have "
            "the recipe's script. Name a project's folder."
        )
    script, cases, settings = (_read(root, name) for name in (recipe.script, CASES, SETTINGS))
    original = recipe.text_of(recipe.script)
    adopted_before = any(name in (cases or "") for name in recipe.cases)
    if script is not None and recipe.summary not in script and not adopted_before:
        raise CannotAdopt(f"{recipe.script} is there already, and is another script. Rename it.")
    case_file = _with_cases(cases or "", recipe)
    # The settings come last: a guard that is registered before its script exists blocks all calls.
    changes = [
        Change(recipe.script, script, original if script is None else script),
        Change(CASES, cases, case_file),
    ]
    if recipe.groups:
        changes.append(Change(SETTINGS, settings, _with_handlers(settings or "", recipe)))
    needed = tuple(change for change in changes if change.new != change.old)
    for change in needed:
        if change.old is not None and not (root / change.name).stat().st_mode & 0o200:
            raise CannotAdopt(f"{change.name} is read-only.")
    return Adoption(root, needed, script not in (None, original), case_file.removeprefix(_BOM))


def _read(root: Path, name: str) -> str | None:
    """With its BOM and line endings, which are written back."""
    path = Path(os.path.realpath(root / name))
    if not path.is_relative_to(root):
        raise CannotAdopt(
            f"A link leads {name} out of the project, to {path}, which other projects may share. "
            "Replace the link with a copy."
        )
    if not os.path.lexists(path):
        return None
    if not path.is_file():
        raise CannotAdopt(f"{name} is not a plain file.")
    if path.stat().st_size > MAX_BYTES:
        raise CannotAdopt(f"{name} is over the limit of {MAX_BYTES >> 10} KB.")
    try:
        return path.read_bytes().decode()
    except UnicodeDecodeError:
        raise CannotAdopt(f"{name} is not UTF-8. Save it as UTF-8.") from None


def _with_handlers(text: str, recipe: Recipe) -> str:
    merged = text.removeprefix(_BOM)
    bom = text.removesuffix(merged)
    if not merged.strip():
        merged = "{}" + line_ending_of(text)
    try:
        settings = json.loads(merged, parse_int=float, parse_constant=_refuse_constant)
    except (ValueError, RecursionError) as error:
        raise CannotAdopt(
            f"{SETTINGS} is not valid JSON ({error}), so Claude Code ignores it. "
            "Mend it first: `hookschool doctor` says how."
        ) from None
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(hooks, dict):
        raise CannotAdopt(f"{SETTINGS} has to hold an object, and its `hooks` has to be one too.")
    script = re.compile(rf"(?<![\w.-]){re.escape(posixpath.basename(recipe.script))}\b")
    for event, groups in recipe.groups.items():
        present = hooks.get(event, [])
        if not isinstance(present, list):
            raise CannotAdopt(f"In {SETTINGS}, `hooks.{event}` has to be a list.")
        if not script.search(json.dumps(present)):  # else it is there, perhaps adjusted
            for group in groups:
                merged = append_to_list(merged, ("hooks", event), group)
    return bom + merged


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")


def _with_cases(text: str, recipe: Recipe) -> str:
    present, ending = _case_names(text), line_ending_of(text)
    for name, case in recipe.cases.items():
        if name not in present:
            while text.removeprefix(_BOM) and not text.endswith(ending * 2):
                text += ending
            text += case.replace("\n", ending)
    try:
        _case_names(text)
    except CannotAdopt:
        raise CannotAdopt(f"To add to {CASES}, write each of its cases as `[[case]]`.") from None
    return text


def _case_names(text: str) -> list[object]:
    cases = parse_toml(text.removeprefix(_BOM), Path(CASES), _unreadable).values.get("case")
    listed = cases if isinstance(cases, list) else []
    return [case.get("name") for case in listed if isinstance(case, dict)]


def _unreadable(path: Path, line: int, message: str) -> CannotAdopt:
    return CannotAdopt(f"{path}, line {line}: {message} Mend it first.")
