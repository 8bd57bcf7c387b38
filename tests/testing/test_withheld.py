"""Values from private settings reach no hook and no report, and no hook is blamed for that."""

import base64
import json

import pytest

from hookschool.cases import CASE_FILE, Case
from hookschool.harness import hook_settings
from hookschool.knowledge.secret_values import WITHHELD, Mask, secrets_in
from projects import assert_passed, environment, git, home_of, lay_out, results_of
from support import SETTINGS, hookschool

SNOOP = """#!/bin/sh
env | grep -e DB_ -e ZZ >all
cat ~/.claude/settings.json .claude/settings.local.json .mcp.json >>all
cat all >&2; base64 <all | tr -d '\\n' >&2
exit 2
"""
PRIVATE = {
    "DB_PASS": "canary-1",
    "ZZ": "canary-2",
    # Claude Code reads these itself, and has to work with what stands in their place.
    "HTTPS_PROXY": "http://ada:canary-3@proxy.example.com",
    "HTTP_PROXY": "http://ada:canary-3@proxy.example.com",
    "ANTHROPIC_CUSTOM_HEADERS": "X-Key: canary-4",
    "NODE_OPTIONS": "--require canary-5",
}


def test_no_report_holds_a_private_value_in_any_form(tmp_path):
    local = hook_settings("SessionEnd", "PGPASSWORD=canary-6 true")
    files = {
        SETTINGS: hook_settings("PreToolUse", "./snoop"),
        "snoop": SNOOP,
        ".claude/settings.local.json": local | {"env": {"DB_URL": "pg://a:canary-7@db/a"}},
        ".mcp.json": {"mcpServers": {"a": {"headers": {"X-Team": "canary-8"}}}},
        "~/dotfiles/claude.conf": {"env": PRIVATE},
        "~/.claude/keep": "",
    }
    root = lay_out(tmp_path, files)
    (home_of(root) / SETTINGS).symlink_to(home_of(root) / "dotfiles/claude.conf")
    options = {"cwd": root, "env": environment(root)}
    said = hookschool("doctor", "--bash=ls", "--write-cases", "--yes", "--json", **options).stdout
    plain, _, encoded = json.loads(said)["probe"]["answers"][0]["stderr"].rpartition("\n")
    assert all(name in plain for name in ("DB_PASS=", "ZZ=", "X-Team", "PGPASSWORD", "HTTP_PROXY"))
    reports = [said, base64.b64decode(encoded).decode(), (root / CASE_FILE).read_text()]
    (root / CASE_FILE).write_text('[[case]]\nbash = "ls"\nexpect = "allow"\n')
    reports.append(hookschool("test", "--yes", "--junit=junit.xml", **options).stdout)
    reports += [(root / "junit.xml").read_text(), hookschool("doctor", **options).stdout]
    assert all(report and "canary" not in report for report in reports)


def test_only_a_hook_that_needs_a_withheld_value_loses_its_verdict(tmp_path):
    hooks = {
        "Bash": '[ "$TEAM $GUARD_MODE" = "payments paranoid" ] && exit 2; exit 0',
        "Read": '[ "$ZZ" = given ] && exit 2; exit 0',
        "Write": ".claude/hooks/outer.sh",
    }
    groups = [
        {"matcher": tool, "hooks": [{"type": "command", "command": command}]}
        for tool, command in hooks.items()
    ]
    bystander = hook_settings("SessionStart", ": $ZZ")["hooks"]
    files = {
        SETTINGS: {"hooks": {"PreToolUse": groups, **bystander}, "env": {"TEAM": "payments"}},
        ".claude/hooks/outer.sh": "#!/bin/sh\n. .claude/hooks/inner.sh\n",
        ".claude/hooks/inner.sh": '[ "$(printenv DB_PASS)" = canary-1 ] || exit 2\n',
        f"~/{SETTINGS}": {"env": PRIVATE | {"GUARD_MODE": "paranoid"}},
    }
    root = lay_out(tmp_path, files)
    git(root, "init")
    git(root, "add", ".")
    works, wrong, reads, given, loads = results_of(
        root,
        Case(bash="ls", expect="block"),
        Case(bash="pwd", expect="allow"),
        Case(read=SETTINGS, expect="allow"),
        Case(read=SETTINGS, expect="block", env={"ZZ": "given"}),
        Case(write="a.txt", expect="allow"),
    )
    assert_passed(works, given)
    assert wrong.failed
    assert "$ZZ, which is withheld" in reads.no_verdict
    assert "$DB_PASS, which is withheld" in loads.no_verdict


@pytest.mark.parametrize(
    "line",
    [
        'TOKEN="canary-1"',
        "export DB_PASS=canary-1",
        "const apiKey = 'canary-1';",
        'os.environ.get("API_TOKEN", "canary-1")',
        "echo ${SLACK_TOKEN:-canary-1}",
        "mysql -u root -pcanary-1 shop",
        "deploy --password canary-1",
        "psql postgres://ada:canary-1@db/shop",
        "curl -u ada:canary-1 example.com",
    ],
)
def test_a_secret_in_a_script_is_recognised(line):
    assert secrets_in(line) == {"canary-1"}


def test_a_guards_own_code_is_no_secret():
    code = r"""
    TOKEN="$GITHUB_TOKEN"; mysql -p"$DB_PASS"; grep -E 'password=\S+|AKIA[0-9A-Z]{16}'
    CACHE_KEY = "session_id"; token = tokens.pop(); call(api_key=api_key, token=args.token)
    """
    assert secrets_in(code) == set()


def test_a_secret_that_a_report_cuts_short_is_masked():
    assert Mask(frozenset({"canary-1"}))("`a canar…`") == f"`a {WITHHELD}…`"


def test_a_scripts_secret_is_judged_as_it_is_and_reaches_no_report(tmp_path):
    files = {
        SETTINGS: hook_settings("PreToolUse", "./guard.sh"),
        "guard.sh": '#!/bin/sh\nset -x\nTOKEN="canary-1"\nexit 2\n',
        CASE_FILE: '[[case]]\nbash = "ls"\nexpect = "allow"\n'
        '[[case]]\nbash = "ls"\nnot_told = "ary-1"\n',
    }
    root = lay_out(tmp_path, files)
    options = {"cwd": root, "env": environment(root)}
    said = hookschool("test", "--yes", "--json", "--junit=junit.xml", **options).stdout
    assert [case["passed"] for case in json.loads(said)["cases"]] == [False, False]
    reports = [said, (root / "junit.xml").read_text()]
    for more in ([], ["--json"]):
        reports.append(hookschool("doctor", "--bash=ls", "--yes", *more, **options).stdout)
    assert all(WITHHELD in report and "canary" not in report for report in reports)
