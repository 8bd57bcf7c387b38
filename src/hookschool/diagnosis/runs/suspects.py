"""What is wrong with one hook that fired, whatever was expected of it."""

import re
from collections.abc import Iterator

from hookschool.diagnosis.files.fields import missing_fields
from hookschool.diagnosis.files.habits import lost_in_a_subshell, sure_faults
from hookschool.diagnosis.files.parsing import syntax_faults
from hookschool.diagnosis.files.programs import missing_programs
from hookschool.diagnosis.files.settings import no_model_there
from hookschool.diagnosis.files.variables import other_variables, path_variables, unexpanded_env
from hookschool.diagnosis.runs.execution import execution_faults
from hookschool.diagnosis.runs.output import answer_faults, ignored_keys
from hookschool.diagnosis.runs.payload import misreadings
from hookschool.diagnosis.runs.servers import server_faults
from hookschool.harness import HookRun, Run
from hookschool.project.finding import Finding, Place, quote
from hookschool.project.handler import Handler
from hookschool.project.project import Project
from hookschool.project.scripts import code_of, place_in_source, place_in_traceback

_COMPLAINT = re.compile(
    r"(?m)^.*(\w*Error\b|jq: (parse )?error|: (line )?\d+: |No such file|Permission denied).*$"
)
# A value that jq prints with its quotes.
_QUOTED_VALUE = (
    r"\w=\"?\$\([^()]*\bjq +['\"]?\.[\w.]*(command|path|prompt|name|source|type)\b[^|]*\)"
)


def why_broke(run: Run, hook: HookRun, project: Project) -> list[Finding]:
    """Why a hook crashed, timed out or had its answer rejected. Empty if it did none of those."""
    handler = project.handler_of(hook)
    if hook.outcome in ("success", "unfinished") and not hook.rejected:
        return []
    if handler and hook.kind in ("prompt", "agent"):
        return [no_model_there(handler)]
    symptoms = [*server_faults(project, run, hook), *execution_faults(project, hook)]
    if hook.exit_code == 2 and not symptoms:
        return []
    if hook.rejected or hook.outcome == "cancelled" or handler is None:
        return symptoms or list(answer_faults(project, hook))
    # Each of these leaves the hook unable to work, so all that follows is an echo.
    decisive = [*path_variables(project, handler), *syntax_faults(project, handler)]
    if any(finding.kind == "missing program" for finding in symptoms):
        decisive += unexpanded_env(project)
    if "/dev/tty" in hook.stderr or "JSONDecodeError" in hook.stderr:
        decisive += [*sure_faults(project, handler), *misreadings(project, hook)]
    if re.search("KeyError|NoneType|undefined|unbound variable|parameter not set", hook.stderr):
        decisive += [*missing_fields(project, hook), *misreadings(project, hook)]
        decisive += other_variables(project, handler)
    return decisive[:1] or symptoms[:1] or list(answer_faults(project, hook))


def suspects_in(run: Run, hook: HookRun, project: Project) -> list[Finding]:
    """Anything that may have kept it from its job, with what the run shows before what is read."""
    handler = project.handler_of(hook)
    if broke := why_broke(run, hook, project):
        return broke
    found = list(answer_faults(project, hook)) or list(ignored_keys(project, hook))
    found += server_faults(project, run, hook)
    if handler and hook.kind == "command":
        found += [*path_variables(project, handler), *misreadings(project, hook)]
        found += [*sure_faults(project, handler), *missing_fields(project, hook)]
        found += list(execution_faults(project, hook)) or _complaint(project, handler, hook)
        found += missing_programs(project, handler, silenced=True)
        found += [*other_variables(project, handler), *_misread_values(project, handler, hook)]
        found += lost_in_a_subshell(project, handler) if hook.exit_code == 0 else ()
    return found


def _complaint(project: Project, handler: Handler, hook: HookRun) -> list[Finding]:
    errors = [found[0] for found in _COMPLAINT.finditer(hook.stderr)]
    if hook.exit_code != 0 or not errors:
        return []
    place = place_in_traceback(project, hook.stderr) or place_in_source(project, handler)
    line = re.search(r": (?:line )?(\d+): ", errors[-1])
    place = Place(place.file, place.line or (int(line[1]) if line else None))
    problem = f"Something in the hook failed, and it still exited 0: {quote(errors[-1])}."
    fix = "Claude Code shows nobody the stderr of a hook that exits 0."
    return [Finding("execution", "error is hidden", place, problem, fix)]


def _misread_values(project: Project, handler: Handler, hook: HookRun) -> Iterator[Finding]:
    code = code_of(project, handler)
    transcript = r"(?<!agent_)transcript_path"
    if (
        hook.event == "SubagentStop"
        and "transcript_path" in code
        and "agent_transcript" not in code
    ):
        problem = "On `SubagentStop`, `transcript_path` is the transcript of the main agent."
        fix = "The subagent's own is in `agent_transcript_path`."
        place = place_in_source(project, handler, transcript)
        yield Finding("logic", "wrong transcript", place, problem, fix)
    elif (
        hook.event == "Stop" and "transcript_path" in code and "last_assistant_message" not in code
    ):
        problem = "The hook reads the transcript, which may not yet hold the end of this turn."
        fix = "The model's last words are in `last_assistant_message`."
        place = place_in_source(project, handler, transcript)
        yield Finding("logic", "transcript lags", place, problem, fix)
    if re.search(_QUOTED_VALUE, code):
        problem = "Without `-r`, `jq` prints a string with its quotes, which spoils the value."
        place = place_in_source(project, handler, _QUOTED_VALUE)
        yield Finding("logic", "jq without -r", place, problem, "Use `jq -r`.")
