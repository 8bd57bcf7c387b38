"""The pytest plugin. Every pytest run loads this file, so it imports the rest only when needed."""

import os
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from hookschool.cases import Result

_FOLDER, _FILE = ".claude", "hook-tests.toml"


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("hookschool").addoption(
        "--hookschool-claude",
        type=Path,
        metavar="PATH",
        help="Test hooks on your own Claude Code, not the pinned one.",
    )
    parser.getgroup("hookschool").addoption(
        "--hookschool-no-sandbox", action="store_true", help="Run hooks with all your rights."
    )


def _is_entered_for_us(folder: Path, config: pytest.Config) -> bool:
    """Whether this is a `.claude` folder with cases, which pytest would have passed over."""
    if folder.name != _FOLDER or not (folder / _FILE).is_file():
        return False
    named = (config.invocation_params.dir / argument for argument in config.args)
    is_named = any(Path(os.path.abspath(path)) == folder for path in named)
    return not is_named and any(fnmatch(_FOLDER, each) for each in config.getini("norecursedirs"))


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    if _is_entered_for_us(collection_path, config):
        ignored = {Path(os.path.abspath(path)) for path in config.getoption("ignore") or ()}
        return collection_path in ignored
    if collection_path.name != _FILE and _is_entered_for_us(collection_path.parent, config):
        return True
    return None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    # A hook under test may run pytest, which must not start the cases again.
    if file_path.parts[-2:] != (_FOLDER, _FILE) or "HOOKSCHOOL_RUN" in os.environ:
        return None
    from hookschool.pytest_plugin.collecting import CaseFile

    return CaseFile.from_parent(parent, path=file_path)


@pytest.fixture
def hook_case(request: pytest.FixtureRequest) -> Callable[..., "Result"]:
    """Run a case, given as the keys of the case file, and fail unless it passes.

    It tests the hooks of pytest's root folder, or of `project=`. It returns the result.
    """
    if "HOOKSCHOOL_RUN" in os.environ:
        pytest.skip("This pytest was started by a hook under test.")
    from hookschool.cases import Case
    from hookschool.pytest_plugin.verdicts import insist_on, results_of

    def run(project: Path | str = request.config.rootpath, **keys: Any) -> "Result":
        __tracebackhide__ = True
        (result,) = results_of([Case(**keys)], Path(project), request.config)
        insist_on(result)
        return result

    return run
