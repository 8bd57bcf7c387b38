"""Reports and timelines as plain text."""

from collections.abc import Mapping
from textwrap import indent

from hookschool.grading import Report
from hookschool.harness import Files, Run
from hookschool.render.timeline.rows import lines_of
from hookschool.render.timeline.sequence import timeline_of
from hookschool.render.words import detail_of, headline, mark, visible, was_run


def report_text(report: Report) -> str:
    lines = [headline(report), indent(report.error, "  ")]
    for verdict in report.criteria if was_run(report) else ():
        line = f"  {mark(verdict)} {verdict.text}"
        if verdict.hidden:
            line += " (hidden)"
        lines.append(f"{line} (not checked yet)" if verdict.skipped else line)
        lines.append(indent(detail_of(verdict, report), "    "))
    return visible("\n".join(filter(None, lines)))


def timeline_text(run: Run, *, opened: bool = False) -> str:
    lines = [run.scenario.title] if run.scenario.title else []
    timeline = timeline_of(run, fold=not opened)
    lines += lines_of(timeline.rows, timeline.lanes, opened=opened)
    return visible("\n".join(lines))


def files_text(files: Files | Mapping[str, str]) -> str:
    texts = {name: file if isinstance(file, str) else file.text for name, file in files.items()}
    return visible("\n\n".join(f"── {name}\n{text.rstrip()}" for name, text in texts.items()))
