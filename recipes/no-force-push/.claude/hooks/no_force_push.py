#!/usr/bin/env python3
"""Block git commands that rewrite a remote's history or throw work away.

Limits:
- It stops accidents, not an attacker. It reads the command line, so it does not see into scripts,
  git aliases or variables, or text that is piped to a shell. Protect branches on the server too.
- It reads a PowerShell line as if it were bash's, which holds for plain git commands.
- `git checkout FILE` looks like a change of branch, and passes.
"""

import json
import re
import shlex
import signal
import sys
from fnmatch import fnmatchcase

# Each git command, and the arguments that make it dangerous. With none, it always is.
DANGEROUS = {
    "push": "-f --force --force-with-lease --mirror --prune -d --delete +* :?*",
    "reset": "--hard --merge",
    "clean": "",
    "checkout": "-f --force -- . ./ :/",
    "switch": "-f --force --discard-changes",
    "restore": "",
    "branch": "-D -f --force",
    "worktree remove": "-f --force",
    "stash drop": "",
    "stash clear": "",
    "reflog expire": "",
    "filter-branch": "",
}
ADVICE = "It can destroy work. Find a way that keeps it, or ask the user to run the command."

RUN_THEIR_ARGUMENTS = {"sh", "bash", "zsh", "dash", "ksh", "eval", "watch", "foreach"}
ONLY_MENTION = {"echo", "printf", "grep", "rg", "man"}
TAKE_A_VALUE = {"-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"}

HEREDOC = re.compile(r"""(?<!<)<<-? *(['"\\]?)([\w-]+)['"]?(.*)\n((?:.*\n)*?)\t*\2$""", re.M)
REDIRECTION = r"(?:\d*|&)[<>]+&?[ \t]*[\w./-]*"
LITERAL = r"'[^']*'|\$'(?:\\.|[^'\\])*'"
OUTSIDE_QUOTES = re.compile(rf"\\.|\$\(|{LITERAL}|(?<![^\s;])#[^\n]*|{REDIRECTION}|.", re.S)
INSIDE_QUOTES = re.compile(r"\\.|\$\(|.", re.S)
EMPTY = "\0"  # left by quotes, so that "" is still a word


def as_argument(heredoc):
    literal, _, rest_of_line, body = heredoc.groups()
    word = shlex.quote(body) if literal else '"' + body.replace('"', "'") + '"'
    return f" {word} {rest_of_line}"


def commands_in(line):
    """Each simple command of a shell line as its words, also those inside $(...) and `...`."""
    line = HEREDOC.sub(as_argument, line)
    words, quoted, closer, outer, at = [""], False, None, [], 0
    while at < len(line):
        piece = (INSIDE_QUOTES if quoted else OUTSIDE_QUOTES).match(line, at)[0]
        at += len(piece)
        if piece == closer and not quoted:
            yield words
            words, quoted, closer = outer.pop()
            words[-1] += "$unknown"
        elif piece in ("$(", "`") or (piece == "(" and not quoted):
            outer.append((words, quoted, closer))
            words, quoted, closer = [""], False, "`" if piece == "`" else ")"
        elif piece == '"':
            quoted = not quoted
            words[-1] += EMPTY
        elif piece[0] == "\\":
            words[-1] += piece[1:].strip("\n")
        elif quoted or re.fullmatch(r"[^\s;&|)<>']", piece):
            words[-1] += piece
        elif piece == "'":
            raise ValueError("a quote is never closed")
        elif piece.startswith(("'", "$'")):
            words[-1] += piece.partition("'")[2][:-1] + EMPTY
        elif piece in ";&|)\n":
            yield words
            words = [""]
        else:
            words.append("")
    if quoted or outer:
        raise ValueError("a quote or a bracket is never closed")
    yield words


def danger_in(line):
    for command in commands_in(line):
        words = [word.replace(EMPTY, "") for word in command if word]
        # git may come after anything: sudo, env, xargs, timeout, `then`, a variable.
        for place, word in enumerate(words, 1):
            program, arguments = word.rpartition("/")[2].lower(), words[place:]
            if program in ONLY_MENTION:
                break
            if program == "git" and (danger := danger_in_git(arguments)):
                return danger
            if program in RUN_THEIR_ARGUMENTS:
                for script in arguments:
                    if "git" in script and (danger := danger_in(script)):
                        return danger
    return None


def danger_in_git(words):
    while words and words[0].startswith("-"):
        words = words[2 if words[0] in TAKE_A_VALUE else 1 :]
    for command, marks in DANGEROUS.items():
        name = command.split()
        given = list(unbundled(words[len(name) :]))
        if words[: len(name)] != name or is_harmless(command, set(given)):
            continue
        if not marks:
            return f"git {command}"
        for word in given:
            if any(fits(word, mark) for mark in marks.split()):
                return f"git {command} {word}"
    return None


def unbundled(arguments):
    """`-uf` is `-u -f`, but in `-bfix` all that follows the b is its value."""
    for word in arguments:
        if bundle := re.match(r"-(?=\w)[^-bBcCeos]*.?", word):
            yield from (f"-{letter}" for letter in bundle[0][1:])
        else:
            yield word.partition("=")[0]


def fits(word, mark):
    shortened = word.startswith("--") and word != "--" and mark.startswith(word)  # as in --har
    return shortened or fnmatchcase(word, mark)


def is_harmless(command, given):
    if command == "restore" and given & {"-S", "--staged"}:
        return not given & {"-W", "--worktree"}
    return bool(given & {"-h", "--help", "-n", "--dry-run"})


def objection(payload):
    given = payload["tool_input"]
    if payload.get("tool_name") == "Monitor" and "command" not in given:  # it watches a WebSocket
        return None
    line = given["command"]
    danger = "git" in line.lower() and danger_in(line)
    return danger and f"`{danger}` is not allowed here. {ADVICE}"


if __name__ == "__main__":
    # A hook that times out lets the call through. One that dies meets `|| exit 2` in the settings.
    signal.alarm(20)
    try:
        reason = objection(json.load(sys.stdin.buffer))
    except Exception as error:
        reason = f"The git guard could not read this command, so it is blocked: {error}."
    if reason:
        print(reason, file=sys.stderr)
        sys.exit(2)
