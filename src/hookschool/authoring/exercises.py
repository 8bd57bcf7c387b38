"""Prove a grader against its starter, its solution and its test answers."""

import shutil
from functools import partial
from pathlib import Path

from hookschool.authoring.answers import AnswerKeys, answers_root, files_of, folders_in, read_case
from hookschool.authoring.notebooks import is_set
from hookschool.authoring.proof import Proof, Tools, Unproved
from hookschool.course import Course, Entry, FamilyEntry
from hookschool.course.entry import HIDDEN
from hookschool.grading import Report
from hookschool.harness import Files, overlay
from hookschool.manifests import Table
from hookschool.render.text import report_text


def exercise_proofs(course: Course, entry: Entry) -> list[Proof]:
    """What is borrowed was proved in the built-in course, unless hidden criteria were added."""
    proofs = []
    if course.owns(course.lesson_of(entry).path):
        proofs.append(Proof(entry.id, "is set in its notebook", lambda _: is_set(course, entry)))
    if course.owns(entry.starter_path):
        answers = folders_in(answers_root(course) / entry.id)
        proofs += [
            Proof(entry.id, "comes complete", lambda _: _is_complete(entry, answers)),
            *_starter_and_solution(entry),
            *(
                Proof(f"{entry.id}/{each.name}", "gets its verdict", partial(_answer, entry, each))
                for each in answers
            ),
        ]
    elif _has_own_hidden(course, entry):
        proofs += _starter_and_solution(entry)
    return proofs


def _has_own_hidden(course: Course, entry: Entry) -> bool:
    return bool(entry.hidden_path and entry.hidden_path.is_relative_to(course.root / "graders"))


def _starter_and_solution(entry: Entry) -> list[Proof]:
    subject = f"{entry.id} (seed {entry.seed})" if entry.seed else entry.id
    return [
        Proof(subject, "the starter fails and earns nothing", partial(_starter, entry)),
        Proof(subject, "the solution passes", partial(_solution, entry)),
    ]


def family_proofs(course: Course, family: FamilyEntry, seeds: int = 1) -> list[Proof]:
    """On the seeds from 1 up. An answer is tried on the one seed that its case names."""
    if family.root != course.root:
        variants = (family.variant(seed) for seed in range(1, seeds + 1))
        with_hidden = (each for each in variants if _has_own_hidden(course, each))
        return [proof for each in with_hidden for proof in _starter_and_solution(each)]
    answers = folders_in(answers_root(course) / family.id)
    proofs = [
        Proof(family.id, "comes complete", lambda _: _is_complete(family.variant(1), answers))
    ]
    for seed in range(1, seeds + 1):
        entry, subject = family.variant(seed), f"{family.id} (seed {seed})"
        stranger = partial(_stranger, entry, family.variant(seed + 1))
        proofs += [
            *_starter_and_solution(entry),
            Proof(subject, "the next seed's solution fails", stranger),
        ]
    return proofs + [
        Proof(f"{family.id}/{each.name}", "gets its verdict", partial(_seeded_answer, family, each))
        for each in answers
    ]


def layout_proof(course: Course) -> Proof:
    return Proof(course.id, "has no file that its manifests leave out", lambda _: _strays(course))


def _strays(course: Course) -> None:
    graded: list[Entry | FamilyEntry] = [*course.entries, *course.families]
    listed = {answers_root(course) / each.id for each in graded}
    listed |= {path for e in graded for path in (e.grader_path, e.solution_path)}
    entries = [*course.entries, *(family.variant(1) for family in course.families)]
    listed |= {entry.hidden_path for entry in entries if entry.hidden_path}
    listed |= {lesson.path for lesson in course.lessons}
    found = [
        *(manifest.parent for manifest in course.root.glob("lessons/*/lesson.toml")),
        *course.root.glob("graders/*/[!.]*.py"),
        *(path for path in course.root.glob("graders/*/[!.]*.toml") if _is_a_grader(path)),
        *course.root.glob(f"graders/*/{HIDDEN}/[!._]*.py"),
        *course.root.glob("solutions/families/[!.]*.py"),
        *(each for lesson in course.root.glob("solutions/*/") for each in folders_in(lesson)),
        *folders_in(answers_root(course)),
    ]
    if strays := sorted(str(path.relative_to(course.root)) for path in set(found) - listed):
        raise Unproved(
            f"Nothing uses {', '.join(strays)}.\nList a lesson or a family in course.toml and an "
            "exercise in its lesson.toml. A helper module goes at the top of graders/."
        )


def _is_a_grader(path: Path) -> bool:
    """A grader in Python may keep data in TOML beside it."""
    return b"[[criterion]]" in path.read_bytes()


def _is_complete(entry: Entry, answers: list[Path]) -> None:
    near_misses = sum("fails" in read_case(folder).values for folder in answers)
    place = f"tests/answers/{entry.id}/"
    solution = "/".join(entry.solution_path.parts[-3:])
    wanted = {
        f"a solution in {solution}": bool(entry.solution),
        "a hint": bool(entry.exercise.hints),
        f"another right answer in {place}": len(answers) > near_misses,
        f"two near misses in {place}": near_misses >= 2,
    }
    if missing := [what for what, is_there in wanted.items() if not is_there]:
        raise Unproved(f"It needs {', and '.join(missing)}.")


def _graded(entry: Entry, files: Files, tools: Tools) -> Report:
    report = entry.grade(files, tools.runner, run_starter=True)
    if report.status == "error":
        raise Unproved(f"{report.error}\n{report.traceback}".rstrip(), "error")
    return report


def _expect(condition: bool, what: str, report: Report) -> None:
    if not condition:
        raise Unproved(f"{what}\n{report_text(report)}")


def _starter(entry: Entry, tools: Tools) -> None:
    # With a new file, or it would count as not started and earn nothing for that reason alone.
    files = overlay(entry.starter, {"notes.txt": "Nothing else has changed.\n"})
    report = _graded(entry, files, tools)
    what = f"It scores {report.score:.2f}. Mark a criterion that it meets as a `control`."
    _expect((report.status, report.score) == ("failed", 0), what, report)


def _solution(entry: Entry, tools: Tools) -> None:
    report = _graded(entry, entry.solved, tools)
    _expect((report.status, report.score) == ("passed", 1), "It does not pass.", report)


def _stranger(entry: Entry, other: Entry, tools: Tools) -> None:
    report = _graded(entry, other.solved, tools)
    what = "It passes, so students could share it. Let the seed change what the answer must do."
    _expect(report.status == "failed", what, report)


def _seeded_answer(family: FamilyEntry, folder: Path, tools: Tools) -> None:
    _answer(family.variant(read_case(folder).checked(AnswerKeys).seed), folder, tools)


def _answer(entry: Entry, folder: Path, tools: Tools) -> None:
    case = read_case(folder)
    keys = case.checked(AnswerKeys)
    for program in keys.needs:
        if not shutil.which(program):
            raise Unproved(f"{program} is not installed.", "skipped")
    report = _graded(entry, files_of(entry, case), tools)
    if keys.fails is not None:
        said = _explanation(case, report)
    else:
        _expect(report.status == "passed", "It should pass, as its case has no `fails`.", report)
        said = report_text(report)
    for words in keys.says:
        _expect(words in said, f"The feedback does not say {words!r}.", report)
    what = f"It scores {report.score:.3f}, and should score from {keys.least:g} to {keys.most:g}."
    _expect(keys.least <= round(report.score, 9) <= keys.most, what, report)


def _explanation(case: Table, report: Report) -> str:
    """Of the criterion that a near miss has to fail."""
    named = [verdict for verdict in report.criteria if case.values["fails"] in verdict.text]
    if len(named) != 1:
        texts = "".join(f"\n  {verdict.text}" for verdict in report.criteria)
        raise case.fault(f"`fails` has to be part of exactly one of these:{texts}", "fails")
    failed = report.status == "failed" and not named[0].passed
    _expect(failed, f"It should fail the criterion {named[0].text!r}.", report)
    _expect(report.score < 1, "It fails, and still earns the full score.", report)
    return named[0].detail
