"""Set up the session that plays some cases in a copy of the stand-in."""

import re
import shlex
import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from hookschool.cases.case import Case
from hookschool.cases.playing import Play, real_path
from hookschool.harness import (
    Judge,
    Scenario,
    Site,
    Step,
    User,
    json_object,
    transcript_name,
)
from hookschool.knowledge.secret_values import WITHHELD
from hookschool.project import Project, why_off
from hookschool.testing.stand_in import Copy, StandIn
from hookschool.testing.stand_in.plan import TMP, is_within
from hookschool.testing.trials import Trial

# These reach nothing but the session and the file that they name.
_LOCAL_TOOLS = re.compile(
    r"Read|Write|Edit|NotebookEdit|Glob|Grep|Agent|Skill|TodoWrite|Task(Create|Update|Get|List)"
    r"|(Enter|Exit)PlanMode|AskUserQuestion"
)
_MCP_TOOL = re.compile(r"mcp__(.+?)__(.+)")
# Settings that would start a program of their own, or a sandbox inside ours.
_STARTS_A_PROGRAM = re.compile(r"\w+(Helper|Refresh|Export)")
# Claude Code does not say what hooks print on these.
_UNREPORTED = ("Notification", "StopFailure", "SessionEnd")
_UNTIL_NOTIFIED = 10
# Or `npx` and `uv run` would look for updates, which would pass for a request to a real model.
_OFFLINE = {"npm_config_update_notifier": "false", "npm_config_offline": "true", "UV_OFFLINE": "1"}


def is_dry(play: Play) -> bool:
    """Whether its call goes all the way, to a shell or a server that does nothing."""
    tool = play.call.tool if play.call else ""
    return not play.case.really_run and (tool == "Bash" or bool(_MCP_TOOL.fullmatch(tool)))


def withheld_in_command(play: Play, stand_in: StandIn) -> list[Path]:
    """Claude Code itself reads the file of a `cat` or the like, even if the shell ran nothing."""
    command = str(play.call.input.get("command", "")) if play.call and is_dry(play) else ""
    words = set(re.split(r"""[\s/'"();|&<>]""", command))
    return [Path(each) for each in sorted(stand_in.plan.withheld) if Path(each).name in words]


def scenario_for(
    plays: Sequence[Play], stand_in: StandIn, copy: Copy, claude: Path | None
) -> Scenario:
    """Several plays have to be calls that differ in nothing else."""
    project, plan = stand_in.project, stand_in.plan
    play, case = plays[0], plays[0].case
    later: list[Step] = [each.call for each in plays[1:] if each.call]
    targets = [each.target for each in plays if each.target]
    recorded = {project.key_of(str(path)): path for path in targets}
    recorded |= {name: real_path(name, plan.root, plan.home) for name in case.watched_files}
    servers = _servers_for(project, play)
    events = {handler.event for handler in project.handlers if not why_off(project, handler)}
    waits_for = {"PermissionRequest", *(["Notification"] if case.notification else [])} & events
    flags = [f"--plugin-dir={each.folder}" for each in project.plugins if not each.enabled]
    transcript = None
    if later:  # a real transcript would tell each call's hooks of the calls before
        session = uuid.uuid4()
        flags += ["--no-session-persistence", f"--session-id={session}"]
        folder = transcript_name(copy.seen(plan.root))
        transcript = copy.seen(plan.user_folder) / "projects" / folder / f"{session}.jsonl"
    # A service on this machine may well be a gateway to a real account.
    ports = [] if case.network is False or case.program else stand_in.local_ports
    site = Site(
        project=copy.seen(plan.root),
        home=copy.seen(plan.home),
        policy=copy.policy(ports, bool(case.network)),
        names=copy.names,
        masks=stand_in.managed_secrets,
        recorded={name: copy.seen(path) for name, path in recorded.items()},
        watched=[copy.seen(plan.home), copy.seen(plan.user_folder)] if later else [],
        decoy=transcript,
        mcp_servers=servers,
        mcp_stubs=_stubs_for(plays, servers),
    )
    if case.session == "setup":
        flags.append("--init")
    if case.mode:
        flags.append(f"--permission-mode={case.mode}")
    env = {**stand_in.environment, **(_OFFLINE if case.program else {}), **(case.env or {})}
    if play.call and play.call.tool.startswith("Task"):
        env["CLAUDE_CODE_ENABLE_TASKS"] = "1"
    vetoed = _tool_of(play) if case.subagent else "*"  # a tool may have another name
    return Scenario(
        [*play.steps, *later, *play.ending],
        site=site,
        setup=stand_in.setup_for(copy) + _setup_for(plays, stand_in),
        env=env,
        # A session has these two only if they are named.
        allowed_tools=sorted({"Glob", "Grep"} & set(map(_tool_of, plays))),
        flags=flags,
        settings=_settings_for(case, stand_in),
        vetoed_tool=vetoed if is_vetoed(play, stand_in) else "",
        dry_shell=any(is_dry(each) and _tool_of(each) == "Bash" for each in plays),
        overhear=bool(case.shown) and not events.isdisjoint(_UNREPORTED),
        user=User(sorted(waits_for)),
        already_read=[
            str(each.target) for each in plays if each.target and _tool_of(each) != "Read"
        ],
        claude=claude,
        judge=Judge(rejects=[""] if case.judge == "no" else []),
        patience=max(case.timeout, case.ends_within or 0)
        + (_UNTIL_NOTIFIED if case.notification else 0),
        observe=sorted({*events, "PreToolUse"}),
    )


def _tool_of(play: Play) -> str:
    return play.call.tool if play.call else ""


def is_vetoed(play: Play, stand_in: StandIn) -> bool:
    """Whether its call is denied once the hooks have seen it, for want of a harmless version."""
    if play.call is None or play.case.program:
        return False
    plan = stand_in.plan
    if isinstance(play.case, Trial) and not is_dry(play):
        return True
    if _LOCAL_TOOLS.fullmatch(play.call.tool):
        inside = [plan.home, *plan.given, TMP]
        if play.target is None or not play.case.makes_a_call:
            return False
        path = play.target.resolve()
        return is_within(path, plan.lent) or not is_within(path, inside)
    if play.case.really_run:
        return False
    server = _MCP_TOOL.fullmatch(play.call.tool)
    return server[1] in _servers_for(stand_in.project, play) if server else not is_dry(play)


def _servers_for(project: Project, play: Play) -> dict[str, Any]:
    """The real servers that a handler or the case calls, and no others."""
    wanted = {str(each.config["server"]) for each in project.handlers if "server" in each.config}
    if play.case.really_run and (called := _MCP_TOOL.fullmatch(_tool_of(play))):
        wanted.add(called[1])
    if not wanted or ".mcp.json" not in project.files:
        return {}
    listed = (json_object(project.files[".mcp.json"].text) or {}).get("mcpServers")
    return {k: v for k, v in listed.items() if k in wanted} if isinstance(listed, dict) else {}


def _stubs_for(plays: Sequence[Play], servers: Mapping[str, Any]) -> dict[str, list[str]]:
    stubs: dict[str, list[str]] = {}
    for play in filter(is_dry, plays):
        if (called := _MCP_TOOL.fullmatch(_tool_of(play))) and called[1] not in servers:
            tools = stubs.setdefault(called[1], [])
            tools += [] if called[2] in tools else [called[2]]
    return stubs


def _settings_for(case: Case, stand_in: StandIn) -> dict[str, Any]:
    layers = stand_in.project.settings.values()
    keys = {key for top in layers for key, value in top.items() if isinstance(value, str)}
    settings: dict[str, Any] = dict.fromkeys(filter(_STARTS_A_PROGRAM.fullmatch, keys), "")
    # These hold even where Claude Code can read a real settings file, outside the stand-in.
    withheld = {name: value for name, value in stand_in.project.env.items() if WITHHELD in value}
    settings |= {"sandbox": {"enabled": False}, "env": withheld | dict(case.env or {})}
    if stand_in.is_unconfined:  # a hook may rewrite a call so that it names a real file
        real = (stand_in.plan.home, *stand_in.plan.given)
        rules = [f"Edit(/{path}/**)" for path in real if not TMP.is_relative_to(path)]
        settings["permissions"] = {"deny": rules}
    return settings


def _setup_for(plays: Sequence[Play], stand_in: StandIn) -> str:
    lines = []
    for play in plays:
        # Claude Code looks for the old text before any hook sees the call.
        if play.case.edit and str(play.target) in stand_in.plan.withheld:
            lines.append(
                f"printf %s {shlex.quote(play.case.old or '')} > {shlex.quote(str(play.target))}"
            )
    return "\n".join(filter(None, [*lines, plays[0].case.setup]))
