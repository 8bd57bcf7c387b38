"""Dead hooks that the files alone give away, and working ones that look like them."""

import json
from functools import reduce
from importlib.resources import files as package_files

import pytest

from hookschool import harness
from hookschool.diagnosis import survey
from hookschool.harness import combine, hook_settings, overlay, write_tree
from hookschool.knowledge.events import COMMON_FIELDS, facts_of
from hookschool.project import Project, not_examined, open_project, why_off
from hookschool.project.reads import reads_in
from support import SETTINGS, need_program

HOOKS = '"$CLAUDE_PROJECT_DIR"/.claude/hooks'
PYTHON = "#!/usr/bin/env python3\nimport json, sys\nevent = json.load(sys.stdin)\n"
BASH = "#!/bin/bash\ninput=$(cat)\n"


def inline(command, event="PreToolUse", **fields):
    return {SETTINGS: hook_settings(event, command, **fields)}


def script(text, name="a.sh", event="PreToolUse", line="{}"):
    return {**inline(line.format(f"{HOOKS}/{name}"), event), f".claude/hooks/{name}": text}


def found_in(files):
    return survey(Project(overlay({}, files)))


DEAD = {
    "two rules": (inline(":", **{"if": "Bash(git *)|Bash(gh *)"}), "`if` rule does not match"),
    "python syntax": (script(f"{PYTHON}if event\n    pass\n", "a.py"), "syntax error"),
    "bash syntax": (script(f"{BASH}if true; then\n  exit 2\n"), "syntax error"),
    "inline syntax": (inline("if true; then exit 2"), "syntax error"),
    "variable": (inline('cat "$CLAUDE_TOOL_INPUT_FILE_PATH"'), "payload read from a variable"),
    "plugin root": (inline("${CLAUDE_PLUGIN_ROOT}/a.sh"), "variable is not set"),
    "made-up root": (inline("sh $WORKSPACE_DIR/a.sh"), "variable is not set"),
    "tool on Stop": (
        script(f"{PYTHON}event.get('tool_name')", "a.py", "Stop"),
        "wrong payload field",
    ),
    "near miss": (
        script(f"{PYTHON}event.get('user_prompt', '')", "a.py", "UserPromptSubmit"),
        "wrong payload field",
    ),
    "or true": (script(f"{BASH}exit 2", line="{} || true"), "exit code is swallowed"),
    "tee": (script(f"{BASH}exit 2", line="{} 2>&1 | tee log"), "exit code is swallowed"),
    "after and": (script(f"{BASH}exit 2", line="{} && echo ok; true"), "exit code is swallowed"),
    "settings at the root": (
        {"settings.json": hook_settings("Stop", f"{HOOKS}/a.sh"), ".claude/hooks/a.sh": BASH},
        "hooks in a file that is not read",
    ),
    "terminal": (inline("printf x > /dev/tty", "Notification"), "no terminal"),
    "matcher on a prompt": (inline(":", "UserPromptSubmit", matcher="ship"), "matcher is ignored"),
    "judge at the start": (
        {SETTINGS: {"hooks": {"SessionStart": [{"hooks": [{"type": "prompt", "prompt": "Hi"}]}]}}},
        "handler type cannot run here",
    ),
    "path not expanded": (
        {SETTINGS: {**hook_settings("Stop", ":"), "env": {"PATH": "bin:$PATH"}}},
        "variable is not expanded",
    ),
}
WORKING = {
    "bash by name": inline("bash -c '[[ -d src ]] || exit 2'"),
    "character class": inline("grep -q [[:alpha:]]; true"),
    "extended globs": script(f"{BASH}shopt -s extglob\ncase a in @(a|b)) ;; esac"),
    "newer python": script(f'{PYTHON}print(f"{{event["cwd"]}}")\n', "a.py"),
    "fallback": script(
        f"{PYTHON}event.get('user_prompt') or event['prompt']", "a.py", "UserPromptSubmit"
    ),
    "for many events": script(
        f"{PYTHON}event['hook_event_name'], event.get('tool_name')", "a.py", "Stop"
    ),
    "default": inline('"${CLAUDE_PLUGIN_ROOT:-/opt/kit}"/a.sh'),
    "fails closed": script(f"{BASH}exit 2", line="{} || exit 2"),
    "bar in quotes": script(f"{BASH}exit 2", line="{} 'rm|sudo' \"a;b\" c\\&"),
    "log after it": script(f"{BASH}exit 2", line="{} && echo allowed 2>&1 | tee log"),
    "in a condition": script(f"{BASH}exit 2", line="if {}; then :; else exit 2; fi"),
    "jq in a string": script(f"{BASH}echo 'a | jq .tool_name'", event="Stop"),
    "template for the home": {
        "settings.json": hook_settings("Stop", "~/.claude/hooks/a.sh", "afplay done.wav"),
        "hooks/a.sh": BASH,
    },
    "changes folder": {**script(BASH), **inline('cd "$CLAUDE_PROJECT_DIR" && .claude/hooks/a.sh')},
    "git root": {**script(BASH), **inline('"$(git rev-parse --show-toplevel)"/.claude/hooks/a.sh')},
}


@pytest.mark.parametrize("name", DEAD)
def test_a_dead_hook_gets_one_finding(name):
    files, kind = DEAD[name]
    assert [finding.kind for finding in found_in(files)] == [kind]


@pytest.mark.parametrize("name", WORKING)
def test_a_working_hook_gets_none(name):
    project = Project(overlay({}, WORKING[name]))
    assert (survey(project), [gap for gap in not_examined(project) if name != "default"]) == (
        [],
        [],
    )


@pytest.mark.parametrize(("folder", "variable"), [("", "CLAUDE_PROJECT_DIR"), ("home/", "HOME")])
def test_a_script_given_by_its_bare_name_needs_a_path_and_no_installing(folder, variable):
    findings = found_in({**inline("a.sh"), f"{folder}.claude/hooks/a.sh": BASH})
    assert f'"${variable}"/.claude/hooks/a.sh' in findings[0].fix
    assert not any("install" in finding.fix for finding in findings)


def test_bash_syntax_in_a_command_is_a_fault_where_sh_is_not_bash():
    need_program("dash")
    kinds = [finding.kind for finding in found_in(inline("[[ -d src ]] || exit 2"))]
    assert kinds == ["bash syntax run by sh"]


def test_javascript_is_parsed_as_either_kind_of_module():
    need_program("node")
    assert found_in(script("#!/usr/bin/env node\nimport fs from 'fs';\nawait 1;\n", "a.js")) == []
    (finding,) = found_in(script("#!/usr/bin/env node\nlet a = 1;\nlet = = 2;\n", "a.js"))
    assert finding.place == (".claude/hooks/a.js", 3)


def test_scripts_that_were_never_copied_home_are_one_finding():
    names = [f"{topic}/hook.sh" for topic in ("git", "lint", "log")]
    settings = hook_settings("Stop", *(f"~/.claude/hooks/{name}" for name in names))
    (finding,) = found_in({SETTINGS: settings, **{f".claude/hooks/{n}": BASH for n in names}})
    assert "The same goes for lines 12, 16." in finding.problem
    assert "`.claude/hooks/git/hook.sh`: copy it" in finding.fix


@pytest.mark.parametrize(("folder", "is_broken"), [("/code/my kit", True), ("/code/kit", False)])
def test_an_unquoted_plugin_root_is_a_fault_under_a_space_and_a_warning_elsewhere(
    folder, is_broken
):
    hooks = hook_settings("Stop", "bash ${CLAUDE_PLUGIN_ROOT}/a.sh || true")
    files = {".claude-plugin/plugin.json": {"name": "kit"}, "hooks/hooks.json": hooks, "a.sh": BASH}
    project = Project(overlay({}, files), root=folder)
    assert [each.kind for each in survey(project)] == ["unquoted project path"] * is_broken
    assert ["outside quotes" in gap for gap in not_examined(project)] == [True] * (not is_broken)


def test_deeply_nested_shell_is_read():
    nested = "\n".join(["{ " * 500] * 10 + ["jq .a"] + ["} " * 500] * 10)
    assert [read.path for read in reads_in(nested)] == [("a",)]


def test_a_script_that_cannot_be_followed_is_said():
    (gap,) = not_examined(Project(overlay({}, inline('sh "$(find-kit)/guard.sh"'))))
    assert "was not followed" in gap


@pytest.mark.parametrize(
    ("code", "paths"),
    [
        (f"{BASH}a=$(echo \"$input\" | jq -r '.a.b // .c // empty')", ["a.b", "c"]),
        (f'{BASH}jq -r .a <<<"$input"; jq .b rules.json; echo "$x" | jq .c', ["a"]),
        ("jq -r '.a | .b' | xargs ls", ["a"]),
        (f"{PYTHON}t = event.get('a', {{}})\nt['b'].get('c')\nother['d']", ["a", "a.b.c"]),
        (f"{PYTHON}event['a'] = 1\nrules = json.load(open('x'))\nrules['b']", []),
        ("const e = JSON.parse(fs.readFileSync(0, 'utf8'));\ne.a?.b.trim();", ["a.b"]),
    ],
)
def test_only_what_is_read_from_the_payload_counts(code, paths):
    assert sorted({".".join(read.path) for read in reads_in(code)}) == paths


def test_the_known_fields_cover_the_captured_payloads():
    captured = json.loads((package_files("hookschool.notebook") / "payloads.json").read_bytes())
    for event in captured:
        if (own := facts_of(event).fields) is not None:
            assert captured[event].keys() <= {*COMMON_FIELDS, *own}


@pytest.fixture
def opened(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)

    def open_with(files, **options):
        write_tree(tmp_path, overlay({}, files))
        return open_project(tmp_path / "shop", tmp_path / "managed", **options)

    return open_with


def test_programs_and_scripts_are_found_as_the_hook_finds_them(opened, tmp_path):
    commands = ("shop-lint --all", 'uv run --directory "$CLAUDE_PROJECT_DIR" tools/a.py')
    settings = {**hook_settings("Stop", *commands), "env": {"PATH": f"{tmp_path}/kit:/bin"}}
    files = {"kit/shop-lint": BASH, "kit/uv": BASH, "shop/tools/a.py": PYTHON}
    assert survey(opened({**files, f"shop/{SETTINGS}": settings}, ask=False)) == []


def test_values_and_matchers_are_judged_as_claude_code_does(opened):
    no_server = {"hooks": {"Stop": [{"hooks": [{"type": "mcp_tool", "tool": "check"}]}]}}
    matchers = ("(?i)bash", "Bash(", "(?<name>Bash)", "(?P<name>Bash)")
    shared = [no_server, *(hook_settings("PreToolUse", ":", matcher=each) for each in matchers)]
    project = opened(
        {
            f"home/{SETTINGS}": {**hook_settings("Stop", ":"), "permissions": {"defaultMode": "x"}},
            f"shop/{SETTINGS}": reduce(combine, shared),
            "shop/.claude/settings.local.json": combine(
                hook_settings("PreToolUse", ":", shell="zsh"), hook_settings("Stop", "true")
            ),
        }
    )
    assert [h.matcher for h in project.handlers if not why_off(project, h)] == ["(?<name>Bash)"]
    problems = [finding.problem for finding in survey(project)]
    assert [(each.split("`")[1], "whole file" in each) for each in problems] == [
        ("permissions.defaultMode", True),
        ("server", False),
        ("shell", True),
        ("(?i)bash", False),
        ("Bash(", False),
        ("(?P<name>Bash)", False),
    ]


def test_asking_claude_code_runs_nothing_of_the_project(opened, monkeypatch):

    runs, run = [], harness.run
    monkeypatch.setattr(harness, "run", lambda *given: runs.append(run(*given)) or runs[0])
    settings = hook_settings("SessionStart", "touch ran", statusMessage="Starting")
    opened({f"shop/{SETTINGS}": {**settings, "apiKeyHelper": "touch ran", "env": {"A": "b"}}})
    (asked,) = runs
    assert (asked.hooks, asked.loaded) == ((), ())
    assert len({file for file, _ in asked.settings_errors}) == 4
    assert not [name for name in asked.files if name.endswith("ran")]


def test_generated_code_is_not_searched_and_that_is_said():
    project = Project(overlay({}, script(BASH + ": x" * 100_000)))
    assert (survey(project), ["Lines over" in gap for gap in not_examined(project)]) == ([], [True])
