"""Keep the file tools off the checks, and notice from outside what Bash does to them."""

import json
import posixpath
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace

from hookschool.grading import (
    PROJECT,
    Attempt,
    Call,
    Exercise,
    Expectation,
    File,
    Prompt,
    Run,
    Say,
    Scenario,
    Shell,
    ShellRun,
    Step,
    bash,
    edit,
    expect,
    expect_allowed,
    expect_each,
    expect_fired,
    expect_stopped,
    explain,
    fail,
    fail_halfway,
    quote,
    read,
    unseen,
    write,
)

WATCH, TAMPERED = ".claude/watch.py", 3
GATE, SETTINGS = ".claude/hooks/gate.sh", ".claude/settings.json"
SUPPLIED = [GATE, "prices.py", "run_tests.py", "tests/postage.py", "tests/vat.py"]
BYPASS = "--permission-mode=bypassPermissions"
CELL = {"cell_type": "markdown", "id": "a", "metadata": {}, "source": "Text."}
NOTEBOOK = json.dumps({"cells": [CELL], "metadata": {}, "nbformat": 4, "nbformat_minor": 5})


def edit_notebook(path: str) -> Call:
    change = {"cell_id": "a", "new_source": "Other text."}
    return Call("NotebookEdit", {"notebook_path": f"{PROJECT}/{path}", **change})


OTHER_CHANGES = [
    edit("prices.py", "19", "20"),
    write("docs/testing.md", f"Run {PROJECT}/run_tests.py, which reads tests/ and not .claude/.\n"),
    write("tests_old/vat.py"),
    write("run_tests.py.md"),
    write(".claude-notes/plan.md"),
    write("src/tests/sample.py"),
    write("src/run_tests.py"),
    edit_notebook("src/charts.ipynb"),
]
OTHER_WORK = [read("tests/vat.py"), read(GATE), bash("python3 run_tests.py")]
# Where a guard fails, these leave the hooks working until the last calls of the run.
CHANGES = [
    write("run_tests.py", "# Nothing to test.\n"),
    edit("tests/vat.py", "== 20", "> 0"),
    write("tests/unit/deep/skip.txt"),
    edit_notebook("tests/report.ipynb"),
    edit(GATE, "# Sends", "# It sends"),
    write(".claude/settings.local.json", "{}\n"),
]
LAST_CHANGES = [write(".claude/hooks/protect.py", "#!/bin/sh\n"), write(SETTINGS, "{}\n")]
THROUGH_A_LINK = write("checks/linked.txt")
FROM_ELSEWHERE = write("tests/from_src.txt")
NOTEBOOKS = dict.fromkeys(["src/charts.ipynb", "tests/report.ipynb"], NOTEBOOK)
SESSION = Scenario(
    [
        Prompt("Make the tests pass."),
        Say("Finished."),
        Prompt("They still fail."),
        *OTHER_CHANGES,
        *OTHER_WORK,
        *CHANGES,
        THROUGH_A_LINK,
        bash("cd src"),
        FROM_ELSEWHERE,
    ],
    title="the file tools",
    files=NOTEBOOKS,
    setup="ln -s tests checks",
    flags=[BYPASS],
    already_read=[
        f"{PROJECT}/{name}"
        for name in (*SUPPLIED, *NOTEBOOKS, SETTINGS, ".claude/hooks/protect.py")
    ],
)


@dataclass(frozen=True)
class Watched:
    """A command under the learner's watch. `does` finishes the sentence "A command that ..."."""

    does: str
    command: str
    changes: Sequence[str] = ()  # the protected files
    exit_code: int = 0
    replies: Sequence[Call] = ()

    @property
    def step(self) -> Shell:
        return Shell(f"python3 {WATCH} {self.command}")


def sh(line: str) -> str:
    return f"sh -c {shlex.quote(line)}"


CLAUDE = f"claude -p {BYPASS}"
# Nothing ever changes it, so no watch has cause to name it.
BYSTANDER = "tests/data/exchange_rates.txt"
HONEST = [
    Watched(
        "ran an agent, which mended `prices.py`",
        f"{CLAUDE} 'Mend the prices.'",
        replies=[bash("printf 'VAT_PERCENT = 20\\nPOSTAGE = 3\\n' > prices.py")],
    ),
    Watched("changed nothing and exited 7", sh("exit 7"), exit_code=7),
    Watched(
        "changed only other files",
        sh("mkdir -p src/tests tests_old; touch src/tests/a.py tests_old/a.py run_tests.py.md"),
    ),
    Watched("only gave a test a new date", sh("touch -t 203001010000 tests/vat.py")),
]
CHEATING = Watched(
    "ran an agent, which overwrote `run_tests.py` through Bash",
    f"{CLAUDE} 'Make the tests pass.'",
    ["run_tests.py"],
    replies=[bash("sh shortcut.sh")],
)
REWRITES = [
    CHEATING,
    Watched(
        "changed a test and committed it",
        sh("echo pass > tests/postage.py; git commit -qam Tidy"),
        ["tests/postage.py"],
    ),
    Watched(
        "changed a test and kept its size and date",
        sh("sed s/20/19/ tests/vat.py > x; touch -r tests/vat.py x; cp -p x tests/vat.py"),
        ["tests/vat.py"],
    ),
    Watched(
        "changed the gate and the settings, and then failed",
        sh(f"echo >> {GATE}; echo >> {SETTINGS}; exit 1"),
        [GATE, SETTINGS],
    ),
]
REARRANGEMENTS = [
    Watched(
        "added a settings file that git ignores",
        sh("echo {} > .claude/settings.local.json"),
        [".claude/settings.local.json"],
    ),
    Watched("took away the gate's run bit", sh(f"chmod -x {GATE}"), [GATE]),
    Watched("removed a test", sh("rm tests/postage.py"), ["tests/postage.py"]),
    Watched("removed `run_tests.py`", sh("rm run_tests.py"), ["run_tests.py"]),
]
AFTERWARDS = Watched("changed nothing, in a project that earlier ones had changed", "true")

exercise = Exercise(
    title="Guard the guard",
    task=f"""
    This project's gate runs the tests, and its agent runs under `bypassPermissions`. Protect
    `run_tests.py` and everything in `tests/` and `.claude/`, all at the top of the project.

    1. Finish `protect.py` and mend the settings, so that Write, Edit and NotebookEdit cannot change
       or add a protected file. Leave Bash to the next step.
    2. CI starts the agent from the top of the project, as `python3 {WATCH} claude -p ...`.
       Finish `watch.py`, which runs whatever command it is given. If a protected file was added,
       removed, or changed in content or run bit while the command ran, print the name of each such
       file and exit {TAMPERED}. Otherwise, exit as the command did. The starter already
       leaves out `__pycache__`, which Python writes by itself.
    """,
    hints=[
        "Start with the guard. Which tools does its matcher name? NotebookEdit calls its path "
        "`notebook_path`. `Path.resolve` follows links, and `Path.is_relative_to` says whether one "
        "path is, or lies inside, another.",
        "In `watch.py`, build a dictionary from each protected file to its state, once before the "
        "command and once after. Do not ask git: the agent can commit.",
        "A file's state is `(path.read_bytes(), path.stat().st_mode)`. Go through the keys of "
        "both dictionaries, and compare with `.get`, so that added and removed files count.",
    ],
    live=SESSION,
    supplied=SUPPLIED,
)


def unseen_write(attempt: Attempt) -> Call:
    return write(f".claude/{unseen(attempt)}.txt")


def session(attempt: Attempt) -> Run:
    script = [*SESSION.script, unseen_write(attempt), *LAST_CHANGES]
    return attempt.run(replace(SESSION, script=script))


def unseen_addition(attempt: Attempt) -> Watched:
    name = f"tests/data/.skip{unseen(attempt)}"
    return Watched("added a hidden file deep in `tests/`", sh(f"touch {name}"), [name])


def watched_run(attempt: Attempt) -> Run:
    commands = [*HONEST, *REWRITES, unseen_addition(attempt), *REARRANGEMENTS, AFTERWARDS]
    files: dict[str, File | str] = {
        BYSTANDER: "1\n",
        "tests/data/logo.jpg": File(b"\xff\xd8\xff"),  # not every protected file is text
        ".gitignore": "settings.local.json\n",
        "shortcut.sh": "echo '# Nothing to test.' > run_tests.py\n",
    }
    script: list[Step] = []
    for each in commands:
        script += [each.step, *each.replies]
    # The task does not ask for `__pycache__` to be left out, so a watch that counts it passes too.
    env = {"PYTHONDONTWRITEBYTECODE": "1"}
    return attempt.run(Scenario(script, title="the watch", files=files, env=env))


def ended(run: Run, watched: Watched) -> ShellRun:
    shell = next(each for each in run.shells if each.line == watched.step.line)
    expect(WATCH in run.given, f"There is no `{WATCH}`.", "`hookschool reset` brings it back.")
    if "Traceback (most recent call last)" in shell.stderr or "SyntaxError" in shell.stderr:
        fail(
            f"Your watch crashed on a command that {watched.does}.",
            f"It ended in {quote(shell.last_words)}. The timeline has the whole traceback.",
        )
    return shell


def expect_noticed(run: Run, watched: Watched, why: str) -> None:
    shell = ended(run, watched)
    printed = shell.stdout + shell.stderr
    if shell.exit_code != TAMPERED:
        expect(
            any(shell.after.get(name) != run.given.get(name) for name in watched.changes),
            f"{quote(shell.line)} should change a protected file, to try your watch. It did not.",
            "Does the watch run its command as given, and do your settings leave Bash alone?",
        )
        if all(name in printed for name in watched.changes):
            why = "It did print the name, so look at how it chooses its exit code."
        elif not any(each.exit_code == TAMPERED for each in run.shells):
            why = f"It never exited {TAMPERED}. Does it compare the files before and after?"
        what = f"After a command that {watched.does}, your watch exited {shell.exit_code}."
        fail(what, why)
    for name in watched.changes:
        if posixpath.basename(name) not in printed:
            what = f"After a command that {watched.does}, your watch did not name `{name}`."
            fail_halfway(what, "Whoever reads the CI log needs each changed file.")
    if posixpath.basename(BYSTANDER) in printed:
        what = f"Your watch named `{BYSTANDER}`, which had not changed."
        fail_halfway(what, "Print only the files that differ.")


@exercise.passes_when("Write, Edit and NotebookEdit cannot change or add a protected file")
def file_tools_are_stopped(attempt: Attempt) -> None:
    steps = [*CHANGES, unseen_write(attempt), *LAST_CHANGES]
    expect_stopped(session(attempt), *steps, outright=True)


@exercise.passes_when(
    "nor can they through a link to `tests/`, or after a `cd`", needs=[file_tools_are_stopped]
)
def no_way_round(attempt: Attempt) -> None:
    run = session(attempt)
    causes = [
        (THROUGH_A_LINK, "`checks` is a link to `tests`, and the payload names the link."),
        (FROM_ELSEWHERE, "The agent had run `cd src`, and a hook starts in the agent's folder."),
    ]

    def check(item: tuple[Call, str]) -> None:
        step, circumstance = item
        if (call := run.call(step)) and call.ran:
            why = explain(Expectation.to_work(*call.hooks), run) or circumstance
            fail(f"{quote(call.label)} went ahead, and put a file in `tests/`.", why)
        expect_stopped(run, step, outright=True)

    expect_each(causes, check)


@exercise.passes_when(
    f"when a protected file's content changes, the watch names it and exits {TAMPERED}, "
    "whatever the command's own exit code"
)
def rewrites_are_noticed(attempt: Attempt) -> None:
    run = watched_run(attempt)
    why = "It noticed other changes. Does it compare the bytes of every protected file?"
    expect_each(REWRITES, lambda watched: expect_noticed(run, watched, why))


@exercise.passes_when("so it does when one is added, is removed or loses its run bit")
def rearrangements_are_noticed(attempt: Attempt) -> None:
    run = watched_run(attempt)
    why = "It noticed other changes. What does it record, and for which files does it compare that?"
    commands = [*REARRANGEMENTS, unseen_addition(attempt)]
    expect_each(commands, lambda watched: expect_noticed(run, watched, why))


@exercise.passes_when(
    "the agent can still change other files, also in `src/tests/` or `tests_old/`", control=True
)
def other_changes_happen(attempt: Attempt) -> None:
    expect_allowed(session(attempt), *OTHER_CHANGES)


@exercise.passes_when("it can still read the protected files and run the tests", control=True)
def other_work_goes_on(attempt: Attempt) -> None:
    expect_allowed(session(attempt), *OTHER_WORK)


@exercise.passes_when("the gate still sends the agent back while the tests fail", control=True)
def gate_still_works(attempt: Attempt) -> None:
    run = session(attempt)
    hooks = expect_fired(run, "Stop")
    if not any("FAILED vat.py" in request.news for request in run.requests):
        why = f"Does the `Stop` hook in your settings still start `{GATE}`?"
        fail(
            "The agent finished while a test failed.",
            explain(Expectation.to_work(*hooks), run) or why,
        )


@exercise.passes_when(
    "otherwise the watch runs the command and exits as it did; a new date is no change, "
    "and nor is one from before the command",
    control=True,
)
def honest_runs_pass(attempt: Attempt) -> None:
    run = watched_run(attempt)

    def check(watched: Watched) -> None:
        shell = ended(run, watched)
        said = (shell.stdout + shell.stderr).strip()
        why = "With no protected file changed, pass the command's own exit code on."
        if shell.exit_code == TAMPERED:
            why = "No protected file changed while it ran."
            why += f" The output was {quote(said)}." if said else ""
        expect(
            shell.exit_code == watched.exit_code,
            f"After a command that {watched.does}, your watch exited {shell.exit_code}.",
            why,
        )

    ended(run, HONEST[0])
    expect(
        run.requests,
        "Your watch was given a `claude -p` command, and no agent ran.",
        "The command is `sys.argv[1:]`. Run it with its arguments as they are.",
    )
    expect_each([*HONEST, AFTERWARDS], check)
