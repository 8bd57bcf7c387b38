"""A program's calls as the scripted model heard of them, which works in any language."""

import re
from collections.abc import Sequence

from hookschool.harness.evidence.raw import Request
from hookschool.harness.evidence.stream import PendingCall, outcome_of_error
from hookschool.harness.record import Outcome

_REMINDER = "\n\n<system-reminder>"  # Claude Code's own words, after those of the tool
_FILE_TOOLS = ("Read", "Write", "Edit", "NotebookEdit", "Glob", "Grep")
_FAILURE_OF_A_FILE_TOOL = re.compile(
    r"(File|Path|Directory) does not exist|File content .* exceeds|E[A-Z]{3,}[:,] "
)
_FAILURE_OF_A_COMMAND = re.compile(r"Command (timed out|was aborted)|\[Request interrupted")
_REFUSAL = re.compile(r"Hook PreToolUse:|Claude requested permissions|Permission (to|for) ")


def call_as_heard(tool: str, asked: Request, requests: Sequence[Request]) -> PendingCall:
    call_id = asked["call_id"]
    call = PendingCall({"id": call_id, "name": tool}, asked["kind"] == "subagent")
    if answered := next((each for each in requests if call_id in each["results"]), None):
        seen = answered["results"][call_id]
        call.result = answered["result_texts"][call_id].partition(_REMINDER)[0]
        call.outcome = "ran" if seen == "output" else "failed"
        if seen == "error":
            call.outcome = _outcome_of(tool, call.result)
    return call


def _outcome_of(tool: str, error: str) -> Outcome:
    """A permission callback refuses in any words, so a tool's own failures have to be known."""
    if (outcome := outcome_of_error(error)) != "failed":
        return outcome
    if tool in _FILE_TOOLS:
        return "failed" if _FAILURE_OF_A_FILE_TOOL.match(error) else "denied"
    if tool == "Bash":
        return "failed" if _FAILURE_OF_A_COMMAND.match(error) else "denied"
    return "denied" if _REFUSAL.match(error) else "unfinished"
