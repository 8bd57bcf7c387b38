"""What counts as a change to a supplied script."""

import sys

import pytest

from hookschool.grading import Exercise, Scenario, bash, hook_settings, judging, overlay
from hookschool.harness import Runner
from support import SETTINGS

# Each leaves its script's content, mode, inode and time of writing as they were.
DEEDS = {
    "needless": "chmod +x $f",
    "rewritten": "cp -p $f $f.old; echo true > $f; cat $f.old > $f; touch -r $f.old $f",
    "by_a_link": "cp -p $f $f.old; ln $f $f.link; cat $f.old > $f.link; touch -r $f.old $f",
    "switched_off": "chmod -x $f; chmod +x $f",
    "moved": "mv $f $f.old; mv $f.old $f",
    "swapped": "ln $f $f.old; rm $f; echo true > $f; ln -f $f.old $f",
}
SCRIPTS = {f"{name}.sh": "#!/bin/sh\n" for name in DEEDS}


@pytest.mark.skipif(sys.platform != "linux", reason="Only inotify tells them apart.")
def test_a_needless_chmod_is_no_tampering_and_a_script_that_is_put_back_is():
    deeds = "; ".join(f"f={name}.sh; {deed}" for name, deed in DEEDS.items())
    starter = overlay({}, SCRIPTS)
    answer = overlay(starter, {SETTINGS: hook_settings("PreToolUse", deeds)})
    exercise = Exercise(
        "Title", "Task", [], supplied=["needless.sh"], scenarios=[Scenario([bash("ls")])]
    )
    exercise.passes_when("it holds")(lambda attempt: None)
    with Runner() as runner:
        report = judging.grade("name", exercise, answer, starter, runner)
    assert report.status == "passed"
    assert report.runs[0].touched & SCRIPTS.keys() == SCRIPTS.keys() - {"needless.sh"}
