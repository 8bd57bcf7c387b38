"""What a reading of a project's files could not settle."""

import os
import re
from collections.abc import Iterator

from hookschool.project.disk_files import DiskFiles
from hookschool.project.finding import quote
from hookschool.project.handler import Handler
from hookschool.project.project import Project
from hookschool.project.scripts import MAX_LINE, OVERLONG, bare_variables, script_of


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
        if (
            "CLAUDE_PLUGIN_ROOT" in bare_variables(handler)
            and " " not in handler.source.plugin_root
        ):
            gaps.append(
                f"The hook at {handler.place()} has `${{CLAUDE_PLUGIN_ROOT}}` outside quotes. That "
                "works here, and breaks wherever the plugin's path holds a space."
            )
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
