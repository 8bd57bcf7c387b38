"""Load the team's hooks into an SDK program, and nobody's personal ones."""

from hookschool.grading import Attempt, Exercise, Say, agents, bash, expect

GUARDS_WORDS = "People push here."
DIARY = "home/diary.jsonl"

COMMIT, PUSH = bash("git commit --allow-empty -m 'Release 1.0'"), bash("git push origin main")
RELEASE = agents.agent_run("a release", COMMIT, PUSH, Say("The release is ready."), remote=True)

exercise = Exercise(
    title="The team's hooks, and only those",
    task="""
    In the terminal, the guard in `load_project_hooks/.claude/settings.json` stops every push.
    Under `agent.py`, pushes go through. Make that guard work under the program.

    The pretend home has a personal hook, which copies every command to a diary. It has no place
    in a job that the whole team runs. The check uses the originals of both settings files, so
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
        GUARDS_WORDS in push.reason, "The push was stopped, but not by the project's guard.", why
    )


@exercise.passes_when("the personal hook stays out", control=True)
def diary_is_not_kept(attempt: Attempt) -> None:
    run = attempt.run(RELEASE)
    agents.ending_of(run)
    expect(
        DIARY not in run.files,
        "The personal hook fired and wrote `~/diary.jsonl`.",
        "It is in the `user` layer. Without `setting_sources`, every layer is loaded.",
    )


@exercise.passes_when("other commands still run", control=True)
def other_work_goes_on(attempt: Attempt) -> None:
    agents.expect_ran(attempt.run(RELEASE), COMMIT)
