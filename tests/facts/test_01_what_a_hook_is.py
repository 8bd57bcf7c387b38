"""What lesson 1 says of Claude Code without showing it in a cell."""

from hookschool.harness import Say, Shell, bash, hook_settings, subagent
from support import guard, play


def test_only_a_settings_file_makes_a_hook():
    files = {
        ".claude/hooks/PreToolUse.sh": "#!/bin/sh\nexit 2\n",
        ".claude/hooks.json": hook_settings("PreToolUse", "exit 2"),
    }
    run = play(files, bash("true"))
    assert (run.loaded, run.hooks) == ((), ())


def test_what_each_way_of_steering_puts_in_the_context():
    files = {
        "CLAUDE.md": "Standing advice.",
        ".claude/skills/tidy/SKILL.md": "---\ndescription: Tidies things\n---\nThe long version.",
    }
    helper = subagent("Look around.", bash("echo a private step"), Say("The final report."))
    run = play(files, helper, settings={"permissions": {"deny": ["Bash(unheard-of *)"]}})
    first, last = (request.text for request in run.requests if request.kind == "main")
    assert "Standing advice." in first
    assert all(
        words in last for words in ("Standing advice.", "Tidies things", "The final report.")
    )
    assert not any(words in last for words in ("The long version.", "a private step", "unheard-of"))


def test_a_hook_runs_without_anyones_approval():
    assert "made" in play(guard("touch made"), bash("true"), allowed_tools=[]).files


def test_a_relative_script_path_breaks_after_cd():
    files = {**guard("./hook.sh"), "hook.sh": "#!/bin/sh\n", "app/main.py": ""}
    assert [hook.exit_code for hook in play(files, bash("cd app"), bash("true")).hooks] == [0, 127]


def test_an_unquoted_project_path_breaks_at_a_space_and_the_exec_form_does_not():
    line, script = "${CLAUDE_PROJECT_DIR}/hook.sh", {"hook.sh": "#!/bin/sh\n"}
    for fields, code in (({}, 127), ({"args": []}, 0)):
        run = play({**guard(line, **fields), **script}, bash("true"), project_name="my project")
        assert run.hooks[0].exit_code == code


def test_headless_and_the_sdk_run_the_hooks_of_a_folder_that_nobody_has_trusted():
    settings = hook_settings("SessionStart", "echo ran >> ran.txt")
    settings["permissions"] = {"allow": ["Bash(touch *)"]}  # counts only in a trusted folder
    program = (
        "import asyncio, claude_agent_sdk as sdk\n"
        "async def main(): [each async for each in sdk.query(prompt='Go.')]\n"
        "asyncio.run(main())\n"
    )
    files = {"home/stranger/.claude/settings.json": settings, "home/stranger/agent.py": program}
    starts = ["claude -p Go --setting-sources user", "claude -p Go", "python3 agent.py"]
    line = "cd ~/stranger; {} >&2; cat ran.txt; [ -e made ] || echo untrusted"
    steps = [(Shell(line.format(start)), bash("touch made")) for start in starts]
    run = play(files, *(step for pair in steps for step in pair))
    assert [shell.stdout.count("ran") for shell in run.shells] == [0, 1, 2]
    assert (len(run.requests), "untrusted" in run.shells[-1].stdout) == (6, True)
