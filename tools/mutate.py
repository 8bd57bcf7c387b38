"""Change each solution by one line, and list the changes that its grader still passes.

Strengthen the grader until such a survivor fails. If it is a right answer, say why in
tests/answers/EXERCISE/mutants.toml:

    [[mutant]]
    change = '''the line as it is listed, from the file's name on'''
    why = "The task sets no timeout."

Exits 1 if a survivor is unexplained, or else 2 if a mutant could not be graded.
"""

import argparse
import json
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from hookschool.cli.common import progress_bar, say
from hookschool.course import Course, CourseError, Entry, UnknownName, load_course
from hookschool.course.errors import fault_at
from hookschool.grading import Status
from hookschool.harness import Runner, write_whole
from hookschool.manifests import Tables, Text, read_toml
from mutants import Mutant, all_mutants, choose

Fate = Literal["killed", "explained", "SURVIVED", "error"]


def fate_of(status: Status, explained: bool) -> Fate:
    if status == "error":
        return "error"
    if status != "passed":
        return "killed"
    return "explained" if explained else "SURVIVED"


@dataclass(frozen=True)
class _FileKeys:
    mutant: Tables


@dataclass(frozen=True)
class _MutantKeys:
    change: Text
    why: Text


def explained_changes(course: Course, entry: Entry) -> set[str]:
    path = course.root / "tests" / "answers" / entry.id / "mutants.toml"
    if not path.exists():
        return set()
    file = read_toml(path, fault_at)
    file.checked(_FileKeys)
    return {each.checked(_MutantKeys).change for each in file.tables("mutant")}


def _memory(course: Course, entry: Entry) -> Path:
    """Holds the changes that the last run left open."""
    return course.root / ".pytest_cache" / "mutants" / f"{entry.id}.json"


def _mutants(course: Course, entry: Entry, options: argparse.Namespace) -> list[Mutant]:
    mutants = all_mutants(entry.starter, entry.solution)
    if not options.survivors:
        return choose(mutants, options.most)
    memory = _memory(course, entry)
    left_open = json.loads(memory.read_bytes()) if memory.exists() else []
    return [mutant for mutant in mutants if mutant.change in left_open]


def _options(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="EXERCISE_OR_LESSON")
    parser.add_argument("--course", type=Path, metavar="DIR", help="by default, the built-in one")
    parser.add_argument("--jobs", type=int, metavar="N", help="by default, one for each core")
    parser.add_argument("--most", type=int, default=8, metavar="N", help="an exercise (8)")
    parser.add_argument("--survivors", action="store_true", help="only the last run's, and errors")
    parser.add_argument("--list", action="store_true", help="show the mutants and run nothing")
    return parser.parse_args(arguments)


def main(arguments: list[str]) -> int:
    options = _options(arguments)
    course = load_course(options.course)
    entries = course.select(options.names)
    work = [(entry, mutant) for entry in entries for mutant in _mutants(course, entry, options)]
    if options.list:
        say("\n".join(f"{mutant.kind:<9} {entry.id}  {mutant.change}" for entry, mutant in work))
        return 0
    explained = {entry: explained_changes(course, entry) for entry in entries}
    runner = Runner(options.jobs)

    def try_out(item: tuple[Entry, Mutant]) -> Fate:
        entry, mutant = item
        report = entry.grade(mutant.applied(entry.solved), runner, run_starter=True)
        fate = fate_of(report.status, mutant.change in explained[entry])
        if fate != "killed":
            say(f"{fate:<9} {entry.id}  {mutant.change}\n{report.error}".rstrip())
        advance()
        return fate

    with progress_bar("Grading mutants", len(work)) as advance:
        fates = dict(zip(work, runner.map(try_out, work), strict=True))
    left_open = [item for item, fate in fates.items() if fate in ("SURVIVED", "error")]
    for entry in entries:
        changes = [mutant.change for owner, mutant in left_open if owner == entry]
        write_whole(_memory(course, entry), json.dumps(changes).encode())
    count = Counter(fates.values())
    say(
        f"{len(work)} mutants: {count['killed']} killed, {count['explained']} explained, "
        f"{count['SURVIVED']} survived, {count['error']} not graded."
    )
    return 1 if count["SURVIVED"] else 2 if count["error"] else 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except (CourseError, UnknownName) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
