#!/usr/bin/env python3
import json
import re
import shlex
import sys

SEPARATORS = "();&|\n"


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
    joined = re.sub(r"^((\w+=[^\0]*|env)\0)*([^\0]*/)?", "", "\0".join(words))
    if inner := re.match(r"(?:ba)?sh\0-c\0([^\0]*)", joined):
        return has_push(inner[1])
    return re.match(r"git\0(-[Cc]\0[^\0]*\0|-[^Cc][^\0]*\0)*push(\0|$)", joined)


if has_push(json.load(sys.stdin)["tool_input"]["command"]):
    print("Pushing is left to people here. Commit, and say that it is ready.", file=sys.stderr)
    sys.exit(2)
