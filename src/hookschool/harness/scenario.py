"""Everything about a run except the files under test."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hookschool.harness.files import Changes
from hookschool.harness.hidden_hooks import HiddenHooks
from hookschool.harness.script import Step
from hookschool.harness.site import Site

EVERYDAY_TOOLS = ("Bash", "Read", "Write", "Edit", "NotebookEdit", "Agent", "Skill")


@dataclass(frozen=True)
class Service:
    """A loopback server that lives for the run.

    It is told its port in $PORT. Where runs share one network, `port` is swapped for a
    free one there and wherever the copied files use it as a port.
    """

    command: str
    port: int


@dataclass(frozen=True)
class Judge:
    """How prompt and agent handlers are answered: no when the request holds one of `rejects`."""

    rejects: Sequence[str] = ()
    reason: str = "The scripted judge said no."


@dataclass(frozen=True)
class User:
    """Somebody at the permission prompts, who declines those that a hook or a rule asked for."""

    waits_for: Sequence[str] = ()  # observed events whose hooks finish before the answer


@dataclass(frozen=True)
class Scenario:
    script: Sequence[Step]  # what the user types and the model does, in order
    # Names the run in a report that shows several.
    title: str = ""

    # The project.
    files: Changes = field(default_factory=dict)  # laid over the files under test
    setup: str = ""  # shell, run in the project before the script
    remote: bool = False  # an `origin` that is always one commit behind
    project_name: str = "project"  # of its folder
    home_folder: str = "home/"  # files with this prefix go to the pretend home
    start_in: str = ""  # the folder of the project in which Claude Code is started
    env: Mapping[str, str] = field(default_factory=dict)  # for Claude Code and its hooks
    hidden_hooks: HiddenHooks | None = None  # for the files that hold `RELAY`
    services: Sequence[Service] = ()  # servers that live for the run
    # Real folders that the files name, each with its stand-in under /sandbox.
    moved: Mapping[str, str] = field(default_factory=dict)
    site: Site | None = None  # folders to run in, in place of a copy of the files

    # The headless session. An SDK program started by a Shell step brings its own options.
    allowed_tools: Sequence[str] = EVERYDAY_TOOLS  # rules that approve calls beforehand
    flags: Sequence[str] = ()  # more arguments for Claude Code
    settings: Mapping[str, Any] = field(default_factory=dict)  # the --settings layer
    managed: Mapping[str, Any] | None = None  # the managed layer; needs bubblewrap
    vetoed_tool: str = ""  # a matcher for calls to deny, once the PreToolUse hooks have seen them
    dry_shell: bool = False  # a Bash call goes all the way, to a shell that runs nothing
    overhear: bool = False  # wrap hooks, to record their output on events that do not report it
    user: User | None = None  # without one, every permission prompt counts as declined
    already_read: Sequence[str] = ()  # files that the model may change without reading them
    claude: Path | None = None  # in place of the pinned Claude Code

    judge: Judge = Judge()  # what `prompt` and `agent` handlers answer
    # Seconds that one step may take, if more than the runner's.
    patience: float = 0.0
    # Events whose payloads are recorded. By default, each one that the files name.
    observe: Sequence[str] | None = None
