"""Walk the boundaries in order, for each question that a failed run raises.

Each function takes the project from the run, unless it is given the real one that the run copied.
"""

from hookschool.diagnosis.files.filters import matcher_too_wide, rule_too_wide
from hookschool.diagnosis.files.merging import from_another_layer, racing_rewrites
from hookschool.diagnosis.files.programs import missing_programs
from hookschool.diagnosis.files.settings import settings_faults
from hookschool.diagnosis.runs.execution import execution_faults
from hookschool.diagnosis.runs.logic import let_through, overreached
from hookschool.diagnosis.runs.output import output_faults, reason_faults
from hookschool.diagnosis.runs.payload import misreadings
from hookschool.diagnosis.runs.servers import server_faults
from hookschool.diagnosis.runs.silence import match_faults
from hookschool.harness import HookRun, Run, ToolCall
from hookschool.project.finding import Finding, Place, quote
from hookschool.project.located import line_of
from hookschool.project.project import Project
from hookschool.project.scripts import place_in_source


def load_faults(project: Project, run: Run) -> list[Finding]:
    found = list(settings_faults(project))
    explained = {finding.place.file for finding in found}
    for path, complaint in run.settings_errors:
        name = project.name_of(path) or path
        if name not in explained:
            explained.add(name)
            top = project.settings.get(name)
            line = line_of(top, complaint.partition(":")[0]) if top else None
            problem = f"Claude Code rejected `{name}`: {quote(complaint)}."
            fix = "Correct that value. One bad value can cost the whole file, hooks included."
            found.append(Finding("settings", "settings rejected", Place(name, line), problem, fix))
    if project.plugins and not explained & project.extensions.documents.keys():
        for complaint in run.plugin_errors:
            problem = f"Claude Code could not load a plugin: {quote(complaint, 300)}."
            fix = "`claude plugin validate` says more."
            found.append(Finding("settings", "plugin rejected", Place(), problem, fix))
    return found


def refusals_of(call: ToolCall) -> list[HookRun]:
    return [hook for hook in call.hooks_on("PreToolUse") if hook.decision in ("block", "ask")]


def _refused_by(run: Run, hook: HookRun) -> list[ToolCall]:
    """The calls of the run that this hook's command refused."""
    return [
        call
        for call in run.calls
        if any(refusal.command == hook.command for refusal in refusals_of(call))
    ]


def _not_by_a_hook(project: Project, call: ToolCall) -> Finding:
    problem = f"No hook refused it. Claude Code said: {quote(call.result)}."
    for hook in call.hooks_on("PreToolUse"):
        if "updatedInput" in hook.specific:
            place = place_in_source(project, project.handler_of(hook), "updatedInput")
            fix = f"That is about your `updatedInput`: {quote(hook.specific['updatedInput'])}."
            return Finding("output", "rewritten call refused", place, problem, fix)
    fix = "Look at the `permissions` in your settings."
    return Finding("settings", "stopped by a permission rule", Place(), problem, fix)


def why_silent(run: Run, event: str, subject: str = "") -> list[Finding]:
    """Why no hook fired for an event. `subject` is what its matcher sees, such as a tool's name."""
    project = Project.of(run)
    return [*load_faults(project, run), *match_faults(project, event, subject)]


def why_started(run: Run, hook: HookRun, *, right_tool: bool = False) -> list[Finding]:
    """Why a hook started for a call that it is not for: by its tool, or else by its arguments."""
    handler = Project.of(run).handler_of(hook)
    if handler is None:
        return []
    return [rule_too_wide(handler) if right_tool else matcher_too_wide(handler, hook.subject)]


def faults_in(run: Run, *hooks: HookRun, project: Project | None = None) -> list[Finding]:
    """What went wrong in hooks that did fire. Empty if they ran cleanly."""
    project = project or Project.of(run)
    found = [finding for hook in hooks for finding in server_faults(project, run, hook)]
    found += [finding for hook in hooks for finding in execution_faults(project, hook)]
    for handler in filter(None, map(project.handler_of, hooks)):
        found += missing_programs(project, handler, silenced=True)
    found += [finding for hook in hooks for finding in output_faults(project, hook)]
    for hook in hooks:
        if not _tells_calls_apart(run, hook):
            found += misreadings(project, hook)
    return found


def _tells_calls_apart(run: Run, hook: HookRun) -> bool:
    """A hook that refuses some calls and not others does get to see the payload."""
    seen = [call for call in run.calls if any(each.command == hook.command for each in call.hooks)]
    return 0 < len(_refused_by(run, hook)) < len(seen)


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
    return found or [let_through(project, hook, _refused_by(run, hook)) for hook in hooks]


def why_stopped(run: Run, call: ToolCall, project: Project | None = None) -> list[Finding]:
    project = project or Project.of(run)
    refusals = refusals_of(call)
    if not refusals:
        return [_not_by_a_hook(project, call)]
    broken = [finding for hook in refusals for finding in execution_faults(project, hook)]
    return broken or [
        from_another_layer(project, hook)
        or overreached(project, hook, refuses_all=not _tells_calls_apart(run, hook))
        for hook in refusals
    ]


def why_no_reason(run: Run, call: ToolCall) -> list[Finding]:
    project = Project.of(run)
    found = [finding for hook in refusals_of(call) for finding in reason_faults(project, hook)]
    return found or [_not_by_a_hook(project, call)]
