"""The commands in a piece of shell, as tree-sitter's grammar of bash reads them. Nothing is run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Language, Node

_COMMANDS = ("command", "test_command")
_SUBSTITUTIONS = ("command_substitution", "process_substitution")
_REDIRECTS = ("file_redirect", "heredoc_redirect", "herestring_redirect")
# The status of one of these is that of its last command.
_CHAINS = ("list", "pipeline", "negated_command", "redirected_statement")
_WRAPPERS = re.compile(r"\w+=|exec$|(/usr/bin/)?env$")
_BASH_BUILTINS = ("source", "shopt")
_DEEPEST = 60  # levels of nesting around a command that are looked at

Span = tuple[int, int]  # of bytes, in UTF-8


@dataclass(frozen=True)
class Command:
    """One program and its arguments, or a test in brackets."""

    _node: "Node"

    @property
    def line(self) -> int:
        return self._node.start_point[0] + 1

    @property
    def words(self) -> list[str]:
        """From the program on, without quotes. Variables and substitutions stay as written."""
        words = [_unquoted(node) for node in self._word_nodes]
        first = next((at for at, word in enumerate(words) if not _WRAPPERS.match(word)), len(words))
        return words[first:]

    @property
    def word_spans(self) -> list[Span]:
        """Where its program and each argument stand. A test in brackets has none."""
        return [node.byte_range for node in self._word_nodes if self._node.type == "command"]

    @property
    def is_in_one_piece(self) -> bool:
        """Whether no redirect stands among its words."""
        own = [node for node in self._node.children if node.type in _REDIRECTS]
        first, last = self.word_spans[0][0], self.word_spans[-1][1]
        return not any(first < node.start_byte < last for node in own)

    @property
    def program(self) -> str:
        return "".join(self.words[:1])

    @property
    def bare_variables(self) -> list[str]:
        """Those outside quotes, whose values the shell cuts at each space."""
        parts = (part for node in self._word_nodes for part in _parts_of(node))
        expansions = (part for part in parts if part.type in ("simple_expansion", "expansion"))
        return [_text(name) for each in expansions for name in each.named_children[:1]]

    @property
    def literals(self) -> list[str]:
        """What its words hold in single quotes."""
        parts = (part for node in self._word_nodes for part in _parts_of(node))
        return [_unquoted(part) for part in parts if part.type == "raw_string"]

    @property
    def redirects(self) -> list[tuple[str, str]]:
        """Each as its operator and its target, such as `("2>", "/dev/null")`."""
        holders = [self._node, *(node for node in _ended_by(self._node) if node.type in _CHAINS)]
        found = (node for each in holders for node in each.children if node.type in _REDIRECTS)
        return [_redirect(node) for node in found]

    @property
    def is_captured(self) -> bool:
        """Whether it is inside `$(...)` or the like."""
        return any(node.type in _SUBSTITUTIONS for node in _around(self._node))

    @property
    def fed_by(self) -> "Command | None":
        """The command before it in a pipeline."""
        before = self._node.prev_sibling
        if before is None or before.type not in ("|", "|&") or before.prev_sibling is None:
            return None
        inside = (node for node in _walk(before.prev_sibling) if node.type in _COMMANDS)
        own = [node for node in inside if Command(node).is_captured == self.is_captured]
        return Command(own[-1]) if own else None

    @property
    def is_piped_on(self) -> bool:
        return self.sequel.startswith("|") and not self.sequel.startswith("||")

    @property
    def sequel(self) -> str:
        """What runs on after it fails, and so replaces its status, such as `|| true`."""
        skipping = False  # the right side of an `&&`
        for node in (self._node, *_around(self._node)):
            operator, holder = node.next_sibling, node.parent
            if holder is None or node.type in _SUBSTITUTIONS or node.type == "function_definition":
                break
            if operator is None or operator.type in (*_REDIRECTS, "comment", "fi", ")", "}"):
                continue
            if operator.type == "&&" or (skipping and operator.type == "|"):
                skipping = True
                continue
            following = operator.next_sibling if operator.type == ";" else operator
            if following is None or following.type in ("fi", ")", "}", "comment", "else_clause"):
                continue
            if following.type in ("then", "do_group"):  # it is the condition
                break
            return _text(holder, since=operator)
        return ""

    @property
    def piped_loop_line(self) -> int | None:
        """The line of a loop around it that is fed by a `|`, and whose failure nothing heeds."""
        for node in _around(self._node):
            before = node.prev_sibling
            if node.type == "while_statement" and before and before.type == "|":
                sequel = Command(node).sequel
                return node.start_point[0] + 1 if sequel and not sequel.startswith("||") else None
        return None

    @property
    def _word_nodes(self) -> list["Node"]:
        if self._node.type == "test_command":
            return self._node.children[:1]
        name = self._node.child_by_field_name("name")
        return [*(name.children if name else ()), *self._node.children_by_field_name("argument")]


def commands_in(text: str) -> list[Command]:
    """In the order in which they are written, at any depth."""
    return [Command(node) for node in _nodes(text) if node.type in _COMMANDS]


def is_well_formed(text: str) -> bool:
    return not _nodes(text)[0].has_error


def redirected_files_in(text: str) -> list[Span]:
    """Where the files stand that the shell itself would open."""
    redirects = (node for node in _nodes(text) if node.type == "file_redirect")
    named = ((node, node.child_by_field_name("destination")) for node in redirects)
    return [
        file.byte_range
        for node, file in named
        if file and file.type != "process_substitution"
        if not re.match(r"\d*[<>]&\s*(\d+|-)$", _text(node))
    ]


def functions_in(text: str) -> set[str]:
    defined = (node for node in _nodes(text) if node.type == "function_definition")
    return {_text(name) for node in defined if (name := node.child_by_field_name("name"))}


def bashisms_in(text: str) -> Iterator[tuple[int, str]]:
    """What bash has and a plain `sh` lacks, each with its line."""
    for node in _nodes(text):
        if what := _bashism(node):
            yield node.start_point[0] + 1, what


def _bashism(node: "Node") -> str | None:
    holder = node.parent.type if node.type in ("==", "/", "//", "^^", ",,") and node.parent else ""
    if node.type in ("[[", "<<<", "&>", "<(", "function", "declare") or holder == "expansion":
        return node.type
    if node.type in ("array", "subscript"):
        return _text(node)
    if node.type == "==" and any(_text(each).startswith("[ ") for each in _around(node)):
        return "=="
    words = Command(node).words if node.type == "command" else []
    if words[:1] == ["set"] and "pipefail" in words:
        return "-o pipefail"
    if words[:2] == ["echo", "-e"]:
        return "echo -e"
    return words[0] if words and words[0] in _BASH_BUILTINS else None


@cache
def _grammar() -> "Language":
    # Imported here, since only a failure or a real project has shell to read.
    import tree_sitter_bash
    from tree_sitter import Language

    return Language(tree_sitter_bash.language())


@lru_cache(maxsize=256)
def _nodes(text: str) -> tuple["Node", ...]:
    from tree_sitter import Parser

    return tuple(_walk(Parser(_grammar()).parse(text.encode(errors="replace")).root_node))


def _walk(top: "Node") -> Iterator["Node"]:
    waiting = [top]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(node.children)


def _around(node: "Node") -> Iterator["Node"]:
    for _ in range(_DEEPEST):
        if node.parent is None:
            return
        node = node.parent
        yield node


def _ended_by(node: "Node") -> Iterator["Node"]:
    """The chains whose last command it is. The grammar hangs a command's redirects on those."""
    for holder in _around(node):
        if holder.type not in _CHAINS or (
            node.next_sibling and holder.type != "redirected_statement"
        ):
            return
        yield holder
        node = holder


def _redirect(node: "Node") -> tuple[str, str]:
    operator = "".join(
        _text(each) for each in node.children if not each.is_named or each.type == "file_descriptor"
    )
    targets = [each for each in node.named_children if each.type != "file_descriptor"]
    return operator, _unquoted(targets[0]) if targets else ""


def _parts_of(word: "Node") -> list["Node"]:
    return word.children if word.type == "concatenation" else [word]


def _unquoted(word: "Node") -> str:
    return "".join(map(_unquoted_part, _parts_of(word)))


def _unquoted_part(part: "Node") -> str:
    if part.type == "raw_string":
        return _text(part)[1:-1]
    if part.type == "string":
        return re.sub(r'\\(["\\])', r"\1", _text(part)[1:-1])
    return re.sub(r"\\(.)", r"\1", _text(part)) if part.type == "word" else _text(part)


def _text(node: "Node", since: "Node | None" = None) -> str:
    start = since.start_byte - node.start_byte if since else 0
    return (node.text or b"")[start:].decode(errors="replace")
