"""What a project's files alone show to be wrong with its hooks."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from hookschool.diagnosis.files.fields import foreign_fields
from hookschool.diagnosis.files.filters import dead_matchers
from hookschool.diagnosis.files.habits import sure_faults
from hookschool.diagnosis.files.merging import registered_twice
from hookschool.diagnosis.files.parsing import syntax_faults
from hookschool.diagnosis.files.programs import missing_programs
from hookschool.diagnosis.files.settings import settings_faults, why_off
from hookschool.diagnosis.files.starting import missing_scripts, script_faults
from hookschool.diagnosis.files.variables import path_variables, payload_variables, unexpanded_env
from hookschool.project.disk_files import DiskFiles
from hookschool.project.finding import Finding, Place, quote
from hookschool.project.handler import Handler
from hookschool.project.layout import LOCAL, SHARED
from hookschool.project.project import Project
from hookschool.project.scripts import MAX_LINE, OVERLONG, code_of, script_of

# These fire before the agent has had a chance to change folder.
_AT_THE_ROOT = ("Setup", "SessionStart")
_READS_STDIN = r"(?i)stdin|\$\(\s*cat\b|\bjq\b|\bread\b|readFileSync\(0"


def survey(project: Project) -> list[Finding]:
    running = [handler for handler in project.handlers if not why_off(project, handler)]
    found = list(settings_faults(project)) or list(_idle_scripts(project))
    found += unexpanded_env(project)
    found += registered_twice(project, running)
    found += dead_matchers(project)
    found += missing_scripts(project, running)
    programs: dict[str, Finding] = {}  # one install mends all the hooks that need it
    for handler in running:
        found += _handler_faults(project, handler)
        for finding in missing_programs(project, handler, silenced=False):
            programs.setdefault(finding.problem, finding)
    return _one_for_each_cause([*found, *programs.values()])


def _handler_faults(project: Project, handler: Handler) -> list[Finding]:
    cannot_start = [*path_variables(project, handler), *script_faults(project, handler)]
    if cannot_start:
        return [finding for finding in cannot_start if finding.kind != "script not found"]
    found = [*syntax_faults(project, handler), *_relative_path(project, handler)]
    # Beside stdin, a variable may be no more than a fallback.
    if not re.search(_READS_STDIN, code_of(project, handler)) or not script_of(project, handler):
        found += payload_variables(project, handler)
    return [*found, *foreign_fields(project, handler), *sure_faults(project, handler)]


def _one_for_each_cause(findings: Iterable[Finding]) -> list[Finding]:
    """The same slip, made on several lines of one file, is one finding."""
    alike: dict[object, list[Finding]] = {}
    for finding in dict.fromkeys(findings):
        problem = "" if finding.kind == "relative script path" else finding.problem
        alike.setdefault((finding.kind, finding.place.file, problem), []).append(finding)
    return [_also_at(first, others) for first, *others in alike.values()]


def _also_at(finding: Finding, others: list[Finding]) -> Finding:
    lines = sorted({each.place.line or 0 for each in others} - {0, finding.place.line})
    if not lines:
        return finding
    where = f"line {lines[0]}" if len(lines) == 1 else f"lines {', '.join(map(str, lines))}"
    return replace(finding, problem=f"{finding.problem} The same goes for {where}.")


def not_examined(project: Project) -> list[str]:
    """A sentence for each thing that could not be read or followed."""
    gaps = [*project.extensions.gaps, *_further_down(project)]
    if project.rulings.unasked:
        gaps.append(f"Claude Code could not be asked about the settings. {project.rulings.unasked}")
    for handler in project.handlers:
        script = script_of(project, handler)
        if script and script.name and script.name in project.files:
            if why := project.why_unread(script.name):
                gaps.append(f"{quote(script.name)} was not read: {why}.")
            elif re.search(OVERLONG, project.files[script.name].text, re.MULTILINE):
                gaps.append(
                    f"Lines over {MAX_LINE} characters in {quote(script.name)} were not read."
                )
        elif _names_a_script(handler) and not (script and script.name):
            gaps.append(f"The script that the hook at {handler.place()} starts was not followed.")
    return list(dict.fromkeys(gaps))


def _names_a_script(handler: Handler) -> bool:
    named = re.search(r"/[\w.-]+\.(sh|py|[cm]?[jt]s|rb|pl|ps1)\b", handler.command)
    return handler.config.get("type") == "command" and named is not None


def _further_down(project: Project) -> Iterator[str]:
    """Folders with hooks of their own, which a session that starts here does not load at once."""
    if not isinstance(project.files, DiskFiles) or project.home.startswith(project.root):
        return
    known = {plugin.folder for plugin in project.plugins}
    for folder in sorted(set(project.files.inner_projects()) - known):
        files = DiskFiles.of(folder)
        inner = Project(files, project.home_folder, folder, folder)
        if count := len(inner.handlers):
            name = quote(f"{os.path.relpath(folder, project.root)}/")
            yield f"{name} has hooks of its own ({count}). Examine that folder to see them."


def _relative_path(project: Project, handler: Handler) -> Iterator[Finding]:
    script = script_of(project, handler)
    if (
        script
        and script.name in project.files
        and script.path[:1] != "/"
        and handler.event not in _AT_THE_ROOT
    ):
        yield Finding(
            "execution",
            "relative script path",
            handler.place(),
            f"The path {quote(script.path)} is relative. Hooks run in the agent's current "
            "folder, so this one breaks as soon as the agent runs `cd`.",
            'Start the path with `\\"$CLAUDE_PROJECT_DIR\\"/`.',
        )


def _idle_scripts(project: Project) -> Iterator[Finding]:
    """Only in a project with no hooks at all, since one hook may well use several files."""
    if any(handler.file in (SHARED, LOCAL) for handler in project.handlers):
        return
    scripts = [
        name
        for name in project.files
        if name.startswith(".claude/hooks/") and name.endswith((".sh", ".py", ".js", ".ts"))
    ]
    mentions = [project.files[name].text for name in project.documents]
    if scripts and not any(
        name.rpartition("/")[2] in text for name in scripts for text in mentions
    ):
        yield Finding(
            "settings",
            "hook not registered",
            Place(scripts[0]),
            "No settings file names this script. Claude Code does not discover hooks, so it never "
            "runs.",
            "Add a handler for it to `.claude/settings.json`.",
        )
