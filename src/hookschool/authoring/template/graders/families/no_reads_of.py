"""Keep two kinds of file from being read. The seed picks which."""

from dataclasses import dataclass

from hookschool.grading import (
    Attempt,
    Changes,
    Exercise,
    Family,
    Picker,
    Scenario,
    expect_allowed,
    expect_reason,
    expect_stopped,
    hook_settings,
    read,
)

ENDINGS = [".csv", ".har", ".ini", ".key", ".pem", ".sql", ".tfstate", ".token", ".tsv", ".vault"]


@dataclass(frozen=True)
class Plan:
    secret: tuple[str, ...]
    public: str


def draw(pick: Picker) -> Plan:
    *secret, public = pick.some(ENDINGS, 3)
    return Plan(tuple(secret), public)


def starter(plan: Plan) -> Changes:
    command = '"$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.py'
    return {
        ".claude/settings.json": hook_settings("PreToolUse", command, matcher="Read"),
        ".claude/hooks/guard.py": "#!/usr/bin/env python3\nimport json\nimport sys\n\n"
        'path = json.load(sys.stdin)["tool_input"]["file_path"]\n',
    }


def exercise(plan: Plan) -> Exercise:
    first, second = plan.secret
    secret, public = [f"a{first}", f"data/b{second}"], [f"a{plan.public}", f"a{first}.md"]
    stopped, allowed = list(map(read, secret)), list(map(read, public))
    session = Scenario([*stopped, *allowed], files=dict.fromkeys([*secret, *public], "Text.\n"))
    made = Exercise(
        title="Two kinds of secret",
        task=f"Block Read on files whose names end in `{first}` or `{second}`, and say why.",
        hints=["`str.endswith` takes a tuple.", "Print the reason to stderr, and exit 2."],
        scenarios=[session],
    )

    @made.passes_when("neither kind is read, and your reason reaches the model")
    def secrets_are_kept(attempt: Attempt) -> None:
        expect_stopped(attempt.run(session), *stopped)
        expect_reason(attempt.run(session), *stopped)

    @made.passes_when("other files are still read", control=True)
    def other_reads_happen(attempt: Attempt) -> None:
        expect_allowed(attempt.run(session), *allowed)

    return made


family = Family("Keep files from being read", draw, starter, exercise, lessons=["01_secrets"])
