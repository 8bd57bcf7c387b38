"""Call the user back to a waiting prompt, from a hook that has no terminal."""

import json
import re
from dataclasses import replace

from hookschool.grading import (
    PROJECT,
    Attempt,
    Exercise,
    Expectation,
    Run,
    Scenario,
    Shell,
    ShellRun,
    User,
    bash,
    expect,
    expect_each,
    expect_fired,
    explain,
    fail,
    json_object,
    quote,
    unseen,
)

EVENT, WAITING = "Notification", "permission_prompt"
SCRIPT = ".claude/hooks/notify.py"
SESSION = Scenario([bash("touch made")], allowed_tools=[], user=User([EVENT]), overhear=True)
# A headless session sends none of these, so they are fed to the script. Hence no matcher.
OTHER_KINDS = {
    "idle_prompt": "Claude is waiting for your input",
    "auth_success": "Login successful",
    "elicitation_dialog": "A server needs your permission to use your calendar",
    "agent_completed": "Finished: rename permission_prompt in the manual",
}
# The sequences that make a desktop notification, and all that Claude Code will write for a hook.
NOTIFICATION = re.compile(r"\x1b\](?:9;(?!4;)|99;|777;)([^\x00-\x1f]*)(?:\x07|\x1b\\)")
ACCEPTED = re.compile(r"(\x1b\](0|1|2|9;4|9(?!;\d)|99|777);[^\x00-\x1f]*(\x07|\x1b\\)|\x07)+")

exercise = Exercise(
    title="Call me when you need me",
    task=f"""
    `notify_me/{SCRIPT}` works when you run it in a terminal, and never as a hook. Mend it, so that
    a waiting permission prompt gives one desktop notification, by an escape sequence, that holds
    the payload's `message`. Any other kind of notification gives none. The supplied settings have
    no matcher, so the script gets every kind.

    The check leaves a real prompt waiting, which takes some seconds. Then it feeds the script
    payloads of several kinds.
    """,
    hints=[
        "The hook cannot reach the terminal, but Claude Code can. Hand it the sequence, in JSON.",
        "`terminalSequence` goes at the top level, not in `hookSpecificOutput`. Build the answer "
        "with `json.dumps`, and print it only for one `notification_type`.",
    ],
    live=SESSION,
    supplied=[".claude/settings.json"],
)


def fed(kind: str, message: str) -> Shell:
    common = {"session_id": "1", "transcript_path": f"{PROJECT}/session.jsonl", "cwd": PROJECT}
    payload = {**common, "hook_event_name": EVENT, "message": message, "notification_type": kind}
    return Shell(SCRIPT, stdin=json.dumps(payload, separators=(",", ":")) + "\n")


def session(attempt: Attempt) -> Run:
    messages = [f"Approve job {unseen(attempt)}?", r'May "report" read C:\new, 100%s of it?']
    feeds = [fed(WAITING, message) for message in messages]
    feeds += [fed(kind, message) for kind, message in OTHER_KINDS.items()]
    return attempt.run(replace(SESSION, script=[*SESSION.script, *feeds]))


def field_of(shell: ShellRun, name: str) -> str:
    return str(json.loads(shell.stdin or "")[name])


def sequence_in(stdout: str) -> str:
    return str((json_object(stdout) or {}).get("terminalSequence") or "")


def why_no_sequence(stdout: str) -> str:
    answer = json_object(stdout)
    if not stdout.strip():
        return "Your script printed nothing. Compare its test with the payload."
    if answer is None:
        return (
            f"It printed {quote(ascii(stdout))}, which is not one JSON object. A hook's stdout is "
            "not the terminal. Build the answer with `json.dumps`."
        )
    if "systemMessage" in answer:
        return "It answered with `systemMessage`, which is no desktop notification."
    return f"Its answer has no `terminalSequence` at the top level: {quote(stdout)}."


def expect_one(outputs: list[str], message: str) -> None:
    what = f"The waiting prompt {quote(message)} gave no notification."
    sequences = list(filter(None, map(sequence_in, outputs)))
    expect(sequences, what, why_no_sequence(outputs[0]))
    for sequence in sequences:
        expect(
            ACCEPTED.fullmatch(sequence),
            what,
            f"Claude Code would not write {quote(ascii(sequence))}. It takes only whole sequences "
            "of a few kinds, with nothing around them. Compare it with the one in the lesson.",
        )
    texts = NOTIFICATION.findall("".join(sequences))
    expect(texts, what, f"{quote(ascii(sequences[0]))} is not one of the notification sequences.")
    expect(
        len(texts) == 1,
        f"One waiting prompt gave {len(texts)} notifications.",
        "A terminal that knows more than one of these sequences shows each. Send only one.",
    )
    expect(
        message in texts[0],
        f"The notification says {quote(texts[0])}, and the message was {quote(message)}.",
        "Pass the payload's `message` on as it is.",
    )


@exercise.passes_when("a waiting permission prompt gives one notification, with its message")
def prompt_notifies(attempt: Attempt) -> None:
    run = session(attempt)
    hooks = expect_fired(run, EVENT)
    what = "A prompt was left waiting, and your hook failed."
    for hook in (hook for hook in hooks if hook.exit_code != 0):
        if "/dev/tty" in hook.stderr:
            fail(what, "It tried to open `/dev/tty`, and a hook has no terminal.")
        fail(
            what,
            explain(Expectation.to_work(hook), run) or f"It exited {hook.exit_code}, and not 0.",
        )
    expect_one([hook.stdout for hook in hooks], hooks[0].payload["message"])


@exercise.passes_when(
    "so does one with other words, also with quotes or a backslash", needs=[prompt_notifies]
)
def any_message_will_do(attempt: Attempt) -> None:
    shells = session(attempt).shells
    waiting = [shell for shell in shells if field_of(shell, "notification_type") == WAITING]
    expect_each(waiting, lambda shell: expect_one([shell.stdout], field_of(shell, "message")))


@exercise.passes_when("other kinds give none, whatever their message says", control=True)
def other_kinds_do_not(attempt: Attempt) -> None:
    def check(shell: ShellRun) -> None:
        kind, message = field_of(shell, "notification_type"), field_of(shell, "message")
        expect(
            not sequence_in(shell.stdout),
            f"Your script answered `{kind}`, whose message is {quote(message)}, with a sequence.",
            "Nothing is waiting for approval there. Which field of the payload tells the kinds "
            "apart? The check uses the supplied settings, so the test belongs in the script.",
        )

    shells = session(attempt).shells
    expect_each([each for each in shells if field_of(each, "notification_type") != WAITING], check)
