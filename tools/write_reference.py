"""Write docs/records.md from the fields, comments and docstrings of what graders are given."""

import ast
import inspect
import re
from collections.abc import Iterator
from pathlib import Path

from hookschool.grading import HookRun, Run, Scenario, ToolCall

PAGE = Path(__file__).parents[1] / "docs" / "records.md"
OPENING = """\
# Scenarios and records

A [grader in Python](adding-an-exercise.md#graders-in-python) plays a `Scenario` with `attempt.run`,
and gets a `Run`. That holds each `ToolCall` and each `HookRun`. All four are immutable, and are
imported from `hookschool.grading`. Paths in a record start with `/sandbox`.

`tools/write_reference.py` writes this page from the code.
"""


def page() -> str:
    return "\n".join([OPENING, *map(_section, (Scenario, Run, ToolCall, HookRun))])


def _section(kind: type) -> str:
    source = inspect.getsource(kind)
    [definition] = ast.parse(source).body
    assert isinstance(definition, ast.ClassDef)
    rows = [
        f"| `{name}` | `{hint}` | {meaning} |".replace(" | None", r" \| None")
        for name, hint, meaning in _members(definition, source.split("\n"))
        if not name.startswith("_")
    ]
    about = _one_line(ast.get_docstring(definition))
    table = ["| name | type | meaning |", "|---|---|---|", *rows]
    return "\n".join([f"## {kind.__name__}", "", about, "", *table, ""])


def _members(definition: ast.ClassDef, lines: list[str]) -> Iterator[tuple[str, str, str]]:
    for node in definition.body:
        if isinstance(node, ast.AnnAssign):
            yield ast.unparse(node.target), ast.unparse(node.annotation), _comment_on(node, lines)
        elif isinstance(node, ast.FunctionDef) and node.returns:
            arguments = ", ".join(argument.arg for argument in node.args.args[1:])
            name = node.name if node.decorator_list else f"{node.name}({arguments})"
            yield name, ast.unparse(node.returns), _one_line(ast.get_docstring(node))


def _comment_on(field: ast.AnnAssign, lines: list[str]) -> str:
    """The one beside it, or else the one right above it."""
    beside = re.search(r"  # (.*)", lines[field.lineno - 1])
    found = beside or re.match(r"\s*# (.*)", lines[field.lineno - 2])
    return _one_line(found[1] if found else None)


def _one_line(text: str | None) -> str:
    return " ".join((text or "").split())


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
