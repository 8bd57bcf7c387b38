"""What `grade` says when it is done."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from hookschool.classroom.lms.filling import Filling
from hookschool.classroom.quiz.pages import KEY, SHEETS
from hookschool.classroom.quiz.setting import Dealt
from hookschool.classroom.reports.feedback_zip import FEEDBACK_ZIPS
from hookschool.classroom.reports.gradebook import GRADEBOOK
from hookschool.classroom.reports.pages import CLASS_PAGE
from hookschool.classroom.results import StudentResult
from hookschool.classroom.returning import Returned
from hookschool.classroom.whole_class import Graded
from hookschool.grading.points import points

_WHERE_TO = {
    "Canvas": "Give it to “Re-Upload Submissions” once: each upload adds another comment.",
    "Moodle": "Give it to “Upload multiple feedback files in a zip”.",
}


def summary(graded: Graded, out: Path) -> Iterator[str]:
    for result in graded.results:
        for warning in filter(None, (result.reason, *result.warnings, *result.copies)):
            yield f"! {_who(result)}: {warning}"
        for note in result.notes_for_instructor:
            yield f"· {_who(result)}: {note}"
    for work in graded.joined.outdated:
        yield f"! {_who(work.result)}: An earlier run had a later upload, which still counts."
    for work in graded.joined.withdrawn:
        yield f"! {_who(work.result)}: In neither the download nor the roster now, so removed."
    yield from (f"! {warning}" for warning in graded.warnings)

    statuses = Counter(result.status for result in graded.results)
    counts = ", ".join(f"{count} {status}" for status, count in statuses.items())
    yield f"Students: {counts}. Answers run this time: {graded.fresh}."
    if graded.kept:
        yield f"Results kept from earlier runs: {graded.kept}. --forget-earlier would drop them."
    if graded.set_aside:
        yield f"Earlier results have changed. A copy of them is in {graded.set_aside}."
    yield f"Open {out / CLASS_PAGE}. The grades are in {out / GRADEBOOK}."
    if graded.filling:
        yield from _about_the_upload(graded.filling, out)
    if any(result.penalty for result in graded.results):
        yield "! The late penalty is in these scores already. Your LMS's own would add to it."
    yield from _about_the_feedback(graded.returned, out)
    if graded.dealt:
        yield from _about_the_quiz(graded.dealt, out)
    if statuses["awaiting_marks"] or any(r.waits and r.score is None for r in graded.results):
        yield f"Next: hookschool mark {shlex.quote(str(out))}, and then this command again."


def _about_the_quiz(dealt: Dealt, out: Path) -> Iterator[str]:
    supplied = sum(not stub.exercise for stub in dealt.stubs.values())
    yield (
        f"Quiz sheets in {out / SHEETS}: {len(dealt.stubs)}, of which {len(dealt.new)} new and "
        f"{supplied} on the supplied answer. The key is {out / KEY}."
    )
    if 0 < len(dealt.new) < len(dealt.stubs):
        yield f"! If you have printed them, print the new ones too: {_listed(dealt.new)}."
    if dealt.outdated:
        yield (
            "! These sheets are not on the student's present upload, and stay as they were: "
            f"{_listed(dealt.outdated)}. If they have not been sat, add --renew-sheets."
        )
    if dealt.untried:
        yield (
            f"! The quiz's runs could not be made for {_listed(dealt.untried)}. To try again, "
            "grade a download that has their work, with --renew-sheets."
        )


def _listed(results: Iterable[StudentResult]) -> str:
    return ", ".join(map(_who, results))


def _about_the_feedback(returned: Returned, out: Path) -> Iterator[str]:
    for system, pages in returned.pages.items():
        yield f"Feedback pages in {out / FEEDBACK_ZIPS[system]}: {pages}. {_WHERE_TO[system]}"
    if returned.pages and returned.held_back:
        yield f"! Pages that are not final, and so not in it yet: {returned.held_back}."
    if returned.undeliverable:
        who = _listed(returned.undeliverable)
        yield f"! The LMS takes no feedback file for {who}. Their pages are in {out / 'feedback'}."


def _about_the_upload(filling: Filling, out: Path) -> Iterator[str]:
    fate = "Replaced." if filling.replaced else "Kept: --replace-grades would replace it."
    for each in filling.differences:
        yield f"! {_who(each.result)}: The roster has {each.theirs}, not {each.ours}. {fate}"
    title = filling.filled.title
    if not filling.rows:
        yield f"There is no grade to upload for `{title}`."
        return
    yield (
        f"Upload {out / filling.file_name} to {filling.system}. "
        f"It fills `{title}`, out of {points(filling.out_of)}."
    )
    if filling.is_new:
        yield "! That makes a new assignment. To fill one that is there, name it with --column."


def _who(result: StudentResult) -> str:
    return result.id if result.name in result.id else f"{result.id} {result.name}"
