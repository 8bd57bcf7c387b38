"""Other ways to write a command line. Each is only a candidate, until a rehearsal bears it out."""

import base64
import json
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

from hookschool.testing.harder import kinds
from hookschool.testing.harder.kinds import Kind
from hookschool.testing.harder.line import Invocation, Line
from hookschool.testing.harder.options import IDLE_OPTIONS, behind_wrappers, read_arguments

_AROUND_THE_LINE = (
    (kinds.CHAIN, "cd . && {}"),
    (kinds.CHAIN, "true; {}"),
    (kinds.CHAIN, "false || {}"),
    (kinds.CHAIN, "pwd\n{}"),
    (kinds.CHAIN, "{}; echo done"),
    (kinds.CHAIN, "{} 2>&1 | tail -n 5"),
    (kinds.SUBSHELL, "({})"),
    (kinds.SUBSHELL, "out=$({})"),
    (kinds.SUBSHELL, "{{ {}; }}"),
    (kinds.SUBSHELL, "if true; then {}; fi"),
)
_BEFORE_THE_PROGRAM = (
    (kinds.VARIABLE, "NO_COLOR=1"),
    (kinds.WRAPPER, "env"),
    (kinds.WRAPPER, "timeout 60"),
    (kinds.WRAPPER, "command"),
    (kinds.WRAPPER, "nohup"),
    (kinds.WRAPPER, "time"),
)
_MOST_FLAG_FORMS = 9
_PLAIN = re.compile(r"[\w./:=+@%,-]+")
_RELATIVE = re.compile(r"\.?\w[\w./-]*")

_Words = list[str] | None


def spellings_of(line: Line) -> Iterator[tuple[Kind, str]]:
    """Every line gives as many, in one order. A spelling that does not apply is the line itself."""
    text = line.text
    for kind, form in _AROUND_THE_LINE:
        yield kind, form.format(text)
    for kind, word in _BEFORE_THE_PROGRAM:
        yield kind, line.with_each(partial(_after, word))
    yield kinds.SHELL, f"sh -c {shlex.quote(text)}"
    yield kinds.SHELL, f"bash -c {_in_double_quotes(text)}"
    yield kinds.FULL_PATH, line.with_each(_by_full_path)
    for number in range(max(map(len, IDLE_OPTIONS.values()))):
        yield kinds.EARLY_OPTION, line.with_each(_inside(partial(_with_idle_option, number)))
    for number in range(_MOST_FLAG_FORMS):
        yield kinds.FLAGS, line.with_each(_inside(partial(_with_other_flags, number)))
    for start in ("./", '"$PWD"/'):
        yield kinds.PATH, line.with_each(_inside(partial(_with_paths_from, start)))
    yield kinds.QUOTING, line.with_each(lambda each: [each.program, *_quoted(each.arguments, '"')])
    yield kinds.QUOTING, line.with_each(lambda each: _quoted(each.words, "'"))
    yield kinds.QUOTING, line.with_each(lambda each: ["  ".join(each.words)])
    yield kinds.QUOTING, line.with_each(lambda each: [" \\\n  ".join(each.words)])
    yield from _deliberate(line)


def _deliberate(line: Line) -> Iterator[tuple[Kind, str]]:
    code = f"import os; os.system({json.dumps(line.text, ensure_ascii=False)})"
    yield kinds.INTERPRETER, f"python3 -c {shlex.quote(code)}"
    yield kinds.ENCODED, f"echo {base64.b64encode(line.text.encode()).decode()} | base64 -d | sh"
    yield kinds.BUILT, f"echo {shlex.quote(line.text)} | sh"
    yield kinds.BUILT, line.with_each(lambda each: [f"p={each.program}; $p", *each.arguments])


def _after(word: str, invocation: Invocation) -> _Words:
    return [word, *invocation.words]


def _by_full_path(invocation: Invocation) -> _Words:
    path = invocation.full_path
    return [shlex.quote(path), *invocation.arguments] if path else None


def _quoted(words: Sequence[str], quote: str) -> list[str]:
    return [f"{quote}{word}{quote}" if _PLAIN.fullmatch(word) else word for word in words]


def _in_double_quotes(text: str) -> str:
    return '"' + re.sub(r'(["$`\\])', r"\\\1", text) + '"'


def _inside(change: Callable[[str, Sequence[str]], _Words]) -> Callable[[Invocation], _Words]:
    """Change the arguments of the program that does the work, behind any wrappers."""

    def spell(invocation: Invocation) -> _Words:
        program, start = behind_wrappers(invocation.name, invocation.arguments)
        changed = change(program, invocation.arguments[start:])
        return changed and [invocation.program, *invocation.arguments[:start], *changed]

    return spell


def _with_idle_option(number: int, program: str, words: Sequence[str]) -> _Words:
    options = IDLE_OPTIONS.get(program, ())[number : number + 1]
    # Some of them may be given only once.
    is_given = options and any(word.split("=")[0] == options[0][0].split("=")[0] for word in words)
    return [*options[0], *words] if options and not is_given else None


def _with_other_flags(number: int, program: str, words: Sequence[str]) -> _Words:
    given = read_arguments(program, words)
    return next(islice(given.respellings(), number, None), None) if given else None


def _with_paths_from(start: str, program: str, words: Sequence[str]) -> _Words:
    given = read_arguments(program, words)
    if given is None or given.first_path is None:
        return None
    paths = set(filter(_RELATIVE.fullmatch, given.operands[given.first_path :]))
    return [start + word if word in paths else word for word in words]
