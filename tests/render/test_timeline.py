"""A run's picture says where a call was stopped and who heard what, with or without its styles."""

import re
from dataclasses import replace
from html import unescape

import pytest
from playwright.sync_api import sync_playwright

from hookschool.harness import Cut, Prompt, Say, Shell, User, bash, subagent
from hookschool.render.html import timeline_html
from hookschool.render.text import timeline_text
from support import guard, need_program, play

MARKUP = "<img src=x onerror=alert(1)>"
SCRIPTS = {
    "UserPromptSubmit": ("gate.sh", "grep -q password && { echo No passwords >&2; exit 2; }; true"),
    "PreToolUse": ("guard.sh", "grep -q push && { echo Ask first >&2; exit 2; }; echo lost words"),
    "PostToolUse": ("lint.sh", "echo lint failed >&2; exit 2"),
    "Stop": ("stop.sh", "[ -e once ] && exit 0; touch once; echo Run the tests >&2; exit 2"),
}


@pytest.fixture(scope="module")
def run():
    hooks = {
        event: [{"matcher": "Bash", "hooks": [{"type": "command", "command": f"sh {name}"}]}]
        for event, (name, _) in SCRIPTS.items()
    }
    return play(
        {".claude/settings.json": {"hooks": hooks}, **dict(SCRIPTS.values())},
        *(Prompt("my password"), Prompt(MARKUP), bash("git push")),
        *(subagent("Look", bash("echo seen")), Say("Done"), Say("Tested")),
    )


def lines(run):
    return [line.strip() for line in timeline_text(run).splitlines()]


def after(run, line, count):
    start = lines(run).index(line) + 1
    return lines(run)[start : start + count]


def test_a_blocked_call_never_reaches_the_tool(run):
    assert after(run, "model → Claude Code: Bash git push", 4) == [
        "Claude Code → guard.sh: PreToolUse",
        "guard.sh → Claude Code: exit 2",
        "Claude Code: ⊘ blocked by guard.sh (Bash did not run)",
        "Claude Code → model: result Ask first",
    ]


def test_a_dropped_prompt_never_reaches_the_model(run):
    rows = after(run, "user → Claude Code: prompt my password", 5)
    assert rows[2] == "Claude Code: ⊘ the prompt is dropped"
    assert [row.partition(":")[0] for row in rows if "No passwords" in row] == [
        "Claude Code → user"
    ]
    assert lines(run).count("Claude Code → model: passes the prompt on") == 1


def test_a_subagent_works_inside_the_call_that_started_it(run):
    assert after(run, "Claude Code → subagent: start a subagent", 10) == [
        "subagent → Claude Code: Bash echo seen",
        "Claude Code → guard.sh: PreToolUse",
        "guard.sh → Claude Code: exit 0 (nobody is shown its stdout)",
        "Claude Code → tool: run Bash",
        "tool → Claude Code: ✓ ran",
        "Claude Code → lint.sh: PostToolUse",
        "lint.sh → Claude Code: exit 2",
        "Claude Code → subagent: result seen",
        "Claude Code → subagent: message lint failed (stderr from lint.sh)",
        "subagent → Claude Code: ✓ ran",
    ]


def test_a_stop_hook_sends_the_model_back(run):
    assert after(run, "stop.sh → Claude Code: exit 2", 3) == [
        "Claude Code: ⊘ the model may not stop yet",
        "Claude Code → model: message Run the tests (stderr from stop.sh)",
        "model → user: reply Tested",
    ]


def test_a_result_is_not_drawn_to_a_model_that_was_never_sent_it(run):
    capped = replace(run, timeline=(replace(run.calls[0], told=""),))
    assert not [line for line in lines(capped) if "→ model" in line]
    assert "the turn ended before the model was sent it" in lines(capped)[-1]


def test_a_run_that_was_cut_short_says_so(run):
    stuck = replace(run.calls[0], outcome="unfinished")
    ended = replace(run, timeline=(stuck,), trouble="A hook hung.")
    assert lines(ended)[-2:] == ["Claude Code: … never finished", "! stopped (A hook hung.)"]


def test_without_styles_each_arrow_says_its_route(run):
    html = timeline_html(run)
    assert not re.search("<(img|style|script|svg)", html)
    words = " ".join(unescape(re.sub("<[^>]*>", "", html)).split())
    for route in ("guard.sh → Claude Code: exit 2", f"user → Claude Code: prompt {MARKUP}"):
        assert route in words


def test_a_hundred_calls_are_one_click_away_with_an_arrow_each(run):
    long = replace(run, timeline=(run.calls[0],) * 100)
    assert lines(long).count("model → guard.sh: Bash git push (⊘ blocked by a hook)") == 99
    html = timeline_html(long)
    assert re.match("<details[^>]*><summary[^>]*>Timeline of 100 calls: 100 blocked", html.strip())
    assert html.count("hook_event_name") == 100
    assert len(html) < 200_000
    assert timeline_text(long, opened=True).count("blocked by guard.sh") == 100


def test_a_timeline_says_who_approved_a_call_and_where_the_script_ended():
    run = play({}, bash("touch made"), bash("ls"), Cut(), allowed_tools=[], user=User())
    assert after(run, "Claude Code → user: may it run?", 3) == [
        "user → Claude Code: yes",
        "Claude Code → tool: run Bash",
        "tool → Claude Code: ✓ ran (the call or a hook changed made)",
    ]
    assert timeline_html(run).count("may it run?") == 1, "and it is drawn, with no hook's lane"
    assert lines(run)[-1] == "The script ends the session here."


def test_a_traceback_shows_only_the_learners_own_frames():
    files = {**guard("python3 hook.py"), "hook.py": "import json\njson.loads('x')\n"}
    text = timeline_text(play(files, bash("true")), opened=True)
    assert set(re.findall(r'File "(.*?)"', text)) == {"/sandbox/project/hook.py"}


def test_a_plain_command_has_no_lanes():
    html = timeline_html(play({}, Shell("echo hello")))
    assert "hello" in html
    assert "Claude Code" not in html


def test_arrows_join_their_lanes_and_open_by_keyboard_with_many_hooks(run):
    call = run.calls[0]
    others = [replace(call.hooks[0], command="x" * 300 + str(n), exit_code=0) for n in range(20)]
    crowded = replace(run, timeline=(replace(call, hooks=(*call.hooks, *others)),))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=need_program("chromium"))
        page = browser.new_page(viewport={"width": 480, "height": 900})
        for each in (run, crowded):
            page.set_content(timeline_html(each))
            edges = "all => all.map(each => each.getBoundingClientRect()).map(r => [r.x, r.right])"
            lanes = [left for left, _ in page.locator("[style*='bottom:0']").evaluate_all(edges)]
            arrows = page.locator("[style*='border-top:2px']").evaluate_all(edges)
            ends = [end for arrow in arrows for end in arrow]
            assert max(min(abs(end - lane) for lane in lanes) for end in ends) < 2
            assert page.evaluate("document.documentElement.scrollWidth") == 480
        for key in ("Tab", "Tab", "Space"):
            page.keyboard.press(key)
        assert page.get_by_text('"hook_event_name": "PreToolUse"').is_visible()
        browser.close()
