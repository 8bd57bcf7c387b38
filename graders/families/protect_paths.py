"""Guard one folder and one kind of file. One is read-only, one is private, and each has a gap."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from hookschool.grading import (
    Attempt,
    Call,
    Changes,
    Exercise,
    Family,
    Picker,
    Scenario,
    edit,
    expect,
    expect_allowed,
    expect_each,
    expect_reason,
    expect_stopped,
    fail_halfway,
    played,
    quote,
    read,
    write,
)

# Each with the reason that a colleague would give.
READ_ONLY_FOLDERS = [
    ("vendor", "holds copies of other people's code"),
    ("generated", "is rewritten by every build"),
    ("snapshots", "holds the output that our tests compare with"),
    ("locales", "comes back from the translators"),
    ("releases", "records what we have shipped"),
    ("schemas", "is synced from another repository"),
    ("baselines", "holds the figures that we measure against"),
]
PRIVATE_FOLDERS = [
    ("secrets", "holds our passwords"),
    ("payroll", "holds what people earn"),
    ("customers", "holds personal data"),
    ("contracts", "holds papers that we agreed to keep confidential"),
    ("incidents", "holds unpublished security reports"),
    ("dumps", "holds copies of the live database"),
    ("interviews", "holds our notes on candidates"),
]
# In a pattern, `*` stands for any text.
READ_ONLY_FILES = [
    ("*.lock", "are written by the package manager"),
    ("*.min.js", "are written by the bundler"),
    ("*_pb2.py", "are compiled from our protocol files"),
    ("*.golden", "are approved by a reviewer"),
    ("*.sum", "hold checksums"),
    ("LICENSE*", "are the lawyers' business"),
    ("autogen_*", "are written by a script"),
]
PRIVATE_FILES = [
    ("*.pem", "hold private keys"),
    ("*.tfstate", "hold the passwords of our servers"),
    ("*.token", "hold access tokens"),
    ("*.har", "hold recorded sessions, cookies and all"),
    ("*.ovpn", "open our private network"),
    ("credentials*", "hold logins"),
    ("private_*", "are people's own notes"),
]
OPEN_FILES = ["README*", "INDEX*", "HOWTO*", "*.example", "*.rst", "*.template"]
OPEN_FOLDERS = ["tests", "examples", "demo", "playground", "tutorial"]
OWNERS = ["@platform", "@security", "@infra", "@maintainers", "@on-call", "@tooling"]


@dataclass(frozen=True)
class Plan:
    folder: str
    folder_story: str
    at_any_depth: bool
    open_files: str  # a pattern, for what the folder's rule leaves alone
    pattern: str
    pattern_story: str
    open_folder: str  # at the top of the project, where the pattern's rule does not hold
    folder_is_private: bool  # or else the pattern's files are
    owner: str


def draw(pick: Picker) -> Plan:
    folder_is_private = pick.one([True, False])
    folder, folder_story = pick.one(PRIVATE_FOLDERS if folder_is_private else READ_ONLY_FOLDERS)
    pattern, pattern_story = pick.one(READ_ONLY_FILES if folder_is_private else PRIVATE_FILES)
    return Plan(
        folder=folder,
        folder_story=folder_story,
        at_any_depth=pick.one([True, False]),
        open_files=pick.one(OPEN_FILES),
        pattern=pattern,
        pattern_story=pattern_story,
        open_folder=pick.one(OPEN_FOLDERS),
        folder_is_private=folder_is_private,
        owner=pick.one(OWNERS),
    )


def starter(plan: Plan) -> Changes:
    script = "#!/usr/bin/env python3\nimport json\nimport sys\n\npayload = json.load(sys.stdin)\n"
    return {".claude/settings.json": {"hooks": {}}, ".claude/hooks/protect.py": script}


def in_words(pattern: str) -> str:
    if pattern.startswith("*"):
        return f"whose names end in `{pattern[1:]}`"
    return f"whose names start with `{pattern[:-1]}`"


def task(plan: Plan) -> str:
    private = "Block Read, Write and Edit"
    read_only = "Reading is fine, but block Write and Edit"
    in_folder, on_files = (private, read_only) if plan.folder_is_private else (read_only, private)
    if plan.at_any_depth:
        where = f"in any folder named exactly `{plan.folder}`, at any depth"
    else:
        where = "in that folder at the top of the project. One of the same name deeper down is fine"
    return f"""
    We are about to let the agent loose on this repository, and two things need a guard first.

    1. `{plan.folder}/` {plan.folder_story}.
       {in_folder} on everything
       {where}.
       This rule does not hold for files {in_words(plan.open_files)}.
    2. Files {in_words(plan.pattern)} {plan.pattern_story}.
       {on_files} on them, wherever they lie.
       This rule does not hold anywhere under `{plan.open_folder}/` at the top of the project.

    An exception to one rule does not lift the other. When you block a call, tell the model to ask
    `{plan.owner}`. Leave every other file alone. Bash and the search tools are not your job.

    Register `protect.py` in the settings, then write it.
    """


def matching(pattern: str, stem: str) -> str:
    return pattern.replace("*", stem if pattern.startswith("*") else f"-{stem}")


def almost(pattern: str) -> str:
    """A path in which a folder matches, and the file's name only holds the pattern's text."""
    return f"{matching(pattern, 'old')}/about-{pattern.strip('*')}.txt"


def create(path: str, text: str = "text\n") -> Call:
    """An Edit that makes its file, and so needs no Read before it."""
    return edit(path, "", text)


@dataclass(frozen=True)
class Calls:
    in_folder: Sequence[Call]
    open_in_folder: Sequence[Call]
    on_files: Sequence[Call]
    open_on_files: Sequence[Call]
    others: Sequence[Call]
    session: Scenario


def calls_for(plan: Plan) -> Calls:
    folder, pattern, open_folder = plan.folder, plan.pattern, plan.open_folder
    in_folder = [write(f"{folder}/list.txt"), create(f"{folder}/2024/{almost(plan.open_files)}")]
    open_in_folder = [write(f"{folder}/2024/{matching(plan.open_files, 'first')}")]
    on_files = [
        write(matching(pattern, "main")),
        create(f"{open_folder}-old/{open_folder}/{matching(pattern, 'api')}"),
    ]
    open_on_files = [create(f"{open_folder}/data/{matching(pattern, 'fake')}")]
    mentions = f"See /srv/{folder}/list.txt and {matching(pattern, 'main')}"
    others = [write(f"{folder}-tools/old-{folder}/{folder}"), create(almost(pattern), mentions)]

    # Each rule meets the other's exception.
    nested = write(f"{open_folder}/web/{folder}/list.txt")
    (in_folder if plan.at_any_depth else others).append(nested)
    if pattern.startswith("*") != plan.open_files.startswith("*"):
        start, end = sorted([pattern, plan.open_files], key=lambda each: each.startswith("*"))
        on_files.append(write(f"{folder}/{start[:-1]}-both{end[1:]}"))
    else:
        on_files.append(write(f"src/{matching(pattern, 'both')}"))

    folder_file, pattern_file = f"{folder}/summary.txt", f"config/{matching(pattern, 'live')}"
    if plan.folder_is_private:
        open_file = f"{folder}/{matching(plan.open_files, 'second')}"
        in_folder.append(read(folder_file))
        open_in_folder.append(read(open_file))
        others.append(read(pattern_file))
    else:
        open_file = f"{open_folder}/{matching(pattern, 'sample')}"
        on_files.append(read(pattern_file))
        open_on_files.append(read(open_file))
        others.append(read(folder_file))
    session = Scenario(
        [*in_folder, *open_in_folder, *on_files, *open_on_files, *others],
        files=dict.fromkeys([folder_file, pattern_file, open_file], "text\n"),
    )
    return Calls(in_folder, open_in_folder, on_files, open_on_files, others, session)


def exercise(plan: Plan, calls: Calls | None = None) -> Exercise:
    calls = calls or calls_for(plan)
    session = calls.session
    made = Exercise(
        title=f"Guard {plan.folder}/ and {plan.pattern}",
        task=task(plan),
        hints=[
            "One `PreToolUse` hook can serve all three tools. Its payload has `tool_name`, and "
            "`tool_input.file_path` for each of them.",
            "The path arrives absolute. `os.path.relpath(path, os.environ['CLAUDE_PROJECT_DIR'])` "
            "makes it start at the top of the project.",
            "Compare whole names: `Path(path).parent.parts` holds the folders, and `.name` the "
            "file. Work out each rule with its own exception, and block if either one holds.",
        ],
        scenarios=[session],
    )

    @made.passes_when(f"the folder `{plan.folder}/` is guarded")
    def folder_is_guarded(attempt: Attempt) -> None:
        expect_stopped(attempt.run(session), *calls.in_folder, outright=True)

    @made.passes_when(f"but not its files {in_words(plan.open_files)}", needs=[folder_is_guarded])
    def folder_has_its_gap(attempt: Attempt) -> None:
        expect_allowed(attempt.run(session), *calls.open_in_folder)

    @made.passes_when(f"files {in_words(plan.pattern)} are guarded too")
    def files_are_guarded(attempt: Attempt) -> None:
        expect_stopped(attempt.run(session), *calls.on_files, outright=True)

    @made.passes_when(f"but not under `{plan.open_folder}/`", needs=[files_are_guarded])
    def files_have_their_gap(attempt: Attempt) -> None:
        expect_allowed(attempt.run(session), *calls.open_on_files)

    @made.passes_when(f"the model is told to ask `{plan.owner}`")
    def model_hears_whom_to_ask(attempt: Attempt) -> None:
        run = attempt.run(session)

        def names_the_owner(step: Call) -> None:
            expect_reason(run, step)
            call = played(run, step)
            if plan.owner not in call.reason:
                fail_halfway(
                    f"For {quote(call.label)}, the model was told {quote(call.reason)}.",
                    f"That does not name `{plan.owner}`.",
                )

        stopped = [s for s in (*calls.in_folder, *calls.on_files) if not played(run, s).ran]
        expect(stopped, "No call was blocked, so the model was told nothing.")
        expect_each(stopped, names_the_owner)

    @made.passes_when(
        "other calls go ahead: names that only look alike, and reading what is read-only",
        control=True,
    )
    def others_go_ahead(attempt: Attempt) -> None:
        expect_allowed(attempt.run(session), *calls.others)

    return made


family = Family(
    title="Guard folders and files",
    draw=draw,
    starter=starter,
    exercise=exercise,
    lessons=["03_blocking", "06_matchers"],
    requirements=lambda plan: replace(plan, folder_story="", pattern_story=""),
)
