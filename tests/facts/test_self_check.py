"""Each answer of the self-check is what a run of its own set-up shows."""

from collections import Counter

import pytest
from markupsafe import Markup

from hookschool.course.self_check import FORMS, in_order
from hookschool.harness import Say, Shell, bash, combine, hook_settings, json_object
from hookschool.render.html import render
from support import COURSE, play

TOKENS_A_CENT = 10_000 / 3  # of input, at the scripted model's price
PROGRAM = """
import asyncio
from claude_agent_sdk import ClaudeAgentOptions, ResultMessage, query

async def main():
    options = ClaudeAgentOptions(allowed_tools=["Bash"], {options})
    try:
        async for message in query(prompt="Go.", options=options):
            if isinstance(message, ResultMessage):
                print("result")
    except Exception:
        print("raised")

asyncio.run(main())
"""
PUZZLES = {f"{idea.id}-{form}": idea.puzzles[form] for idea in COURSE.ideas for form in FORMS}


def run_of(puzzle):
    files = {name: f"{text}\n" for name, text in puzzle.files.items()}
    for hook in puzzle.hooks:
        name = hook.file.replace("~/", "home/")
        settings = hook_settings(hook.event, hook.command, matcher=hook.matcher)
        files[name] = combine(files.get(name, {}), settings)
    tokens = (round((puzzle.reply_cents or 1) * TOKENS_A_CENT), 0)
    script = [*(bash(command, tokens) for command in puzzle.commands), Say("Done.", tokens)]
    if puzzle.sdk_options:
        files["agent.py"] = PROGRAM.format(options=puzzle.sdk_options)
        script.insert(0, Shell("python3 agent.py"))
    return play(files, *script)


def holds(seen, run):
    sent, log = run.requests[-1].text, run.text("log")
    facts = {
        "outcome": run.calls[-1].outcome,
        "ran": sum(call.ran for call in run.calls),
        "turns": len(run.requests),
        "subtype": run.endings[-1].subtype,
        "cents": round(100 * run.endings[-1].cost),
        "printed": "".join(shell.stdout for shell in run.shells),
        "log": log,
        "lines": len(log.splitlines()),
        "log_exists": "log" in run.files,
        "log_is_json": bool(json_object(log)),
        "told": [word for word in seen.get("told", ()) if word in sent],
        "not_told": [word for word in seen.get("not_told", ()) if word not in sent],
    }
    return all(facts[key] == value for key, value in seen.items())


@pytest.mark.parametrize("puzzle", PUZZLES.values(), ids=PUZZLES)
def test_the_right_option_is_the_only_one_that_a_run_bears_out(puzzle):
    run = run_of(puzzle)
    assert (run.trouble, run.settings_errors) == (None, ())
    assert [each.text for each in puzzle.options if holds(each.seen, run)] == [puzzle.answer]


def test_the_learner_is_shown_all_of_the_set_up_that_is_run():
    for puzzle in PUZZLES.values():
        page = Markup(
            render("self_check_question.html", number=1, puzzle=puzzle).replace("<br>", " ")
        )
        hooks = [part for hook in puzzle.hooks for part in vars(hook).values()]
        files = [*puzzle.files, *puzzle.files.values()]
        cost = str(puzzle.reply_cents or "")
        for part in (*hooks, *files, *puzzle.commands, puzzle.sdk_options, cost):
            assert " ".join(part.split()) in page.striptags()


def test_a_position_in_one_form_tells_nothing_of_the_other():
    def place(idea, form):
        return [option.right for option in idea.puzzles[form].options].index(True)

    for form in FORMS:
        assert Counter(place(idea, form) for idea in COURSE.ideas) == {0: 4, 1: 4, 2: 4}
    shifts = Counter((place(idea, "after") - place(idea, "before")) % 3 for idea in COURSE.ideas)
    assert shifts == {1: 6, 2: 6}
    first, second = (in_order(COURSE.ideas, form) for form in FORMS)
    assert sorted(idea.id for idea in first) == sorted(idea.id for idea in second)
    pairs = list(zip(first, second, strict=True))
    assert all(one.id != other.id for one, other in pairs)
    assert sum(place(one, "before") == place(other, "after") for one, other in pairs) <= 4  # chance


def test_each_lesson_of_the_core_has_two_questions_or_more():
    asked = [lesson for lesson, ids in COURSE.ideas_by_lesson if len(ids) >= 2]
    assert asked == list(COURSE.parts[0].lessons)
