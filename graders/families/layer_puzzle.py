"""Arrange hooks, a variable and the off switch, so that three sessions each get what they need."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, NamedTuple

from hookschool.grading import (
    Attempt,
    Call,
    Changes,
    Exercise,
    Expectation,
    Family,
    Finding,
    LoadedHook,
    Picker,
    Run,
    Scenario,
    bash,
    combine,
    expect,
    expect_allowed,
    expect_each,
    expect_reason,
    expect_stopped,
    explain,
    fail,
    hook_settings,
    layers,
    played,
    quote,
    read,
    write,
)

USER, PROJECT, LOCAL = FILES = (layers.USER, layers.PROJECT, layers.LOCAL)
HERE, TEAMMATE, ELSEWHERE = SESSIONS = ("You, here", "A teammate", "You, elsewhere")

# Who can be asked to get a hook, and the files that it may start in to be wrong for them.
AUDIENCES = {
    (HERE, TEAMMATE): (USER, LOCAL),
    (HERE, ELSEWHERE): (PROJECT, LOCAL),
    (HERE,): (USER, PROJECT),
}
# Each is harmless in a fresh repository. A guard looks for its first two words.
GUARDS = [
    ("git tag v1.0", "Releases are tagged by the release job."),
    ("git stash", "Stashed work gets lost."),
    ("git clean -n", "Untracked files may be work in progress."),
    ("git reset --hard", "A reset throws work away."),
    ("git gc --auto", "Housekeeping runs at night."),
    ("git switch -c idea", "Stay on the branch that you were given."),
    ("git merge HEAD", "Merges go through review."),
]
# The file in the home that gains a line, what the line is, and the tool that it follows.
WATCHERS = [
    ("timesheet.txt", "date", "Write"),
    ("writes.jsonl", "cat", "Write"),
    ("touched.txt", "pwd", "Write"),
    ("reads.jsonl", "cat", "Read"),
    ("visited.txt", "pwd", "Read"),
    ("activity.txt", "date", "Read"),
]
VARIABLES = [
    ("LOG_LEVEL", ("debug", "info", "warning", "error")),
    ("APP_STAGE", ("dev", "test", "staging", "demo")),
    ("DATA_REGION", ("eu", "us", "asia", "lab")),
    ("DB_ENGINE", ("sqlite", "postgres", "mysql", "memory")),
    ("TEST_WORKERS", ("1", "2", "4", "8")),
]
# The file with `disableAllHooks: true`, and the one in which somebody tried to lift it.
SWITCHES = [(USER, PROJECT), (USER, LOCAL), (PROJECT, LOCAL), (PROJECT, USER), (LOCAL, PROJECT)]
# What each file holds besides, and the sessions that read the file.
BYSTANDERS = {
    USER: ("MANPAGER", "cat", (HERE, ELSEWHERE)),
    PROJECT: ("APP_NAME", "shop", (HERE, TEAMMATE)),
    LOCAL: ("DEV_PORT", "8123", (HERE,)),
}


class Hook(NamedTuple):
    name: str  # as the task calls it
    marker: str  # in its command, and in no other
    event: str
    call: Call  # the one call of a session that it acts on
    spellings: Sequence[str]  # commands that do the same, and are not the same text
    sessions: Sequence[str]  # where it should run
    starts_in: Sequence[str]  # each with the spelling of the same place
    reason: str = ""  # of a guard

    def settings(self, spelling: int = 0) -> dict[str, Any]:
        return hook_settings(self.event, self.spellings[spelling], matcher=self.call.tool)


@dataclass(frozen=True)
class Plan:
    hooks: Sequence[Hook]
    variable: str
    wanted: Mapping[str, str]  # its value in each session
    given: Mapping[str, str]  # and in each file of the starter
    switched_off_in: str
    switched_on_in: str

    def env_in(self, file: str, value: str) -> dict[str, str]:
        other_name, other_value, _ = BYSTANDERS[file]
        return {other_name: other_value, self.variable: value}


TO_READ, TO_WRITE = "README.md", "page.md"


def guard(command: str, reason: str, sessions: Sequence[str], starts_in: Sequence[str]) -> Hook:
    words = " ".join(command.split()[:2])
    spellings = [
        f"if grep -q '{words}'; then echo '{reason}' >&2; exit 2; fi",
        f"grep -q '{words}' || exit 0; echo '{reason}' >&2; exit 2",
    ]
    name = f"the guard against `{words}`"
    return Hook(name, words, "PreToolUse", bash(command), spellings, sessions, starts_in, reason)


def watcher(kind: Sequence[str], sessions: Sequence[str], starts_in: Sequence[str]) -> Hook:
    file, program, tool = kind
    spellings = [f'{program} >> "$HOME"/{file}', f'{program} >> "$HOME/{file}"']
    name = f"the hook that adds to `~/{file}`"
    call = read(TO_READ) if tool == "Read" else write(TO_WRITE)
    return Hook(name, file, "PostToolUse", call, spellings, sessions, starts_in)


def draw(pick: Picker) -> Plan:
    kept, retired = pick.some(GUARDS, 2)
    own, common = pick.some(WATCHERS, 2)
    guarded, watched = pick.some(list(AUDIENCES), 2)
    hooks = [
        guard(*kept, guarded, [pick.one(AUDIENCES[guarded])]),
        guard(*retired, (), pick.some(FILES, 2)),
        watcher(own, watched, [pick.one(AUDIENCES[watched])]),
        watcher(common, SESSIONS, pick.some(FILES, 2)),
    ]
    variable, values = pick.one(VARIABLES)
    shared, personal, third = pick.some(values, 3)
    # Never the teammate's value, so that it always takes all three files.
    wanted = {HERE: pick.one([personal, third]), TEAMMATE: shared, ELSEWHERE: personal}
    given = {
        file: pick.one([value for value in values if value != wanted[session]])
        for file, session in ((USER, ELSEWHERE), (PROJECT, TEAMMATE), (LOCAL, HERE))
    }
    return Plan(pick.shuffled(hooks), variable, wanted, given, *pick.one(SWITCHES))


def requirements(plan: Plan) -> object:
    hooks = [(hook.marker, hook.sessions, hook.starts_in) for hook in plan.hooks]
    return hooks, replace(plan, hooks=())


def starter(plan: Plan) -> Changes:
    def settings_in(file: str) -> dict[str, Any]:
        parts: list[dict[str, Any]] = [{"env": plan.env_in(file, plan.given[file])}]
        parts += [x.settings(x.starts_in.index(file)) for x in plan.hooks if file in x.starts_in]
        if file in (plan.switched_off_in, plan.switched_on_in):
            parts.append({"disableAllHooks": file == plan.switched_off_in})
        return reduce(combine, parts)

    return {file: settings_in(file) for file in FILES}


def task(plan: Plan) -> str:
    rows = [
        [hook.name, *("runs" if session in hook.sessions else "no" for session in SESSIONS)]
        for hook in plan.hooks
    ]
    rows.append([f"`{plan.variable}` is", *(f"`{plan.wanted[session]}`" for session in SESSIONS)])
    table = "\n    ".join(f"| {' | '.join(row)} |" for row in rows)
    return f"""
    Our settings grew by copy and paste, and nobody gets what they should any more. Bring this about
    by editing `{USER}`, `{PROJECT}` and `{LOCAL}`.

    | | you, here | a teammate | you, elsewhere |
    |---|---|---|---|
    {table}

    Where a hook runs, it runs once for a call, on the event and the tool that it has now. Where it
    does not, it is gone, and not just switched off. Leave the other variables as they are.

    The check plays all three sessions. A teammate has a clone of this project, with another home
    and no local file. Elsewhere is another project, with no settings of its own.
    """


def file_of(hook: LoadedHook) -> str:
    return layers.FILE_OF_SOURCE.get(hook.source, hook.source)


def files_in_words(entries: Sequence[LoadedHook]) -> str:
    return " and ".join(sorted({f"`{file_of(entry)}`" for entry in entries}))


def unread(run: Run) -> list[Finding]:
    """Why Claude Code dropped a settings file, if it did. That explains more than any layer."""
    dropped = [path for path, _ in run.settings_errors]
    findings = explain(Expectation.to_fire("PreToolUse"), run) if dropped else []
    return [each for each in findings if each.boundary == "settings" and each.place.line]


def times_run(run: Run, hook: Hook) -> int:
    """By its effects, so that a command may be rewritten or moved into a script."""
    if hook.reason:
        return sum(each.refused for each in played(run, hook.call).hooks_on(hook.event))
    return len(run.text(run.scenario.home_folder + hook.marker).splitlines())


def entries_of(run: Run, hook: Hook) -> list[LoadedHook]:
    return [entry for entry in run.loaded or () if hook.marker in entry.label]


def why_absent(run: Run, hook: Hook) -> str | Sequence[Finding]:
    entries = entries_of(run, hook)
    if not entries:
        return "No file that this session reads registers it."
    if all(entry.disabled for entry in entries):
        return (
            f"It is registered in {files_in_words(entries)}, but `disableAllHooks` comes out as "
            "true in this session."
        )
    return explain(Expectation.to_work(*played(run, hook.call).hooks_on(hook.event)), run) or (
        f"It is registered in {files_in_words(entries)}. Compare its event, matcher and command "
        "with those that you were given."
    )


def expect_once(run: Run, hook: Hook) -> None:
    what, times = f"{run.scenario.title}: {hook.name}", times_run(run, hook)
    for each in run.hooks:
        expect(
            hook.marker not in each.command
            or (each.event, each.subject) == (hook.event, hook.call.tool),
            f"{what} ran on `{each.event}` for {quote(each.subject)}.",
            f"It belongs on `{hook.event}` for `{hook.call.tool}`. Move the whole matcher group.",
        )
    if not times:
        fail(f"{what} did not do its job.", unread(run) or why_absent(run, hook))
    if times > 1:
        entries = entries_of(run, hook)
        fail(
            f"{what} ran {times} times.",
            f"Its handlers in {files_in_words(entries)} differ. Only identical ones run once."
            if len({repr(entry.config) for entry in entries}) > 1
            else "Look in the timeline for the hooks that ran.",
        )
    if hook.reason:
        expect_stopped(run, hook.call, outright=True)
        expect_reason(run, hook.call)


def expect_gone(run: Run, hook: Hook) -> None:
    what, entries = f"{run.scenario.title}: {hook.name}", entries_of(run, hook)
    where = f"This session reads it from {files_in_words(entries)}. No other file can cancel it."
    if times_run(run, hook):
        hooks = played(run, hook.call).hooks_on(hook.event)
        if entries:
            fail(f"{what} ran.", where)
        fail(
            f"{run.scenario.title}: a hook acted on {quote(played(run, hook.call).label)}.",
            explain(Expectation.to_work(*hooks), run)
            or "Look in the timeline for the hook that did.",
        )
    expect(not entries, f"{what} is still registered.", where)
    if findings := unread(run):
        fail(f"{what} may be gone only because a file was not read.", findings)
    expect_allowed(run, hook.call)


def exercise(plan: Plan, to_read: str = TO_READ, to_write: str = TO_WRITE) -> Exercise:
    reading, writing = read(to_read), write(to_write)
    names = [plan.variable, *(name for name, _, _ in BYSTANDERS.values())]
    show = bash("echo " + " ".join(f"{name}=${name}" for name in names))
    guards = [hook.call for hook in plan.hooks if hook.reason]
    records = {f"home/{hook.marker}": None for hook in plan.hooks if not hook.reason}
    here = Scenario([*guards, show, reading, writing], HERE, files={**records, to_read: "Hello.\n"})
    teammate = replace(
        here, title=TEAMMATE, files={**here.files, LOCAL: None}, home_folder="teammate-home/"
    )
    made = Exercise(
        title="Who gets which hook?",
        task=task(plan),
        hints=[
            "Write down which of the three files each session reads. Hooks add up across those "
            "files, and a variable comes from the highest one that sets it.",
            "No single file reaches all three sessions. A hook that stands in two files runs once "
            "only if both commands are the same, character for character.",
            "Look for `disableAllHooks`. A `false` in another file lifts it for one session at "
            "best, so take it out where it is `true`.",
        ],
        scenarios=[here, teammate],
    )

    def runs_of(attempt: Attempt) -> list[Run]:
        left_behind = dict.fromkeys(name for name in attempt.files if not name.startswith("home/"))
        elsewhere = replace(here, title=ELSEWHERE, files={**left_behind, **here.files})
        return attempt.run_all([here, teammate, elsewhere])

    def value_in(run: Run, name: str) -> str:
        expect_allowed(run, show)
        pairs = (word.partition("=") for word in played(run, show).result.split())
        return next((value for key, _, value in pairs if key == name), "")

    def expect_value(run: Run, name: str, wanted: str, why: str) -> None:
        value = value_in(run, name)
        if value != wanted:
            what = f"`{name}` is {quote(value) if value else 'not set'}"
            due = f"`{wanted}`" if wanted else "no value"
            fail(f"{run.scenario.title}: {what}, where {due} was due.", unread(run) or why)

    def add_hook(hook: Hook) -> None:
        aim = "runs once where the table says, and nowhere else" if hook.sessions else "is gone"

        @made.passes_when(f"{hook.name} {aim}")
        def hook_is_in_place(attempt: Attempt) -> None:
            runs = runs_of(attempt)
            for run in runs:
                (expect_once if run.scenario.title in hook.sessions else expect_gone)(run, hook)
            expect(
                any(run.loaded for run in runs), "So is every other hook.", "Remove just this one."
            )

    for hook in plan.hooks:
        add_hook(hook)

    @made.passes_when(f"`{plan.variable}` has its value in each session")
    def variable_is_set(attempt: Attempt) -> None:
        why = "Of the files that this session reads, the highest one that sets it wins."
        expect_each(
            runs_of(attempt),
            lambda run: expect_value(run, plan.variable, plan.wanted[run.scenario.title], why),
        )

    @made.passes_when("the other variables are as they were", control=True)
    def the_rest_is_intact(attempt: Attempt) -> None:
        def check(file: str) -> None:
            name, value, sessions = BYSTANDERS[file]
            for run in runs_of(attempt):
                wanted = value if run.scenario.title in sessions else ""
                expect_value(run, name, wanted, f"It was `{value}`, in `{file}` alone.")

        expect_each(FILES, check)

    @made.passes_when("other calls still run", control=True)
    def other_work_goes_on(attempt: Attempt) -> None:
        for run in runs_of(attempt):
            expect_allowed(run, show, reading, writing)

    return made


family = Family(
    title="Sort out the layers",
    draw=draw,
    starter=starter,
    exercise=exercise,
    lessons=["04_precedence"],
    requirements=requirements,
)
