"""Ask the real Claude Code what a project's hooks make of one call, without making the call."""

import os
import posixpath
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from hookschool.diagnosis.disk import HOME_FOLDER
from hookschool.diagnosis.matching import covers
from hookschool.diagnosis.project import Handler, Project
from hookschool.diagnosis.settings import why_off
from hookschool.doctor.stand_in import files_for, setup_for
from hookschool.harness import (
    HOME,
    ROOT,
    SYSTEM_PATH,
    Call,
    Decision,
    HookRun,
    Run,
    Runner,
    Scenario,
    ToolCall,
    Translation,
    bash,
)

Outcome = Decision

# The veto denies the call. These hold if it ever should not: a hook's approval lifts neither, and
# the copy has no PermissionRequest hook to answer the question. `Bash(*)` would remove the tool.
_SECOND_WALL = {"permissions": {"deny": ["Bash(**)"], "ask": ["Bash", "Write"]}}
# Managed hooks cannot be left out of the copy, and these events fire in any session.
_ALWAYS = re.compile(r"Session\w+|UserPromptSubmit|Stop|PostToolBatch|MessageDisplay|Instr\w+")


@dataclass(frozen=True)
class Question:
    tool: Literal["Bash", "Write"]
    subject: str  # the command, or the path


@dataclass(frozen=True)
class Probe:
    run: Run
    call: ToolCall | None  # with the real project's paths; None if the run never got that far
    outcome: Outcome | None  # None if a hook never answered


def hooks_that_would_run(project: Project, question: Question) -> list[Handler]:
    """Generously: Python cannot read every JavaScript pattern, and `if` may narrow it down."""
    return [
        handler
        for handler in project.handlers
        if not why_off(project, handler)
        and (
            (handler.event == "PreToolUse" and _may_match(handler.matcher, question.tool))
            or (handler.file in project.managed and _ALWAYS.fullmatch(handler.event))
        )
    ]


def _may_match(matcher: str, tool: str) -> bool:
    return covers(matcher, tool) or re.search(r"\(\?<\w|\\[pPkc]|\[\^?\]", matcher) is not None


def probe(project: Project, question: Question) -> Probe:
    # A space anywhere in the real path has to be in the copy's path too.
    name = f"{'my work' if ' ' in project.root else 'work'}/{Path(project.root).name or 'root'}"
    copy = f"{ROOT}/{name}"
    moved = {f"{project.home}/.claude": f"{HOME}/.claude"}
    if not Path(project.home).is_relative_to(project.root):
        moved = {project.root: copy, **moved}
    scenario = Scenario(
        [_call_for(project, question, copy)],
        project_name=name,
        home_folder=HOME_FOLDER,
        setup=setup_for(project),
        env={"PATH": f"{project.path}:{SYSTEM_PATH}", "PYTHONDONTWRITEBYTECODE": "1"},
        moved=moved,
        allowed_tools=[],
        settings=_SECOND_WALL,
        veto=True,
        observe=[],
    )
    files = files_for(project, hooks_that_would_run(project, question))
    with Runner(shown=[Path(project.root), Path(project.home)], network=True) as runner:
        run = runner.run(files, scenario)
    back = Translation({copy: project.root, HOME: project.home})
    run = replace(run, settings_errors=tuple((back.text(f), e) for f, e in run.settings_errors))
    if not run.calls:
        return Probe(run, None, None)
    call = run.calls[0]
    hooks = [_with_real_paths(hook, call.stdin, back) for hook in call.hooks]
    call = replace(call, hooks=tuple(hooks), stdin=back.text(call.stdin))
    return Probe(run, call, _outcome(call))


def _call_for(project: Project, question: Question, copy: str) -> Call:
    if question.tool == "Bash":
        return bash(Translation({project.root: copy}).text(question.subject))
    path = posixpath.normpath(posixpath.join(project.root, os.path.expanduser(question.subject)))
    for real, stand_in in ((project.root, copy), (project.home, HOME)):
        if Path(path).is_relative_to(real):
            path = posixpath.join(stand_in, posixpath.relpath(path, real))
            break
    return Call("Write", {"file_path": path, "content": "Text.\n"})


def _with_real_paths(hook: HookRun, stdin: str, back: Translation) -> HookRun:
    command, stdout, stderr, stdin = back.within([hook.command, hook.stdout, hook.stderr, stdin])
    return replace(hook, command=command, stdout=stdout, stderr=stderr, stdin=stdin)


def _outcome(call: ToolCall) -> Outcome | None:
    """From the hooks' own decisions, since the veto always denies the call."""
    if call.outcome == "unfinished":
        return None
    decisions = {hook.decision for hook in call.hooks_on("PreToolUse")}
    return "block" if "block" in decisions else "ask" if "ask" in decisions else "allow"
