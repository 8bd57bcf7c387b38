import asyncio

from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient, PermissionResultDeny


async def refuse(tool, tool_input, context):
    return PermissionResultDeny(message="Reviewers only read.")


OPTIONS = ClaudeAgentOptions(allowed_tools=["Read", "Bash"], can_use_tool=refuse, effort="low")


async def main():
    async with ClaudeSDKClient(OPTIONS) as client:
        await client.query("Review prices.py.")
        *_, result = [message async for message in client.receive_response()]
    print(result.subtype)


asyncio.run(main())
