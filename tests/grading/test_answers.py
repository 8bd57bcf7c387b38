"""What people type into answers.txt is read as they meant it, and a hedge is not read at all."""

import pytest

from hookschool.grading import Attempt, Failure, boundaries, choice, layers, read_answers, yes_or_no
from hookschool.harness import File


def typed(text, *names):
    form = "".join(f"{name}: ?\n" for name in names)
    files, starter = ({"answers.txt": File(each.encode())} for each in (text, form))
    return Attempt(files, starter, runner=None)


@pytest.mark.parametrize(
    "text",
    [
        "boundary: 4. output",
        "boundary: (4) Output accepted",
        "boundary: 4 - output, since the banner comes first",
        "Boundary 4: output",
        "1. boundary: output",
        "**Boundary:** `output`",
        "| boundary | output | a banner |",
        "boundary -> the output boundary",
        "boundary:\n\n  - output\n",
        "boundary: ?\noutput",
        "boundary: ? output",
        "boundary: ?\nboundary: output",
        "output",
        "boundary: output (settings, match and execution are fine)",
        "boundary: output, not execution",
        "boundary: output (the command ran)",
        "boundary: output (it is not settings or match)",
        "boundary: output (settings.json)",
        "boundary: output. The command ran, but exit 0 or 2 was not the issue.",
        "My notes\nboundary: output\nThe settings loaded without trouble.",
        "\N{BYTE ORDER MARK}boundary:\N{NO-BREAK SPACE}OUTPUT\r\n",
    ],
)
def test_a_boundary_is_read(text):
    assert boundaries.named_boundary(typed(text, "boundary")) == "output"


@pytest.mark.parametrize(
    "value",
    [
        "output or match",
        "output or something",
        "output/match",
        "output / match, hard to say",
        "output, match",
        "output match execution settings",
        "output and match are both broken",
        "output (or match, if the tool is wrong)",
        "output (match)",
        "output - maybe execution really",
        "output; it could also be the settings that fail",
        "output (if not, match)",
        "output\nmatch",
        "output\nboundary: match",
        "3. output",
        "3. output because of the banner",
        "4, 2",
        "output accepted, command ran",
        "output (or command ran)",
        "not output",
        "outputs",
        "?",
    ],
)
def test_a_hedge_or_another_word_is_refused(value):
    with pytest.raises(Failure):
        boundaries.named_boundary(typed(f"boundary: {value}", "boundary"))


@pytest.mark.parametrize(
    ("value", "meant"),
    [
        ("No (too late)", False),
        ("Yes, no prompt is sent", True),
        ("yes, and no request is made", True),
        ("no\N{EM DASH}it has already run", False),
        ("no it does not", False),
        ("5. Y", True),
        ("yes/no", None),
        ("yes and no", None),
        ("yes (no)", None),
        ("no idea", None),
        ("n/a", None),
        ("not sure", None),
    ],
)
def test_yes_or_no(value, meant):
    if meant is None:
        with pytest.raises(Failure, match="has to be one of"):
            yes_or_no({"Stop": value}, "Stop")
    else:
        assert yes_or_no({"Stop": value}, "Stop") is meant


def test_a_number_takes_a_remark_and_no_range():
    def number(value):
        return choice({"A": value}, "A", "0123", {"one": "1", "two": "2"})

    for value in ("2 (one from each file)", "two hooks, one each", "2 of 3", "2. One is merged."):
        assert number(value) == "2"
    for value in ("2-3", "2 to 3", "2.5", "2 or more", "22", "2 (3?)"):
        with pytest.raises(Failure):
            number(value)


def test_an_answer_runs_on_until_the_next_name():
    names = ("Stop", "quote", "surprise")
    attempt = typed("Stop: yes\nquote:\n  Stop: it goes\n  on.\nsurprise Pre Compact", *names)
    answers = read_answers(attempt, names)
    assert answers["quote"] == "Stop: it goes\non."
    assert choice(answers, "surprise", ["Stop", "PreCompact"]) == "PreCompact"


def test_an_empty_answer_does_not_borrow_the_next_one():
    with pytest.raises(Failure, match="no answer for `quote`"):
        read_answers(typed("quote:\nStop: yes", "quote", "Stop"), ["quote"])


def test_a_huge_file_is_refused():
    with pytest.raises(Failure, match="more than 20,000 characters"):
        read_answers(typed("A: 2\n" * 5000, "A"), ["A"])


@pytest.mark.parametrize(
    ("text", "file"),
    [
        ("~/.claude/settings.json (not .claude/settings.json)", layers.USER),
        ("home/.claude/settings.json, not the project's .claude/settings.json", layers.USER),
        ("1. the user file - the local one is innocent", layers.USER),
        (".claude/settings.json (in my home)", layers.USER),
        (".claude/settings.json (it applies to every user)", layers.PROJECT),
        ("~/.claude/settings.json or .claude/settings.json", None),
        ("~/.claude/settings.json (or maybe .claude/settings.local.json)", None),
        ("~/.claude/settings.json\n.claude/settings.json", None),
        ("user; local", None),
    ],
)
def test_a_settings_file_is_named_once(text, file):
    if file:
        assert layers.one_file_named(text) == file
    else:
        with pytest.raises(Failure, match="exactly one"):
            layers.one_file_named(text)
