"""The results of a project's cases, as text and as JUnit XML."""

import re
from collections.abc import Sequence
from textwrap import indent
from xml.etree import ElementTree

from hookschool.cases import CASE_FILE, Case, Result
from hookschool.project import Handler, Project, why_off
from hookschool.render.excerpts import clip, gist
from hookschool.render.text import timeline_text
from hookschool.render.words import visible
from hookschool.testing import StandIn

_NOT_IN_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


def details_text(result: Result) -> str:
    """Why a case did not pass."""
    lines = [f"No verdict. {result.no_verdict}"] if result.no_verdict else list(result.problems)
    for finding in result.findings:
        where = f" ({finding.place})" if finding.place.file else ""
        said = finding.fix if finding.problem in lines else f"{finding.problem} {finding.fix}"
        lines.append(f"→ {said}{where}")
    if result.run:
        lines += ["", indent(timeline_text(result.run, opened=result.failed), "  ")]
        if result.run.scenario.dry_shell and any(call.ran for call in result.run.calls):
            lines.append("  (The command went to a shell that runs nothing.)")
    return visible(result.mask("\n".join(lines)))


def results_text(
    project: Project, results: Sequence[Result], unreached: Sequence[Handler], costs: str = ""
) -> str:
    lines = []
    for result in results:
        name = gist(result.case.name)
        if result.passed:
            lines.append(f"✓ {name}")
        else:
            mark = "✗" if result.failed else "!"
            lines += [
                f"{mark} {name} (line {result.case.line})",
                indent(details_text(result), "  "),
                "",
            ]
    if unreached:
        lines += ["", "No case reached these hooks:", _handlers_text(project, unreached)]
    lines += ["", costs] if costs else []
    counts = {
        "passed": sum(result.passed for result in results),
        "failed": sum(result.failed for result in results),
        "without a verdict": sum(bool(result.no_verdict) for result in results),
    }
    summary = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
    return visible(re.sub(r"\n{3,}", "\n\n", "\n".join([*lines, "", f"{summary}."])))


def _handlers_text(project: Project, handlers: Sequence[Handler]) -> str:
    lines = []
    for handler in handlers:
        lines.append(f"  {handler.event} [{handler.matcher or '*'}]  {handler.place()}")
        lines.append(indent(clip(handler.command, 500), " " * 6))
        if off := why_off(project, handler):
            lines.append(f"      OFF: {off}")
    return "\n".join(lines)


def warning_text(stand_in: StandIn, cases: Sequence[Case]) -> str:
    """All that is about to run."""
    project = stand_in.project
    handlers = [each for each in project.handlers if each not in stand_in.skipped]
    hooks = _handlers_text(project, handlers) or "  (none was found)"
    parts = [f"These hooks may run, as you, in a stand-in for {project.root}:\n{hooks}"]
    own = [case.setup for case in cases]
    own += [case.bash or f"{case.tool} {case.input}" for case in cases if case.really_run]
    if commands := [indent(clip(line, 500), "  ") for line in dict.fromkeys(own) if line]:
        parts.append("\n".join(["So will these, from the cases:", *commands]))
    if stand_in.is_unconfined:
        parts.append(
            "With --no-sandbox, they can reach the network, your processes and any of your files."
        )
    elif any(case.network for case in cases):
        parts.append("They can reach the network.")
    elif ports := ", ".join(map(str, stand_in.local_ports)):
        parts.append(f"Of the network, they can reach only this machine's port {ports}.")
    if programs := dict.fromkeys(case.program for case in cases if case.program):
        heading = "These programs will run, offline, with any MCP server or helper that they load:"
        if stand_in.is_unconfined:
            heading = "These programs need a sandbox, and will not run:"
        parts.append("\n".join([heading, *(indent(clip(line, 500), "  ") for line in programs)]))
    return visible("\n\n".join(parts))


def junit_xml(results: Sequence[Result]) -> bytes:
    """A case without a verdict is an error, so that no reader takes it for a pass."""
    suites = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        suites,
        "testsuite",
        name="hooks",
        tests=str(len(results)),
        failures=str(sum(result.failed for result in results)),
        errors=str(sum(bool(result.no_verdict) for result in results)),
        time=f"{sum(result.seconds for result in results):.3f}",
    )
    for result in results:
        case = ElementTree.SubElement(
            suite,
            "testcase",
            classname="hook-tests",
            name=_for_xml(result.case.name),
            file=CASE_FILE,
            line=str(result.case.line or 1),
            time=f"{result.seconds:.3f}",
        )
        if not result.passed:
            message = _for_xml(result.no_verdict or result.problems[0])
            kind = "failure" if result.failed else "error"
            ElementTree.SubElement(case, kind, message=message).text = _for_xml(
                details_text(result)
            )
    ElementTree.indent(suites)
    return bytes(ElementTree.tostring(suites, encoding="utf-8", xml_declaration=True))


def _for_xml(text: str) -> str:
    return _NOT_IN_XML.sub("?", visible(text))
