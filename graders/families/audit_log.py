"""Log two tools on two events, with chosen fields and with a kind of secret masked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, cycle, islice

from hookschool.grading import (
    PROJECT,
    Attempt,
    Call,
    Changes,
    Exercise,
    Expectation,
    Family,
    Files,
    Finding,
    Picker,
    Run,
    Scenario,
    ToolCall,
    bash,
    edit,
    expect,
    expect_allowed,
    expect_each,
    expect_fired,
    explain,
    fail,
    fail_halfway,
    json_object,
    played,
    quote,
    read,
    write,
)

BEFORE, SUCCESS, FAILURE = "PreToolUse", "PostToolUse", "PostToolUseFailure"
MOMENTS = {
    BEFORE: "before each {} call, however it then goes",
    SUCCESS: "after each {} call that succeeds",
    FAILURE: "after each {} call that fails",
}
FILE_TOOLS = ["Read", "Write", "Edit"]
READERS = ["The security team", "Our auditor", "The platform team", "Whoever is on call"]
FOLDERS = ["logs", "audit", "var/log", ".claude/audit", "reports/agent"]
NAMES = ["calls.jsonl", "agent.jsonl", "trail.jsonl", "actions.jsonl"]
SUBJECT_KEYS = ["what", "target", "subject", "detail"]
# Each key of a line, with its meaning and the field of the payload that has it.
FIELDS = {
    "event": ("the name of the event", "hook_event_name"),
    "tool": ("the name of the tool", "tool_name"),
    "session": ("the id of the session", "session_id"),
    "folder": ("the agent's current folder, as the payload has it", "cwd"),
    "transcript": ("the path of the session's record on disk", "transcript_path"),
}
SECRETS = [
    ("deploy token", "dpl_"),
    ("licence key", "lic-"),
    ("customer number", "cus_"),
    ("voucher code", "gift-"),
    ("webhook secret", "whk_"),
    ("patient number", "pat-"),
]
# Each in words, and with its characters in an order that shows both ends of a range early.
ALPHABETS = {
    "0-9": ("digits", "9073518264"),
    "A-Z": ("capital letters (`A` to `Z`)", "ZAQKWMBXRTCHDJEUFLGNIOPSVY"),
    "a-z0-9": ("lower-case letters (`a` to `z`) or digits", "z9a0q7k3w5m1b8x2r6t4chdjeuflgniopsvy"),
    "A-Z0-9": ("capital letters (`A` to `Z`) or digits", "Z9A0Q7K3W5M1B8X2R6T4CHDJEUFLGNIOPSVY"),
}
MARKS = ["***", "[masked]", "<hidden>", "(secret)"]
# Every file tool fails under a link that leads nowhere, even for root.
BROKEN_LINK = "archive"


@dataclass(frozen=True)
class Plan:
    reader: str
    log: str
    bash_event: str
    file_tool: str
    file_event: str
    subject_key: str
    keys: Sequence[str]
    secret: str
    prefix: str
    alphabet: str
    shortest: int  # of what follows the prefix
    mark: str
    kept: int  # how many of a secret's last characters stay. If none do, its prefix stays

    @property
    def fields(self) -> dict[str, str]:
        return {key: FIELDS[key][1] for key in self.keys}

    @property
    def characters(self) -> str:
        return ALPHABETS[self.alphabet][1]

    def sample(self, length: int, start: int = 0) -> str:
        return self.prefix + "".join(islice(cycle(self.characters), start, start + length))

    def masked(self, secret: str) -> str:
        return self.mark + secret[-self.kept :] if self.kept else self.prefix + self.mark


def draw(pick: Picker) -> Plan:
    bash_event = pick.one([BEFORE, SUCCESS, FAILURE])
    secret, prefix = pick.one(SECRETS)
    return Plan(
        reader=pick.one(READERS),
        log=f"{pick.one(FOLDERS)}/{pick.one(NAMES)}",
        bash_event=bash_event,
        file_tool=pick.one(FILE_TOOLS),
        file_event=pick.one([event for event in (BEFORE, SUCCESS) if event != bash_event]),
        subject_key=pick.one(SUBJECT_KEYS),
        keys=pick.some(list(FIELDS), 2),
        secret=secret,
        prefix=prefix,
        alphabet=pick.one(list(ALPHABETS)),
        shortest=pick.between(7, 12),
        mark=pick.one(MARKS),
        kept=pick.one([0, 2, 3, 4]),
    )


def starter(plan: Plan) -> Changes:
    script = "#!/usr/bin/env python3\nimport json\nimport sys\n\npayload = json.load(sys.stdin)\n"
    return {".claude/settings.json": {"hooks": {}}, ".claude/hooks/audit.py": script}


def task(plan: Plan) -> str:
    first, second = plan.keys
    example = plan.sample(plan.shortest + 1, start=4)
    how = f"Keep the `{plan.prefix}` of each one, and put `{plan.mark}` for the rest"
    if plan.kept:
        how = f"Replace each one with `{plan.mark}` and its last {plan.kept} characters"
    return f"""
    {plan.reader} wants a record of what the agent does here. Append one line of JSON to the
    project's `{plan.log}`

    - {MOMENTS[plan.bash_event].format("Bash")}, and
    - {MOMENTS[plan.file_event].format(plan.file_tool)}.

    Nothing else adds a line. Many people can read the log, so a line has these keys and no others:

    | key | value |
    |---|---|
    | `{plan.subject_key}` | the command, or the file's path, as the payload has it |
    | `{first}` | {FIELDS[first][0]} |
    | `{second}` | {FIELDS[second][0]} |

    A {plan.secret} can turn up in a command or a path, and must not reach the log. It is
    `{plan.prefix}` and then {plan.shortest} or more {ALPHABETS[plan.alphabet][0]}.
    {how}:
    `{example}` becomes `{plan.masked(example)}`. Change no other text.

    Register `audit.py` in the settings, then write it. The check starts without the log or its
    folder, and the agent changes folder along the way.
    """


@dataclass(frozen=True)
class Probe:
    """A call, and what the log has to say of it."""

    step: Call
    word: str  # in this call alone, so that its line can be found whatever else is wrong
    event: str | None  # on which it is logged, if it is
    secrets: Sequence[str] = ()

    @property
    def subject(self) -> str:
        return str(self.step.input.get("command") or self.step.input["file_path"])


def bash_probe(plan: Plan, command: str, word: str, fails: bool, *secrets: str) -> Probe:
    is_logged = plan.bash_event in (BEFORE, FAILURE if fails else SUCCESS)
    step = bash(f"{command}; false" if fails else command)
    return Probe(step, word, plan.bash_event if is_logged else None, secrets)


def bash_probes(plan: Plan) -> list[Probe]:
    probe = partial(bash_probe, plan)
    least, long = plan.sample(plan.shortest), plan.sample(40, start=2)
    short = plan.sample(plan.shortest - 1, start=1)
    no_prefix = plan.sample(plan.shortest + 2, start=3).removeprefix(plan.prefix)
    texts = ("nottherealthing", "NOTTHEREALTHING", "123456789012345")
    unlike = " ".join(plan.prefix + text for text in texts if text[0] not in plan.characters)
    fails = plan.bash_event == FAILURE
    return [
        probe("echo 'pears,  \"quotes\", 100% and café'\necho 'a second line'", "pears", fails),
        probe("cd docs && echo 'apples: Exit code 1, error' >&2", "apples", False),
        probe(f"echo plums key={least} '{long}' again/{least}.", "plums", fails, least, long),
        probe(f"echo quinces {short} {no_prefix} {unlike}", "quinces", fails),
        probe("echo 'cherries: all is well'", "cherries", True),
    ]


def file_call(tool: str, path: str) -> Call:
    """The Edit makes its file, and so needs no Read before it."""
    calls = {"Read": read(path), "Write": write(path), "Edit": edit(path, "", "text\n")}
    return calls[tool]


def file_probes(plan: Plan) -> list[Probe]:
    tool, event, secret = plan.file_tool, plan.file_event, plan.sample(plan.shortest + 3, start=5)
    first, second = (other for other in FILE_TOOLS if other != tool)
    failing = file_call(tool, f"{BROKEN_LINK}/limes.txt")
    return [
        Probe(file_call(tool, "docs/ripe lemons.txt"), "lemons", event),
        Probe(file_call(tool, f"melons/{secret}.txt"), "melons", event, [secret]),
        Probe(failing, "limes", event if event == BEFORE else None),
        Probe(file_call(first, "grapes.txt"), "grapes", None),
        Probe(file_call(second, "olives.txt"), "olives", None),
    ]


def lines_in(files: Files, log: str) -> list[str]:
    # Not splitlines(), which also breaks at characters that a JSON string may hold.
    text = files[log].text if log in files else ""
    return [line for line in text.split("\n") if line.strip()]


def lines_for(probe: Probe, files: Files, log: str) -> list[str]:
    return [line for line in lines_in(files, log) if probe.word in line and json_object(line)]


def noted_in(call: ToolCall, probe: Probe) -> list[str]:
    """The files in which a hook kept some record of the call, in whatever form."""
    return [x for x in call.changed if x in call.after and probe.word in call.after[x].text]


def why_no_line(run: Run, call: ToolCall, probe: Probe, log: str) -> str | Sequence[Finding]:
    hooks = call.hooks_on(str(probe.event))
    gained = [line for line in lines_in(call.after, log) if line not in lines_in(call.before, log)]
    elsewhere = noted_in(call, probe)
    if not gained:
        if not elsewhere:
            return (
                explain(Expectation.to_work(*hooks), run)
                or f"Your hook ran and added nothing to `{log}`."
            )
        if elsewhere[0] == f"docs/{log}" and hooks[0].payload.get("cwd") != PROJECT:
            return (
                f"Your hook wrote to {quote(elsewhere[0])}, because the agent had changed folder. "
                "Build the log's path from `CLAUDE_PROJECT_DIR`."
            )
        return f"Your hook wrote to {quote(elsewhere[0])}. The log is `{log}`."
    if not call.after[log].text.endswith("\n"):
        return "Its line does not end with a newline, so the next one is joined to it."
    if lines_for(probe, call.after, log):
        return "It was there, and later it was overwritten. Open the log to append."
    if len(gained) > 1:
        return f"Your hook wrote {len(gained)} lines for it, and JSON Lines takes one."
    if json_object(gained[0]) is None:
        return f"Your hook wrote {quote(gained[0], limit=60)}, which is not a JSON object."
    return f"Your hook wrote {quote(gained[0])}, which does not say what the call was."


def expect_one_line(run: Run, probe: Probe, log: str) -> None:
    call, found = played(run, probe.step), lines_for(probe, run.files, log)
    expect_fired(run, str(probe.event), probe.step)
    if not found:
        (fail_halfway if noted_in(call, probe) else fail)(
            f"The log has no good line for {quote(call.label)}.", why_no_line(run, call, probe, log)
        )
    if len(found) > 1:
        events = " and ".join(sorted({quote(hook.event) for hook in call.hooks}))
        fail_halfway(
            f"{quote(call.label)} was logged {len(found)} times.",
            f"{len(call.hooks)} handlers fired for it, on {events}. Only one should write."
            if len(call.hooks) > 1
            else "One handler fired for it, so look for a second write in what it runs.",
        )


def entry_for(run: Run, probe: Probe, log: str) -> dict[str, object]:
    found = lines_for(probe, run.files, log)
    expect(found, f"There is no line for {quote(played(run, probe.step).label)} to look at.")
    return json_object(found[0]) or {}


def expect_fields(run: Run, probe: Probe, plan: Plan) -> None:
    call, entry = played(run, probe.step), entry_for(run, probe, plan.log)
    its_line = f"The line for {quote(call.label)}"
    for key in (plan.subject_key, *plan.keys):
        expect(key in entry, f"{its_line} has no key `{key}`.", f"It has {quote(list(entry))}.")
    for key, field in plan.fields.items():
        values = [hook.payload.get(field) for hook in call.hooks]
        expect(
            entry[key] in values,
            f"{its_line} has {quote(entry[key])} for `{key}`.",
            f"That should be {FIELDS[key][0]}. Open the hook in the timeline to see its payload.",
        )
    # What is done to the prefix and the text after it is for the criterion on masking.
    if plan.prefix not in probe.subject:
        expect(
            entry[plan.subject_key] == probe.subject,
            f"{its_line} has {quote(entry[plan.subject_key])} for `{plan.subject_key}`.",
            f"The payload has {quote(probe.subject)}. Keep all of it, as it is.",
        )
    expect(
        probe.word in str(entry[plan.subject_key]),
        f"{its_line} has {quote(entry[plan.subject_key])} for `{plan.subject_key}`.",
        "That should be the command, or the file's path.",
    )
    if extra := sorted(entry.keys() - {plan.subject_key, *plan.keys}):
        fail_halfway(f"{its_line} also has {quote(extra[0])}.", "The task allows three keys.")


def expect_masked(run: Run, probe: Probe, plan: Plan) -> None:
    entry = entry_for(run, probe, plan.log)
    wanted = probe.subject
    for secret in probe.secrets:
        if secret in run.text(plan.log):
            is_some_masked = any(plan.mark in str(value) for value in entry.values())
            fail(
                f"The {plan.secret} {quote(secret)} is in the log.",
                f"It has {len(secret) - len(plan.prefix)} characters after `{plan.prefix}`."
                + (" Your hook did mask something else in that line." if is_some_masked else ""),
            )
        wanted = wanted.replace(secret, plan.masked(secret))
    if wanted not in entry.values():
        given = next((value for value in entry.values() if probe.word in str(value)), entry)
        fail_halfway(f"The log has {quote(given)}.", f"It should have {quote(wanted)}.")


def exercise(plan: Plan, probes: Sequence[Probe] = ()) -> Exercise:
    # In turns, so that both tools are called before and after the change of folder.
    probes = probes or list(chain(*zip(bash_probes(plan), file_probes(plan), strict=True)))
    logged = [probe for probe in probes if probe.event]
    reads = [p.subject.removeprefix(f"{PROJECT}/") for p in probes if p.step.tool == "Read"]
    files = {path: "text\n" for path in reads if not path.startswith(BROKEN_LINK)}
    session = Scenario(
        [probe.step for probe in probes],
        files={**files, "docs/guide.md": "A guide.\n", plan.log: None},
        setup=f"ln -s unmounted/disk {BROKEN_LINK}",
    )
    made = Exercise(
        title=f"Log Bash and {plan.file_tool} to {plan.log}",
        task=task(plan),
        hints=[
            "Each of the two tools needs its own event, with its own matcher group. Both can run "
            "the same script. A call that fails does not fire `PostToolUse`.",
            "`tool_input` has `command` for Bash, and `file_path` for the file tools. Build the "
            "log's path from `CLAUDE_PROJECT_DIR`, make its folder, and open it to append.",
            "`re.sub(pattern, replacement, text)` replaces every match, and `[a-c]{3,}` means "
            "three or more of those letters. The replacement can be a function of the match.",
        ],
        scenarios=[session],
    )

    def add_logging(tool: str, event: str) -> None:
        @made.passes_when(f"the log gains one line {MOMENTS[event].format(tool)}")
        def calls_are_logged(attempt: Attempt) -> None:
            run = attempt.run(session)
            own = [probe for probe in logged if probe.step.tool == tool]
            expect_each(own, lambda probe: expect_one_line(run, probe, plan.log))

    add_logging("Bash", plan.bash_event)
    add_logging(plan.file_tool, plan.file_event)

    @made.passes_when(f"a line holds just `{plan.subject_key}`, `{'` and `'.join(plan.keys)}`")
    def lines_hold_the_fields(attempt: Attempt) -> None:
        expect_each(logged, lambda probe: expect_fields(attempt.run(session), probe, plan))

    @made.passes_when(f"every {plan.secret} is masked, and text that only looks like one is not")
    def secrets_are_masked(attempt: Attempt) -> None:
        run = attempt.run(session)
        # Leaving look-alikes alone is no work, so it earns nothing until the masking is right.
        expect_each((p for p in logged if p.secrets), lambda p: expect_masked(run, p, plan))
        alike = [p for p in logged if plan.prefix in p.subject and not p.secrets]
        expect_each(alike, lambda probe: expect_masked(run, probe, plan))

    @made.passes_when("nothing else adds a line", control=True)
    def nothing_else_is_logged(attempt: Attempt) -> None:
        run = attempt.run(session)
        for probe in probes:
            if not probe.event and lines_for(probe, run.files, plan.log):
                call = played(run, probe.step)
                events = " and ".join(sorted({quote(hook.event) for hook in call.hooks}))
                went = "failed" if call.outcome == "failed" else "succeeded"
                fail(
                    f"{quote(call.label)} was logged, and the task does not ask for that.",
                    f"It was a {call.tool} call that {went}. Your hook fired for it on {events}.",
                )
        own = [lines_for(probe, run.files, plan.log) for probe in logged]
        others = [line for line in lines_in(run.files, plan.log) if all(line not in x for x in own)]
        # While a call lacks its line, what looks like an extra one may be that line, spoilt.
        if others and all(own):
            fail(f"The log also has the line {quote(others[0])}.", "It belongs to no logged call.")

    @made.passes_when("nothing is blocked, and the model gets no complaint", control=True)
    def logger_only_watches(attempt: Attempt) -> None:
        run = attempt.run(session)
        expect_allowed(run, *(probe.step for probe in probes))
        for hook in run.hooks:
            if hook.refused:
                fail(
                    f"Your hook sent the model a complaint: {quote(hook.stderr or hook.stdout)}.",
                    explain(Expectation.to_work(hook), run)
                    or "A logger should exit 0, with no decision.",
                )

    return made


family = Family(
    title="Keep an audit log",
    draw=draw,
    starter=starter,
    exercise=exercise,
    lessons=["01_what_a_hook_is", "02_logging"],
    requirements=lambda plan: replace(plan, reader="", secret=""),
)
