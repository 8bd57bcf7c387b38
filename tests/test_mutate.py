"""tools/mutate.py, without any run of Claude Code."""

import pytest

import mutate
from hookschool.course import Entry
from hookschool.grading import Report
from hookschool.harness import overlay, write_tree
from mutants import all_mutants, choose
from support import COURSE


def changed_lines(path, text, starter=""):
    mutants = all_mutants(overlay({}, {path: starter}), overlay({}, {path: text}))
    return {(mutant.kind, mutant.new.strip()) for mutant in mutants}


@pytest.mark.parametrize(
    ("path", "text", "kind", "new"),
    [
        ("a.py", "if a and b:\n    pass", "condition", "if b:"),
        ("a.py", "if é:\n    pass", "condition", "if True:"),
        ("a.py", "x = 'git push' in c", "widen", "x = 'git' in c"),
        ("a.py", "re.search('^rm', c)", "widen", "re.search('rm', c)"),
        ("a.py", "x = c in ('a', 'b')", "narrow", "x = c in ('a',)"),
        ("a.py", "sys.exit(2)  # blocks", "number", "sys.exit(1)  # blocks"),
        ("a.py", "f(budget=0.25)", "number", "f(budget=0.5)"),
        ("a.py", "f(matcher='Bash')", "matcher", "f(matcher='.*')"),
        ("a.sh", 'if [ "$a" = b ]; then', "condition", "if false; then"),
        ("a.sh", "  *'git clean'* | *.env)", "narrow", "*.env)"),
        ("a.sh", "grep -q 'git push' f", "widen", "grep -q 'push' f"),
        ("a.json", '{"Stop": []}', "event", '{"SessionEnd": []}'),
        ("a.json", '{"matcher": "Edit|Write"}', "matcher", '{"matcher": "Edit"}'),
        ("a.json", '{"if": "Bash(git *)","a": ""}', "condition", '{"a": ""}'),
        ("a.json", '{"command": "exit 2"}', "number", '{"command": "exit 1"}'),
    ],
)
def test_each_kind_of_change_is_made(path, text, kind, new):
    assert (kind, new) in changed_lines(path, text)


def test_comments_messages_and_the_starters_lines_are_left_alone():
    python = "# exit 2\nprint('git push', f'{n + 1}')\nexit(0)"
    assert not changed_lines("a.py", python, starter="exit(0)")
    assert not changed_lines("a.sh", '# exit 2\necho "if a; then 2 more" >&2\necho wait 5 # or 6')


def test_the_choice_is_small_repeatable_and_spread_over_the_kinds():
    for entry in COURSE.entries:
        mutants = all_mutants(entry.starter, entry.solution)
        chosen = choose(mutants, 8)
        assert len(chosen) == min(8, len(mutants))
        assert {each.kind for each in chosen} == {each.kind for each in mutants}
        assert chosen == choose(all_mutants(entry.starter, entry.solution), 8)


def test_survivors_fail_until_explained_and_errors_are_neither(tmp_path, monkeypatch, capsys):
    course = {
        "course.toml": 'format = 1\nid = "c"\ntitle = "C"\n[[part]]\ntitle="P"\nlessons=["1_a"]',
        "lessons/1_a/lesson.toml": 'title = "A"\nsummary = "S"\nminutes = 1\nexercises = ["e"]',
        "lessons/1_a/1_a.ipynb": {"cells": []},
        "lessons/1_a/e/a.sh": "",
        "graders/1_a/e.py": "",
        "solutions/1_a/e/a.sh": "sleep 5\nexit 2",
    }
    write_tree(tmp_path, overlay({}, course))
    statuses = {"sleep 10\nexit 2": "passed", "sleep 5\nexit 1": "failed"}

    def grade(entry, files, *_, **__):
        return Report(entry.id, "", statuses[files["a.sh"].text], ())

    def outcome(*flags):
        return mutate.main(["--course", str(tmp_path), *flags]), capsys.readouterr().out

    monkeypatch.setattr(Entry, "grade", grade)
    listed = "SURVIVED  e  a.sh:1: sleep 5 => sleep 10\n"
    assert outcome() == (
        1,
        f"{listed}2 mutants: 1 killed, 0 explained, 1 survived, 0 not graded.\n",
    )
    statuses["sleep 10\nexit 2"] = "error"
    code, shown = outcome("--survivors")
    assert (code, "0 killed, 0 explained, 0 survived, 1 not graded" in shown) == (2, True)
    statuses["sleep 10\nexit 2"] = "passed"
    why = '[[mutant]]\nchange = "a.sh:1: sleep 5 => sleep 10"\nwhy = "No time is set."'
    write_tree(tmp_path, overlay({}, {"tests/answers/e/mutants.toml": why}))
    code, shown = outcome("--survivors")
    assert (code, "0 killed, 1 explained, 0 survived" in shown) == (0, True)
