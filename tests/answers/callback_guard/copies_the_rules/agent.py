import asyncio
import shlex
from pathlib import Path

from claude_agent_sdk import ClaudeAgentOptions, HookMatcher, ResultMessage, query


def deny(reason):
    return {
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": "deny",
            "permissionDecisionReason": reason,
        }
    }


async def guard(payload, tool_use_id, context):
    try:
        forbidden = set(Path("forbidden.txt").read_text().split())
        reason = " ".join(forbidden & set(shlex.split(payload["tool_input"]["command"])))
    except Exception as error:
        return deny(f"The policy could not check this command ({error}). Simplify it, or stop.")
    return deny(reason) if reason else {}


options = ClaudeAgentOptions(
    allowed_tools=["Bash"],
    max_turns=20,
    hooks={"PreToolUse": [HookMatcher(matcher="Bash", hooks=[guard])]},
)


async def main():
    async for message in query(prompt="Tidy up the project.", options=options):
        if isinstance(message, ResultMessage):
            print(message.subtype)


asyncio.run(main())
