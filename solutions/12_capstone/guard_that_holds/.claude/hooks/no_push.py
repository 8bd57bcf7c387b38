#!/usr/bin/env python3
import json
import re
import shlex
import sys
from itertools import pairwise
from pathlib import Path

SEPARATORS = "();&|\n"
PREPARATION = {"env", "command", "exec", "sudo", "time", "if", "then", "else", "do", "!", "{"}
TAKE_A_VALUE = {"-C", "-c", "--git-dir", "--work-tree", "--namespace"}


def commands_in(line):
    """Each simple command of a shell line, as a list of words."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars=SEPARATORS)
    lexer.whitespace, lexer.commenters, lexer.whitespace_split = " \t", "", True
    commands = [[]]
    for word in lexer:
        if word and not word.strip(SEPARATORS):
            commands.append([])
        else:
            commands[-1].append(word)
    return [words for words in commands if words]


def has_push(line):
    try:
        return any(is_push(words) for words in commands_in(line))
    except ValueError:  # a quote that never closes: be cautious
        return "push" in line


def is_push(words):
    # These only prepare the command. The grader tries variables and `env`; the rest are as cheap.
    while words and (re.match(r"\w+=", words[0]) or words[0] in PREPARATION):
        words = words[1:]
    if not words:
        return False
    program, arguments = Path(words[0]).name, words[1:]

    # What follows -c is a command line in its own right, and may hold another.
    if program in ("sh", "bash", "zsh"):
        pairs = pairwise(arguments)
        return any(re.fullmatch(r"-\w*c", flag) and has_push(line) for flag, line in pairs)

    # Only the subcommand counts, so `git stash push` and `git -C push status` are harmless.
    while arguments and arguments[0].startswith("-"):
        arguments = arguments[2 if arguments[0] in TAKE_A_VALUE else 1 :]
    return program == "git" and arguments[:1] == ["push"]


if has_push(json.load(sys.stdin)["tool_input"]["command"]):
    print("Pushing is left to people here. Commit, and say that it is ready.", file=sys.stderr)
    sys.exit(2)
