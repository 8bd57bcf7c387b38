"""What lesson 4 says of Claude Code without showing it in a cell."""

import json

import pytest

from hookschool.harness import Prompt, Shell, bash, hook_settings
from hookschool.notebook.layers import FILES
from hookschool.project import why_off
from hookschool.project.project import Project
from support import SETTINGS, need_sandbox, play

LAYERS = [*FILES, "flag"]


def layered(layers, *script, **options):
    files = {FILES[name]: settings for name, settings in layers.items() if name in FILES}
    return play(files, *script or [bash("true")], settings=layers.get("flag", {}), **options)


def echoing(*words):
    return {
        name: hook_settings("PreToolUse", f"echo {word}")
        for name, word in zip(LAYERS, words, strict=True)
    }


def test_all_four_layers_run_and_an_identical_handler_runs_once():
    assert len(layered(echoing("a", "b", "c", "d")).hooks) == 4
    assert len(layered(echoing("a", "a", "a", "'a'")).hooks) == 2


@pytest.mark.parametrize("layer", LAYERS)
def test_disable_all_hooks_silences_every_layer_from_any(layer):
    layers = echoing("a", "b", "c", "d")
    layers[layer]["disableAllHooks"] = True
    assert layered(layers).hooks == ()


@pytest.mark.parametrize(
    ("true_in", "false_in", "fires"),
    [("project", "local", True), ("user", "project", False), ("user", "local", True)],
)
def test_which_false_lifts_which_true(true_in, false_in, fires):
    hooks = hook_settings("PreToolUse", "true")
    run = layered(
        {true_in: {**hooks, "disableAllHooks": True}, false_in: {"disableAllHooks": False}}
    )
    project = Project.of(run)
    assert bool(run.hooks) == fires
    assert (why_off(project, project.handlers[0]) is None) == fires


def test_single_values_go_managed_then_flag_then_local():
    need_sandbox(mounts=True)
    layers = {
        "local": {"env": dict.fromkeys("AB", "local")},
        "flag": {"env": dict.fromkeys("AB", "flag")},
    }
    run = layered(layers, bash("echo $A $B"), managed={"env": {"A": "managed"}})
    assert run.calls[0].result == "managed flag"


def test_an_administrator_can_allow_managed_hooks_only():
    need_sandbox(mounts=True)
    policy = {**hook_settings("PreToolUse", "echo managed"), "allowManagedHooksOnly": True}
    run = layered(echoing("a", "b", "c", "d"), managed=policy)
    assert [hook.stdout for hook in run.hooks] == ["managed\n"]


def test_an_edit_takes_effect_without_a_restart():
    new = json.dumps(hook_settings("PreToolUse", "exit 2"))
    waits = [bash("sleep 1")] * 12  # once the hook is in, these are blocked and take no time
    script = [bash("sleep 1"), Shell(f"cat > {SETTINGS}", new)]
    run = play({SETTINGS: {}}, *script, Prompt("Go on."), *waits)
    assert run.calls[-1].outcome == "blocked"


def test_the_repositorys_local_file_is_read_from_a_subfolder_and_has_the_last_word():
    files = {
        ".claude/settings.local.json": {"disableAllHooks": True},
        "pkg/.claude/settings.local.json": {"disableAllHooks": False},
        "pkg/.claude/settings.json": hook_settings("PreToolUse", "exit 2"),
    }
    run = play(files, bash("true"), start_in="pkg")
    assert [hook.disabled for hook in run.loaded] == [True]
    assert (run.calls[0].outcome, run.hooks) == ("ran", ())
