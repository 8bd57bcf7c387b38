"""Which files of graders/ a grader needs. The rest may serve hidden criteria, and stay behind."""

import ast
from collections.abc import Iterator
from pathlib import Path

from hookschool.course.entry import HIDDEN
from hookschool.harness import walk


def files_needed_by(grader: Path) -> list[Path]:
    """Itself, the helpers that it imports, and the data files and folders that these name."""
    if grader.suffix == ".toml":
        return [grader]
    graders = grader.parents[1]
    public = [path for path in walk(graders) if HIDDEN not in path.relative_to(graders).parts]
    helpers = {path.stem: path for path in graders.glob("*.py")}
    data = [path for path in public if path.is_file() and not _is_grading_code(path, graders)]
    modules, needed = [grader], set()
    for module in modules:  # which grows meanwhile
        nodes = list(ast.walk(ast.parse(module.read_bytes())))
        imported = {helpers[name] for name in _imports(nodes) if name in helpers}
        modules += sorted(imported - set(modules))
        texts = {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)}
        named = {folder / text for folder in (module.parent, graders) for text in texts}
        named -= {module.parent, graders, *graders.parents}
        needed |= {path for path in data if not named.isdisjoint((path, *path.parents))}
    return sorted({*modules, *needed})


def _is_grading_code(path: Path, graders: Path) -> bool:
    return path.suffix == ".py" and graders in path.parents[:2]


def _imports(nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
