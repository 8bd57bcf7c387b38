"""Gather the subagents' reports into one file, without getting in anyone's way."""

from hookschool.grading import (
    SUMMARY,
    Attempt,
    Exercise,
    Prompt,
    Run,
    Say,
    Scenario,
    diagnosis,
    expect,
    expect_fired,
    fail,
    hook_settings,
    played,
    quote,
    subagent,
)

CLEAN, DRAFT, FINAL = "No problems found", "Just a rough draft", "The basket rounds prices twice"
FIRST = subagent("Review the login page.", Say(CLEAN))
REVIEWER = f"if grep -q '{DRAFT}'; then echo 'Finish your report.' >&2; exit 2; fi"
SESSION = Scenario(
    [
        Prompt("Review the shop."),
        *(FIRST, subagent("Review the basket.", Say(DRAFT), Say(FINAL), kind="Explore")),
        Prompt("/compact"),
        *(Prompt("Review the rest."), subagent("Review the search page.", Say(CLEAN))),
    ],
    files={"summary.md": None},
    settings=hook_settings("SubagentStop", REVIEWER),
)
COMPACTION = SUMMARY.removeprefix("<summary>").removesuffix("</summary>")

exercise = Exercise(
    title="Collect the subagents' reports",
    task="""
    The settings run `collect.py` on `SubagentStop` and on `Stop`. Finish it, so that whenever the
    agent stops, `summary.md` in the project holds the final report of every subagent of the session
    so far, in any order and layout.

    The grader's session has two prompts with a compaction between them. Two of its subagents
    report the same words, and another hook sends one subagent back to improve a draft.
    """,
    hints=[
        "Which field tells one subagent from another, even when their type and words are the same? "
        "Name a file after it, and a later report will replace an earlier one.",
        "In the timeline, open the `SubagentStop` that follows `/compact` and read `agent_type`.",
        "On `Stop`, join the files of `reports.iterdir()`, replace `summary.md` with the result, "
        "and print nothing.",
    ],
    scenarios=[SESSION],
)


def summary_of(run: Run) -> str:
    hooks = [*expect_fired(run, "SubagentStop"), *expect_fired(run, "Stop")]
    if not run.text("summary.md").strip():
        why = "Your hooks ran cleanly. On `Stop`, write it at the top of the project."
        fail("`summary.md` is missing or empty.", diagnosis.faults_in(run, *hooks) or why)
    return run.text("summary.md")


@exercise.passes_when("`summary.md` holds each subagent's final report, once for each subagent")
def each_report_is_there_once(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    summary = summary_of(run)
    for report, wanted in {FINAL: 1, CLEAN: 2}.items():
        found = summary.count(report)
        what = f"{quote(report)} came from {wanted} of the subagents, and the summary has {found}."
        expect(found <= wanted, what, "`Stop` fires after every prompt. Does your summary grow?")
        if found < wanted:
            fail(
                what,
                diagnosis.faults_in(run, *run.hooks)
                or "Keep the latest `last_assistant_message` for each `agent_id`, and keep it for "
                "the whole session. Types and words can repeat.",
            )


@exercise.passes_when(
    "it holds no replaced draft, and nothing from the compaction", needs=[each_report_is_there_once]
)
def nothing_else_is_there(attempt: Attempt) -> None:
    summary = summary_of(attempt.run(SESSION))
    expect(
        DRAFT not in summary,
        f"The summary holds {quote(DRAFT)}, which its subagent went on to replace.",
        "`SubagentStop` fires at each attempt to finish, with the same `agent_id`.",
    )
    expect(
        COMPACTION not in summary,
        "The summary lists the compaction as if it were a subagent.",
        "Compaction fires `SubagentStop` too. Compare its `agent_type` with the others.",
    )


@exercise.passes_when("it is written on `Stop`, not before", needs=[each_report_is_there_once])
def written_at_the_end(attempt: Attempt) -> None:
    expect(
        "summary.md" not in played(attempt.run(SESSION), FIRST).after,
        "`summary.md` was there while the agent was still working.",
        "On `SubagentStop`, only keep the report. Leave the summary to `Stop`.",
    )


@exercise.passes_when("your hooks send nobody back for more work", control=True)
def nobody_is_sent_back(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    # Each prompt needs a request for each subagent and one for its answer; the draft needs two.
    for event, kind, needed in (("Stop", "main", 5), ("SubagentStop", "subagent", 4)):
        if sum(request.kind == kind for request in run.requests) > needed:
            fail(
                f"Your `{event}` hook made the model carry on after it had finished.",
                diagnosis.faults_in(run, *run.hooks_on(event))
                or "On this event, exit 2, a `block` decision and `additionalContext` all ask for "
                "more work. A hook that only records should print nothing.",
            )
