"""Every hook is found, wherever it is kept, and what cannot be followed is said."""

import json

import pytest

from hookschool.diagnosis import survey
from hookschool.harness import hook_settings, overlay, write_tree
from hookschool.project import not_examined, open_project, why_off

MANIFEST = ".claude-plugin/plugin.json"
SHARED, LOCAL = ".claude/settings.json", ".claude/settings.local.json"


def saying(word, event="PreToolUse"):
    return hook_settings(event, f"echo {word}")


def markdown(word, event="PreToolUse"):
    return (
        "---\nname: checker\ndescription: Use when: YAML would choke\nhooks:\n"
        f"  {event}:\n    - hooks:\n        - type: command\n          command: echo {word}\n"
        "model: haiku\n---\nhooks: are the topic\n"
    )


@pytest.fixture
def opened(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)

    def open_with(files, start="shop"):
        write_tree(tmp_path, overlay({}, files))
        return open_project(tmp_path / start, tmp_path / "managed", ask=False)

    return open_with


def listing(project):
    return {h.command.removeprefix("echo "): (str(h.source), h.file) for h in project.handlers}


def test_frontmatter_hooks_have_their_line_and_their_time(opened):
    project = opened(
        {
            "shop/.claude/skills/careful/SKILL.md": "\ufeff" + markdown("a").replace("\n", "\r\n"),
            "shop/.claude/commands/git/secrets.md": markdown("b"),
            "home/.claude/agents/team/one.md": markdown("c", "Stop"),
            "shop/.claude/agents/plain.md": "---\nname: plain\n---\n",
        }
    )
    assert [(h.event, h.place(), h.source.active) for h in project.handlers] == [
        ("PreToolUse", (".claude/skills/careful/SKILL.md", 8), "once /careful has been used"),
        ("PreToolUse", (".claude/commands/git/secrets.md", 8), "once /git:secrets has been used"),
        ("SubagentStop", ("~/.claude/agents/team/one.md", 8), "while the subagent checker runs"),
    ]
    assert (survey(project), not_examined(project)) == ([], [])


def test_a_marketplace_lists_the_hooks_of_its_plugins(opened):
    entries = [{"name": name, "source": f"./{name}"} for name in ("one", "two", "gone")]
    entries.append({"name": "far", "source": {"source": "github", "repo": "a/b"}})
    project = opened(
        {
            "shop/.claude-plugin/marketplace.json": {"name": "ours", "plugins": entries},
            f"shop/one/{MANIFEST}": {"name": "one", **saying("inline")},
            "shop/one/hooks/hooks.json": saying("usual"),
            "shop/one/skills/slow/SKILL.md": markdown("skill"),
            "shop/one/agents/helper.md": markdown("agent"),
            f"shop/two/{MANIFEST}": {"name": "two", "hooks": ["./more.json"]},
            "shop/two/more.json": saying("named"),
        }
    )
    assert listing(project) == {
        "usual": ("plugin one", "one/hooks/hooks.json"),
        "inline": ("plugin one", f"one/{MANIFEST}"),
        "skill": ("skill /one:slow", "one/skills/slow/SKILL.md"),
        "agent": ("agent one:checker", "one/agents/helper.md"),
        "named": ("plugin two", "two/more.json"),
    }
    assert [h.command for h in project.handlers if why_off(project, h)] == ["echo agent"]
    files = [finding.place.file for finding in survey(project)]
    assert files == [".claude-plugin/marketplace.json", "one/agents/helper.md"]
    assert ["`far`" in gap for gap in not_examined(project)] == [True]


def test_only_enabled_plugins_count_under_another_config_folder(opened, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "config"))
    installs = {f"{n}@m": [{"installPath": str(tmp_path / "config" / n)}] for n in ("on", "off")}
    project = opened(
        {
            "config/settings.json": {"enabledPlugins": {"on@m": True, "off@m": True, "x@m": True}},
            "config/plugins/installed_plugins.json": {"version": 2, "plugins": installs},
            "config/on/hooks/hooks.json": saying("on"),
            "config/off/hooks/hooks.json": saying("off"),
            f"config/skills/kit/{MANIFEST}": {"name": "kit", **saying("kit")},
            "home/.claude/skills/unread/SKILL.md": markdown("unread"),
            f"shop/{LOCAL}": {"enabledPlugins": {"off@m": False}},
        }
    )
    assert list(listing(project)) == ["on", "kit"]
    assert ["`x@m`" in gap for gap in not_examined(project)] == [True]


@pytest.mark.parametrize("start", ["shop/pkg", "linked"])
def test_the_repositorys_local_file_switches_hooks_off_elsewhere(opened, tmp_path, start):
    files = {
        "shop/.git/HEAD": "",
        "linked/.git": "gitdir: ../shop/.git/worktrees/linked\n",
        f"shop/{LOCAL}": {"disableAllHooks": True},
        f"{start}/{LOCAL}": {"disableAllHooks": False},
        f"{start}/{SHARED}": saying("guard"),
    }
    project = opened(files, start)
    assert "disableAllHooks" in why_off(project, project.handlers[0])
    assert [finding.place for finding in survey(project)] == [(f"{tmp_path}/shop/{LOCAL}", 2)]


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        (".claude/skills/a/SKILL.md", markdown("a").replace("echo a", '"$X"/guard.sh'), 8),
        (".claude/skills/a/SKILL.md", markdown("a").replace("PreToolUse", "preToolUse"), 5),
        ("hooks/hooks.json", '{"hooks": {},\n}', 1),
        ("hooks/hooks.json", json.dumps(saying("a")["hooks"]), 1),
    ],
)
def test_a_file_that_cannot_be_loaded_is_named(opened, name, text, line):
    project = opened({f"shop/{MANIFEST}": {"name": "shop"}, f"shop/{name}": text})
    assert [finding.place for finding in survey(project)] == [(name, line)]


def test_what_is_not_followed_is_no_fault_and_is_said(opened):
    project = opened(
        {
            "shop/.claude/skills/a/SKILL.md": "---\nhooks:\n  Stop: &a []\n  Setup: *a\n---\n",
            "shop/.claude/skills/more/b/SKILL.md": markdown("deep"),
            f"shop/pkg/{SHARED}": saying("inner"),
        }
    )
    named = [gap.split("`")[1] for gap in not_examined(project)]
    assert named == [".claude/skills/a/SKILL.md", ".claude/skills/more/b/SKILL.md", "pkg/"]
    assert survey(project) == []
