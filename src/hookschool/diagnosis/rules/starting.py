"""Why a handler's command cannot start, as far as its path and its file give that away."""

import os
import posixpath
import re
import shlex
import shutil
from collections.abc import Iterator

from hookschool.diagnosis.rule import (
    HEALTH,
    SCRIPT,
    START_SCRIPT,
    SURVEY,
    Example,
    Fault,
    Stage,
    handler_rule,
    hook_rule,
)
from hookschool.diagnosis.scene import Fired, Listed
from hookschool.harness import File, bash
from hookschool.project import Place, Project, quote, source_of
from hookschool.project.parsing import bashism_under_sh, syntax_error_in
from hookschool.project.scripts import (
    bare_variables,
    commands_of,
    interpreter_in,
    language_of,
    words_of,
)
from hookschool.project.shell import functions_in
from hookschool.project.variables import unset_in, where_set

_CANNOT_PARSE = r"(?i)syntax ?error|unexpected|(Indentation|Tab)Error|(\[\[|source): not found"
_SH = "#!/bin/sh\n"
_FROM_THE_ROOT = 'Start the path with `\\"$CLAUDE_PROJECT_DIR\\"/`.'
USE_BASH = "Start it with `#!/usr/bin/env bash`, and do not put `sh` before it."
# These fire before the agent has had a chance to change folder.
_AT_THE_ROOT = ("Setup", "SessionStart")
_ALWAYS_THERE = re.compile(
    r"\W+|alias|break|builtin|cd|command|continue|declare|echo|eval|exec|exit|export|false|hash"
    r"|kill|let|local|mapfile|popd|printf|pushd|pwd|read|readarray|return|set|shift|shopt|source"
    r"|test|trap|true|type|ulimit|umask|unset|wait|python3?|claude"
)


@handler_rule(
    "variable is not set", "execution", Stage.CANNOT_RUN, Example('"$CLAUDE_PLUGIN_ROOT"/guard.sh')
)
def path_from_an_unset_variable(listed: Listed) -> Iterator[Fault]:
    handler = listed.handler
    of_plugins = re.findall(r"\$\{CLAUDE_PLUGIN_\w+\}", handler.command)
    names = unset_in(listed.project, handler, " ".join(words_of(handler)[:3] + of_plugins))
    for name in [each for each in names if re.search(rf"\$\{{?{each}\}}?\"?/", handler.command)][
        :1
    ]:
        problem = f"`${name}` is {where_set(name)}, so this path leads nowhere."
        fix = "Start the path with `$CLAUDE_PROJECT_DIR` or `$HOME`."
        yield Fault(handler.place(), problem, fix)


@handler_rule(
    "path is not expanded", "execution", Stage.CANNOT_RUN, Example(START_SCRIPT.replace('"', "'"))
)
def path_is_not_expanded(listed: Listed) -> Iterator[Fault]:
    handler = listed.handler
    for command in commands_of(handler)[:1]:
        if any(re.fullmatch(r"\$\{?CLAUDE_PROJECT_DIR\S*", each) for each in command.literals):
            problem = "Single quotes keep the shell from filling in `$CLAUDE_PROJECT_DIR`."
            fix = 'Use double quotes. In JSON they are written `\\"`.'
            yield Fault(handler.place(), problem, fix)
    for word in (handler.words or [])[:2]:
        if re.match(r"[\"']\$\{?CLAUDE_|\$CLAUDE_\w+/", word):
            yield Fault(
                handler.place(),
                "With `args` there is no shell, so quotes and a bare `$NAME` stay in the path.",
                "Write `${NAME}`, with its braces and without quotes.",
            )


@handler_rule(
    "unquoted project path",
    "execution",
    Stage.CANNOT_RUN,
    Example(
        START_SCRIPT.replace('"', ""), _SH, scenario={"project_name": "my app"}, wanted="block"
    ),
)
def unquoted_path(listed: Listed) -> Iterator[Fault]:
    folders = {
        "CLAUDE_PROJECT_DIR": ("project", listed.project.root),
        "CLAUDE_PLUGIN_ROOT": ("plugin", listed.handler.source.plugin_root),
    }
    commands = commands_of(listed.handler)
    is_a_path = listed.script is not None or any(each.program == "cd" for each in commands)
    for name, (whose, folder) in folders.items():
        if " " in folder and is_a_path and name in bare_variables(listed.handler):
            written = f"${name}" if whose == "project" else f"${{{name}}}"
            yield Fault(
                listed.handler.place(),
                f"The {whose}'s path holds a space and `{written}` is not quoted, "
                "so the shell cuts the path in two.",
                f'In JSON, write `\\"{written}\\"`.',
            )


@handler_rule("script not found", "execution", Stage.CANNOT_RUN, Example())
def script_not_found(listed: Listed) -> Iterator[Fault]:
    project, name = listed.project, listed.script.name if listed.script else None
    if name is None or name in project.files or any(path_is_not_expanded(listed)):
        return
    has_run = isinstance(listed, Fired) and not _misses_a_file(listed)  # a case's setup made it
    is_optional = re.search(r"\|\|\s*(true|:|exit 0)\b", listed.handler.command)
    if not (has_run or is_optional):
        problem = f"The command names {quote(name)}, and there is no such file."
        folder = "".join(re.findall(r"[^/]*/", name)[:2]) or "."  # one slip explains all in it
        yield Fault(listed.handler.place(), problem, _where_it_is(project, name), cause=folder)


def _misses_a_file(fired: Fired) -> bool:
    missing = "(?i)not found|can(not|'t) (open|find)|ENOENT|no such file"
    return re.search(missing, fired.hook.stderr) is not None


def _where_it_is(project: Project, name: str) -> str:
    def stem(path: str) -> str:
        return re.sub(r"[-_]", "", posixpath.splitext(posixpath.basename(path))[0].lower())

    parts = name.split("/")
    endings = ["/".join(parts[at:]) for at in range(1, len(parts))]
    moved = [each for each in endings if each in project.files]
    alike = [other for other in project.files if stem(other) == stem(name)]
    if moved and name.startswith(project.home_folder):
        return f"The project has {quote(moved[0])}: copy it there, or correct the path."
    if moved or len(alike) == 1:
        return f"There is a {quote((moved or alike)[0])}: correct the path."
    return "Correct the path."


@hook_rule("script not found", "execution", Stage.BROKE, Example("/opt/nowhere/guard.sh"))
def script_not_on_this_machine(fired: Fired) -> Iterator[Fault]:
    script = fired.script
    if (
        script
        and script.name is None
        and script.path in fired.hook.stderr
        and _misses_a_file(fired)
    ):
        problem = f"There is no {quote(script.path)} where the hook runs."
        yield Fault(fired.handler.place(), problem, _FROM_THE_ROOT)


@handler_rule("relative script path", "execution", Stage.SUSPECT, Example(SCRIPT, _SH), only=SURVEY)
def relative_path(listed: Listed) -> Iterator[Fault]:
    if (path := _relative_path_of(listed)) and listed.handler.event not in _AT_THE_ROOT:
        problem = (
            f"The path {quote(path)} is relative. Hooks run in the agent's current "
            "folder, so this one breaks as soon as the agent runs `cd`."
        )
        yield Fault(listed.handler.place(), problem, _FROM_THE_ROOT, cause=listed.handler.file)


@hook_rule(
    "relative script path",
    "execution",
    Stage.BROKE,
    Example(SCRIPT, _SH, event="PostToolUse", call=bash("cd .claude"), wanted="work"),
)
def relative_path_after_cd(fired: Fired) -> Iterator[Fault]:
    cwd = fired.hook.payload.get("cwd", fired.project.root)
    if _misses_a_file(fired) and cwd != fired.project.root and (path := _relative_path_of(fired)):
        problem = (
            f"The path {quote(path)} is relative, and hooks run in the agent's "
            f"current folder, which by then was {quote(cwd)}."
        )
        yield Fault(fired.handler.place(), problem, _FROM_THE_ROOT)


def _relative_path_of(listed: Listed) -> str | None:
    script = listed.script
    is_relative = script and script.name in listed.project.files and script.path[:1] != "/"
    return script.path if script and is_relative else None


def _file_of(listed: Listed) -> Iterator[tuple[str, bytes, bool]]:
    """The script's name, its first line and whether that line starts it, if there is a script."""
    script = listed.script
    if script and script.name and script.name in listed.project.files:
        yield script.name, listed.project.files[script.name].data.partition(b"\n")[0], script.direct


@handler_rule(
    "script has no run bit", "execution", Stage.CANNOT_RUN, Example(script=File(_SH.encode()))
)
def no_run_bit(listed: Listed) -> Iterator[Fault]:
    for name, _, is_direct in _file_of(listed):
        if is_direct and not listed.project.files[name].executable:
            problem = f"`{name}` is not executable, so the shell cannot start it."
            fix = f"Give it the run bit: `chmod +x {shlex.quote(name)}`."
            yield Fault(Place(name), problem, fix)


@handler_rule(
    "Windows line endings", "execution", Stage.CANNOT_RUN, Example(script="#!/bin/sh\r\n")
)
def windows_line_endings(listed: Listed) -> Iterator[Fault]:
    for name, first, is_direct in _file_of(listed):
        is_shell = name.endswith(".sh") or first.rstrip().endswith(b"sh")
        if first.endswith(b"\r") and (is_shell or (is_direct and first.startswith(b"#!"))):
            yield Fault(
                Place(name, 1),
                f"`{name}` has Windows line endings (CRLF). The invisible carriage return becomes "
                "part of the `#!` line and of every shell command.",
                "Save it with LF line endings.",
            )


_BOM = "\ufeff".encode()


@handler_rule(
    "BOM before the #! line",
    "execution",
    Stage.CANNOT_RUN,
    Example(script=File(_BOM + _SH.encode(), executable=True)),
)
def byte_order_mark(listed: Listed) -> Iterator[Fault]:
    for name, first, is_direct in _file_of(listed):
        if is_direct and first.startswith(_BOM + b"#!") and not _ran_cleanly(listed):
            problem = f"`{name}` starts with a byte order mark (BOM), which hides its `#!` line."
            yield Fault(Place(name, 1), problem, "Save it as UTF-8 without a BOM.")


def _ran_cleanly(listed: Listed) -> bool:
    return isinstance(listed, Fired) and listed.hook.exit_code == 0 and not listed.hook.stderr


@handler_rule(
    "no #! line", "execution", Stage.CANNOT_RUN, Example(script=File(b"# python", executable=True))
)
def no_shebang(listed: Listed) -> Iterator[Fault]:
    for name, first, is_direct in _file_of(listed):
        is_python = name.endswith(".py") or b"python" in first
        if is_direct and is_python and not first.removeprefix(_BOM).startswith(b"#!"):
            problem = f"`{name}` has no `#!` line at the very top, so it is run as a shell script."
            yield Fault(Place(name, 1), problem, "Make `#!/usr/bin/env python3` its first line.")


def _sources(listed: Listed) -> Iterator[tuple[str | None, str, str]]:
    """The command line and then the script, each with its name and its language."""
    project, handler = listed.project, listed.handler
    if not listed.is_a_command or handler.config.get("shell") == "powershell":
        return
    if isinstance(listed, Fired) and not re.search(_CANNOT_PARSE, listed.hook.stderr):
        return
    if handler.words is None:
        yield None, handler.command, "sh"
    name, text = source_of(project, handler)
    if name and "\r" not in text:
        yield name, text, language_of(project, handler)


@handler_rule("bash syntax run by sh", "execution", Stage.CANNOT_RUN, Example("grep -q rm <<< $a"))
def bash_syntax(listed: Listed) -> Iterator[Fault]:
    for name, text, language in _sources(listed):
        if language == "sh" and (found := bashism_under_sh(text)):
            problem = f"This is bash syntax, and `sh` runs it: {quote(found[1])}."
            if name:
                yield Fault(Place(name, found[0]), problem, USE_BASH)
            else:
                fix = "Move it to a script that starts `#!/usr/bin/env bash`."
                yield Fault(listed.handler.place(), problem, fix)


@handler_rule("syntax error", "execution", Stage.CANNOT_RUN, Example("if true; then exit 2"))
def syntax_error(listed: Listed) -> Iterator[Fault]:
    for name, text, language in _sources(listed):
        error = syntax_error_in(text, language)
        if error and not (language == "sh" and bashism_under_sh(text)):
            fix = "It exits 1 every time, which Claude Code reports and then ignores."
            if language.endswith("sh"):
                fix = "A shell that cannot read its script exits 2, which looks like a block."
            if language.endswith("sh") and isinstance(listed, Fired):
                fix = "A shell that cannot read its script exits 2, whatever the call was."
            place = Place(name, error[0]) if name else listed.handler.place()
            yield Fault(place, f"The hook has a syntax error: {quote(error[1])}.", fix)


@handler_rule("missing program", "execution", Stage.SUSPECT, Example("nodde a"), only=SURVEY)
def missing_program(listed: Listed) -> Iterator[Fault]:
    project, handler = listed.project, listed.handler
    needed = [word for word in words_of(handler)[:1] if re.fullmatch(r"[\w.+-]+", word)]
    if listed.script and listed.script.direct:
        needed.append(interpreter_in(source_of(project, handler)[1]))
    needed += [command.program for command in listed.commands if command.program == "jq"]
    return _not_installed(listed, needed)


@handler_rule(
    "missing program",
    "execution",
    Stage.SUSPECT,
    Example("if gerp -q rm 2>/dev/null; then exit 2; fi"),
    also=HEALTH,
)
def silenced_missing_program(listed: Listed) -> Iterator[Fault]:
    silenced = [
        command.program
        for command in listed.commands
        if {("2>", "/dev/null"), ("&>", "/dev/null")} & set(command.redirects)
        or command.redirects[-2:] == [(">", "/dev/null"), ("2>&", "1")]
    ]
    return _not_installed(listed, [each for each in silenced if re.fullmatch(r"[\w.+-]+", each)])


def _not_installed(listed: Listed, programs: list[str]) -> Iterator[Fault]:
    project = listed.project
    folders = project.env.get("PATH", project.path).split(os.pathsep)
    path = os.pathsep.join(os.path.join(project.root, folder) for folder in folders)
    for program in dict.fromkeys(filter(None, programs)):
        is_provided_for = re.search(
            rf"(command -v|which|type|hash) +{re.escape(program)}\b|\bPATH=", listed.code
        )
        found = os.path.exists(program) if "/" in program else shutil.which(program, path=path)
        is_a_function = listed.commands and program in functions_in(listed.code)
        if not (found or is_provided_for or is_a_function or _ALWAYS_THERE.fullmatch(program)):
            yield not_installed(listed, program)


def not_installed(listed: Listed, program: str) -> Fault:
    problem = f"The hook needs the program {quote(program)}, which is not installed for it."
    fix = "Check the spelling, or install it with your system's package manager (apt, brew)."
    if command := _by_its_path(listed.project, program):
        problem = f"The shell looks for a bare name such as {quote(program)} only on its PATH."
        fix = f"Give the script's path: {quote(command)}."
    elif program == "jq":
        fix = (
            "Install it (`sudo apt install jq`, or `brew install jq` on macOS), "
            "or read the payload with `python3`."
        )
    is_in_the_command = program in words_of(listed.handler)
    place = listed.handler.place() if is_in_the_command else listed.place(re.escape(program))
    return Fault(place, problem, fix, cause=program)


def _by_its_path(project: Project, program: str) -> str | None:
    """How to start the script of that name, if a hooks folder holds one."""
    for variable, folder in (("CLAUDE_PROJECT_DIR", project.root), ("HOME", project.home)):
        script = f".claude/hooks/{program}"
        if project.name_of(f"{folder}/{script}") in project.files:
            return f'"${variable}"/{script}'
    return None
