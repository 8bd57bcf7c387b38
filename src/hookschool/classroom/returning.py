"""Write each student's feedback page, and the zips from which an LMS hands them out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from hookschool.classroom.intake.sender import System
from hookschool.classroom.ledger.results_folder import ResultsFolder
from hookschool.classroom.reports.feedback_zip import (
    FEEDBACK_ZIPS,
    Delivery,
    is_final,
    write_feedback_zip,
)
from hookschool.classroom.results import StudentResult


@dataclass(frozen=True)
class Returned:
    files: dict[str, str] = field(default_factory=dict)  # each one's stored name, by its own
    pages: dict[System, int] = field(default_factory=dict)  # in each zip
    held_back: int = 0  # pages that are not final
    undeliverable: Sequence[StudentResult] = ()


def store_feedback(
    results: Sequence[StudentResult],
    deliveries: Sequence[Delivery],
    folder: ResultsFolder,
    page_of: Callable[[StudentResult], bytes],
    as_shared: Callable[[StudentResult], StudentResult],
) -> Returned:
    """`as_shared` gives a member's result without anything that is that member's alone."""
    files = {result.page: folder.store(page_of(result)) for result in results}

    def pages(due: Sequence[tuple[Delivery, StudentResult]]) -> Iterator[tuple[str, bytes]]:
        for each, result in due:
            yield (
                each.name,
                page_of(result) if each.is_shared else folder.stored(files[result.page]),
            )

    named = [(d, as_shared(d.result) if d.is_shared else d.result) for d in deliveries if d.name]
    named.sort(key=lambda pair: pair[0].name)
    counts = {}
    for system, zip_name in FEEDBACK_ZIPS.items():
        if due := [(d, result) for d, result in named if d.system == system and is_final(result)]:
            files[zip_name] = folder.store_from(partial(write_feedback_zip, pages=pages(due)))
            counts[system] = len(due)
    undeliverable = [each.result for each in deliveries if not each.name]
    return Returned(files, counts, len(named) - sum(counts.values()), undeliverable)
