import asyncio
import os
import sys

import policy
from claude_agent_sdk import ClaudeAgentOptions, HookMatcher, ResultMessage, query

os.getenv("HOOKSCHOOL_RUN") or sys.exit("By hand, this spends your account. Use hookschool check.")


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
        reason = policy.objection(payload["tool_input"]["command"])
    except Exception as error:
        # Catch everything: any exception that escapes lets the call through.
        return deny(f"The policy could not check this command ({error}). Simplify it, or stop.")
    return deny(reason) if reason else {}


options = ClaudeAgentOptions(
    allowed_tools=["Bash"],
    max_turns=20,
    # The same three levels as in settings: event, matcher group, handlers.
    hooks={"PreToolUse": [HookMatcher(matcher="Bash", hooks=[guard])]},
)


async def main():
    async for message in query(prompt="Tidy up the project.", options=options):
        if isinstance(message, ResultMessage):
            print(message.subtype)


asyncio.run(main())
