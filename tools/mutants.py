"""One-line changes to a solution, each of a kind that a learner gets wrong. Nothing runs here."""

import ast
import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal, get_args

from hookschool.harness import File, Files

Kind = Literal["condition", "widen", "narrow", "number", "event", "matcher"]
# The kind of change, the number of the line, and its new text.
Edit = tuple[Kind, int, str]

# For each event, the one that it is most easily taken for.
NEIGHBOURS = {
    "PreToolUse": "PostToolUse",
    "PostToolUse": "PreToolUse",
    "PostToolUseFailure": "PostToolUse",
    "PermissionRequest": "PreToolUse",
    "UserPromptSubmit": "SessionStart",
    "SessionStart": "UserPromptSubmit",
    "SessionEnd": "Stop",
    "Stop": "SessionEnd",
    "SubagentStart": "SubagentStop",
    "SubagentStop": "Stop",
    "PreCompact": "PostCompact",
    "PostCompact": "PreCompact",
}
_MATCHING = {"startswith", "endswith", "search", "match", "fullmatch", "compile", "sub", "fnmatch"}
_LOOSER_CALLS = {"match": "search", "fullmatch": "search", "startswith": "__contains__"}
_STRICTER_CALLS = {"search": "match"}
_QUOTED = r"""'[^']*'|"(?:\\.|[^"\\])*\""""


@dataclass(frozen=True)
class Mutant:
    kind: Kind
    path: str
    line: int
    old: str
    new: str

    @property
    def change(self) -> str:
        return f"{self.path}:{self.line}: {self.old.strip()} => {self.new.strip() or '(nothing)'}"

    def applied(self, files: Files) -> Files:
        lines = files[self.path].text.split("\n")
        lines[self.line - 1] = self.new
        return {**files, self.path: File("\n".join(lines).encode(), files[self.path].executable)}


def all_mutants(starter: Files, solution: Files) -> list[Mutant]:
    """Only of the lines that the solution adds, and none that is a syntax error."""
    found: dict[str, Mutant] = {}
    for path, file in sorted(solution.items()):
        lines = file.text.split("\n")
        added = _added(starter[path].text.split("\n") if path in starter else [], lines)
        for kind, number, new in _edits(path, file.text):
            mutant = Mutant(kind, path, number, lines[number - 1], new)
            if number in added and new != mutant.old and _parses(mutant, solution):
                found.setdefault(mutant.change, mutant)
    return list(found.values())


def choose(mutants: list[Mutant], most: int) -> list[Mutant]:
    """Spread over the kinds, then over the lines. The same ones every time."""
    left = sorted(mutants, key=lambda m: hashlib.sha256((m.old + m.new).encode()).digest())
    chosen: list[Mutant] = []

    def repetition(mutant: Mutant) -> tuple[int, int, int]:
        same_kind = sum(each.kind == mutant.kind for each in chosen)
        same_line = sum((each.path, each.line) == (mutant.path, mutant.line) for each in chosen)
        return same_kind, same_line, get_args(Kind).index(mutant.kind)

    while left and len(chosen) < most:
        chosen.append(min(left, key=repetition))
        left.remove(chosen[-1])
    return sorted(chosen, key=lambda mutant: (mutant.path, mutant.line))


def _added(before: list[str], after: list[str]) -> set[int]:
    old, new = ([line.strip().rstrip(",") for line in lines] for lines in (before, after))
    kept = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
    return set(range(1, len(new) + 1)) - {m.b + i + 1 for m in kept for i in range(m.size)}


def _edits(path: str, text: str) -> Iterator[Edit]:
    if path.endswith(".py"):
        yield from _python(text)
    elif path.endswith((".json", ".sh")):
        for number, line in enumerate(text.split("\n"), 1):
            for kind, new in _json(line) if path.endswith(".json") else _shell(line):
                yield kind, number, new


def _parses(mutant: Mutant, files: Files) -> bool:
    text = mutant.applied(files)[mutant.path].text
    try:
        if mutant.path.endswith(".py"):
            ast.parse(text)
        elif mutant.path.endswith(".json"):
            json.loads(text)
    except (SyntaxError, ValueError):
        return False
    return True


def _other_number(number: float) -> str:
    """Exit codes swap with each other, and limits double."""
    return str({0: 1, 1: 2, 2: 1}.get(int(number), number * 2) if number % 1 == 0 else number * 2)


def _other_patterns(pattern: str) -> Iterator[tuple[Kind, str]]:
    for choices in re.finditer(r"[\w.*-]+(?:\|[\w.*-]+)+", pattern):
        words = choices[0].split("|")
        for dropped in words:
            rest = "|".join(word for word in words if word != dropped)
            yield "narrow", pattern[: choices.start()] + rest + pattern[choices.end() :]
    for anchor in re.finditer(r"^\^|\$$|\\b|(?<=\w)/$", pattern):
        yield "widen", pattern[: anchor.start()] + pattern[anchor.end() :]
    if r"\s+" in pattern:
        yield "narrow", pattern.replace(r"\s+", " ")
    for count in re.finditer(r"\{\d+,?\}", pattern):
        yield "widen", pattern[: count.start()] + "*" + pattern[count.end() :]
    if re.fullmatch(r"[\w./-]+( [\w./-]+){1,2}", pattern):
        yield "widen", pattern.rpartition(" ")[0]
        yield "widen", pattern.partition(" ")[2]
    if re.fullmatch(r"\w+\(.+\)", pattern):  # a permission rule
        yield "widen", pattern.partition("(")[0]
        yield "narrow", pattern.replace(" *)", ")").replace("**", "*")


def _other_matchers(matcher: str) -> Iterator[str]:
    yield "Bash" if matcher in ("", "*", ".*") else ".*"
    yield from (other for _, other in _other_patterns(matcher))


def _json(line: str) -> Iterator[tuple[Kind, str]]:
    for found in re.finditer(rf'"(\w+)":\s*({_QUOTED}|true|false|\d[\d.]*|\[)', line):
        key, value = found.groups()
        head, tail = line[: found.start(2)], line[found.end() :]
        if key in NEIGHBOURS:
            yield "event", line[: found.start(1)] + NEIGHBOURS[key] + line[found.end(1) :]
        elif value in ("true", "false"):
            yield "condition", head + json.dumps(value == "false") + tail
        elif value[0].isdigit():
            yield "number", head + _other_number(json.loads(value)) + tail
        elif key == "matcher":
            for other in _other_matchers(json.loads(value)):
                yield "matcher", head + json.dumps(other) + tail
        elif key == "if":
            yield "condition", line[: found.start()] + tail.removeprefix(",")
            for kind, other in _other_patterns(json.loads(value)):
                yield kind, head + json.dumps(other) + tail
        elif key == "command" and value != "[":
            for kind, other in _shell(json.loads(value)):
                yield kind, head + json.dumps(other) + tail


def _shell(line: str) -> Iterator[tuple[Kind, str]]:
    # The same line, with what is quoted and any comment blotted out.
    code = re.sub(rf"({_QUOTED})|(?<!\S)#.*", lambda m: "_" * len(m[1] or ""), line)
    code = re.sub(r"(?<=\becho )[^;|&>]*", lambda m: "_" * len(m[0]), code)

    def swapped(span: tuple[int, int], new: str) -> str:
        return line[: span[0]] + new + line[span[1] :]

    for test in re.finditer(r"\b(?:el)?if (.+?); *then\b", code):
        yield from (("condition", swapped(test.span(1), word)) for word in ("true", "false"))
    for test in re.finditer(r"\[\[? .+? \]\]? *(&&|\|\|)", code):
        yield from (
            ("condition", swapped(test.span(), f"{w} {test[1]}")) for w in ("true", "false")
        )
    for number in re.finditer(r"(?<= )(?:0|[1-9]\d*)(?:\.\d+)?(?=[ ;)]|$)", code):
        yield "number", swapped(number.span(), _other_number(json.loads(number[0])))
    patterns = [found.span(1) for found in re.finditer(r"\bgrep(?: -\w+)* (_+)", code)]
    if case := re.match(r"\s*([^\s()|]+(?: *\| *[^\s()|]+)*)\)", code):
        choices = [found.span() for found in re.finditer(r"[^\s|]+", code[: case.end(1)])]
        texts = [line[start:end] for start, end in choices]
        for dropped in texts if len(texts) > 1 else ():
            yield "narrow", swapped(case.span(1), " | ".join(t for t in texts if t != dropped))
        for span, text in zip(choices, texts, strict=True):
            if text != "*":
                yield "widen", swapped(span, "*")
            if text.startswith("*") and text.endswith("*") and text != "*":
                yield "narrow", swapped(span, text[1:])
        patterns += [found.span() for found in re.finditer(r"_{3,}", code[: case.end(1)])]
    for start, end in patterns:
        for kind, other in _other_patterns(line[start + 1 : end - 1]):
            yield kind, swapped((start + 1, end - 1), other)


def _python(text: str) -> Iterator[Edit]:
    lines = [line.encode() for line in text.split("\n")]  # columns count bytes
    for node in _code_in(ast.parse(text)):
        for kind, old, new in _python_changes(node, text):
            if old.lineno == old.end_lineno:
                line = lines[old.lineno - 1]
                edited = line[: old.col_offset] + new.encode() + line[old.end_col_offset :]
                yield kind, old.lineno, edited.decode()


def _code_in(node: ast.AST) -> Iterator[ast.AST]:
    """Every node, but for those that only shape a message."""
    if isinstance(node, ast.JoinedStr) or (isinstance(node, ast.keyword) and node.arg == "indent"):
        return
    yield node
    for child in ast.iter_child_nodes(node):
        yield from _code_in(child)


def _python_changes(node: ast.AST, text: str) -> Iterator[tuple[Kind, ast.expr, str]]:
    def source(part: ast.expr) -> str:
        written = ast.get_source_segment(text, part) or ""
        return f"({written})" if isinstance(part, ast.BoolOp | ast.NamedExpr) else written

    def patterns(part: ast.expr) -> Iterator[tuple[Kind, ast.expr, str]]:
        if isinstance(part, ast.Constant) and isinstance(part.value, str):
            yield from ((kind, part, repr(other)) for kind, other in _other_patterns(part.value))

    match node:
        case ast.BoolOp(op=op, values=values):
            joint = " and " if isinstance(op, ast.And) else " or "
            for dropped in values:
                yield "condition", node, joint.join(source(v) for v in values if v is not dropped)
        case ast.If(test=test) | ast.IfExp(test=test) | ast.comprehension(ifs=[test, *_]):
            if "__name__" not in source(test) and not isinstance(test, ast.BoolOp):
                yield from (("condition", test, word) for word in ("True", "False"))
        case ast.Compare(left=ast.Constant(value=str()) as left, ops=[ast.In()]):
            yield from patterns(left)
            yield "narrow", node, f"{source(node.comparators[0])}.startswith({source(left)})"
        case ast.Call(func=ast.Attribute(attr=name) as method, args=args) if name in _MATCHING:
            for argument in args[:1]:
                yield from patterns(argument)
            if name in _LOOSER_CALLS and not any(isinstance(each, ast.Tuple) for each in args):
                yield "widen", method, f"{source(method.value)}.{_LOOSER_CALLS[name]}"
            if name in _STRICTER_CALLS:
                yield "narrow", method, f"{source(method.value)}.{_STRICTER_CALLS[name]}"
        case ast.Tuple(elts=items) | ast.List(elts=items) | ast.Set(elts=items):
            if len(items) > 1 and all(isinstance(item, ast.Constant) for item in items):
                for item in items:
                    rest = [each for each in items if each is not item]
                    yield "narrow", node, ast.unparse(type(node)(rest))
        case ast.keyword(arg="matcher", value=ast.Constant(value=str(matcher)) as value):
            yield from (("matcher", value, repr(other)) for other in _other_matchers(matcher))
        case ast.Constant(value=str(name)) if name in NEIGHBOURS:
            yield "event", node, repr(NEIGHBOURS[name])
        case ast.Constant(value=bool(flag)):
            yield "condition", node, str(not flag)
        case ast.Constant(value=int() | float() as number):
            yield "number", node, _other_number(number)
