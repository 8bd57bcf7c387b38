"""What a project's files alone show to be wrong with its hooks."""

from collections.abc import Iterator

from hookschool.diagnosis.filters import dead_matchers
from hookschool.diagnosis.finding import Finding, Place, quote
from hookschool.diagnosis.merging import registered_twice
from hookschool.diagnosis.programs import missing_programs
from hookschool.diagnosis.project import LOCAL, SHARED, Handler, Project
from hookschool.diagnosis.scripts import script_faults, script_of
from hookschool.diagnosis.settings import settings_faults, why_off

# These fire before the agent has had a chance to change folder.
_AT_THE_ROOT = ("Setup", "SessionStart")


def survey(project: Project) -> list[Finding]:
    running = [handler for handler in project.handlers if not why_off(project, handler)]
    found = list(settings_faults(project)) or list(_idle_scripts(project))
    found += registered_twice(project, running)
    found += dead_matchers(project)
    programs: dict[str, Finding] = {}  # one install mends all the hooks that need it
    for handler in running:
        found += list(script_faults(project, handler)) or _relative_path(project, handler)
        for finding in missing_programs(project, handler, silenced=False):
            programs.setdefault(finding.problem, finding)
    return list(dict.fromkeys([*found, *programs.values()]))


def not_examined(project: Project) -> list[str]:
    """A sentence for each thing that could not be read or followed."""
    return list(dict.fromkeys(project.extensions.gaps))


def _relative_path(project: Project, handler: Handler) -> Iterator[Finding]:
    script = script_of(project, handler)
    if script and script.path[:1] != "/" and handler.event not in _AT_THE_ROOT:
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
    # Skills, subagents, plugins and the user's own settings can name a script too.
    others = [n for n in project.files if n.endswith(("hooks.json", "SKILL.md")) or "/agents/" in n]
    mentions = [project.files[name].text for name in (*project.settings_names, *others) if scripts]
    if scripts and not any(".claude/hooks" in text for text in mentions):
        yield Finding(
            "settings",
            "hook not registered",
            Place(scripts[0]),
            "No settings file names this script. Claude Code does not discover hooks, so it never "
            "runs.",
            "Add a handler for it to `.claude/settings.json`.",
        )
