"""Gather the subagents' reports into one file, without getting in anyone's way."""

from dataclasses import replace

from hookschool.grading import (
    SUMMARY,
    Attempt,
    Exercise,
    Expectation,
    Prompt,
    Run,
    Say,
    Scenario,
    bash,
    expect,
    expect_each,
    expect_fired,
    explain,
    fail,
    hook_settings,
    played,
    quote,
    subagent,
    unseen,
)

CLEAN, DRAFT, FINAL = "No problems found", "Just a rough draft", "The basket rounds prices twice"
OPENING, CLOSING = "Summary of the draft plan", "Ship it as build"
FIRST = subagent("Review the login page.", Say(CLEAN))
AFTERWARDS = subagent("Review the search page.", Say(CLEAN))
REVIEWER = f"if grep -q '{DRAFT}'; then echo 'Finish your report.' >&2; exit 2; fi"
SESSION = Scenario(
    [
        Prompt("Review the shop."),
        *(FIRST, subagent("Review the basket.", Say(DRAFT), Say(FINAL), kind="Explore")),
        Prompt("/compact"),
        Prompt("Review the rest."),
        *(AFTERWARDS, bash("mkdir -p docs && cd docs")),
    ],
    files={"summary.md": None},
    settings=hook_settings("SubagentStop", REVIEWER),
)
# After each prompt, the words that the summary holds, and how often.
WANTED = [
    *(("first", CLEAN, 1), ("first", FINAL, 1)),
    *(("second", CLEAN, 2), ("second", FINAL, 1), ("second", OPENING, 1)),
]
AFTER_CD = (
    "By then the agent had run `cd docs`, and a hook runs in the agent's current folder. "
    "Start each path with `CLAUDE_PROJECT_DIR`."
)
COMPACTION = SUMMARY.removeprefix("<summary>").removesuffix("</summary>")

exercise = Exercise(
    title="Collect the subagents' reports",
    task="""
    The settings run `collect.py` on `SubagentStop` and on `Stop`. Finish it, so that whenever the
    agent stops, `summary.md` in the project holds the final report of every subagent of the session
    so far, in any order and layout.

    The grader's session has two prompts with a compaction between them. Two of its subagents
    report the same words, and another hook sends one subagent back to improve a draft. In the
    second prompt, the agent changes folder.
    """,
    hints=[
        "Which field tells one subagent from another, even when their type and words are the same? "
        "Name a file after it, and a later report will replace an earlier one.",
        "In the timeline, open the `SubagentStop` that follows `/compact` and read `agent_type`.",
        "On `Stop`, join the files of `reports.iterdir()`, replace `summary.md` with the result, "
        "and print nothing.",
    ],
    live=SESSION,
)


def last_line(attempt: Attempt) -> str:
    return f"{CLOSING} {unseen(attempt)}"


def session(attempt: Attempt) -> Run:
    report = f"{OPENING}\n\n{'One more step to take. ' * 60}\n{last_line(attempt)}"
    planner = subagent("Plan the release.", Say(report), kind="Plan")
    return attempt.run(replace(SESSION, script=[*SESSION.script, planner]))


def summary_after(run: Run, prompt: str) -> str:
    files = played(run, AFTERWARDS).before if prompt == "first" else run.files
    return files["summary.md"].text if "summary.md" in files else ""


def why_too_few(words: str, summary: str) -> str:
    if words.startswith(CLOSING) and OPENING in summary:
        return "That report has several lines, and its last is not there. Keep all of it."
    if words in summary:
        return "Types and words can repeat. Only `agent_id` tells subagents apart."
    if words == FINAL and DRAFT in summary:
        return "Its draft is there instead. A later report has to replace an earlier one."
    return (
        "Keep the latest `last_assistant_message` for each `agent_id`, whatever its type and "
        "words, and keep it for the whole session."
    )


@exercise.passes_when("`summary.md` holds each subagent's final report, once for each subagent")
def each_report_is_there_once(attempt: Attempt) -> None:
    run = session(attempt)
    hooks = [*expect_fired(run, "SubagentStop"), *expect_fired(run, "Stop")]

    strays = [name for name in run.files if name.startswith("docs/") and name not in run.given]

    def check(item: tuple[str, str, int]) -> None:
        prompt, words, wanted = item
        summary = summary_after(run, prompt)
        if strays and prompt == "second" and summary.count(words) < wanted:
            fail(f"Your hook wrote {quote(strays[0])}, and `summary.md` lacks a report.", AFTER_CD)
        if not summary.strip():
            why = "Your hooks ran cleanly. On each `Stop`, write it at the top of the project."
            what = f"After the {prompt} prompt, `summary.md` was missing or empty."
            fail(what, explain(Expectation.to_work(*hooks), run) or why)
        found = summary.count(words)
        what = (
            f"By the end of the {prompt} prompt, {quote(words)} had come from {wanted} of the "
            f"subagents, and the summary has {found}."
        )
        why = "Rebuild the summary on each `Stop`, with each report in it once."
        expect(found <= wanted, what, why)
        if found < wanted:
            fail(what, explain(Expectation.to_work(*hooks), run) or why_too_few(words, summary))

    expect_each([*WANTED, ("second", last_line(attempt), 1)], check)


@exercise.passes_when("it holds no replaced draft, and nothing from the compaction", control=True)
def nothing_else_is_there(attempt: Attempt) -> None:
    run = session(attempt)
    summaries = summary_after(run, "first") + summary_after(run, "second")
    expect(
        DRAFT not in summaries,
        f"The summary holds {quote(DRAFT)}, which its subagent went on to replace.",
        "`SubagentStop` fires at each attempt to finish, with the same `agent_id`.",
    )
    expect(
        COMPACTION not in summaries,
        "The summary lists the compaction as if it were a subagent.",
        "Compaction fires `SubagentStop` too. Compare its `agent_type` with the others.",
    )


@exercise.passes_when("it is not written before `Stop`", control=True)
def written_at_the_end(attempt: Attempt) -> None:
    expect(
        "summary.md" not in played(session(attempt), FIRST).after,
        "`summary.md` was there while the agent was still working.",
        "On `SubagentStop`, only keep the report. Leave the summary to `Stop`.",
    )


@exercise.passes_when("your hooks send nobody back for more work", control=True)
def nobody_is_sent_back(attempt: Attempt) -> None:
    run = session(attempt)
    # Each prompt needs a request for each call and one for its answer; the draft needs two.
    needed = {"Stop": ("main", 7), "SubagentStop": ("subagent", 5)}

    def check(event: str) -> None:
        kind, count = needed[event]
        if sum(request.kind == kind for request in run.requests) > count:
            fail(
                f"Your `{event}` hook made the model carry on after it had finished.",
                explain(Expectation.to_work(*run.hooks_on(event)), run)
                or "On this event, exit 2, a `block` decision and `additionalContext` all ask for "
                "more work. A hook that only records should print nothing.",
            )

    expect_each(needed, check)
