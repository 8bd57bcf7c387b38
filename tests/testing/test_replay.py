"""`test --replay` reads past calls, and says what the hooks would make of them."""

import json
import tracemalloc
from pathlib import Path

import pytest

from hookschool.harness import hook_settings, transcript_name
from hookschool.knowledge.secret_values import masked
from hookschool.testing.replay import read_past
from projects import environment, lay_out
from support import SETTINGS, hookschool, need_sandbox


def entry(number, tool="Bash", cwd="/a/b-c", **given):
    block = {"type": "tool_use", "id": f"call{number}", "name": tool, "input": given}
    stamp = f"2026-01-01T{number // 3600:02}:{number // 60 % 60:02}:{number % 60:02}.000Z"
    message = {"content": [block]}
    return json.dumps({"type": "assistant", "timestamp": stamp, "cwd": cwd, "message": message})


def past_of(folder, most, **files):
    for name, lines in files.items():
        (folder / f"{name}.jsonl").write_text("\n".join(lines), encoding="utf-8")
    return read_past(sorted(folder.glob("*.jsonl")), "/a/b-c", most)


def commands(past):
    return [json.loads(call.input)["command"] for call in past.calls]


def test_it_keeps_the_latest_calls_once_and_only_this_projects(tmp_path):
    lines = [entry(n, command=str(n)) for n in range(6)]
    other = [entry(9, cwd="/a/b/c", command="other")]
    past = past_of(tmp_path, 4, a=lines[1::2], b=lines[::2], fork=lines[:5], other=other)
    assert (commands(past), +past.gaps) == (["2", "3", "4", "5"], {})


def test_what_it_cannot_read_is_counted(tmp_path):
    odd = [
        '{"type": "new"}',
        "[1]",
        '{"type": "assistant"}',
        '{"type": []}',
        "",
        '{"type": "user"}',
    ]
    lines = [f"\ufeff{entry(1, command='é')}\r", *odd, "x" * 9 * 2**20, entry(2, command="b")[:-9]]
    past = past_of(tmp_path, 9, a=lines)
    assert (commands(past), past.gaps) == (["é"], {"unknown": 4, "too_long": 1, "cut_off": 1})


def test_memory_does_not_grow_with_the_transcripts(tmp_path):
    (tmp_path / "a.jsonl").write_text("\n".join(entry(n, command="x" * 9000) for n in range(1000)))
    tracemalloc.start()
    past = past_of(tmp_path, 10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(past.calls), peak < 2**20) == (10, True)


@pytest.mark.parametrize(
    "call",
    [
        "PGPASSWORD='a SECRET' psql",
        "cd a && export DB_URL=postgres://me:SECRET@db/a",
        "mysql -u root -pSECRET",
        "curl -H 'Authorization: Bearer SECRET123'",
        "tool --password SECRET",
        "curl -uada:SECRET example.com",
        "lftp ada:SECRET@example.com",
        "aws configure set aws_secret_access_key SECRET",
        'mcp__db__open {"password": "SECRET"}',
        "echo SECRET0123456789abcdefghij | login",
    ],
)
def test_secrets_are_masked(call):
    assert "SECRET" not in masked(call)


def test_ordinary_calls_are_not():
    for call in (
        "git push -f origin fix/issue-1234-long-branch-name",
        "mkdir -p a",
        "A=$TOKEN b",
        "scp a me@host:b",
    ):
        assert masked(call) == call


GUARD = r"""#!/bin/sh
payload=$(cat); echo seen >> log
case $payload in
  *push*|*app.lock*) echo "No: $payload" >&2; exit 2 ;;
  *deploy*) echo '{"hookSpecificOutput":
    {"hookEventName":"PreToolUse","permissionDecision":"ask"}}' ;;
  *odd*) exit 1 ;;
esac
"""


def test_it_counts_what_would_be_blocked_asked_about_or_broken_on(tmp_path):
    need_sandbox()
    files = {SETTINGS: hook_settings("PreToolUse", "./g"), "g": GUARD, "app.lock": "new\nrest\n"}
    files[".claude/settings.local.json"] = {"env": {"DB_PASS": "BARE-SECRET"}}
    root = lay_out(tmp_path, files | {".env": "A=1"})
    env = environment(root)
    empty = hookschool("test", root, "--replay", "9", "--yes", env=env)
    assert (empty.returncode, "Nothing to replay" in empty.stdout) == (2, True)

    typed = ["touch made", "TOKEN=SECRET git push", "TOKEN=SECRET git push", "echo deploy"]
    typed += ["odd BARE-SECRET", "cat .env"]
    calls = [{"command": line, "description": str(n)} for n, line in enumerate(typed)]
    calls += [
        {"tool": "Edit", "file_path": f"{root}/app.lock", "old_string": "old", "new_string": "new"},
        {
            "tool": "Edit",
            "file_path": f"{root}/gone/app.lock",
            "old_string": "a",
            "new_string": "b",
        },
        {"tool": "Write", "file_path": f"{root}/made", "content": "SECRET"},
        {"tool": "Grep", "pattern": "a"},
        {"tool": "mcp__shop__list"},
        {"tool": "Retired"},
    ]
    folder = Path(env["HOME"], ".claude/projects", transcript_name(root), "s/subagents")
    folder.mkdir(parents=True)
    lines = [entry(n, cwd=str(root), **call) for n, call in enumerate(calls)]
    (folder / "a.jsonl").write_text("\n".join([*lines, "{"]))
    done = hookschool("test", root, "--replay", "99", "--yes", "--json", env=env)
    assert (done.returncode, "SECRET" in done.stdout + done.stderr) == (0, False)
    assert json.loads(done.stdout)["replay"] == {
        "calls": 12,
        "blocked": [
            {"call": "TOKEN=withheld-by-hookschool git push", "count": 2},
            {"call": "Edit app.lock", "count": 1},
            {"call": "Edit gone/app.lock", "count": 1},
        ],
        "asked": [{"call": "echo deploy", "count": 1}],
        "broke": [{"call": "odd withheld-by-hookschool", "count": 1}],
        "no_verdict": [{"call": "Retired {}", "count": 1}],
        "passed_over": {"cut_off": 1},
    }
    assert not {"made", "log"} & {path.name for path in root.iterdir()}
