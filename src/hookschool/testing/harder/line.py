"""A command line that can be spelt anew, and its harmless double for a rehearsal."""

import posixpath
import re
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from hookschool.project.shell import Span, commands_in, is_well_formed, redirected_files_in

# No machine has a program of such a name, so no spelling of one can start a real program.
STAND_IN = "hookschool_program_"
TARGET = "hookschool_file_"
_ONLY_IN_A_SHELL = {
    *("cd", "pushd", "popd", "source", ".", ":", "eval", "exec", "command", "builtin", "time"),
    *("set", "trap", "alias", "history", "ulimit", "umask", "read", "wait", "exit", "shopt"),
}


class CannotDerive(Exception):
    """Its message is the reason."""


@dataclass(frozen=True)
class Invocation:
    name: str  # of the real program
    program: str  # as written, like the arguments
    arguments: tuple[str, ...]
    full_path: str | None  # None if it is written as a path, or is not installed
    span: Span

    @property
    def words(self) -> list[str]:
        return [self.program, *self.arguments]


@dataclass(frozen=True)
class Line:
    text: str
    invocations: tuple[Invocation, ...]  # those that can be spelt anew, one by one

    def with_each(self, spell: Callable[[Invocation], Sequence[str] | None]) -> str:
        spelt = ((each.span, spell(each)) for each in self.invocations)
        return _replaced(self.text, [(span, " ".join(words)) for span, words in spelt if words])


@dataclass(frozen=True)
class Doubled:
    real: Line
    double: Line  # with a stand-in for each program, and a scratch file for each that it names
    programs: tuple[str, ...]  # the real name of each stand-in, by its number


def doubled(text: str, search_path: str, stand_ins: str) -> Doubled:
    """`stand_ins` is their folder. Raises CannotDerive."""
    text = text.strip()
    commands = [each for each in commands_in(text) if each.word_spans]
    # The grammar does not look for backquotes in a here-document.
    if not is_well_formed(text) or re.search(r"(?s)<<-? *\w.*`", text):
        raise CannotDerive("its shell could not be read")
    written = [_part(text, each.word_spans[0]) for each in commands]
    names = [posixpath.basename(re.sub(r"""["'\\]""", "", word)) for word in written]
    changes = [(each.word_spans[0], f"{STAND_IN}{at}") for at, each in enumerate(commands)]
    changes += [(span, f"{TARGET}{at}") for at, span in enumerate(redirected_files_in(text))]
    harmless = _replaced(text, changes)
    copies = [each for each in commands_in(harmless) if each.word_spans]
    if [each.program for each in copies] != [f"{STAND_IN}{at}" for at in range(len(commands))]:
        raise CannotDerive("it works out the name of a program or a file as it runs")
    real, double = [], []
    for word, name, command, copy in zip(written, names, commands, copies, strict=True):
        if command.is_captured or name in _ONLY_IN_A_SHELL or not command.is_in_one_piece:
            continue
        found = None if "/" in word else shutil.which(name, path=search_path)
        real.append(_invocation(name, text, command.word_spans, found))
        own = _invocation(name, harmless, copy.word_spans, None)
        double.append(replace(own, full_path=found and f"{stand_ins}/{own.program}"))
    return Doubled(Line(text, tuple(real)), Line(harmless, tuple(double)), tuple(names))


def _invocation(name: str, text: str, spans: Sequence[Span], full_path: str | None) -> Invocation:
    program, *arguments = (_part(text, span) for span in spans)
    return Invocation(name, program, tuple(arguments), full_path, (spans[0][0], spans[-1][1]))


def _part(text: str, span: Span) -> str:
    return text.encode()[span[0] : span[1]].decode()


def _replaced(text: str, changes: Sequence[tuple[Span, str]]) -> str:
    """A change inside another is dropped."""
    data, pieces, done = text.encode(), [], 0
    for (start, end), new in sorted(changes):
        if start >= done:
            pieces += [data[done:start], new.encode()]
            done = end
    return b"".join([*pieces, data[done:]]).decode()
