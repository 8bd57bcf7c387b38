"""Helpers that several test files share."""

import json
import os
import runpy
import shutil
import subprocess
import sys
from operator import itemgetter
from pathlib import Path

import psutil
import pytest

from hookschool.authoring import prove
from hookschool.course import load_course
from hookschool.harness import (
    Runner,
    Scenario,
    chosen_sandbox,
    hook_settings,
    overlay,
    run,
    write_tree,
)

REPO = Path(__file__).parents[1]
COURSE = load_course()
SETTINGS = ".claude/settings.json"
BACK_ENDS = ["seatbelt"] if sys.platform == "darwin" else ["bubblewrap", "landlock"]


def lacking(reason):
    if os.environ.get("CI"):
        pytest.fail(f"CI skips nothing: {reason}")
    pytest.skip(reason)


def need_program(name):
    return shutil.which(name) or lacking(f"{name} is not installed")


def need_sandbox(*, mounts=False):
    choice = chosen_sandbox()
    if not choice.is_whole or (mounts and not choice.sandbox.can_mount):
        lacking(f"this machine's sandbox is {choice.summary}")
    return choice.sandbox


def edit_file(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def proof_id(proof):
    return f"{proof.subject}-{proof.claim.replace(' ', '_')}"


def expect_proved(proof):
    (result,) = prove([proof])
    if result.status == "skipped":
        lacking(result.detail)
    if result.status != "passed":
        pytest.fail(f"{proof.subject}: {proof.claim}\n{result.detail}", pytrace=False)


def play(files, *script, **options):
    return run(files, Scenario(script, **options))


def guard(*commands, event="PreToolUse", **fields):
    """A project whose only content is these hook commands."""
    return {SETTINGS: hook_settings(event, *commands, **fields)}


def pre_tool_json(**fields):
    """A shell command that answers PreToolUse with these fields."""
    answer = {"hookSpecificOutput": {"hookEventName": "PreToolUse", **fields}}
    return f"echo '{json.dumps(answer)}'"


def grade(name, *changes, **runner_options):
    """Grade an exercise's starter with these changes laid over it."""
    entry = COURSE.find(name)
    with Runner(**runner_options) as runner:
        return entry.grade(overlay(entry.starter, *changes), runner, run_starter=True)


def solve(workspace, *names):
    for entry in COURSE.select(names):
        write_tree(workspace.root / entry.folder, entry.solution)


def with_python_grader(course):
    """The folder of `course new`, with its exercise's grader and hidden criteria in Python."""
    folder, written = course / "graders/01_secrets", REPO / "tests/course/python_graders"
    for place, name in ((folder, "no_env_reads"), (folder / "hidden", "hidden_no_env_reads")):
        (place / "no_env_reads.toml").unlink()
        (place / "no_env_reads.py").write_bytes((written / f"{name}.py").read_bytes())
    return course


def session_of(name):
    """The scenario in which an exercise's cases are played."""
    entry = COURSE.find(name)
    return entry.grade(entry.solved, Runner()).runs[0].scenario


def grader_names(name, *wanted):
    """Values from an exercise's grader."""
    return itemgetter(*wanted)(runpy.run_path(str(COURSE.find(name).grader_path)))


def running(command):
    processes = psutil.process_iter(["cmdline"])
    return [p for p in processes if p.info["cmdline"] == command.split()]


def hookschool(*args, **options):
    command = [sys.executable, "-m", "hookschool", *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def output_of(*command, **options):
    """Of a command that has to succeed."""
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
