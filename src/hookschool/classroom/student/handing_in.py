"""Pack a workspace, grade the zip as `grade` will, and say what the student has to know."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from hookschool.classroom.intake.members import ClassroomError, Unreadable, of_file, unpack
from hookschool.classroom.intake.submission import Submission, read_submission
from hookschool.classroom.student.packing import pack
from hookschool.classroom.student.portability import cautions
from hookschool.course import Course, Entry, Homework
from hookschool.course.by_hand import ANSWER_FILE, WrittenEntry
from hookschool.grading import Report
from hookschool.grading.points import in_points, points
from hookschool.harness import Files, Runner, TreeRefused, chosen_sandbox, walk
from hookschool.knowledge.clutter import is_clutter
from hookschool.render.words import headline
from hookschool.workspace import Workspace, is_unstarted, unsaved_cells
from hookschool.workspace.answer_files import Answer, read_answer
from hookschool.workspace.checking import check_each, past_the_limits
from hookschool.workspace.notebooks import read_notebook, target_of
from hookschool.workspace.own_paths import grade_as_elsewhere
from hookschool.workspace.verdicts import Verdicts

_MAX_NAMES_SHOWN = 8


@dataclass(frozen=True)
class Packed:
    path: Path
    entries: Sequence[Entry]  # those with work in them
    left_out: Sequence[str]


@dataclass(frozen=True)
class Receipt:
    packed: Packed
    reports: Sequence[Report]
    warnings: Sequence[str]
    course: Course
    sandboxed: bool
    texts: Mapping[str, str]  # by task, of the answers that a person marks

    @property
    def text(self) -> str:
        """The same for the command and the button. Backticks mark code."""
        written = [(name, text) for name, text in self.texts.items() if text]
        sections = (
            [line for report in self.reports for line in _verdict(report)],
            [f"✎ {name}: {_in_words(text)}, for a person to mark" for name, text in written],
            self.packed.left_out,
            [f"! {warning}" for warning in self.warnings],
            list(self._summary()),
        )
        return "\n\n".join("\n".join(lines) for lines in sections if lines)

    def _summary(self) -> Iterator[str]:
        if not self.packed.entries:
            yield "! This submission is empty, and would score 0: no exercise has been changed."
            return
        if isinstance(self.course, Homework):
            yield from _homework_score(self.course, self.reports, self.texts)
        else:
            score = round(sum(report.score for report in self.reports), 2)
            passed = sum(report.status == "passed" for report in self.reports)
            yield (
                f"Score: {score:g} of {len(self.course.entries)} for the whole course. "
                f"Passed: {passed} of the {len(self.reports)} that you worked on."
            )
        if errors := [report.id for report in self.reports if report.status == "error"]:
            yield f"! That leaves out {_listed(errors)}: packed, but not checked here."
        if not self.sandboxed:
            yield (
                "This machine cannot run the graders' sandbox. There, an answer has no network "
                "and none of your other files."
            )


def _in_words(text: str) -> str:
    count = len(text.split())
    return "1 word" if count == 1 else f"{count} words"


def _homework_score(
    homework: Homework, reports: Sequence[Report], texts: Mapping[str, str]
) -> Iterator[str]:
    assignment = homework.assignment
    score = sum(report.score * assignment.tasks[report.id].shown_points for report in reports)
    out_of = in_points(assignment.automatic_total - assignment.hidden_total)
    yield f"Score: {points(score)} of {out_of} for {assignment.title}, as `{homework.student}`."
    if hidden := [name for name, task in assignment.tasks.items() if task.hidden_points]:
        yield (
            f"That leaves out the hidden criteria of {_listed(hidden)}, which are checked after "
            f"you hand in. They are worth {points(assignment.hidden_total)} more, for "
            f"{points(assignment.automatic_total)} in all."
        )
    if by_people := [name for name in assignment.points if name not in assignment.tasks]:
        yield (
            f"A person marks {_listed(by_people)} later, for up to "
            f"{points(assignment.total - assignment.automatic_total)} more. That makes "
            f"{points(assignment.total)}."
        )
    worked_on = {report.id for report in reports} | {name for name in texts if texts[name]}
    if untouched := [name for name in (*assignment.tasks, *texts) if name not in worked_on]:
        yield f"! Not started: {_listed(untouched)}."


def _verdict(report: Report) -> Iterator[str]:
    """With the cause, since an answer can pass a check and fail in the sandbox."""
    yield headline(report)
    failures = (v.detail or v.text for v in report.criteria if not v.passed and not v.skipped)
    yield from (f"  {line}" for line in (report.error or next(failures, "")).splitlines())


def _listed(names: Sequence[str]) -> str:
    shown = ", ".join(f"`{name}`" for name in names[:_MAX_NAMES_SHOWN])
    more = len(names) - _MAX_NAMES_SHOWN
    return f"{shown} and {more} more" if more > 0 else shown


def pack_workspace(workspace: Workspace, path: Path, name: str = "") -> Packed:
    found, refused = {}, {}
    for entry in workspace.course.with_starters:
        try:
            found[entry] = read_answer(workspace.root / entry.folder, entry.starter)
        except TreeRefused as refusal:
            refused[entry.id] = str(refusal)
    answers = {
        e: answer.files
        for e, answer in found.items()
        if not is_unstarted(workspace, e, answer.files)
    }
    pack(workspace.course, answers, path, name, refused)
    entries = [e for e in workspace.course.with_starters if e in answers or e.id in refused]
    return Packed(path, entries, list(_left_out(workspace, found)))


def _left_out(workspace: Workspace, found: Mapping[Entry, Answer]) -> Iterator[str]:
    kinds = {
        "credentials": [f"{e.id}/{name}" for e, a in found.items() for name in a.credentials],
        "the API key in": [f"{e.id}/{name}" for e, a in found.items() for name in a.masked],
        "logs and the like": [f"{e.id}/{name}" for e, a in found.items() for name in a.clutter],
        "folders that are no exercise of this course": list(_unknown_folders(workspace)),
    }
    for kind, names in kinds.items():
        if names:
            yield f"Left out, {kind}: {_listed(names)}."


def _unknown_folders(workspace: Workspace) -> Iterator[str]:
    """Such as a renamed exercise, a copy of one, or one that the course has dropped."""
    names = (*workspace.course.material, *_saved_by_lessons(workspace.course))
    known = {"/".join(name.split("/")[:depth]) for name in names for depth in (1, 2)}
    known |= {entry.folder for entry in workspace.course.with_starters}
    lessons = {lesson.id for lesson in workspace.course.lessons}
    for top in _folders_in(workspace.root):
        for folder in _folders_in(top) if top.name in lessons else [top]:
            name = folder.relative_to(workspace.root).as_posix()
            if name not in known and any(walk(folder)):
                yield f"{name}/"


def _saved_by_lessons(course: Course) -> Iterator[str]:
    for lesson in course.lessons:
        notebook = read_notebook(lesson.path / Path(lesson.notebook).name) or {"cells": []}
        yield from (f"{lesson.id}/{name}" for name in map(target_of, notebook["cells"]) if name)


def _folders_in(folder: Path) -> list[Path]:
    visible = (path for path in sorted(folder.iterdir()) if not path.name.startswith("."))
    return [path for path in visible if path.is_dir() and not is_clutter(path.name)]


def _warnings(
    workspace: Workspace, answers: Mapping[str, Files], reports: Sequence[Report]
) -> Iterator[str]:
    for target in unsaved_cells(workspace):
        yield (
            f"The cell `%%save {target}` was edited and never run, so the zip lacks that edit. "
            "Run the cell, and pack again."
        )
    for report in reports:
        entry, files = workspace.course.find(report.id), answers.get(report.id, {})
        yield from (f"{entry.id}: {cause}" for cause in cautions(files, entry.starter))


def _about_the_text(task: str, submission: Submission) -> Iterator[str]:
    if reason := submission.refused.get(task):
        yield f"{task}: It is not in the zip. {reason}"
    if others := sorted(submission.answers.get(task, {}).keys() - {ANSWER_FILE}):
        yield f"{task}: The marker sees only `{ANSWER_FILE}`, and not {_listed(others)}."
    if "\N{REPLACEMENT CHARACTER}" in submission.text_for(task):
        yield f"{task}: Some characters will be unreadable. Save `{ANSWER_FILE}` as UTF-8."


def check_packed(
    workspace: Workspace,
    packed: Packed,
    on_done: Callable[[], object] = lambda: None,
    on_wait: Callable[[], object] | None = None,
) -> Receipt:
    """Read the zip back as `grade` will, and grade that."""
    try:
        upload = unpack(of_file(packed.path, packed.path.name))
        submission = read_submission(upload, workspace.course)
    except Unreadable as problem:
        raise ClassroomError(f"{packed.path} could not be graded as it is. {problem}") from problem

    def check_one(entry: Entry) -> Report:
        if reason := submission.refused.get(entry.id):
            report = past_the_limits(entry, reason)
        else:
            report = grade_as_elsewhere(verdicts, entry, submission.answers[entry.id])
        on_done()
        return report

    runner = Runner(on_wait=on_wait)
    course, verdicts = workspace.course, Verdicts(workspace, runner)
    reports = check_each(check_one, [e for e in packed.entries if e in course.entries], runner)
    written = [entry.id for entry in course.with_starters if isinstance(entry, WrittenEntry)]
    warnings = list(_warnings(workspace, submission.answers, reports))
    warnings += [line for task in written for line in _about_the_text(task, submission)]
    texts = {task: submission.text_for(task) for task in written if task not in submission.refused}
    return Receipt(packed, reports, warnings, course, chosen_sandbox().is_whole, texts)
