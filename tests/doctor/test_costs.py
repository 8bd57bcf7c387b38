"""What hooks cost, leaving one out, and the blocks of a first case file."""

import json
import tomllib

from hookschool.cases import CASE_FILE
from hookschool.harness import claude_binary, combine
from hookschool.testing.costs import Cost
from patients import wired
from support import SETTINGS, hookschool


def test_remarks_are_on_a_slow_hook_and_on_a_timeout_in_milliseconds(clinic):
    settings = combine(wired("true", timeout=5000), wired("false", timeout=3600))
    clinic.admit({SETTINGS: settings})
    hasty, patient = clinic.open().handlers
    assert ["write 5." in remark for remark in Cost(hasty).remarks()] == [True]
    assert not list(Cost(patient, seconds=[0.1, 0.1, 9]).remarks())
    assert [remark[:4] for remark in Cost(patient, seconds=[2]).remarks()] == ["Slow"]
    assert clinic.examine().exit_code == 0


def test_first_cases_hold_blocks_and_a_skipped_hook_never_runs(clinic):
    guard = wired("grep -q 'reset --hard' || exit 0; sleep 0.2; exit 2", "PreToolUse", "Bash")
    talker = wired("printf %03000d 7", "SessionStart", None)
    skipped = wired("echo deploy >&2; exit 1", "SessionStart", None)
    clinic.admit({SETTINGS: combine(combine(guard, talker), skipped)})
    options = ("--write-cases", "--skip", "deploy", "--claude", claude_binary(), "--yes", "--json")
    done = hookschool("doctor", clinic.root, *options)
    hooks = json.loads(done.stdout)["hooks"]
    assert [(hook["runs"], hook["characters_told"]) for hook in hooks] == [
        (1, 0),
        (2, 3000),
        (0, 0),
    ]
    assert (done.returncode, hooks[1]["remarks"][0][:9]) == (0, "Talkative")
    assert [hook["median_ms"] is None for hook in hooks] == [False, False, True]
    cases = tomllib.loads((clinic.root / CASE_FILE).read_text())["case"]
    assert [case["bash"] for case in cases if case.get("expect") == "block"] == ["git reset --hard"]
    assert hookschool("doctor", clinic.root, "--fire", "--skip", "nothing").returncode == 2
