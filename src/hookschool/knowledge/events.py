"""Each hook event of the pinned Claude Code: what it gives a hook, and what it takes from one."""

from dataclasses import dataclass
from enum import Flag, auto


class Trait(Flag):
    NONE = 0
    TOOL = auto()  # its matcher sees a tool's name, and a handler may have an `if`
    NO_MATCHER = auto()  # a matcher is ignored
    BLOCKS = auto()  # exit 2 keeps the action from happening
    DECISION = auto()  # it takes `"decision": "block"` at the top level of the JSON
    DEAF_TO_EXIT_2 = auto()  # nobody sees the stderr of exit 2
    CONTEXT = auto()  # it takes `additionalContext`
    PLAIN_TEXT = auto()  # plain stdout goes to the model
    ENV_FILE = auto()  # $CLAUDE_ENV_FILE is set
    NO_MODEL = auto()  # `prompt` and `agent` handlers cannot run
    STRICT = auto()  # one bad entry under it costs the whole settings file


@dataclass(frozen=True)
class Event:
    traits: Trait = Trait.NONE
    fields: tuple[str, ...] | None = None  # of its payload, beside COMMON_FIELDS; None if unknown
    subjects: tuple[str, ...] = ()  # all that its matcher can see, where that is a closed list


# Any payload may have these.
COMMON_FIELDS = frozenset(
    {"session_id", "transcript_path", "cwd", "hook_event_name", "prompt_id", "permission_mode"}
    | {"effort", "model", "context_window", "agent_id", "agent_type"}
)

_CALL = ("tool_name", "tool_input", "tool_use_id")
_STOP = ("stop_hook_active", "last_assistant_message", "background_tasks", "session_crons")
_TASK = ("task_id", "task_subject", "task_description", "teammate_name", "team_name")
_TRIGGERS = ("manual", "auto")
_AFTER_A_CALL = Trait.TOOL | Trait.DECISION | Trait.CONTEXT
_GATE = Trait.BLOCKS | Trait.DECISION | Trait.CONTEXT

_TABLE = {
    "PreToolUse": Event(Trait.TOOL | Trait.BLOCKS | Trait.CONTEXT | Trait.STRICT, _CALL),
    # It can deny a call, but only in `hookSpecificOutput`.
    "PermissionRequest": Event(
        Trait.TOOL | Trait.DEAF_TO_EXIT_2 | Trait.STRICT,
        ("tool_name", "tool_input", "permission_suggestions"),
    ),
    "PermissionDenied": Event(Trait.TOOL | Trait.DEAF_TO_EXIT_2),
    "PostToolUse": Event(_AFTER_A_CALL, (*_CALL, "tool_response", "duration_ms")),
    "PostToolUseFailure": Event(_AFTER_A_CALL, (*_CALL, "error", "is_interrupt", "duration_ms")),
    "PostToolBatch": Event(_GATE | Trait.NO_MATCHER, ("tool_calls",)),
    "Setup": Event(Trait.CONTEXT | Trait.ENV_FILE | Trait.NO_MODEL, ("trigger",)),
    "SessionStart": Event(
        Trait.CONTEXT | Trait.PLAIN_TEXT | Trait.ENV_FILE | Trait.NO_MODEL,
        ("source", "session_title"),
        ("startup", "resume", "clear", "compact", "fork"),
    ),
    "SessionEnd": Event(
        Trait.NO_MODEL, ("reason",), ("clear", "resume", "logout", "prompt_input_exit", "other")
    ),
    "UserPromptSubmit": Event(
        _GATE | Trait.PLAIN_TEXT | Trait.NO_MATCHER, ("prompt", "session_title")
    ),
    "UserPromptExpansion": Event(_GATE | Trait.PLAIN_TEXT),
    "Stop": Event(_GATE | Trait.NO_MATCHER, _STOP),
    "StopFailure": Event(
        Trait.DEAF_TO_EXIT_2 | Trait.NO_MODEL, ("error", "error_details", "last_assistant_message")
    ),
    "Interrupt": Event(),
    "SubagentStart": Event(Trait.CONTEXT | Trait.NO_MODEL, ()),
    "SubagentStop": Event(_GATE, (*_STOP, "agent_transcript_path")),
    "PreCompact": Event(
        Trait.BLOCKS | Trait.DECISION | Trait.PLAIN_TEXT | Trait.NO_MODEL,
        ("trigger", "custom_instructions"),
        _TRIGGERS,
    ),
    "PostCompact": Event(Trait.NO_MODEL, ("trigger", "compact_summary"), _TRIGGERS),
    "PreModelSwitch": Event(Trait.BLOCKS),
    "PostModelSwitch": Event(),
    "Notification": Event(
        Trait.DEAF_TO_EXIT_2 | Trait.NO_MODEL, ("message", "title", "notification_type")
    ),
    "MessageDisplay": Event(Trait.NO_MATCHER | Trait.NO_MODEL),
    "TeammateIdle": Event(Trait.BLOCKS | Trait.NO_MATCHER),
    "TaskCreated": Event(Trait.BLOCKS | Trait.DECISION | Trait.NO_MATCHER, _TASK),
    "TaskCompleted": Event(Trait.BLOCKS | Trait.NO_MATCHER, _TASK),
    "Elicitation": Event(Trait.BLOCKS | Trait.NO_MODEL),
    "ElicitationResult": Event(Trait.BLOCKS | Trait.NO_MODEL),
    "ConfigChange": Event(Trait.BLOCKS | Trait.DECISION | Trait.NO_MODEL),
    "InstructionsLoaded": Event(Trait.DEAF_TO_EXIT_2 | Trait.NO_MODEL),
    # Its hook takes git's place: it has to make the folder, and print its path.
    "WorktreeCreate": Event(Trait.BLOCKS | Trait.NO_MATCHER | Trait.NO_MODEL),
    "WorktreeRemove": Event(Trait.DEAF_TO_EXIT_2 | Trait.NO_MATCHER | Trait.NO_MODEL),
    "CwdChanged": Event(Trait.NO_MATCHER | Trait.ENV_FILE | Trait.NO_MODEL),
    "FileChanged": Event(Trait.ENV_FILE | Trait.NO_MODEL),
    "DirectoryAdded": Event(Trait.DEAF_TO_EXIT_2 | Trait.NO_MODEL),
    "PreSkillShellCommand": Event(),
}


def facts_of(event: str) -> Event:
    """Nothing is known of a name that is no event."""
    return _TABLE.get(event, Event())


def has(event: str, trait: Trait) -> bool:
    return trait in facts_of(event).traits


def events_with(trait: Trait) -> tuple[str, ...]:
    return tuple(event for event in _TABLE if has(event, trait))


EVENTS = tuple(_TABLE)
TOOL_EVENTS = events_with(Trait.TOOL)
