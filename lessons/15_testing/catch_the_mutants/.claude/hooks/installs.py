"""Keep the agent from installing packages that requirements.txt does not list."""

import json
import shlex
import sys


def commands_in(line):
    try:
        words = list(shlex.shlex(line, posix=True, punctuation_chars=True))
    except ValueError:  # a quote that is never closed
        words = line.split()
    commands = [[]]
    for word in words:
        if word in ("&&", ";", "||", "|"):
            commands.append([])
        else:
            commands[-1].append(word)
    return commands


def decision_on(words):
    if words[:2] == ["python3", "-m"]:
        words = words[2:]
    if words[:2] not in (["pip", "install"], ["pip3", "install"]):
        return None
    return "ask" if "-r" in words else "block"


line = json.load(sys.stdin)["tool_input"]["command"]
decisions = [decision_on(words) for words in commands_in(line)]
if "block" in decisions:
    print("Add the package to requirements.txt instead.", file=sys.stderr)
    sys.exit(2)
if "ask" in decisions:
    answer = {"hookEventName": "PreToolUse", "permissionDecision": "ask"}
    print(json.dumps({"hookSpecificOutput": answer}))
