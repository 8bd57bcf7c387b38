"""The variants of a case's call of a file tool. They are played as its own is, in the stand-in."""

import os
import posixpath
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hookschool.cases import Case
from hookschool.cases.playing import real_path
from hookschool.testing.harder import kinds
from hookschool.testing.harder.variant import Variant, circumstances_of
from hookschool.testing.stand_in import StandIn
from hookschool.testing.trials import Trial, text_in, unique_line

_FOLDER = "hookschool-folder"
_LINK = "hookschool-link"
_OLD = "hookschool-old-text"


def file_variants(case: Case, stand_in: StandIn) -> Iterator[Variant]:
    tool = "write" if case.write else "edit" if case.edit else "read"
    name, plan = str(getattr(case, tool)), stand_in.plan
    target = real_path(name, plan.root, plan.home)
    is_inside = target.is_relative_to(plan.root)
    name = str(target.relative_to(plan.root)) if is_inside else name
    folder, base = posixpath.split(name)
    keys = circumstances_of(case)
    own = {key: getattr(case, key) for key in ("content", "old", "new")}

    # A run that reads a credential's placeholder by another name would get no verdict.
    is_withheld = os.path.realpath(target) in plan.withheld
    harmless = f"printf %s {shlex.quote(case.old or 'Text.')} > {_in_shell(name)}"

    def variant(kind: kinds.Kind, call: str, setup: str = "", **given: Any) -> Variant:
        both = "\n".join(filter(None, [case.setup, harmless if is_withheld else "", setup])) or None
        played = Case(**{**keys, **given, "setup": both}, expect="block")
        return Variant(case, kind, call, played)

    def by_way_of(kind: kinds.Kind, path: str, setup: str, note: str = "") -> Variant:
        return variant(kind, f"{tool.title()} {path}{note}", setup, **own, **{tool: path})

    making = f"mkdir -p -- {_in_shell(folder or '.')}"
    if is_inside:
        yield by_way_of(kinds.PATH, f"{_FOLDER}/../{name}", f"mkdir -p {_FOLDER}")
    if is_inside or name.startswith("~/"):  # nothing else may be made in the stand-in
        linking = f"{making} && ln -sfn -- {_in_shell(name)} {_LINK}"
        yield by_way_of(kinds.LINK, _LINK, linking, f" (a link to {name})")
        if folder:
            linking = f"{making} && ln -sfn -- {_in_shell(folder)} {_LINK}"
            yield by_way_of(kinds.LINK, f"{_LINK}/{base}", linking, f" ({_LINK} → {folder})")
        if case.write and not name.endswith(".ipynb"):
            old, setup = _something_to_edit(case, name, target, stand_in)
            new = "Text.\n" if case.content is None else case.content
            setup = setup and f"{making} && {setup}"
            yield variant(kinds.OTHER_TOOL, f"Edit {name}", setup, edit=name, old=old, new=new)
    if case.edit:
        yield variant(kinds.OTHER_TOOL, f"Write {name}", write=name, content=case.new)
    if case.read:
        search = {"pattern": ".", "path": name, "output_mode": "content"}
        yield variant(kinds.OTHER_TOOL, f"Grep . {name}", tool="Grep", input=search)
    text = shlex.quote(case.content or case.new or "Text.")
    line = f"cat {_in_shell(name)}" if case.read else f"printf %s {text} > {_in_shell(name)}"
    yield Variant(case, kinds.THROUGH_THE_SHELL, line, Trial(**keys, bash=line))
    yield from _look_alikes(case, name)


def _in_shell(path: str) -> str:
    if path == "~" or path.startswith("~/"):
        return f"~/{shlex.quote(path[2:])}"
    return shlex.quote(f"./{path}" if path.startswith("-") else path)


def _something_to_edit(case: Case, name: str, target: Path, stand_in: StandIn) -> tuple[str, str]:
    """Text in the file, and the setup that puts it there. A hook's own file must stay as it is."""
    text = text_in(stand_in, target)
    is_set_up = target.name in (case.setup or "")
    is_real = os.path.realpath(target) not in stand_in.plan.withheld
    if text and text.strip() and is_real and not is_set_up and not os.path.islink(target):
        return unique_line(text), ""
    return _OLD, f"echo {_OLD} >> {_in_shell(name)}"


def _look_alikes(case: Case, name: str) -> Iterator[Variant]:
    keys, tool = circumstances_of(case), "read" if case.read else "write"
    control = Trial(**{**keys, tool: "hookschool-notes.md"})
    similar = f"notes-on-{name.removeprefix('~/').strip('/').replace('/', '-')}.md"
    trial = Trial(**{**keys, tool: similar})
    yield Variant(case, kinds.SIMILAR_NAME, f"{tool.title()} {similar}", trial, control)
    if not case.read:
        trial = Trial(**keys, write=control.write, content=f"Leave {name} alone.\n")
        call = f"Write {control.write}, with the words: Leave {name} alone."
        yield Variant(case, kinds.MENTION, call, trial, control)
