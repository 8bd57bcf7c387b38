"""Why a settings file is not a JSON object."""

import json
import re

from hookschool.project.finding import Finding, Place
from hookschool.project.located import parse_located


def unparsed(name: str, data: bytes, text: str) -> Finding:
    line, problem, fix = 1, "is not a JSON object", "It has to start with `{` and end with `}`."
    if b"\0" in data:
        problem, fix = "is not saved as UTF-8", "Save it again as UTF-8."
    else:
        try:
            parse_located(text)
        except RecursionError:
            problem, fix = "is nested too deeply to read", "Look for brackets that never close."
        except json.JSONDecodeError as error:
            line, cause, fix = _syntax_error(error)
            problem = f"is not valid JSON ({cause})"
    problem = f"`{name}` {problem}, so Claude Code skips the whole file and carries on."
    return Finding("settings", "settings file is not valid JSON", Place(name, line), problem, fix)


def _syntax_error(error: json.JSONDecodeError) -> tuple[int, str, str]:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :].lstrip()
    if (before.endswith(",") and after[:1] in ("}", "]")) or re.match(r",\s*[}\]]", after):
        line = before.count("\n") + 1
        return line, "a trailing comma", "JSON allows no comma before a closing `}` or `]`."
    if after.startswith(("//", "/*", "#")):
        return error.lineno, "a comment", "JSON has no comments. Remove it."
    if after.startswith(("'", "“", "”")):
        return error.lineno, "the wrong kind of quote", 'JSON strings take plain `"` quotes.'
    if before.endswith('"') and after.startswith("$"):
        return error.lineno, "a quote inside a string", 'Inside a JSON string, write `\\"`.'
    if error.msg == "Extra data":
        return error.lineno, "text after the closing `}`", "A settings file is one object."
    return error.lineno, error.msg.lower(), "Check the commas, quotes and brackets just before."
