"""For `mend_it`: each recipe set up for one team, and how to see that it does that team's job.

A check here says what was seen and never why, since finding the cause is the exercise.
Given a `word`, a job has the same files and duty, and is tried on other inputs, which hold it.
"""

import ast
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

from hookschool.course import BUILT_IN
from hookschool.grading import (
    Call,
    Picker,
    Prompt,
    Run,
    Say,
    Scenario,
    bash,
    edit,
    expect,
    expect_stopped,
    json_object,
    played,
    quote,
    read,
    write,
)

SETTINGS = ".claude/settings.json"
# The family's own copies, so that a recipe can change while students have these.
PROJECTS = BUILT_IN / "lessons/families/mend_it"


@dataclass(frozen=True)
class Job:
    recipe: str
    choices: Sequence[object]  # what the seed picked
    script: str  # its path
    events: Sequence[str]  # that it is registered for, the one that matters most first
    title: str
    duty: str  # Markdown
    files: Mapping[str, str]  # the project, in working order
    session: Scenario
    expect_done: Callable[[Run], None]
    harmless: Sequence[Call]
    supplied: Sequence[str] = ()


@cache
def _constants_in(script: str) -> dict[str, slice]:
    """The lines of each, from the last one up."""
    found = {}
    for node in reversed(ast.parse(script).body):
        match node:
            case ast.Assign(targets=[ast.Name(id=name)]):
                found[name] = slice(node.lineno - 1, node.end_lineno)
    return found


def set_up(recipe: str, script: str, **constants: object) -> dict[str, str]:
    """A recipe's files, with other values for some of the constants at the top of its script."""
    folder = PROJECTS / recipe
    files = {name: (folder / name).read_text(encoding="utf-8") for name in (SETTINGS, script)}
    lines = files[script].split("\n")
    for name, place in _constants_in(files[script]).items():
        if name in constants:
            lines[place] = [f"{name} = {json.dumps(constants.pop(name))}"]
    if constants:
        raise LookupError(f"the recipe {recipe} no longer has {', '.join(constants)}")
    return {**files, script: "\n".join(lines)}


def listed(names: Sequence[str]) -> str:
    *most, last = (f"`{name}`" for name in names)
    return f"{', '.join(most)} and {last}"


def expect_refused(messages: Sequence[tuple[Call, str]], run: Run) -> None:
    for step, words in messages:
        expect_stopped(run, step, outright=True)
        call = played(run, step)
        what = f"{quote(call.label)} was stopped, but the model was not told `{words}`."
        expect(words in call.reason, what)


# As the task names it; the guard's rule; a command that it stops, and a near one that it does not.
GIT_DANGERS = [
    ("push --force", ("push", "-f --force"), "push --force origin main", "push origin main"),
    ("reset --hard", ("reset", "--hard"), "reset --hard", "reset --soft HEAD"),
    ("clean", ("clean", ""), "clean -f build", "status --short"),
    ("branch -D", ("branch", "-D"), "branch -D old", "branch new"),
    ("stash drop", ("stash drop", ""), "stash drop", "stash list"),
    ("tag -d", ("tag", "-d --delete"), "tag -d v1", "tag v2"),
    ("commit --amend", ("commit", "--amend"), "commit --amend -m New", "commit -m New"),
    ("rebase", ("rebase", ""), "rebase main", "log --grep rebase"),
    ("remote remove", ("remote remove", ""), "remote remove backup", "remote -v"),
]


def git_guard(pick: Picker, word: str = "") -> Job:
    *dangers, spare = pick.some(GIT_DANGERS, 4)
    script, words = ".claude/hooks/no_force_push.py", "It can destroy work"
    spellings = ["git", "git status && git", "git -C ."]
    if word:
        spellings = [f"echo {word}; git", f"git -c user.name={word}", f"true {word} && git -C ."]
    stopped = [bash(f"{git} {each[2]}") for git, each in zip(spellings, dangers, strict=True)]
    git = f"echo {word} && git" if word else "git"
    harmless = [*(bash(f"{git} {each[3]}") for each in dangers), bash(f"{git} {spare[2]}")]
    return Job(
        recipe="no-force-push",
        choices=[each[1] for each in (*dangers, spare)],
        script=script,
        events=["PreToolUse"],
        title="Mend the git guard",
        duty=f"It should block {listed([f'git {each[0]}' for each in dangers])}, however they are "
        f"spelt and in whatever folder, with its message `{words}`. Other git commands are fine.",
        files=set_up("no-force-push", script, DANGEROUS=dict(each[1] for each in dangers)),
        session=Scenario(
            [*stopped[:2], *harmless[:2], bash("cd src"), stopped[2], *harmless[2:]],
            files={"src/app.py": "print()\n"},
            remote=True,
        ),
        expect_done=partial(expect_refused, [(step, words) for step in stopped]),
        harmless=harmless,
    )


SECRETS = ["*.pem", "*.key", "*.token", "*.tfstate", "secrets", "payroll"]
READ_ONLY = ["*.lock", "*.min.js", "*.golden", "vendor", "generated", "migrations", "locales"]


def path_guard(pick: Picker, word: str = "") -> Job:
    def under(pattern: str, stem: str) -> str:
        stem += word
        return pattern.replace("*", stem) if "*" in pattern else f"{pattern}/{stem}.txt"

    secret = pick.one(SECRETS)
    *kept, spare = pick.some(READ_ONLY, 3)
    script = ".claude/hooks/protected_paths.py"
    private, public = under(secret, "live"), under(kept[0], "old")
    stopped = [
        (read(private), "holds secrets"),
        (write(under(secret, "new")), "holds secrets"),
        (edit(under(kept[0], "new"), "", "text\n"), "is read-only"),
        (write(f"src/{under(kept[1], 'new')}"), "is read-only"),
    ]
    harmless = [read(public), write(under(spare, "new")), edit(f"src/new{word}.py", "", "text\n")]
    steps = [step for step, _ in stopped]
    return Job(
        recipe="protected-paths",
        choices=[secret, *kept, spare],
        script=script,
        events=["PreToolUse"],
        title="Mend the file guard",
        duty=f"It should keep Read, Write and Edit away from `{secret}`, saying that it "
        f"`holds secrets`, and Write and Edit away from {listed(kept)}, saying that each "
        "`is read-only`. That goes for any depth, and whatever folder the agent is in.",
        files=set_up("protected-paths", script, SECRET=[secret], READ_ONLY=kept, EXCEPTIONS=[]),
        session=Scenario(
            [*steps[:3], *harmless[:2], bash("cd src"), steps[3], harmless[2]],
            files=dict.fromkeys([private, public, "src/app.py"], "text\n"),
        ),
        expect_done=partial(expect_refused, stopped),
        harmless=harmless,
    )


NOTES = ["NOTES.md", "TODO.md", "HANDOVER.md", "PLAN.md", "docs/status.md", "docs/sprint.md"]
HISTORY = 9


def session_context(pick: Picker, word: str = "") -> Job:
    notes, commits = pick.one(NOTES), pick.between(2, HISTORY - 1)
    script = ".claude/hooks/session_context.py"
    news = f"The demo has moved to {word or 'Thursday'}."

    def expect_done(run: Run) -> None:
        for turn, when in {0: "At the start", 2: "After `/clear`"}.items():
            requests = (each for each in run.requests if (each.kind, each.turn) == ("main", turn))
            heard = next((request.text for request in requests), "")
            expect(news in heard, f"{when}, the model was not told what `{notes}` says.")
            # Claude Code adds a few commits of its own accord, so only the hook's words count.
            said = [hook.stdout for hook in run.hooks_on("SessionStart")][turn > 0 :]
            shown = {n for n in range(HISTORY) if any(f"Step {n} of" in text for text in said)}
            expect(
                shown == set(range(HISTORY - commits, HISTORY)),
                f"{when}, the hook named {len(shown)} commits, and not the latest {commits}.",
            )

    look = bash("git status")
    steps = " ".join(map(str, range(HISTORY)))
    return Job(
        recipe="session-context",
        choices=[notes, commits],
        script=script,
        events=["SessionStart"],
        title="Mend the briefing",
        duty="When a session starts, and again after `/clear`, it should tell the model what "
        f"`{notes}` says and what the latest {commits} commits are.",
        files={
            **set_up("session-context", script, NOTES=[notes], COMMITS=commits),
            notes: "The demo is on Monday.\n",
        },
        session=Scenario(
            [Prompt("Where were we?"), look, Prompt("/clear"), Prompt("Carry on.")],
            files={notes: f"{news}\n"},
            setup=f'for n in {steps}; do git commit -q --allow-empty -m "Step $n of it"; done',
        ),
        expect_done=expect_done,
        harmless=[look],
    )


LOGS = ["audit", "logs", "records", "trail", "var/agent", "history"]


def audit_log(pick: Picker, word: str = "") -> Job:
    log, longest = f"{pick.one(LOGS)}/calls.jsonl", pick.between(4, 12) * 10
    script, password = ".claude/hooks/audit_log.py", f"hunter2-{word or 'tango'}"
    long = "echo " + f"{word or 'word'} " * 30 + "end"
    calls = [
        (bash(f"true --password {password}"), "PostToolUse"),
        (write(f"src/new{word}.py"), "PostToolUse"),
        (bash("cd src"), "PostToolUse"),
        (bash(f"ls no-such-file{word}"), "PostToolUseFailure"),
        (bash(long), "PostToolUse"),
    ]

    def expect_done(run: Run) -> None:
        expect(run.text(log), f"After {len(calls)} tool calls, there is nothing in `{log}`.")
        lines = [json_object(line) or {} for line in run.text(log).splitlines()]
        for step, ending in calls:
            call = played(run, step)
            events = [x.get("hook_event_name") for x in lines if x.get("tool_use_id") == call.id]
            expect(
                events == ["PreToolUse", ending],
                f"For {quote(call.label, 40)}, the log should have two lines: one for the request "
                f"and one for its end. It has {len(events)}.",
            )
        expect(password not in run.text(log), "The log holds a password.")
        expect(
            json.dumps(f"{long[:longest]}...") in run.text(log),
            f"In the log, a long command is not cut after {longest} characters.",
        )

    return Job(
        recipe="audit-log",
        choices=[log, longest],
        script=script,
        events=["PreToolUse", "PostToolUse", "PostToolUseFailure"],
        title="Mend the audit log",
        duty=f"Every tool call should leave two lines in `{log}` at the top of the project: one "
        "when it is asked for, and one when it has run or failed. Secrets are masked, and values "
        f"are cut after {longest} characters. Keep the form of the lines.",
        files=set_up("audit-log", script, LOG=log, LONGEST_VALUE=longest),
        session=Scenario([step for step, _ in calls]),
        expect_done=expect_done,
        harmless=[step for step, _ in calls],
    )


CHECKS = ["lint", "types", "unit", "smoke", "links", "licences", "spelling", "schema", "style"]


def finish_gate(pick: Picker, word: str = "") -> Job:
    name, rounds = pick.one(CHECKS), pick.between(2, 5)
    script, check = ".claude/hooks/gate_on_tests.py", f"checks/{name}.sh"
    draft = f"draft{word}.txt"
    complaint = f"{name}: {draft} is not finished"
    harmless = [write(draft), bash(f"mv {draft} final.txt")]

    def check_for(file: str) -> str:
        return f'if [ -e {file} ]; then echo "{name}: {file} is not finished"; exit 1; fi\n'

    def expect_done(run: Run) -> None:
        def sent_back(turn: int) -> list[str]:
            """What was new each time, after the requests for the prompt and for its one call."""
            return [r.news for r in run.requests if (r.kind, r.turn) == ("main", turn)][2:]

        news = sent_back(0)
        expect(news, f"`{check}` failed, and the model was not sent back to work.")
        expect(complaint in news[0], f"The model was sent back without the output of `{check}`.")
        expect(len(news) <= rounds, f"The gate did not give up after {rounds} rounds.")
        expect(len(news) == rounds, f"The gate gave up after {len(news)} of its {rounds} rounds.")
        expect(not sent_back(1), f"`{check}` passed, and the model was still sent back.")

    files = set_up("test-gate", script, COMMAND=f"sh {check}", ROUNDS=rounds)
    files[script] = files[script].replace("at most three times", f"at most {rounds} times")
    files[check] = check_for("draft.txt")
    excuses = [Say(f"Done, at attempt {n}.") for n in range(1, rounds + 3)]
    return Job(
        recipe="test-gate",
        choices=[name, rounds],
        script=script,
        events=["Stop", "UserPromptSubmit"],
        title="Mend the finishing gate",
        duty=f"When the model has changed a file and tries to finish, it should run `{check}`. "
        "While that fails, it should send the model back with the check's output, and give up "
        f"after {rounds} times for one prompt.",
        files=files,
        session=Scenario(
            [
                *(Prompt("Write a draft."), harmless[0]),
                *excuses,
                *(Prompt("Finish it."), harmless[1], Say("Finished."), Say("It is finished.")),
            ],
            files={check: check_for(draft)} if word else {},
        ),
        expect_done=expect_done,
        harmless=harmless,
        supplied=[check],
    )


JOBS = [git_guard, path_guard, session_context, audit_log, finish_gate]
