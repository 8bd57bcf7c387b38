"""The `hooks` in the YAML at the top of a skill, command or agent."""

import re
from typing import Any

from hookschool.project.located import Located, located

_FRONTMATTER = re.compile(r"(?s)\A---[ \t]*\n(.*?\n)---")
# Only this block is parsed, because Claude Code forgives other keys what YAML does not.
_HOOKS = re.compile(r"(?m)^hooks[ \t]*:.*\n(?:(?:[ \t#-].*)?\n)*")


class BadYaml(ValueError):
    def __init__(self, problem: str, line: int) -> None:
        super().__init__(problem)
        self.line = line


class HasAliases(ValueError):
    """Valid YAML, but a few lines of it can stand for millions."""


def name_in(text: str) -> str:
    header = _FRONTMATTER.match(text.replace("\r\n", "\n"))
    found = re.search(r"(?m)^name:(.*)", header[1]) if header else None
    return found[1].strip().strip("\"'") if found else ""


def hooks_in(text: str) -> Located | None:
    """An object with the one key `hooks`, or None if the file has none."""
    text = text.replace("\r\n", "\n")
    header = _FRONTMATTER.match(text)
    block = _HOOKS.search(text, *header.span(1)) if header else None
    if block is None:
        return None
    above = text.count("\n", 0, block.start())
    top = _parse("\n" * above + block[0], above + 1)
    return top if isinstance(top, Located) and top.get("hooks") else None


def _parse(text: str, first_line: int) -> Any:
    import yaml  # slow to import, and few projects need it

    def value_of(node: Any) -> Any:
        if isinstance(node, yaml.SequenceNode):
            return [value_of(item) for item in node.value]
        if isinstance(node, yaml.MappingNode):
            pairs = [(str(k.value), value_of(v), k.start_mark.line + 1) for k, v in node.value]
            return located(node.start_mark.line + 1, pairs)
        if node.tag.endswith((":bool", ":int", ":float", ":null")) and len(node.value) < 100:
            return yaml.safe_load(node.value)
        return node.value

    try:
        if any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text)):
            raise HasAliases
        return value_of(yaml.compose(text, yaml.SafeLoader))
    except yaml.MarkedYAMLError as error:
        raise BadYaml(error.problem, error.problem_mark.line + 1) from error
    except (yaml.YAMLError, RecursionError) as error:
        raise BadYaml("it cannot be parsed", first_line) from error
