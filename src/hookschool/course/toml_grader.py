"""Load an exercise, or its hidden criteria, from a file of criteria that are made of cases."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Annotated, Any, TypeVar

from hookschool.cases import BadCase, Case
from hookschool.cases.case import KEYS
from hookschool.cases.case_file import with_shared
from hookschool.course.errors import fault_at
from hookschool.grading import Cases, Exercise, Hidden, Scenario, Service, User, boundaries
from hookschool.grading.case_criteria import ATTENDED
from hookschool.grading.exercise import Check, Checklist
from hookschool.manifests import (
    Count,
    Flag,
    Table,
    Tables,
    Text,
    Texts,
    kind,
    read_toml,
    suggestion,
)

_Schema = TypeVar("_Schema")
_ATable = Annotated[Mapping[str, Any], kind("a table, under a heading in brackets")]

# In an exercise, calls really run and there is no network.
_CASE_KEYS = tuple(key for key in KEYS if key not in ("really_run", "network"))
_FOR_EVERY_CASE = ("timeout", "mode", "judge", "ignore_errors")
_CONDITIONS = ("setup", "env", *_FOR_EVERY_CASE)


@dataclass(frozen=True)
class _ExerciseKeys:
    title: Text
    task: Text
    criterion: Tables
    hints: Texts = ()
    supplied: Texts = ()
    name_the_boundary: Flag = False
    scenario: _ATable | None = None


@dataclass(frozen=True)
class _HiddenKeys:
    worth: Annotated[float, kind("a share between 0 and 1, such as 0.25", gt=0, lt=1)]
    criterion: Tables
    scenario: _ATable | None = None


@dataclass(frozen=True)
class _ScenarioKeys:
    files: _ATable | None = None
    remote: Flag = False
    project_name: Annotated[str, kind('a name, such as "my project"', pattern=r"^\w[\w .-]*$")] = ""
    allowed_tools: Texts = ()
    user: Flag = True
    services: Tables = ()


@dataclass(frozen=True)
class _ServiceKeys:
    command: Text
    port: Count


@dataclass(frozen=True)
class _CriterionKeys:
    text: Text
    id: Text = ""
    control: Flag = False
    needs: Texts = ()
    cases: Tables = ()
    cases_of: Texts = ()
    warnings: Tables = ()
    partial_credit: Flag = False


def read_exercise(path: Path) -> Exercise:
    file = read_toml(path, fault_at)
    about = _checked(file, _ExerciseKeys, _CONDITIONS)
    cases = Cases(_setting(file, ATTENDED))
    exercise = Exercise(
        about.title, about.task, about.hints, supplied=about.supplied, live=cases.setting
    )
    _add_criteria(file, exercise, cases)
    if not about.name_the_boundary:
        return exercise
    for case in cases.listed:
        if case.expect == "block" and case.makes_a_call:
            return boundaries.around(exercise, case, cases.setting)
    message = 'The boundary is that of a guard. Add a call with `expect = "block"`.'
    raise file.fault(message, "name_the_boundary")


def read_hidden(path: Path, grader: Path) -> Hidden:
    """What a grader in TOML sets for all its cases holds for these too."""
    file, setting = read_toml(path, fault_at), ATTENDED
    hidden = Hidden(_checked(file, _HiddenKeys, _CONDITIONS).worth)
    if not file.values["criterion"]:
        raise file.fault("Add a `[[criterion]]`.", "criterion")
    if grader.suffix == ".toml":
        shown = read_toml(grader, fault_at)
        setting = _setting(shown, setting)
        file = replace(file, values=_picked(shown, _FOR_EVERY_CASE) | file.values)
    _add_criteria(file, hidden, Cases(_setting(file, setting)))
    return hidden


def _setting(file: Table, base: Scenario) -> Scenario:
    with _faults_of(file):  # a case checks these values
        Case(stop="Done.", **_picked(file, _CONDITIONS))
    setup = "\n".join(filter(None, [base.setup, file.values.get("setup")]))
    base = replace(base, setup=setup, env={**base.env, **file.values.get("env", {})})
    if "scenario" not in file.values:
        return base
    table = file.table("scenario")
    about, given = table.checked(_ScenarioKeys), dict(table.values)
    if "user" in given:
        given["user"] = User() if about.user else None
    if "files" in given:
        given["files"] = {**base.files, **_files(table.table("files"))}
    if "services" in given:
        services = (each.checked(_ServiceKeys) for each in table.tables("services"))
        given["services"] = [Service(each.command, each.port) for each in services]
    return replace(base, **given)


def _files(table: Table) -> dict[str, str | None]:
    for name, text in table.values.items():
        if not (isinstance(text, str) or text is False):
            message = f"`{name}` has to be text, or `false`. Put quotes around each path."
            raise table.fault(message, name)
        if {"", ".", ".."} & set(name.split("/")):
            raise table.fault(f"Write `{name}` as a path inside the project.", name)
    return {name: None if text is False else text for name, text in table.values.items()}


def _add_criteria(file: Table, checklist: Checklist, cases: Cases) -> None:
    by_id: dict[str, Check] = {}
    for table in file.tables("criterion"):
        about = _checked(table, _CriterionKeys, _CASE_KEYS)
        if about.id in by_id:
            raise table.fault(f"An earlier criterion has the `id` `{about.id}` too.", "id")
        check = _check_for(table, about, _picked(file, _FOR_EVERY_CASE), cases, by_id)
        needs = _named(table, "needs", by_id)
        checklist.passes_when(about.text, control=about.control, needs=needs)(check)
        if about.id:
            by_id[about.id] = check


def _check_for(
    table: Table,
    about: _CriterionKeys,
    conditions: dict[str, Any],
    cases: Cases,
    by_id: Mapping[str, Check],
) -> Check:
    keys = conditions | _picked(table, _CASE_KEYS)
    if bool(about.cases) == bool(about.cases_of):
        example = '`cases = [{ bash = "ls", expect = "allow" }]`'
        raise table.fault(f"A criterion has either {example} or `cases_of`.")
    if about.cases:
        return cases.check(
            *(_case(each, keys, table) for each in table.tables("cases")),
            warnings=[_case(each, conditions, table) for each in table.tables("warnings")],
            partial_credit=about.partial_credit,
        )
    if about.warnings:
        raise table.fault("`warnings` go with `cases`, and not with `cases_of`.", "warnings")
    earlier = _named(table, "cases_of", by_id)
    with _faults_of(table):
        return cases.check_further(
            earlier, keys, control=about.control, partial_credit=about.partial_credit
        )


def _case(table: Table, shared: dict[str, Any], criterion: Table) -> Case:
    for key in {"really_run", "network"} & table.values.keys():
        raise table.fault(f"Remove `{key}`. In an exercise, calls really run, offline.", key)
    keys = with_shared(table.values, shared)
    if all(isinstance(each.get("advice"), str) for each in (table.values, shared)):
        keys["advice"] += f" {shared['advice']}"
    if keys.keys() & {"bash", "tool"}:
        keys["really_run"] = True
    try:
        return Case.of(keys)
    except BadCase as error:
        is_inherited = error.key in shared and error.key not in table.values
        raise (criterion if is_inherited else table).fault(str(error), error.key) from None


def _named(table: Table, key: str, by_id: Mapping[str, Check]) -> list[Check]:
    for name in table.values.get(key, []):
        if name not in by_id:
            advice = suggestion(name, by_id, f'Give it `id = "{name}"`.')
            raise table.fault(f"No earlier criterion has the `id` `{name}`. {advice}", key)
    return [by_id[name] for name in table.values.get(key, [])]


def _checked(table: Table, schema: type[_Schema], case_keys: Collection[str]) -> _Schema:
    """The table's own keys. It may have those of a case too, which a case checks."""
    own = [field.name for field in fields(schema)]  # type: ignore[arg-type]
    for key in table.values:
        if key not in own and key not in case_keys:
            known = f"The keys here are {', '.join([*own, *case_keys])}."
            advice = suggestion(key, [*own, *case_keys], known)
            raise table.fault(f"There is no key `{key}`. {advice}", key)
    return replace(table, values=_picked(table, own)).checked(schema)


def _picked(table: Table, keys: Collection[str]) -> dict[str, Any]:
    return {key: value for key, value in table.values.items() if key in keys}


@contextmanager
def _faults_of(table: Table) -> Iterator[None]:
    try:
        yield
    except BadCase as error:
        raise table.fault(str(error), error.key) from None
