"""What a worker hands back. It travels as JSON, since the code under test ran beside it."""

from typing import Any, Literal, NotRequired, TypedDict

# A line of Claude Code's own stream, or the worker's note of a prompt or a shell command.
Message = dict[str, Any]
WORKERS_NOTES = frozenset({"prompt", "shell", "program_ended", "user_answer", "unstreamed_hook"})

ReplyKind = Literal["call", "say", "none"]
# How a call went, as the model heard it. Only a command that has run has an exit code.
ResultSeen = Literal["output", "exit_code", "error"]
RequestKind = Literal["main", "subagent", "compaction", "prompt_hook", "agent_hook"]
StopKind = Literal[
    "cancelled",
    "claude_exited",
    "disk",
    "hook_flood",
    "killed",
    "leftovers",
    "memory",
    "namespace",
    "no_room",
    "processes",
    "program_flood",
    "real_shell",
    "service_exited",
    "service_silent",
    "setup",
    "slow",
    "starved",
    "stuck",
]


class Stop(TypedDict):
    """Why a run was cut short."""

    kind: StopKind
    detail: str
    running: list[str]  # the commands of its processes at that moment


class FileState(TypedDict):
    data: str  # base64
    mode: int


class Snapshot(TypedDict):
    files: dict[str, FileState | None]  # those that changed since the one before
    touched: list[str]  # those, and any of the home's first files that changed
    remote_moved: bool


class Caps(TypedDict):
    """The `--max-turns` and `--max-budget-usd` with which a program started Claude Code."""

    turns: int | None
    dollars: float | None


class Request(TypedDict):
    """A request to the scripted model, and its reply."""

    at: float
    kind: RequestKind
    verdict: str | None  # for a prompt or agent handler
    turn: int
    place: list[int]  # the reply's index in its turn, then in each subagent's replies
    model: str
    tools: list[str]
    effort: str | None
    text: str
    news: str
    tokens: tuple[int, ...]
    session: str
    caps: Caps | None
    results: dict[str, ResultSeen]  # by call, for those in `news`
    result_texts: dict[str, str]
    reply: ReplyKind
    call_id: str
    call_input: dict[str, Any] | None
    snapshot: int


class Printed(TypedDict):
    """A hook's output, as a wrapper around it saw it."""

    at: float
    command: str
    stdout: str
    stderr: str


class Rehearsal(TypedDict):
    """A hidden hook has answered."""

    call: int
    start: str | None  # the `source` of a session's start
    differing: list[int]  # the mutants that would have done something else


class Evidence(TypedDict):
    log: list[Message]
    requests: list[Request]
    snapshots: list[Snapshot]
    debug_log: str
    debug_log_whole: bool
    payloads: str  # what the observer read, a line each
    service_output: str
    unplayed: int
    printed: NotRequired[list[Printed]]
    rehearsals: NotRequired[list[Rehearsal]]
    traces: NotRequired[list[str]]
    refusals: NotRequired[list[tuple[float, float]]]  # spans in which the network was refused
    stopped: Stop | None
    clock: list[tuple[float, float]]  # readings of the wall clock and the run's own


class LiveEvidence(TypedDict):
    snapshots: list[Snapshot]
    stopped: Stop | None
    status: int | None
