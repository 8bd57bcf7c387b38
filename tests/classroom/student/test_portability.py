"""The causes that `submit` names because a grader's machine may differ."""

import pytest

from hookschool.classroom.student import portability
from hookschool.classroom.student.portability import cautions
from hookschool.harness import overlay
from support import COURSE, guard


@pytest.fixture(autouse=True)
def a_laptop(monkeypatch):
    installed = {"bash", "git", "jq", "rg", "node", "curl", "zsh", "rm", "grep"}
    monkeypatch.setattr(portability, "is_installed", installed.__contains__)
    return installed


def bash(text):
    return {"a.sh": f"#!/usr/bin/env bash\n{text}\n"}


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"a.sh": '#!/bin/sh\nif [[ "$x" = y ]]; then exit 2; fi'}, "`[[` under `sh`"),
        ({"a.sh": '\ufeff#!/bin/sh\r\ngrep x <<< "$y"\r\n'}, "`<<<` under `sh`"),
        ({"a.sh": "set -euo pipefail"}, "pipefail"),
        (guard("[[ -f x ]] || exit 2"), "`[[` under `sh`"),
        (bash("[[ -f x ]]") | guard('sh "$CLAUDE_PROJECT_DIR"/a.sh'), "`[[` under `sh`"),
        (bash('x="$(cat | rg push)"'), "runs `rg`"),
        (bash("if ! A=1 node x.js; then exit 2; fi"), "runs `node`"),
        ({"a": "#!/usr/bin/env zsh\n"}, "runs `zsh`"),
        ({"a.py": "#!/opt/homebrew/bin/python3\n"}, "runs `/opt/homebrew/bin/python3`"),
        (guard("/usr/local/bin/jq ."), "runs `/usr/local/bin/jq`"),
        ({"a.py": "from requests.auth import x"}, "imports `requests`"),
        ({"a.py": "import subprocess\nsubprocess.run(['curl', 'x'])"}, "runs `curl`"),
        (bash("sed -i '' s/a/b/ x"), "macOS"),
        (bash("true") | guard("./A.sh"), "letter case"),
    ],
)
def test_the_cause_is_named(files, words):
    (caution,) = cautions(overlay({}, files), {})
    assert words in caution


@pytest.mark.parametrize(
    "files",
    [
        bash('[[ "$x" =~ y ]] && jq . <<< "$x"'),
        bash("grep -E 'rg|node ' x; echo \"a; curl it\" # then; rg"),
        bash("case $x in\n  node|curl) exit 2;;\nesac\ncat <<EOF\nnode is banned\nEOF"),
        {"a.sh": "#!/bin/sh\ngrep '[[:space:]]' x # not [[ here"},
        {"a.sh": "[[ -f x ]]"} | guard("bash a.sh"),
        {"a.py": "import json, helper, claude_agent_sdk", "helper.py": "BANNED = ['curl']"},
        {"WHY.md": "I tried rg and [[ first.", "a.py": "def ("},
    ],
)
def test_a_look_alike_is_left_alone(files):
    assert cautions(overlay({}, files), {}) == []


def test_no_solution_gets_a_caution():
    assert [
        each for entry in COURSE.entries for each in cautions(entry.solved, entry.starter)
    ] == []


def test_a_student_without_jq_hears_that_graders_have_it(a_laptop):
    a_laptop.remove("jq")
    assert "which graders have" in cautions(overlay({}, bash("jq .")), {})[0]
