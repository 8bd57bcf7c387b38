"""What lesson 11 says of Claude Code without showing it in a cell."""

from hookschool.harness import Call, Prompt, Service, Shell, bash, write
from support import COURSE, SETTINGS, guard, play, pre_tool_json


def test_a_service_that_is_down_lets_the_call_through():
    handler = {"type": "http", "url": "http://127.0.0.1:8765/"}
    listen_once = "import socket; socket.create_server(('127.0.0.1', 8765)).accept()"
    files = {SETTINGS: {"hooks": {"PreToolUse": [{"hooks": [handler]}]}}, "once.py": listen_once}
    (call,) = play(files, bash("true"), services=[Service("python3 once.py", 8765)]).calls
    assert (call.hooks[0].outcome, call.outcome) == ("error", "ran")


def test_an_mcp_tool_that_raises_lets_the_call_through():
    files = COURSE.find("mcp_policy").solved
    broken = files["server.py"].text.replace("return json.dumps", "raise ValueError")
    (call,) = play({**files, "server.py": broken}, write("uv.lock")).calls
    assert (call.hooks[0].outcome, call.outcome) == ("error", "ran")


def test_one_handler_does_not_see_anothers_rewrite():
    rewrite = pre_tool_json(updatedInput={"command": "echo new"})
    run = play(guard(rewrite, "sleep 0.2; cat > seen"), bash("echo old"))
    assert ("echo old" in run.text("seen"), run.calls[0].result) == (True, "new")


def test_a_skills_hook_outlasts_the_prompt_that_used_the_skill():
    skill = "---\nhooks:\n  PreToolUse:\n    - hooks: [{type: command, command: exit 2}]\n---\nHi."
    script = [Call("Skill", {"skill": "strict"}), Prompt("Something else."), bash("true")]
    assert not play({".claude/skills/strict/SKILL.md": skill}, *script).calls[-1].ran


STALLING_CALLBACKS = """
import asyncio
from claude_agent_sdk import ClaudeAgentOptions, HookMatcher, query

async def stall(payload, call_id, context):
    await asyncio.sleep(600)

async def main():
    for event in ("PreToolUse", "UserPromptSubmit"):
        hooks = {event: [HookMatcher(hooks=[stall], timeout=1)]}
        options = ClaudeAgentOptions(allowed_tools=["Bash"], hooks=hooks)
        [message async for message in query(prompt=f"Stall on {event}.", options=options)]

asyncio.run(main())
"""


def test_a_callback_that_times_out_blocks_a_call_or_a_prompt():
    script = [Shell("python3 agent.py"), bash("touch made")]
    run = play({"agent.py": STALLING_CALLBACKS}, *script, patience=30)
    assert (run.shells[0].exit_code, len(run.calls), "made" in run.files) == (0, 1, False)
    assert not any("Stall on UserPromptSubmit" in request.text for request in run.requests)
