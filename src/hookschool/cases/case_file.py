"""Read a file of cases, and place each mistake in it."""

from pathlib import Path
from typing import Any

from hookschool.cases.case import BadCase, Case, suggestion
from hookschool.manifests import Table, parse_toml, read_toml

CASE_FILE = ".claude/hook-tests.toml"
MAX_CASES = 1000

# Above the first case, these hold for every case.
SHARED = ("setup", "env", "timeout", "network", "mode", "judge", "ignore_errors")
_USUAL_ADVICE = 'Write `key = "text"`, each key once, below a line that is just `[[case]]`.'
_EXAMPLE = '[[case]]\nbash = "git push"\nexpect = "block"'


def read_cases(path: Path) -> list[Case]:
    if not path.is_file():
        raise BadCase(
            f"There is no {path}. `hookschool doctor --write-cases` starts one from your hooks. "
            f"Or write it, with a table for each case:\n\n{_EXAMPLE}"
        )
    return _cases_in(read_toml(path, _refusal, _USUAL_ADVICE))


def shared_keys(path: Path) -> dict[str, Any]:
    """Those above the first case, of a file that `read_cases` accepts."""
    top = read_toml(path, _refusal, _USUAL_ADVICE).values
    return {key: top[key] for key in SHARED if key in top}


def parse_cases(text: str, name: str = CASE_FILE) -> list[Case]:
    return _cases_in(parse_toml(text, Path(name), _refusal, _USUAL_ADVICE))


def _cases_in(file: Table) -> list[Case]:
    """Raises BadCase with every mistake that it can find, each on a line of its own."""
    top = dict(file.values)
    tables = top.pop("case", [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise file.fault("Each case starts with `[[case]]`, in double brackets.", "case")
    if len(tables) > MAX_CASES:
        raise BadCase(f"{file.path} is over the limit of {MAX_CASES} cases.")
    for key in (key for key in top if key not in SHARED):
        if isinstance(top[key], dict | list):
            raise file.fault(f"There is no table `{key}`. {suggestion(key, ('case', 'env'))}", key)
        raise file.fault(f"`{key}` is outside any case. Put `[[case]]` above it.", key)
    if not tables:
        raise BadCase(f"{file.path} holds no case. Add one:\n\n{_EXAMPLE}")

    cases, mistakes = [], []
    for table in file.tables("case"):
        try:
            cases.append(Case.of(with_shared(table.values, top), line=table.first_line))
        except BadCase as error:
            is_shared = error.key in top and error.key not in table.values
            mistakes.append(str((file if is_shared else table).fault(str(error), error.key)))
    if mistakes:
        raise BadCase("\n".join(dict.fromkeys(mistakes)))
    return cases


def _refusal(path: Path, line: int, message: str) -> BadCase:
    return BadCase(f"{path}, line {line}: {message}")


def with_shared(table: dict[str, Any], top: dict[str, Any]) -> dict[str, Any]:
    """A case's own `setup` and `env` add to those above it, and its other keys replace them."""
    keys = top | table
    if "program" in keys and "mode" not in table:  # a program sets its own
        keys.pop("mode", None)
    if isinstance(top.get("env"), dict) and isinstance(table.get("env"), dict):
        keys["env"] = top["env"] | table["env"]
    if isinstance(top.get("setup"), str) and isinstance(table.get("setup"), str):
        keys["setup"] = f"{top['setup']}\n{table['setup']}"
    return keys
