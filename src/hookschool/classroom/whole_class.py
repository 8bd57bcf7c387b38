"""Grade a download on all cores, and bring the folder of results up to date."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from pathlib import Path

from hookschool.classroom.cautions import (
    about_adjustments,
    about_lateness,
    about_stray_marks,
    about_zeros,
)
from hookschool.classroom.intake.members import ClassroomError
from hookschool.classroom.intake.submission import Submission
from hookschool.classroom.intake.uploads import Student
from hookschool.classroom.ledger.adoption import adopt
from hookschool.classroom.ledger.reruns import Joined, join
from hookschool.classroom.ledger.results_folder import ResultsFolder
from hookschool.classroom.ledger.stored import Ledger
from hookschool.classroom.lms.columns import Column, choose_column
from hookschool.classroom.lms.filling import UPLOADS, Filling, fill, not_excused
from hookschool.classroom.lms.roster import Roster
from hookschool.classroom.marking.adjustments import (
    ADJUSTMENTS,
    Adjustment,
    offer_adjustments,
    read_adjustments,
    whose,
)
from hookschool.classroom.marking.answer import Answer
from hookschool.classroom.marking.copies import with_copies
from hookschool.classroom.marking.mark_cache import MarkCache
from hookschool.classroom.marking.marker import Marker
from hookschool.classroom.marking.marks_folder import AllMarks, MarksFolder
from hookschool.classroom.marking.one_student import grade_student, upload_fingerprint
from hookschool.classroom.marking.other_variants import (
    Borrowed,
    answer_as_bytes,
    answer_from_bytes,
    worth_trying,
)
from hookschool.classroom.marking.papers import papers_of, with_outcomes
from hookschool.classroom.marking.policy import Policy
from hookschool.classroom.marking.student_rows import Row, rows_of
from hookschool.classroom.quiz.folder import QuizFolder
from hookschool.classroom.quiz.pages import KEY, SHEETS, write_page
from hookschool.classroom.quiz.setting import Dealt, QuizSetter, upload_name
from hookschool.classroom.reports.feedback_zip import deliveries
from hookschool.classroom.reports.gradebook import GRADEBOOK, gradebook, loses_scores
from hookschool.classroom.reports.own_files import own_files_html
from hookschool.classroom.reports.pages import CLASS_PAGE, class_page, feedback_page
from hookschool.classroom.results import Mark, StudentResult, Work
from hookschool.classroom.returning import Returned, store_feedback
from hookschool.course import QUIZ, Assignment, Course, Entry, Homework, Variant
from hookschool.grading import Report
from hookschool.harness import HarnessError, Run, Runner, Sandbox, chosen_sandbox
from hookschool.render.words import visible


@dataclass(frozen=True)
class Request:
    course: Course
    entries: Sequence[Entry]
    roster: Roster | None = None
    column: str | None = None
    replace_grades: bool = False
    forget_earlier: bool = False
    jobs: int | None = None
    sandbox: Sandbox | None = None
    show_hidden: bool = False
    zero_missing: bool = False
    renew_sheets: bool = False

    @property
    def assignment(self) -> Assignment | None:
        return self.course.assignment if isinstance(self.course, Homework) else None

    @property
    def assignment_id(self) -> str:
        return self.assignment.id if self.assignment else ""

    @property
    def policy(self) -> Policy:
        if self.assignment is None:
            return Policy(dict.fromkeys(self.exercises, 1))
        return Policy(self.assignment.points, self.assignment.late_penalty)

    @property
    def exercises(self) -> list[str]:
        return [entry.id for entry in self.entries]


@dataclass(frozen=True)
class Graded:
    results: list[StudentResult]
    joined: Joined
    filling: Filling | None
    fresh: int  # answers that were run, and not recalled
    kept: int  # senders whose work only an earlier download held
    set_aside: Path | None  # where copies of replaced files are
    has_errors: bool  # also where an earlier grade stands in
    warnings: list[str]  # about no one student
    returned: Returned
    dealt: Dealt | None  # the quiz's sheets


def grade_class(
    students: Sequence[Student],
    request: Request,
    folder: ResultsFolder,
    on_done: Callable[[], object] = lambda: None,
) -> Graded:
    """Nothing that a person opens changes until everybody has been graded."""
    with folder.alone():
        return _grade_class(students, request, folder, on_done)


def _grade_class(
    students: Sequence[Student],
    request: Request,
    folder: ResultsFolder,
    on_done: Callable[[], object],
) -> Graded:
    roster, stored = request.roster, folder.ledger()
    before = stored or adopt(folder, request.column, request.assignment)
    earlier = _earlier_work(before, request)
    uploads = [UPLOADS[roster.system]] if roster else []
    folder.insist_on_owning([GRADEBOOK, CLASS_PAGE, *uploads], before)
    column = _column(roster, students, request, before) if roster else None
    policy = request.policy
    adjustments = read_adjustments(folder.root / ADJUSTMENTS, sum(policy.points.values()))
    if roster and column and request.zero_missing:
        policy = replace(policy, zero_if_missing=not_excused(roster, column))
    has_manual_parts = len(policy.points) > len(request.exercises)
    marks = MarksFolder(folder.root, request.assignment_id).read() if has_manual_parts else {}

    sandbox = request.sandbox or chosen_sandbox().sandbox
    cache = MarkCache(folder.root / ".cache", request.course, sandbox)
    quiz = _quiz_setter(request, folder)
    current, fresh = _grade_all(students, request, folder, cache, quiz, on_done)
    run = before.runs + 1
    joined = join(earlier, current, roster, run)
    borrowed = _borrowed(joined.works, request, folder, cache)
    rows = rows_of(with_copies(joined.works, roster, borrowed), roster, request.exercises)
    dealt = _deal(quiz, rows, marks, request) if quiz else None
    if request.assignment:
        sheets = dealt.stubs if dealt else {}
        rows = [with_outcomes(r, request.assignment, marks, sheets.get(r.result.id)) for r in rows]
    adjusted, unmatched = whose(adjustments, [row.result for row in rows])
    results = [policy.scored(row, adjusted.get(row.result.id)) for row in rows]
    warnings = [*about_adjustments(unmatched), *about_stray_marks(marks, results, joined.works)]
    if policy.late_penalty:
        warnings += about_lateness(students, roster)
    if roster and request.zero_missing:
        warnings += about_zeros(results, joined.works, roster)
    filling, columns = None, before.columns
    if roster and column:
        filling = fill(roster, column, results, request.exercises, request.replace_grades)
        columns = [filling.filled, *(each for each in columns if each != column.earlier)]

    returned = _store_feedback(rows, results, adjusted, joined.works, request, folder)
    written = {
        CLASS_PAGE: class_page(results, request.course, request.entries, filling, warnings),
        GRADEBOOK: gradebook(results, list(policy.points)),
        **({filling.file_name: filling.data} if filling else {}),
    }
    files = returned.files | {name: folder.store(data) for name, data in written.items()}
    if quiz and dealt:
        for name in (SHEETS, KEY):
            page = partial(write_page, name, request.course.title, results, dealt, quiz.folder)
            files[name] = folder.store_from(page)
    folder.insist_on_owning(files, before)
    set_aside = None
    if not stored and before.files:  # any of them may have been edited
        set_aside = folder.set_aside(before.files)
    elif loses_scores(folder.read(GRADEBOOK) or b"", written[GRADEBOOK]):
        set_aside = folder.set_aside([GRADEBOOK])
    by_group = (
        any(len(roster.seats_of(w.sender)) > 1 for w in joined.works) if roster else before.by_group
    )
    after = Ledger(request.course.id, run, joined.works, columns, by_group)
    papers = papers_of(rows, joined.works, roster, policy.points)
    folder.publish(files, before, replace(after, assignment=request.assignment_id, papers=papers))
    if request.assignment:
        offer_adjustments(folder.root / ADJUSTMENTS)
    present = {work.sender.id for work in joined.works if work.seen == run}
    kept = {work.sender.id for work in joined.works} - present
    statuses = {result.status for result in (*results, *(w.result for own in current for w in own))}
    has_errors = "error" in statuses
    return Graded(
        results, joined, filling, fresh, len(kept), set_aside, has_errors, warnings, returned, dealt
    )


def _earlier_work(ledger: Ledger, request: Request) -> Sequence[Work]:
    if request.forget_earlier:
        return ()
    has_grades = any(work.result.status == "graded" for work in ledger.works)
    if has_grades and ledger.course not in ("", request.course.id):
        raise ClassroomError(
            f"--out holds grades for the course `{ledger.course}`. Give this run its own --out, "
            "or add --forget-earlier."
        )
    if has_grades and ledger.assignment != request.assignment_id:
        which = f"the assignment `{ledger.assignment}`" if ledger.assignment else "no assignment"
        raise ClassroomError(
            f"--out holds grades for {which}. Give this run its own --out, or add --forget-earlier."
        )
    if ledger.by_group and request.roster and not request.roster.has_groups:
        raise ClassroomError(
            "--out holds grades that groups share, and this roster has no groups. Give them "
            "again, as --groups or a Group column, or add --forget-earlier."
        )
    return ledger.works


def _column(
    roster: Roster, students: Sequence[Student], request: Request, ledger: Ledger
) -> Column:
    seats = {seat for student in students for seat in roster.seats_of(student.sender)}
    title = request.assignment.title if request.assignment else ""
    return choose_column(roster, request.column, ledger.columns, request.exercises, seats, title)


def _quiz_setter(request: Request, folder: ResultsFolder) -> QuizSetter | None:
    if not (request.assignment and request.assignment.quiz_points):
        return None
    return QuizSetter(request.assignment, QuizFolder(folder.root, request.assignment_id))


def _deal(quiz: QuizSetter, rows: Sequence[Row], marks: AllMarks, request: Request) -> Dealt:
    sat = {owner for owner, part in marks if part == QUIZ}
    with Runner(request.jobs, sandbox=request.sandbox) as runner:
        return quiz.deal([row.result for row in rows], request.renew_sheets, sat, runner)


def _grade_all(
    students: Sequence[Student],
    request: Request,
    folder: ResultsFolder,
    cache: MarkCache,
    quiz: QuizSetter | None,
    on_done: Callable[[], object],
) -> tuple[list[list[Work]], int]:
    runner = Runner(request.jobs, sandbox=request.sandbox)
    marker = Marker(runner, cache)

    def mark_one(name: str, submission: Submission, shown: dict[str, Report]) -> Mark:
        answer = Answer.of(submission, name)
        marked = marker.mark(answer, lambda report: shown.update({name: report} if quiz else {}))
        mark = replace(marked.mark, report=folder.store(marked.html.encode()))
        if answer.needs_a_run:
            own = own_files_html(answer.files, answer.entry.starter)
            mark = replace(mark, files=folder.store(own.encode()))
        if marked.hidden_html:
            mark = replace(mark, hidden_report=folder.store(marked.hidden_html.encode()))
        if isinstance(answer.entry, Variant) and mark.status == "failed" and answer.files:
            mark = replace(mark, answer=folder.store(answer_as_bytes(answer.files)))
        return mark

    def shown_runs(submission: Submission, shown: dict[str, Report], name: str) -> Sequence[Run]:
        """A mark that was recalled has no runs, so they are made again."""
        report = shown.get(name) or Answer.of(submission, name).shown_report(runner)
        if report.status == "error":
            raise HarnessError(report.error)
        return report.runs

    def marks_for(submission: Submission) -> tuple[dict[str, Mark], dict[str, str]]:
        shown: dict[str, Report] = {}
        marks = list(exercises.map(lambda n: mark_one(n, submission, shown), request.exercises))
        if quiz and submission.made_for and all(mark.status != "error" for mark in marks):
            upload = upload_name(upload_fingerprint(submission), submission.made_for.student)
            quiz.try_upload(submission, upload, partial(shown_runs, submission, shown), runner)
        written = request.assignment.by_hand if request.assignment else ()
        texts = {
            name: folder.store(visible(submission.text_for(name)).encode()) for name in written
        }
        return dict(zip(request.exercises, marks, strict=True)), texts

    def grade_one(student: Student) -> list[Work]:
        works = grade_student(student, request.course, request.roster, marks_for)
        on_done()
        return works

    # A second pool, so that even a class of one keeps every core busy.
    with ThreadPoolExecutor(runner.most_at_once) as exercises:
        return runner.map(grade_one, students), marker.graded


def _borrowed(
    works: Sequence[Work], request: Request, folder: ResultsFolder, cache: MarkCache
) -> list[Borrowed]:
    if (assignment := request.assignment) is None:
        return []
    runner = Runner(request.jobs, sandbox=request.sandbox)
    marker = Marker(runner, cache)

    def passes(each: Borrowed) -> bool:
        entry = assignment.entry(each.exercise, each.owner.result.student_id)
        files = answer_from_bytes(folder.stored(each.work.result.marks[each.exercise].answer))
        return marker.mark(Answer(entry, files, has_hidden=True)).mark.status == "passed"

    tried = list(worth_trying(works, assignment, folder.stored))
    return list(compress(tried, runner.map(passes, tried)))


def _store_feedback(
    rows: Sequence[Row],
    results: Sequence[StudentResult],
    adjusted: Mapping[str, Adjustment],
    works: Sequence[Work],
    request: Request,
    folder: ResultsFolder,
) -> Returned:
    def page_of(result: StudentResult) -> bytes:
        course, entries = request.course, request.entries
        return feedback_page(result, course, entries, folder.stored, request.show_hidden)

    def as_shared(member: StudentResult) -> StudentResult:
        row = next(row for row in rows if row.result.id == member.id)
        group = (each for each in results if each.sender == member.sender)
        return request.policy.shared(row, [adjusted.get(each.id) for each in group])

    due = deliveries(works, results, request.roster)
    return store_feedback(results, due, folder, page_of, as_shared)
