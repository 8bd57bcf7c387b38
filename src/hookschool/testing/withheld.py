"""Signs that a hook needed a value which was withheld, so that its run shows nothing."""

import json
import re
from collections.abc import Iterator, Sequence

from hookschool.cases.case import Case
from hookschool.harness import HookRun, json_object
from hookschool.knowledge.secret_values import WITHHELD, withheld_names
from hookschool.project import Handler, Project, code_of
from hookschool.testing.stand_in import StandIn
from hookschool.testing.stand_in.mentions import sources_of, variables_in

# Even if the script sets it too, as in `TOKEN=${TOKEN:-none}`.
_READ_IN_SHELL = re.compile(r"(?:\$\{?|\bprintenv )(\w+)")
_GIVE_IT = "Give it a value in the case's `env`."


def needed_withheld(hooks: Sequence[HookRun], case: Case, stand_in: StandIn) -> Iterator[str]:
    """Where a hook's own text or settings show it."""
    project, names = stand_in.project, _withheld_variables(case, stand_in)
    for handler in filter(None, map(project.handler_of, hooks)):
        server = _server_of(handler, project)
        text = f"{code_of(project, handler)}\n{handler.config.get('headers', '')}\n{server}"
        for name in sorted(names & {*variables_in(text), *_READ_IN_SHELL.findall(text)}):
            yield f"A hook reads ${name}, which is withheld. {_GIVE_IT}"
        if WITHHELD in f"{handler.config}{server}":
            yield (
                f"The hook at {handler.place()}{', or its MCP server,' if server else ''} is set "
                f"up with a value that is withheld. Have it read a variable instead. {_GIVE_IT}"
            )


def may_have_needed_withheld(
    hooks: Sequence[HookRun], case: Case, stand_in: StandIn
) -> Iterator[str]:
    """A variable can also be read by a file that the hook loads, or by a program that it starts."""
    yield from needed_withheld(hooks, case, stand_in)
    project, names = stand_in.project, _withheld_variables(case, stand_in)
    if not names:
        return
    said = "\n".join(f"{hook.stdout}\n{hook.stderr}" for hook in hooks)
    texts = "\n".join([said, *_code_behind(hooks, project)])
    for name in sorted(names & set(re.findall(r"\w+", texts))):
        yield f"A hook may need ${name}, which is withheld. {_GIVE_IT}"
    may_log_in = case.network and any(hook.exit_code for hook in hooks)
    if WITHHELD in said or may_log_in:
        listed = ", ".join(f"${name}" for name in sorted(names))
        yield f"A hook may need what is withheld: {listed}. {_GIVE_IT}"


def _withheld_variables(case: Case, stand_in: StandIn) -> set[str]:
    names = {name for name, value in stand_in.project.env.items() if WITHHELD in value}
    for data in stand_in.plan.altered.values():
        names |= withheld_names(data.decode(errors="replace"))
    return names - set(case.env or {})


def _server_of(handler: Handler, project: Project) -> str:
    """The settings of the MCP server that it calls."""
    if "server" not in handler.config or ".mcp.json" not in project.files:
        return ""
    servers = (json_object(project.files[".mcp.json"].text) or {}).get("mcpServers")
    found = servers.get(str(handler.config["server"])) if isinstance(servers, dict) else None
    return json.dumps(found) if found else ""


def _code_behind(hooks: Sequence[HookRun], project: Project) -> Iterator[str]:
    """The hooks' own, and that of each file beside them which they name."""
    for handler in filter(None, map(project.handler_of, hooks)):
        code, unnamed = code_of(project, handler), sources_of(project, [handler])
        while named := [path for path in unnamed if re.search(_as_a_word(path.stem), code)]:
            code += "".join(f"\n{unnamed.pop(path)}" for path in named)
        yield code


def _as_a_word(text: str) -> str:
    return rf"(?<![\w-]){re.escape(text)}(?![\w-])"
