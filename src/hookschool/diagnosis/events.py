"""What each event gives a hook, and takes from it. Tests hold this against real runs."""

_CALL = ("tool_name", "tool_input", "tool_use_id")
_STOP = ("stop_hook_active", "last_assistant_message", "background_tasks", "session_crons")
_TASK = ("task_id", "task_subject", "task_description", "teammate_name", "team_name")

# Any payload may have these.
COMMON_FIELDS = frozenset(
    {"session_id", "transcript_path", "cwd", "hook_event_name", "prompt_id", "permission_mode"}
    | {"effort", "model", "context_window", "agent_id", "agent_type"}
)
# An event that is left out is not checked without a run.
OWN_FIELDS: dict[str, tuple[str, ...]] = {
    "PreToolUse": _CALL,
    "PermissionRequest": ("tool_name", "tool_input", "permission_suggestions"),
    "PostToolUse": (*_CALL, "tool_response", "duration_ms"),
    "PostToolUseFailure": (*_CALL, "error", "is_interrupt", "duration_ms"),
    "PostToolBatch": ("tool_calls",),
    "Setup": ("trigger",),
    "SessionStart": ("source", "session_title"),
    "SessionEnd": ("reason",),
    "UserPromptSubmit": ("prompt", "session_title"),
    "Stop": _STOP,
    "StopFailure": ("error", "error_details", "last_assistant_message"),
    "SubagentStart": (),
    "SubagentStop": (*_STOP, "agent_transcript_path"),
    "PreCompact": ("trigger", "custom_instructions"),
    "PostCompact": ("trigger", "compact_summary"),
    "Notification": ("message", "title", "notification_type"),
    "TaskCreated": _TASK,
    "TaskCompleted": _TASK,
}

WITHOUT_MATCHER = (
    "UserPromptSubmit",
    "PostToolBatch",
    "Stop",
    "TeammateIdle",
    "TaskCreated",
    "TaskCompleted",
    "MessageDisplay",
    "CwdChanged",
)
PLAIN_TEXT_IS_CONTEXT = ("SessionStart", "UserPromptSubmit", "UserPromptExpansion", "PreCompact")
WITH_ENV_FILE = ("SessionStart", "Setup", "CwdChanged", "FileChanged")
# Exit 2 keeps these from happening.
BLOCKABLE = (
    "PreToolUse",
    "UserPromptSubmit",
    "UserPromptExpansion",
    "Stop",
    "SubagentStop",
    "TeammateIdle",
    "TaskCreated",
    "TaskCompleted",
    "PostToolBatch",
    "PreCompact",
    "ConfigChange",
    "Elicitation",
    "ElicitationResult",
)
# These have no conversation for a `prompt` or `agent` handler to take part in.
WITHOUT_A_MODEL = (
    "Setup",
    "SessionStart",
    "SessionEnd",
    "SubagentStart",
    "PreCompact",
    "PostCompact",
    "Notification",
    "StopFailure",
    "ConfigChange",
    "CwdChanged",
    "FileChanged",
    "InstructionsLoaded",
)
