"""Did the settings load, and are their hooks switched on?"""

import json
import posixpath
import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import combinations
from typing import Any

from hookschool.diagnosis.rule import (
    JOBS,
    SCRIPT,
    START_SCRIPT,
    SURVEY,
    Example,
    Fault,
    Stage,
    handler_rule,
    project_rule,
    scene_rule,
)
from hookschool.diagnosis.scene import Listed, Scene
from hookschool.harness import EVERYDAY_TOOLS, File, hook_settings
from hookschool.knowledge.events import EVENTS
from hookschool.project import Handler, Place, Project, covers, quote, why_off
from hookschool.project.layout import LOCAL, SHARED
from hookschool.project.located import Located, line_of, objects_in, parse_located
from hookschool.project.scripts import script_at, script_of, words_of
from hookschool.project.switches import is_a_plugins_agent, lacks_a_model, switch_for

_NOT_READ = "hooks in a file that is not read"
_A_HOOK = hook_settings("Stop", "echo done")
_A_PLUGIN = {".claude-plugin/plugin.json": {"name": "kit"}}
_IN_YAML = "---\nhooks:\n  Stop: [{hooks: [{type: command, command: ':'}]}]\n---\n"


@project_rule(
    "settings file is not valid JSON", "settings", Stage.LOAD, Example(":", files={LOCAL: "{,}"})
)
def not_json(project: Project) -> Iterator[Fault]:
    unparsed = [name for name in project.settings_names if name not in project.settings]
    for name in dict.fromkeys([*unparsed, *project.extensions.unparsed]):
        if project.files[name].text.strip():
            line, problem, fix = _why_not_json(project.files[name])
            problem = f"`{name}` {problem}, so Claude Code skips the whole file and carries on."
            yield Fault(Place(name, line), problem, fix)


def _why_not_json(file: File) -> tuple[int, str, str]:
    if b"\0" in file.data:
        return 1, "is not saved as UTF-8", "Save it again as UTF-8."
    try:
        parse_located(file.text)
    except RecursionError:
        return 1, "is nested too deeply to read", "Look for brackets that never close."
    except json.JSONDecodeError as error:
        line, cause, fix = _syntax_error(error)
        return line, f"is not valid JSON ({cause})", fix
    return 1, "is not a JSON object", "It has to start with `{` and end with `}`."


def _syntax_error(error: json.JSONDecodeError) -> tuple[int, str, str]:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :].lstrip()
    if (before.endswith(",") and after[:1] in ("}", "]")) or re.match(r",\s*[}\]]", after):
        line = before.count("\n") + 1
        return line, "a trailing comma", "JSON allows no comma before a closing `}` or `]`."
    if after.startswith(("//", "/*", "#")):
        return error.lineno, "a comment", "JSON has no comments. Remove it."
    if after.startswith(("'", "“", "”")):
        return error.lineno, "the wrong kind of quote", 'JSON strings take plain `"` quotes.'
    if before.endswith('"') and after.startswith("$"):
        return error.lineno, "a quote inside a string", 'Inside a JSON string, write `\\"`.'
    if error.msg == "Extra data":
        return error.lineno, "text after the closing `}`", "A settings file is one object."
    return error.lineno, error.msg.lower(), "Check the commas, quotes and brackets just before."


@project_rule(
    "hook entry has the wrong shape", "settings", Stage.LOAD, Example(":", entry={"timeout": "5"})
)
def wrong_shape(project: Project) -> Iterator[Fault]:
    for name, document in project.documents.items():
        for flaw in project.flaws[name]:
            cost = "the whole file" if flaw.lost is document.top else "it"
            problem = f"{flaw.problem}, so Claude Code skips {cost}."
            yield Fault(Place(name, flaw.line), problem, flaw.fix)


@project_rule(
    "key given twice in settings",
    "settings",
    Stage.LOAD,
    Example(":", files={LOCAL: '{"hooks": {"Stop": [], "Stop": []}}'}),
)
def repeated_key(project: Project) -> Iterator[Fault]:
    for name, document in project.documents.items():
        top = document.top
        for holder in (top, *_objects_under(top.get("hooks"))):
            for key in holder.repeated:
                if (holder is not top or key == "hooks") and not key.startswith(("_", "/")):
                    problem = (
                        f"{quote(key)} appears twice in one object, and only the last one counts."
                    )
                    yield Fault(Place(name, holder.lines[key]), problem, "Merge the two into one.")


def _objects_under(value: Any) -> Iterator[Located]:
    if isinstance(value, Located):
        yield value
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from _objects_under(item)


@project_rule("misspelt event name", "settings", Stage.LOAD, Example(":", event="preToolUse"))
def unknown_event(project: Project) -> Iterator[Fault]:
    by_lower_case = {known.lower(): known for known in EVENTS}
    for name, document in project.documents.items():
        events = document.top.get("hooks")
        for event, groups in events.items() if isinstance(events, Located) else ():
            if event not in EVENTS and (objects_in(groups) or isinstance(groups, Located)):
                close = get_close_matches(event.lower(), by_lower_case, n=1)
                guess = f"Did you mean `{by_lower_case[close[0]]}`? " if close else ""
                yield Fault(
                    Place(name, document.top["hooks"].lines[event]),
                    f"{quote(event)} is not an event, so Claude Code drops the hooks under it.",
                    f"{guess}Event names are case-sensitive.",
                )


@project_rule(
    "frontmatter is not valid",
    "settings",
    Stage.LOAD,
    Example(":", files={".claude/agents/a.md": "---\nhooks:\n  Stop: [\n---\n"}),
)
def bad_frontmatter(project: Project) -> Iterator[Fault]:
    for place, error in project.extensions.bad_yaml.items():
        problem = f"The `hooks` at the top of this file cannot be read as YAML: {error}."
        yield Fault(place, problem, "Check the indentation, and put each command in single quotes.")


@project_rule(
    "plugin file not found",
    "settings",
    Stage.LOAD,
    Example(":", files={".claude-plugin/plugin.json": {"name": "kit", "hooks": "./gone.json"}}),
)
def missing_plugin_file(project: Project) -> Iterator[Fault]:
    for place, path in project.extensions.missing.items():
        problem = f"There is no {quote(path)}, so no hooks are loaded from it."
        yield Fault(place, problem, "Correct the path.")


@project_rule(
    "handler type cannot run here",
    "settings",
    Stage.LOAD,
    Example(":", event="SessionStart", entry={"type": "prompt", "prompt": "Greet the user."}),
    also=["run_cleanly"],
)
def no_model_there(project: Project) -> Iterator[Fault]:
    for handler in filter(lacks_a_model, project.handlers):
        problem = f"`{handler.config['type']}` handlers cannot run on `{handler.event}`."
        fix = "Use a `command` handler. To give the model some text, print it."
        yield Fault(handler.place("type"), problem, fix)


@project_rule(
    "hooks are switched off",
    "settings",
    Stage.LOAD,
    Example(":", settings={"disableAllHooks": True}),
)
def switched_off(project: Project) -> Iterator[Fault]:
    switches = (switch_for(project, handler) for handler in project.handlers)
    for name, key in dict.fromkeys(filter(None, switches)):
        whose = "every settings file" if key == "disableAllHooks" else "every other layer"
        is_managed = name in project.managed
        yield Fault(
            Place(name, project.settings[name].lines[key]),
            f"`{key}` is true, which silences the hooks of {whose}.",
            "Only an administrator can change that." if is_managed else "Remove that line.",
        )


@project_rule(
    _NOT_READ, "settings", Stage.LOAD, Example(":", files={**_A_PLUGIN, "agents/a.md": _IN_YAML})
)
def in_a_plugins_agent(project: Project) -> Iterator[Fault]:
    for name, document in project.documents.items():
        if is_a_plugins_agent(document.source):
            yield Fault(
                Place(name, document.top.lines["hooks"]),
                "Claude Code ignores `hooks` in an agent that a plugin brings.",
                "Move them to the plugin's `hooks/hooks.json`, or the agent to `.claude/agents/`.",
            )


@project_rule(
    _NOT_READ, "settings", Stage.LOAD, Example(":", files={**_A_PLUGIN, "hooks.json": _A_HOOK})
)
def misplaced_in_a_plugin(project: Project) -> Iterator[Fault]:
    inside = ("hooks.json", ".claude-plugin/hooks.json", ".claude-plugin/hooks/hooks.json")
    sources = (document.source for document in project.documents.values())
    loaded = {source.plugin for source in sources if source.kind == "plugin"}
    for plugin in (each for each in project.plugins if each not in loaded):
        for name in (project.key_of(f"{plugin.folder}/{each}") for each in inside):
            if name in project.files:
                fix = "Move it to `hooks/hooks.json`, beside `.claude-plugin/`."
                yield Fault(Place(name, 1), _never_reads(name), fix)


@project_rule(
    _NOT_READ,
    "settings",
    Stage.LOAD,
    Example(":", files={".claude/hooks.json": _A_HOOK}),
    only=SURVEY,
)
def unread_file(project: Project) -> Iterator[Fault]:
    """Outside `.claude/`, it may be a template, such as one for a user's own `~/.claude`."""
    for name, commands in _unread_hooks(project):
        is_inside = name.removeprefix(project.home_folder).startswith(".claude/")
        if is_inside or any(_starts_a_script_here(project, command) for command in commands):
            yield Fault(Place(name, 1), _never_reads(name), _MOVE_THEM)


@project_rule(
    _NOT_READ,
    "settings",
    Stage.LOAD,
    Example("", files={"settings.json": hook_settings("PreToolUse", "exit 2")}),
    only=(*JOBS, "fire"),
)
def unread_file_that_is_missed(project: Project) -> Iterator[Fault]:
    for name, commands in _unread_hooks(project):
        if not all(re.search(r"(~|\$\{?HOME\}?\"?)/", command) for command in commands):
            yield Fault(Place(name, 1), _never_reads(name), _MOVE_THEM)


_MOVE_THEM = "Move them into `.claude/settings.json`."


def _never_reads(name: str) -> str:
    return f"Claude Code never reads hooks from {quote(name)}."


def _unread_hooks(project: Project) -> Iterator[tuple[str, list[str]]]:
    """Each file that looks like settings and is not, with its commands that are not registered."""
    if any(name.endswith("plugin.json") for name in project.files):
        return
    read = "".join(project.files[name].text for name in project.settings_names)
    for name in project.files:
        folder, base = posixpath.split(name.removeprefix(project.home_folder))
        plausible = re.fullmatch(
            r"(?i)\.?(hooks?|settings?|config|claude)(\.local)?\.json\w*", base
        )
        near = folder.lower() in ("", ".claude", "claude", ".claude/hooks")
        if not (plausible and near) or name in (*project.settings_names, *project.documents):
            continue
        text = project.files[name].text
        commands = re.findall(r'"command"\s*:\s*("(?:\\.|[^"\\])*")', text)
        unknown = [each[1:-1].replace('\\"', '"') for each in commands if each not in read]
        if unknown and any(f'"{event}"' in text for event in EVENTS):
            yield name, unknown


def _starts_a_script_here(project: Project, command: str) -> bool:
    scripts = (script_at(project, word) for word in command.replace('"', "").split())
    names = (script.name for script in scripts if script and script.name)
    return any(name.startswith(".claude/") and name in project.files for name in names)


@project_rule("started in a subfolder", "settings", Stage.LOAD, Example(":", start_in="app"))
def started_in_a_subfolder(project: Project) -> Iterator[Fault]:
    if project.above:
        yield Fault(
            Place(project.above),
            "These hooks belong to a folder further up, and Claude Code reads the shared "
            "settings only from the folder where it starts.",
            "Start it there, or give this folder a `.claude/settings.json` of its own.",
        )


@scene_rule(
    "settings rejected",
    "settings",
    Stage.LOAD,
    Example("exit 2", settings={"cleanupPeriodDays": "soon"}),
    only=(*JOBS, "load", "fire"),
)
def rejected_settings(scene: Scene) -> Iterator[Fault]:
    """Only where the file itself does not show why."""
    project, named = scene.project, set[str]()
    for path, complaint in scene.run.settings_errors:
        name = project.name_of(path) or path
        top = project.settings.get(name)
        is_explained = project.flaws[name] if top is not None else name in project.settings_names
        if not is_explained and name not in named:
            named.add(name)
            yield Fault(
                Place(name, line_of(top, complaint.partition(":")[0]) if top else None),
                f"Claude Code rejected `{name}`: {quote(complaint)}.",
                "Correct that value. One bad value can cost the whole file, hooks included.",
            )


@scene_rule(
    "plugin rejected",
    "settings",
    Stage.LOAD,
    Example(
        "",
        files={".claude-plugin/plugin.json": {"name": "kit", "version": 1}},
        scenario={"flags": ["--plugin-dir=."]},
        wanted="load",
    ),
    only=(*JOBS, "load", "fire"),
)
def rejected_plugin(scene: Scene) -> Iterator[Fault]:
    project = scene.project
    if project.plugins and not any(project.flaws[name] for name in project.extensions.documents):
        for complaint in scene.run.plugin_errors:
            problem = f"Claude Code could not load a plugin: {quote(complaint, 300)}."
            yield Fault(Place(), problem, "`claude plugin validate` says more.")


@handler_rule(
    "variable is not expanded",
    "settings",
    Stage.SUSPECT,
    Example(":", settings={"env": {"PATH": "bin:$PATH"}}),
    only=SURVEY,
    shows_as="not found|No such file",
)
def unexpanded_path(listed: Listed) -> Iterator[Fault]:
    """A `PATH` that means to add to the usual one, and replaces it."""
    path = listed.project.env.get("PATH", "")
    for name, top in listed.project.settings.items():
        is_here = isinstance(top.get("env"), dict) and top["env"].get("PATH") == path
        if is_here and (found := re.search(r"\$\{?\w+\}?", path)):
            yield Fault(
                Place(name, top["env"].lines["PATH"]),
                f"Values under `env` are not expanded, so `PATH` holds {quote(found[0])} as is.",
                "Write every folder out in full.",
            )


@project_rule(
    "hook registered twice",
    "settings",
    Stage.LOAD,
    Example(script="#!/bin/sh", files={LOCAL: hook_settings("PreToolUse", f"sh {START_SCRIPT}")}),
    only=SURVEY,
)
def registered_twice(project: Project) -> Iterator[Fault]:
    same_job: dict[str, dict[str, Handler]] = {}
    for handler in (each for each in project.handlers if not why_off(project, each)):
        if job := _job_of(project, handler):
            same_job.setdefault(job, {}).setdefault(handler.command, handler)
    for spellings in same_job.values():
        for first, second in combinations(list(spellings.values())[:5], 2):
            if _overlap(first.matcher, second.matcher):
                yield Fault(
                    second.place(),
                    f"This script is also registered at {first.place()}, in other words. Only "
                    "identical commands are merged, so it runs twice.",
                    "Remove one of the two.",
                )


def _job_of(project: Project, handler: Handler) -> str | None:
    """The same for handlers that start one script in one way."""
    script = script_of(project, handler)
    if script is None or script.name is None:
        return None
    base, words = script.name.rpartition("/")[2], words_of(handler)
    if "=" in handler.command.partition(base)[0]:  # variables can make it another job
        return None
    at = next((at for at, word in enumerate(words) if base in word), 0)
    when = (handler.event, handler.source.active, handler.config.get("if"))
    return repr((*when, script.name, *words[at + 1 :]))


def _overlap(first: str, second: str) -> bool:
    shared = any(covers(first, tool) and covers(second, tool) for tool in EVERYDAY_TOOLS)
    return shared or first == second


@project_rule(
    "hook not registered",
    "settings",
    Stage.GUESS,
    Example("", files={f"{SCRIPT}.sh": "#!/bin/sh"}),
    only=SURVEY,
)
def script_without_a_handler(project: Project) -> Iterator[Fault]:
    """Only in a project with no hooks at all, since one hook may well use several files."""
    if any(handler.file in (SHARED, LOCAL) for handler in project.handlers):
        return
    scripts = [
        name
        for name in project.files
        if name.startswith(".claude/hooks/") and name.endswith((".sh", ".py", ".js", ".ts"))
    ]
    mentions = "\n".join(project.files[name].text for name in project.documents)
    mentions += "\n".join(command for _, each in _unread_hooks(project) for command in each)
    if scripts and not any(name.rpartition("/")[2] in mentions for name in scripts):
        yield Fault(
            Place(scripts[0]),
            "No settings file names this script. Claude Code does not discover hooks, so it never "
            "runs.",
            "Add a handler for it to `.claude/settings.json`.",
        )
