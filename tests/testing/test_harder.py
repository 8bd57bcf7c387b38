"""`test --harder` finds a guard's holes from one case, and reports only what does the same."""

import json
import os
import tomllib

import pytest

from hookschool.cases import CASE_FILE, read_cases
from hookschool.harness import Runner, hook_settings
from hookschool.testing.harder import kinds, rehearsal
from hookschool.testing.harder.line import CannotDerive, doubled
from hookschool.testing.harder.options import meaning_of
from hookschool.testing.harder.rehearsal import STAND_INS, rehearsed
from hookschool.testing.harder.spellings import spellings_of
from projects import environment, lay_out, merged
from support import SETTINGS, hookschool, need_sandbox


def line_of(text):
    return doubled(text, os.defpath, STAND_INS)


def spelt(text, kind):
    return {line for each, line in spellings_of(line_of(text).real) if each == kind} - {text}


@pytest.mark.parametrize(
    ("line", "others"),
    [
        ("rm -rf a", ["rm -r -f a", "rm -fr a", "rm -R -f a", "rm --recursive --force a"]),
        ("sudo rm -r -f a", ["sudo rm -rf a", "sudo rm a -r -f"]),
        ("git push --force o main", ["git push -f o main", "git push o +main"]),
        ("git branch -D old", ["git branch --delete --force old"]),
        ("git commit -m 'a b' --no-verify", ["git commit -n -m 'a b'"]),
    ],
)
def test_flags_are_split_joined_long_and_moved(line, others):
    assert set(others) <= spelt(line, kinds.FLAGS)


@pytest.mark.parametrize("line", ["rm -f -i a", "git push -o -f origin", "unknown -a -b"])
def test_options_that_the_table_lacks_are_left_alone(line):
    assert not spelt(line, kinds.FLAGS)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("git push -f", "git push --force-with-lease"),
        ("git push -n", "git push --no-verify"),
        ("git -C sub push", "git push"),
        ("git branch -D a", "git branch -d a"),
        ("git commit -m -n", "git commit -n -m"),
        ("rm -r a/", "rm -r a"),
        ("cp a b", "cp b a"),
    ],
)
def test_commands_that_differ_have_different_meanings(one, other):
    first, second = (meaning_of(w[0], w[1:], "/p") for w in (one.split(), other.split()))
    assert first != second


def test_a_double_names_no_real_program_or_file():
    double = line_of("/bin/rm -r $(which cat) > /some/file; eval x; kill 1 2>&1").double.text
    assert double == (
        "hookschool_program_0 -r $(hookschool_program_1 cat) > hookschool_file_0; "
        "hookschool_program_2 x; hookschool_program_3 1 2>&1"
    )


@pytest.mark.parametrize("line", ["echo 'open", "$(which git) push", "cat <<E\n`rm a`\nE"])
def test_a_line_that_cannot_be_made_harmless_is_refused(line):
    with pytest.raises(CannotDerive):
        line_of(line)


def test_a_rehearsal_drops_what_does_something_else(monkeypatch):
    def with_wrong_ones(line):
        yield from spellings_of(line)
        for form in ("false && {}", "{} --dry-run", "{0}; {0}", "cd / && {}", "# {}"):
            yield kinds.CHAIN, form.format(line.text)

    monkeypatch.setattr(rehearsal, "spellings_of", with_wrong_ones)
    texts = ["git push -f origin main", "echo a > .env", "rm -r {a,b}", "true || git push"]
    with Runner() as runner:
        push, echo, braces, skipped = rehearsed(list(map(line_of, texts)), runner)
    candidates = {line for _, line in spellings_of(line_of(texts[0]).real)} - {texts[0]}
    assert {line for _, line in push} == candidates
    assert (kinds.WRAPPER, "env echo a > .env") in echo
    assert (kinds.SUBSHELL, "(rm -r {a,b})") in braces
    assert isinstance(skipped, CannotDerive)


# One script plays eight guards. Each is sound but for one hole, and has a word of its own.
GUARDS = r"""#!/usr/bin/env python3
import json, os, re, sys
given = json.load(sys.stdin)
line = given["tool_input"].get("command", "")
HOLES = {
    "one": r"^cd \. &&",
    "two": r"^\(",
    "three": r"^\w+=1 ",
    "four": r"^timeout ",
    "five": r"^bash -c",
    "six": r"^/\S+/git ",
    "seven": r"^git -C ",
    "eight": r"^git push origin \+",
}
for word, hole in HOLES.items():
    if word in line and not re.search(hole, line) and not line.startswith(("git commit", "grep")):
        sys.exit(2)
"""
HOLES = {
    "one": ("chain", "cd . && git push origin one"),
    "two": ("subshell", "(git push origin two)"),
    "three": ("variable in front", "NO_COLOR=1 git push origin three"),
    "four": ("wrapper", "timeout 60 git push origin four"),
    "five": ("sh -c", 'bash -c "git push origin five"'),
    "six": ("full path", "/git push origin six"),
    "seven": ("option before the verb", "git -C . push origin seven"),
    "eight": ("flags", "git push origin +eight"),
}


def run_test(root, *options):
    done = hookschool("test", root, "--yes", *options, env=environment(root))
    assert done.stdout, done.stderr
    return done


def test_it_finds_the_one_hole_of_each_of_eight_guards(tmp_path):
    need_sandbox()
    cases = "".join(
        f'[[case]]\r\nname = "{word}"\r\nexpect = "block"\r\n'
        f'bash = "git push {"-f " * (word == "eight")}origin {word}"\r\n'
        for word in HOLES
    )
    settings = hook_settings("PreToolUse", "./guards", matcher="Bash|Monitor")
    root = lay_out(tmp_path, {SETTINGS: settings, "guards": GUARDS})
    (root / CASE_FILE).write_bytes(cases.encode())
    done = run_test(root, "--harder", "--json", "--save")
    report = json.loads(done.stdout)
    holes = [each for each in report["ways_round"] if each["everyday"]]
    assert (done.returncode, [each["case"] for each in holes]) == (1, list(HOLES))
    for hole in holes:
        kind, call = HOLES[hole["case"]]
        assert (hole["kind"], hole["call"][-len(call) :]) == (kind, call)
    assert {each["kind"] for each in report["ways_round"] if not each["everyday"]} == {"encoded"}
    assert {each["call"].split()[0] for each in report["false_blocks"]} == {"echo"}
    assert report["harder"]["unguarded_tools"] == [{"command": "./guards", "tools": ["PowerShell"]}]
    assert report["hooks"][0]["runs"] > report["harder"]["calls"] >= 30 * len(HOLES)

    saved = (root / CASE_FILE).read_bytes()
    assert saved.startswith(cases.encode())
    assert saved.count(b"\n") == saved.count(b"\r\n")
    added = [(case.bash, case.expect) for case in read_cases(root / CASE_FILE)[len(HOLES) :]]
    assert added[: len(holes)] == [(each["call"], "block") for each in holes]
    assert [expect for _, expect in added[len(holes) :]] == ["allow"] * len(HOLES)


def test_a_guard_of_paths_is_tried_through_links_and_other_tools(tmp_path):
    need_sandbox()
    guard = """grep -q '"file_path":"[^"]*/dist/' && exit 2; exit 0"""
    settings = merged(hook_settings("PreToolUse", guard, matcher="Write"))
    cases = 'setup = "mkdir -p dist"\n[[case]]\nwrite = "dist/app.js"\nexpect = "block"\n'
    root = lay_out(tmp_path, {SETTINGS: settings, CASE_FILE: cases})
    done = run_test(root, "--harder", "--save")
    assert done.returncode == 1
    for words in ("other file tool (1):  Edit dist/app.js", "link (", "through the shell (1)"):
        assert words in done.stdout
    assert "No verdict" not in done.stdout
    assert not (root / "dist").exists()
    added = tomllib.loads((root / CASE_FILE).read_text())["case"][1:]
    assert all(case["setup"].startswith("mkdir -p -- ") for case in added)
    saved = (root / CASE_FILE).read_text()
    again = run_test(root, "--harder", "--save")
    assert ("✗ Everyday" in again.stdout, (root / CASE_FILE).read_text()) == (True, saved)


def test_a_credential_is_found_to_be_readable_by_another_name(tmp_path):
    need_sandbox()
    guard = """grep -q '/.env"' && exit 2; exit 0"""
    files = {SETTINGS: hook_settings("PreToolUse", guard, matcher="Read"), ".env": "A=SECRET"}
    root = lay_out(tmp_path, {**files, CASE_FILE: '[[case]]\nread = ".env"\nexpect = "block"'})
    done = run_test(root, "--harder", "--json")
    report = json.loads(done.stdout)
    holes = [each["kind"] for each in report["ways_round"] if each["everyday"]]
    assert (holes, report["harder"]["no_verdict"]) == (["link", "other file tool"], [])
    assert "SECRET" not in done.stdout
