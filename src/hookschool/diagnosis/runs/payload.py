"""Ways to look for the payload where it is not."""

import re
from collections.abc import Iterator

from hookschool.diagnosis.files.variables import payload_variables
from hookschool.harness import HookRun
from hookschool.project.finding import Finding, Place
from hookschool.project.project import Project
from hookschool.project.scripts import code_of, place_in_source

# A command substitution that is fed nothing, so that it takes the hook's own stdin.
_SHELL_READ = re.compile(
    r"\$\(\s*(?:cat(?: -)?|jq(?: +-[rce]+)* +(?:'[^'\n]*'|[.\w]+)"
    r"|python3? -c +(?:'[^']*sys\.stdin[^']*'|\"[^\"]*sys\.stdin[^\"]*\"))\s*\)"
)
_PYTHON_READ = re.compile(r"json\.load\(sys\.stdin\)|sys\.stdin\.read\(\)")


def misreadings(project: Project, hook: HookRun) -> Iterator[Finding]:
    handler = project.handler_of(hook)
    code = code_of(project, handler)
    yield from payload_variables(project, handler)
    is_python = re.search(r"(?m)^(import|from) \w", code) and "$(" not in code
    reads = list((_PYTHON_READ if is_python else _SHELL_READ).finditer(code))
    if len(reads) > 1:
        place = place_in_source(project, handler)
        yield Finding(
            "logic",
            "stdin read twice",
            Place(place.file, place.line or code.count("\n", 0, reads[1].start()) + 1),
            "The hook seems to read stdin twice, and a second read gets nothing.",
            "Read it once into a variable.",
        )
    wrong_field = r"[\"'.]tool_result\b"
    overlooked = "tool_response" in hook.payload and "tool_response" not in code
    if overlooked and re.search(wrong_field, code):
        place = place_in_source(project, handler, wrong_field)
        problem = "The hook looks for `tool_result`, and the payload has no such field."
        yield Finding("logic", "wrong payload field", place, problem, "It is `tool_response`.")
