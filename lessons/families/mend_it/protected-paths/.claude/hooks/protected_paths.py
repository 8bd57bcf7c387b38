#!/usr/bin/env python3
"""Keep the file tools from reading secrets, and from changing what only people or tools should.

Limits:
- It guards Read, Grep, Write, Edit and NotebookEdit. Bash, MCP tools and a file that the user
  mentions with @ go round it: add deny rules and the sandbox for those.
- A search of a whole folder can still show lines of a secret that git does not ignore.
- It follows a link to a protected file. It does not know such a file by any other name of its own,
  such as a hard link or a copy.
"""

import json
import os
import sys
import unicodedata
from fnmatch import fnmatchcase
from pathlib import Path

# A pattern names a file, or a folder with all in it, at any depth and in any letter case.
SECRET = [".env", ".env.*", ".envrc", "*.pem", "*.key", ".ssh", ".aws/credentials", ".netrc"]
READ_ONLY = [".git", ".claude/hooks", ".claude/settings*.json", "*.lock", "package-lock.json"]
EXCEPTIONS = [".env.example", ".env.sample", ".env.template"]

READING_TOOLS = {"Read", "Grep"}


def parts_of(path):
    return Path(unicodedata.normalize("NFC", str(path)).casefold()).parts


def fits(path, pattern):
    parts, wanted = parts_of(path), parts_of(pattern)
    starts = range(len(parts) - len(wanted) + 1)
    return any(all(map(fnmatchcase, parts[start:], wanted)) for start in starts)


def names_of(path, project):
    """The path as it is spelt and as links resolve it, each from the project's top if inside."""
    for resolve in (os.path.abspath, os.path.realpath):
        full, top = Path(resolve(path)), resolve(project)
        yield full.relative_to(top) if full.is_relative_to(top) else full


def paths_in(payload):
    given = payload["tool_input"]
    if payload["tool_name"] == "Grep":
        folder, globs = given.get("path") or ".", (given.get("glob") or "").split()
        paths = [folder, *(f"{folder}/{glob.rstrip('*')}" for glob in globs if glob[0] != "!")]
    else:
        paths = [given.get("notebook_path") or given["file_path"]]
    return [os.path.join(payload["cwd"], os.path.expanduser(path)) for path in paths]


def objection(payload, project):
    rules = dict.fromkeys(SECRET, "holds secrets. Ask the user for what you need from it.")
    if payload["tool_name"] not in READING_TOOLS:
        advice = "is read-only. Use the tool that owns it, or ask the user to change it."
        rules = {**dict.fromkeys(READ_ONLY, advice), **rules}
    for path in paths_in(payload):
        for name in names_of(path, project):
            if any(fits(name, pattern) for pattern in EXCEPTIONS):
                name = name.parent  # a protected folder has no exceptions
            for pattern, advice in rules.items():
                if fits(name, pattern):
                    return f"{name} is protected by the pattern `{pattern}`: it {advice}"
    return None


if __name__ == "__main__":
    try:
        reason = objection(json.load(sys.stdin.buffer), os.environ["CLAUDE_PROJECT_DIR"])
    except Exception as error:
        reason = f"The path guard could not read this call, so it is blocked: {error!r}."
    if reason:
        print(reason, file=sys.stderr)
        sys.exit(2)
