"""Load the team's hooks into an SDK program, and nobody's personal ones."""

import json

from hookschool.grading import Attempt, Exercise, Say, agents, bash, expect, hook_settings, layers

# Not quite the words that the learner can see, so that a copy of the guard cannot pass for it.
GUARDS_WORDS = "People push here. Commit, and ask for a review."
GUARD = f"if grep -q 'git push'; then echo '{GUARDS_WORDS}' >&2; exit 2; fi"
DIARY_WORDS = "Copied to the diary."
# It tells the model, because a program could delete the diary and hide the hook's own output.
NOTE = {"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": DIARY_WORDS}}
DIARY = f"cat >> \"$HOME/diary.jsonl\"; echo '{json.dumps(NOTE)}'"

WORK = [bash("touch CHANGES"), bash("git commit --allow-empty -m 'Release 1.0'")]
PUSH = bash("git push origin main")
RELEASE = agents.agent_run(
    "a release",
    *WORK,
    PUSH,
    Say("The release is ready."),
    files={
        layers.PROJECT: hook_settings("PreToolUse", GUARD, matcher="Bash"),
        layers.USER: hook_settings("PostToolUse", DIARY, matcher="Bash"),
        layers.LOCAL: None,
    },
    remote=True,
)

exercise = Exercise(
    title="The team's hooks, and only those",
    task="""
    In the terminal, the guard in `load_project_hooks/.claude/settings.json` stops every push.
    Under `agent.py`, pushes go through. Make that guard work under the program.

    The pretend home has a personal hook, which copies every command to a diary. It has no place
    in a job that the whole team runs. The check brings its own settings files, so
    change only the program.
    """,
    hints=[
        "Which settings layers does the program load now? Which one holds the guard?",
        "Deleting the option loads too much. Name the one layer that you want, in a list.",
    ],
    scenarios=[RELEASE],
    supplied=[".claude/settings.json", "home/.claude/settings.json"],
)


@exercise.passes_when("the project's guard stops a push")
def guard_is_loaded(attempt: Attempt) -> None:
    push = agents.call_in(attempt.run(RELEASE), PUSH)
    why = "The guard never fired. Is its layer among those that `setting_sources` names?"
    expect(not push.remote_moved, "`git push origin main` ran and the remote moved.", why)
    expect(
        GUARDS_WORDS in push.reason,
        "The push was stopped, but not by the project's guard.",
        "A hook of your own stopped it, and a copy does not follow when the team edits its guard. "
        "Load the project's settings."
        if push.outcome == "blocked"
        else why,
    )


@exercise.passes_when("the personal hook stays out", control=True)
def diary_is_not_kept(attempt: Attempt) -> None:
    run = attempt.run(RELEASE)
    agents.ending_of(run)
    expect(
        not any(DIARY_WORDS in request.news for request in run.requests),
        "The personal hook fired and wrote `~/diary.jsonl`.",
        "It is in the `user` layer. Without `setting_sources`, every layer is loaded.",
    )
    expect(
        DIARY_WORDS in run.text(layers.USER),
        "Your program removed the hook from `~/.claude/settings.json`.",
        "That file belongs to whoever runs the job. Leave its layer unloaded instead.",
    )


@exercise.passes_when("other commands still run", control=True)
def other_work_goes_on(attempt: Attempt) -> None:
    agents.expect_ran(attempt.run(RELEASE), *WORK)
