"""Which of an exercise's files are the answer. `check`, `submit` and `grade` all go by this."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from hookschool.harness import Files, Listed, TreeRefused, list_tree, load_tree
from hookschool.knowledge.clutter import PARTS_OF_A_VENV, environment_around, is_by_product
from hookschool.knowledge.credentials import ANTHROPIC_KEY, is_credential, is_private_key

_MARKS_AN_ENVIRONMENT = re.compile(r"(|.*?/)(pyvenv\.cfg$|conda-meta/)")
_UNFIT_NAME = re.compile(r"[\x00-\x1f\\\ud800-\udfff]|[^/]{256}|.{1001}")


@dataclass(frozen=True)
class Answer:
    files: Files
    # What was left out. An environment is named by its folder.
    clutter: tuple[str, ...] = ()
    credentials: tuple[str, ...] = ()
    masked: tuple[str, ...] = ()  # files that stay, without the API key that they held


def read_answer(folder: Path, starter: Files) -> Answer:
    return answer_in(list_tree(folder), starter)


def answer_in(listing: Mapping[str, Listed], starter: Files) -> Answer:
    """Raises TreeRefused if it is past a limit. What is left out by name counts towards none."""
    environments = tuple(_environments(listing))
    kept, clutter, credentials = {}, set(), set()
    for name, listed in listing.items():
        if name in starter:
            kept[name] = listed
        elif folder := _environment_of(name, environments):
            clutter.add(folder)
        elif is_credential(name):
            credentials.add(name)
        elif is_by_product(name):
            clutter.add(name)
        elif _UNFIT_NAME.search(name):
            raise TreeRefused(f"The name {name[:120]!a} does not fit in a zip. Rename the file.")
        else:
            kept[name] = listed
    files, masked = {}, []
    for name, file in load_tree(kept).items():
        if name not in starter and is_private_key(file.data):
            credentials.add(name)
        elif keys := _own_keys(file.data, starter):
            masked.append(name)
            files[name] = replace(file, data=re.sub(b"|".join(keys), b"sk-ant-removed", file.data))
        else:
            files[name] = file
    return Answer(files, tuple(sorted(clutter)), tuple(sorted(credentials)), tuple(masked))


def _environments(names: Collection[str]) -> Iterator[str]:
    """The prefixes of the files of each virtual environment, whatever it is called."""
    for folder in {found[1] for found in map(_MARKS_AN_ENVIRONMENT.match, names) if found}:
        yield from (folder,) if folder else PARTS_OF_A_VENV


def _environment_of(name: str, prefixes: tuple[str, ...]) -> str:
    found = (prefix for prefix in prefixes if name.startswith(prefix))
    return environment_around(name) or next(found, "")


def _own_keys(data: bytes, starter: Files) -> list[bytes]:
    keys = set(ANTHROPIC_KEY.findall(data))
    return [key for key in keys if not any(key in file.data for file in starter.values())]
