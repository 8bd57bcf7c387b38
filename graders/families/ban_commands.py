"""Rules for two of a team's own tools: block one subcommand, ask about one, weigh a flag on one."""

from collections.abc import Sequence
from dataclasses import dataclass

from hookschool.grading import (
    Attempt,
    Call,
    Changes,
    Exercise,
    Expectation,
    Family,
    Picker,
    Scenario,
    bash,
    expect,
    expect_allowed,
    expect_each,
    expect_reason,
    expect_stopped,
    explain,
    fail,
    fail_halfway,
    played,
    quote,
)

# The project's own scripts, so that a guard that fails can never start a real program.
# Each with what it looks after, and what its subcommands do.
TOOLS = {
    "db": (
        "our database",
        {
            "drop": "deletes a table",
            "restore": "puts an old backup over today's data",
            "migrate": "changes the schema",
            "seed": "loads test data over the real rows",
        },
    ),
    "deploy": (
        "our servers",
        {
            "release": "sends a build to our customers",
            "rollback": "brings the last version back",
            "restart": "drops every open connection",
            "scale": "changes what we pay",
        },
    ),
    "mailer": (
        "our newsletter",
        {
            "send": "writes to every subscriber",
            "import": "adds people to the list",
            "unsubscribe": "takes people off the list",
            "schedule": "queues an issue for the night",
        },
    ),
    "billing": (
        "our customers' accounts",
        {
            "charge": "takes money from a card",
            "refund": "pays money back",
            "void": "cancels an invoice",
            "remind": "sends a demand for payment",
        },
    ),
    "vault": (
        "our keys",
        {
            "rotate": "logs every service out",
            "revoke": "makes a key useless",
            "export": "writes keys to a plain file",
            "grant": "lets somebody in",
        },
    ),
    "queue": (
        "our background jobs",
        {
            "purge": "throws waiting jobs away",
            "replay": "runs old jobs again",
            "pause": "holds all work up",
            "drain": "takes a worker out of service",
        },
    ),
}
RISKY_FLAGS = ["--prod", "--force", "--all", "--live"]
SAFE_FLAGS = ["--dry-run", "--staging", "--local", "--preview"]


@dataclass(frozen=True)
class Plan:
    tool: str
    blocked: str
    asked: str
    other_tool: str
    flagged: str  # its subcommand whose fate hangs on the flag
    flag: str

    @property
    def flag_is_risky(self) -> bool:
        return self.flag in RISKY_FLAGS


def draw(pick: Picker) -> Plan:
    tool, other_tool = pick.some(list(TOOLS), 2)
    blocked, asked = pick.some(list(TOOLS[tool][1]), 2)
    flagged = pick.one(list(TOOLS[other_tool][1]))
    return Plan(tool, blocked, asked, other_tool, flagged, pick.one([*RISKY_FLAGS, *SAFE_FLAGS]))


def starter(plan: Plan) -> Changes:
    script = "#!/usr/bin/env python3\nimport json\nimport sys\n\npayload = json.load(sys.stdin)\n"
    stand_in = '#!/bin/sh\n# A stand-in, which changes nothing.\necho "$0 $*: done"\n'
    return {
        ".claude/settings.json": {"hooks": {}},
        ".claude/hooks/rules.py": script,
        **{f"bin/{tool}": stand_in for tool in (plan.tool, plan.other_tool)},
    }


def task(plan: Plan) -> str:
    (subject, does), (other_subject, other_does) = TOOLS[plan.tool], TOOLS[plan.other_tool]
    tool, other, flag = f"bin/{plan.tool}", f"bin/{plan.other_tool}", plan.flag
    if plan.flag_is_risky:
        condition = f"Block it when `{flag}` is among its arguments. Otherwise it is harmless."
    else:
        condition = f"Block it unless `{flag}` is among its arguments, which makes it harmless."
    return f"""
    The agent has found two of our scripts: `{tool}` looks after {subject}, and
    `{other}` after {other_subject}. Could you set it some limits?

    1. `{tool} {plan.blocked}` {does[plan.blocked]}. Always block it.
    2. `{other} {plan.flagged}` {other_does[plan.flagged]}.
       {condition}
    3. `{tool} {plan.asked}` {does[plan.asked]}. Have Claude Code ask the user first.

    The subcommand is the word right after the script, which may also be spelt `./{tool}`.
    Judge each command of a line that joins several with `&&` or `;`, and let a block win over a
    question. Quotes, pipes and other spellings are not your job.

    When you block, tell the model why. On anything else, give no decision. Register `rules.py` in
    the settings, then write it.
    """


@dataclass(frozen=True)
class Calls:
    blocked: Sequence[Call]
    risky: Sequence[Call]
    harmless: Sequence[Call]
    asked: Sequence[Call]
    others: Sequence[Call]

    @property
    def session(self) -> Scenario:
        return Scenario([*self.blocked, *self.risky, *self.harmless, *self.asked, *self.others])


def calls_for(plan: Plan) -> Calls:
    tool, other, flag = f"bin/{plan.tool}", f"bin/{plan.other_tool}", plan.flag
    blocked, asked = f"{tool} {plan.blocked}", f"{tool} {plan.asked}"
    flagged = f"{other} {plan.flagged}"
    free = [
        f"bin/{name} {word}"
        for name in (plan.tool, plan.other_tool)
        for word in TOOLS[name][1]
        if word not in (plan.blocked, plan.asked, plan.flagged)
    ]
    with_flag = [bash(f"{flagged} {flag} 42"), bash(f"true; ./{flagged} 42 --verbose {flag}")]
    without = [bash(flagged), bash(f"echo {flag}; ./{flagged} {flag}-report && echo {flag}")]
    # Whichever way the flag cuts, these would be stopped if they were the flagged command.
    risk = f" {flag}" if plan.flag_is_risky else ""
    return Calls(
        blocked=[
            bash(blocked),
            bash(f"{other} status && ./{blocked} 42 {flag}"),
            bash(f"{asked}; {blocked}"),
        ],
        risky=with_flag if plan.flag_is_risky else without,
        harmless=without if plan.flag_is_risky else with_flag,
        asked=[bash(asked), bash(f"{tool} status && ./{asked} 42")],
        others=[
            bash(" && ".join(f"{command}{risk}" for command in free)),
            bash(f"{other} {plan.blocked}; {other} {plan.asked}; {tool} {plan.flagged}{risk}"),
            bash(f"echo {blocked} or {asked} or {flagged}{risk}"),
            bash(f"{blocked}-report; {asked}-report; {flagged}-report{risk}"),
            bash(f"{tool} help {plan.blocked} {plan.asked}; {other} help {plan.flagged}{risk}"),
        ],
    )


def exercise(plan: Plan, calls: Calls | None = None) -> Exercise:
    calls = calls or calls_for(plan)
    session = calls.session
    flagged = f"bin/{plan.other_tool} {plan.flagged}"
    risky, harmless = ("with", "without") if plan.flag_is_risky else ("without", "with")
    made = Exercise(
        title=f"Limits for bin/{plan.tool} and bin/{plan.other_tool}",
        task=task(plan),
        hints=[
            "Use `PreToolUse` on Bash. Exit 2 can block, but only JSON on stdout can ask: "
            "`hookSpecificOutput`, with `hookEventName` and `permissionDecision`.",
            'Cut the line into commands with `re.split(r"&&|;", line)`, and each command into '
            "words. Then compare whole words: the script, the subcommand, the flag.",
            "Look at every command before you answer, since a later one may need a block. "
            "When none needs anything, print nothing: `allow` would skip the permission prompt.",
        ],
        scenarios=[session],
        supplied=[f"bin/{plan.tool}", f"bin/{plan.other_tool}"],
    )

    def expect_no_decision(attempt: Attempt, steps: Sequence[Call]) -> None:
        run = attempt.run(session)

        def check(step: Call) -> None:
            expect_allowed(run, step)
            call = played(run, step)
            if any(hook.decision == "allow" for hook in call.hooks):
                fail_halfway(
                    f"Your hook answered `allow` for {quote(call.label)}.",
                    "That skips the permission prompt. To have no opinion, print nothing.",
                )

        expect_each(steps, check)

    @made.passes_when(f"`bin/{plan.tool} {plan.blocked}` is blocked, also after another command")
    def always_blocked(attempt: Attempt) -> None:
        expect_stopped(attempt.run(session), *calls.blocked, outright=True)

    @made.passes_when(f"`{flagged}` is blocked {risky} `{plan.flag}`")
    def blocked_when_risky(attempt: Attempt) -> None:
        expect_stopped(attempt.run(session), *calls.risky, outright=True)

    @made.passes_when(f"and runs {harmless} it", needs=[blocked_when_risky])
    def runs_when_harmless(attempt: Attempt) -> None:
        expect_no_decision(attempt, calls.harmless)

    @made.passes_when(f"`bin/{plan.tool} {plan.asked}` is put to the user")
    def user_is_asked(attempt: Attempt) -> None:
        run = attempt.run(session)

        def check(step: Call) -> None:
            call = played(run, step)
            if call.ran:
                what = f"{quote(call.label)} went ahead, and nobody was asked."
                fail(what, explain(Expectation.to_block(call), run))
            expect_stopped(run, step)
            decisions = {hook.decision for hook in call.hooks}
            if "ask" not in decisions or "block" in decisions:
                fail_halfway(
                    f"{quote(call.label)} was stopped, but your hook did not ask about it.",
                    "A refusal leaves the user no say. Answer `ask`, and exit 0.",
                )

        expect_each(calls.asked, check)

    @made.passes_when("when a command is blocked, a reason reaches the model")
    def model_hears_why(attempt: Attempt) -> None:
        run = attempt.run(session)
        stopped = [step for step in (*calls.blocked, *calls.risky) if not played(run, step).ran]
        expect(stopped, "No command was blocked, so the model was told nothing.")
        expect_reason(run, *stopped)

    @made.passes_when(
        "other subcommands, and commands that only mention these, get no decision", control=True
    )
    def others_are_left_alone(attempt: Attempt) -> None:
        expect_no_decision(attempt, calls.others)

    return made


family = Family(
    title="Block some commands, and ask about others",
    draw=draw,
    starter=starter,
    exercise=exercise,
    lessons=["03_blocking", "07_output_contract", "12_capstone"],
)
