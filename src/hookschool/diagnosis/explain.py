"""Walk the boundaries in order, for each question that a failed run raises.

Each function takes the project from the run, unless it is given the real one that the run copied.
"""

from hookschool.diagnosis.execution import execution_faults
from hookschool.diagnosis.finding import Finding, Place, quote
from hookschool.diagnosis.logic import let_through, misreadings, overreached
from hookschool.diagnosis.matching import match_faults
from hookschool.diagnosis.merging import from_another_layer, racing_rewrites
from hookschool.diagnosis.output import output_faults, reason_faults
from hookschool.diagnosis.programs import missing_programs
from hookschool.diagnosis.project import Project
from hookschool.diagnosis.servers import server_faults
from hookschool.diagnosis.settings import settings_faults
from hookschool.harness import HookRun, Run, ToolCall


def load_faults(project: Project, run: Run) -> list[Finding]:
    found = list(settings_faults(project))
    explained = {finding.place.file for finding in found}
    for path, complaint in run.settings_errors:
        name = project.name_of(path) or path
        if name not in explained:
            key = complaint.partition(":")[0].partition(".")[0]
            line = project.settings[name].lines.get(key) if name in project.settings else None
            problem = f"Claude Code rejected `{name}`: {quote(complaint)}."
            fix = "Correct that value. One bad value can cost the whole file, hooks included."
            found.append(Finding("settings", "settings rejected", Place(name, line), problem, fix))
    return found


def refusals_of(call: ToolCall) -> list[HookRun]:
    return [
        hook
        for hook in call.hooks_on("PreToolUse")
        if hook.exit_code == 2
        or hook.specific.get("permissionDecision") in ("deny", "ask")
        or hook.answer.get("decision") == "block"
    ]


def _not_by_a_hook(call: ToolCall) -> Finding:
    problem = f"No hook refused it. Claude Code said: {quote(call.result)}."
    fix = "Look at the `permissions` in your settings."
    return Finding("settings", "stopped by a permission rule", Place(), problem, fix)


def why_silent(run: Run, event: str, subject: str = "") -> list[Finding]:
    """Why no hook fired for an event. `subject` is what its matcher sees, such as a tool's name."""
    project = Project.of(run)
    return [*load_faults(project, run), *match_faults(project, event, subject)]


def faults_in(run: Run, *hooks: HookRun, project: Project | None = None) -> list[Finding]:
    """What went wrong in hooks that did fire. Empty if they ran cleanly."""
    project = project or Project.of(run)
    found = [finding for hook in hooks for finding in server_faults(project, run, hook)]
    found += [finding for hook in hooks for finding in execution_faults(project, hook)]
    for handler in filter(None, map(project.handler_of, hooks)):
        found += missing_programs(project, handler, silenced=True)
    for check in (output_faults, misreadings):
        found += [finding for hook in hooks for finding in check(project, hook)]
    return found


def why_not_stopped(run: Run, call: ToolCall, project: Project | None = None) -> list[Finding]:
    project = project or Project.of(run)
    hooks = call.hooks_on("PreToolUse")
    # A hook that fired may not be the guard, so what did not load or match still counts.
    found = [
        *faults_in(run, *hooks, project=project),
        *load_faults(project, run),
        *racing_rewrites(project, hooks),
        *match_faults(project, "PreToolUse", call.tool, fired=hooks),
    ]
    return found or [let_through(project, hook) for hook in hooks]


def why_stopped(run: Run, call: ToolCall, project: Project | None = None) -> list[Finding]:
    project = project or Project.of(run)
    refusals = refusals_of(call)
    if not refusals:
        return [_not_by_a_hook(call)]
    broken = [finding for hook in refusals for finding in execution_faults(project, hook)]
    return broken or [
        from_another_layer(project, hook) or overreached(project, hook) for hook in refusals
    ]


def why_no_reason(run: Run, call: ToolCall) -> list[Finding]:
    project = Project.of(run)
    found = [finding for hook in refusals_of(call) for finding in reason_faults(project, hook)]
    return found or [_not_by_a_hook(call)]
