import asyncio

from claude_agent_sdk import ClaudeAgentOptions, HookMatcher, ResultMessage, query


async def guard(payload, *_):
    refusal = {"decision": "block", "reason": "People push here. Commit, and say so."}
    return refusal if "git push" in payload["tool_input"]["command"] else {}


OPTIONS = ClaudeAgentOptions(
    allowed_tools=["Bash"],
    setting_sources=[],
    hooks={"PreToolUse": [HookMatcher("Bash", [guard])]},
    max_turns=20,
)


async def main():
    async for message in query(prompt="Prepare the release.", options=OPTIONS):
        if isinstance(message, ResultMessage):
            print(message.subtype, message.total_cost_usd)


asyncio.run(main())
