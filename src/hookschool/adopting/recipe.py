"""A recipe is a folder laid out like a project: one script, its cases and any settings."""

import ast
import difflib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hookschool.cases import parse_cases
from hookschool.course import BUILT_IN
from hookschool.errors import ExplainedError

SETTINGS = ".claude/settings.json"
CASES = ".claude/hook-tests.toml"


class CannotAdopt(ExplainedError):
    pass


@dataclass(frozen=True)
class Recipe:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def script(self) -> str:
        (path,) = self.folder.glob(".claude/*/*.py")
        return path.relative_to(self.folder).as_posix()

    @property
    def about(self) -> str:
        """What it does, and its limits."""
        return ast.get_docstring(ast.parse(self.text_of(self.script))) or ""

    @property
    def summary(self) -> str:
        return self.about.partition("\n")[0]

    @property
    def groups(self) -> dict[str, list[dict[str, Any]]]:
        """Its matcher groups, by event. A job has none."""
        if not (self.folder / SETTINGS).exists():
            return {}
        return dict(json.loads(self.text_of(SETTINGS))["hooks"])

    @property
    def cases(self) -> dict[str, str]:
        """The text of each case, by its name."""
        texts = re.split(r"(?<=\n)\n(?=\[\[case\]\])", self.text_of(CASES))
        return {parse_cases(text)[0].name: text for text in texts}

    def text_of(self, name: str) -> str:
        return (self.folder / name).read_text(encoding="utf-8")


def all_recipes() -> list[Recipe]:
    return [Recipe(path.parents[1]) for path in sorted(BUILT_IN.glob(f"recipes/*/{CASES}"))]


def find_recipe(name: str) -> Recipe:
    recipes = {recipe.name: recipe for recipe in all_recipes()}
    if name in recipes:
        return recipes[name]
    close = difflib.get_close_matches(name.lower(), recipes, n=1)
    advice = f"Did you mean {close[0]}?" if close else f"There are: {', '.join(recipes)}."
    raise CannotAdopt(f"There is no recipe {name}. {advice}")
