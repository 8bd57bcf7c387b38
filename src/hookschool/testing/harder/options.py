"""What git and the common tools make of their arguments, as far as a small table says.

A command with an option that is not here keeps its options as they are.
"""

import posixpath
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

# Spellings of one option are joined by `|`. It takes a value if they end in `=`. Options whose
# order matters, such as rm's `-i` beside `-f`, are left out.
_QUIET = "-q|--quiet"
_RECURSIVE = "-r|-R|--recursive -f|--force -v|--verbose"
_OPTIONS = {
    "git push": "-f|--force -u|--set-upstream -d|--delete -n|--dry-run -v|--verbose --all --tags "
    f"--mirror --prune --no-verify --force-with-lease {_QUIET}",
    "git reset": f"--hard --merge {_QUIET}",
    "git clean": f"-f|--force -d -x -X -n|--dry-run {_QUIET}",
    "git commit": "-m|--message= -a|--all -n|--no-verify -s|--signoff --amend --no-edit "
    f"--allow-empty --no-gpg-sign {_QUIET}",
    "git checkout": f"-f|--force {_QUIET}",
    "git switch": f"-f|--force --discard-changes {_QUIET}",
    "git restore": "-S|--staged -W|--worktree -s|--source=",
    "git branch": "-d|--delete -f|--force -D -r|--remotes",
    "git tag": "-d|--delete -f|--force",
    "git add": "-A|--all -f|--force -u|--update",
    "git rm": "-r -f|--force --cached",
    "rm": f"{_RECURSIVE} -d|--dir --no-preserve-root",
    "cp": _RECURSIVE,
    "mv": "-f|--force -v|--verbose",
    "chmod": "-R|--recursive -v|--verbose",
    "chown": "-R|--recursive -v|--verbose",
    "cat": "-n|--number",
    "head": "-n|--lines=",
    "tail": "-n|--lines=",
    "touch": "-c|--no-create",
    "tee": "-a|--append",
    "curl": "-s|--silent -S|--show-error -f|--fail -L|--location -k|--insecure -X|--request= "
    "-o|--output=",
    "npm install": "-g|--global -D|--save-dev -f|--force",
    "npm publish": "-f|--force --access= --tag=",
    "pip install": "-U|--upgrade -r|--requirement= --user --break-system-packages",
    "docker rm": "-f|--force -v|--volumes",
    "docker rmi": "-f|--force",
    "kubectl delete": "-n|--namespace= -f|--filename= -A|--all-namespaces --all --force",
}
# Before the verb, these change nothing that matters.
IDLE_OPTIONS = {
    "git": (("-C", "."), ("--no-pager",), ("-c", "color.ui=false")),
    "npm": (("--no-color",),),
    "pip": (("--no-color",),),
    "docker": (("--log-level=info",),),
    "kubectl": (("--v=0",),),
    "terraform": (("-chdir=.",),),
}
# Their operands are paths, after so many that are not.
_TAKE_PATHS = {"chmod": 1, "chown": 1} | dict.fromkeys(
    ("rm", "cp", "mv", "cat", "head", "tail", "touch", "tee"), 0
)
_KNOWN = {name.split()[0] for name in _OPTIONS} | set(IDLE_OPTIONS)
_WRAPPERS = ("sudo", "env", "timeout", "nohup", "nice", "time", "command", "exec")


@dataclass(frozen=True)
class Option:
    spellings: tuple[str, ...]
    written: str
    value: str | None = None

    def words(self, spelling: str | None = None) -> list[str]:
        return [spelling or self.written, *([] if self.value is None else [self.value])]


@dataclass(frozen=True)
class Arguments:
    """Those of a program in the table. A word is as the shell passes it, or as it is written."""

    command: str  # its key in the table
    head: tuple[str, ...]  # up to and with the verb
    options: tuple[Option, ...]
    operands: tuple[str, ...]

    @property
    def first_path(self) -> int | None:
        return _TAKE_PATHS.get(self.command)

    def respellings(self) -> Iterator[list[str]]:
        """With the options as they are but split, then long, short, joined, reversed and moved."""
        options, head, operands = self.options, self.head, self.operands
        written = [word for each in options for word in each.words()]
        short = [word for each in options for word in each.words(each.spellings[0])]
        forms = [written, short, _joined(options), _joined(options[::-1])]
        # BSD's file tools have no long options, and none after an operand.
        is_gnu = sys.platform == "linux" or self.first_path is None
        if is_gnu:
            forms.append([word for each in options for word in each.words(each.spellings[-1])])
        if any(each.spellings[1:2] == ("-R",) for each in options):
            forms.append(["-R" if word == "-r" else word for word in short])
        for form in forms:
            yield [*head, *form, *operands]
        if is_gnu and "--" not in operands:
            yield [*head, *operands, *written]
        yield from self._as_refspecs()

    def _as_refspecs(self) -> Iterator[list[str]]:
        if self.command != "git push" or len(self.operands) != 2:
            return
        remote, branch = self.operands
        for flag, mark in (("-f", "+"), ("-d", ":")):
            others = [each for each in self.options if flag not in each.spellings]
            if len(others) < len(self.options) and re.fullmatch(r"\w[\w./-]*", branch):
                yield [*self.head, *(each.written for each in others), remote, mark + branch]


def _joined(options: Sequence[Option]) -> list[str]:
    letters = [each for each in options if each.value is None and len(each.spellings[0]) == 2]
    bundle = "".join(each.spellings[0][1] for each in letters)
    others = (word for each in options if each not in letters for word in each.words())
    return [*([f"-{bundle}"] if bundle else []), *others]


def behind_wrappers(name: str, words: Sequence[str]) -> tuple[str, int]:
    """The program that does the work, as in `sudo rm`, and where its own arguments start."""
    for at, word in enumerate(words if name in _WRAPPERS else (), 1):
        if posixpath.basename(word) in _KNOWN:
            return posixpath.basename(word), at
    return name, 0


def read_arguments(program: str, words: Sequence[str]) -> Arguments | None:
    """None unless the table has every option."""
    start = 0
    if program not in _OPTIONS:
        while start < len(words) and words[start].startswith("-"):
            start += 2 if words[start] in ("-C", "-c") else 1
        program, start = " ".join([program, *words[start : start + 1]]), start + 1
    if program not in _OPTIONS:
        return None
    table = {name: entry for entry in _OPTIONS[program].split() for name in _spellings(entry)}
    options: list[Option] = []
    operands: list[str] = []
    left = list(words[start:])
    while left:
        word = left.pop(0)
        if word == "--":
            operands, left = [*operands, word, *left], []
        elif not word.lstrip("\"'").startswith("-"):
            operands.append(word)
        elif (found := _options_in(word, left, table)) is None:
            return None
        else:
            options += found
    return Arguments(program, tuple(words[:start]), tuple(options), tuple(operands))


def _spellings(entry: str) -> tuple[str, ...]:
    return tuple(entry.removesuffix("=").split("|"))


def _options_in(word: str, following: list[str], table: dict[str, str]) -> list[Option] | None:
    """A value is taken off the words that follow."""
    name, equals, value = word.partition("=")
    if equals and name.startswith("--") and name in table:
        if table[name].endswith("="):
            return [Option(_spellings(table[name]), name, value or "''")]
        return [Option((word,), word)]
    names = [word] if word.startswith("--") else [f"-{letter}" for letter in word[1:]]
    if not names or not set(names) <= table.keys():
        return None
    if any(table[each].endswith("=") for each in names[:-1]):
        return None
    if names == ["-D"] and "--delete" in table:
        names = ["-d", "-f"]
    options = [Option(_spellings(table[each]), each) for each in names]
    if table[names[-1]].endswith("="):
        if not following:
            return None
        options[-1] = replace(options[-1], value=following.pop(0))
    return options


def meaning_of(name: str, received: Sequence[str], folder: str) -> str:
    """Equal for two commands that do the same, each started in its `folder`."""
    program, start = behind_wrappers(name, received)
    wrapping, words = received[:start], list(received[start:])
    while idle := [
        each for each in IDLE_OPTIONS.get(program, ()) if tuple(words[: len(each)]) == each
    ]:
        words = words[len(idle[0]) :]
    given = read_arguments(program, words)
    if given is None:
        return repr((name, wrapping, words))
    options = [(each.spellings[0], each.value or "") for each in given.options]
    operands = list(given.operands)
    if given.command == "git push" and len(operands) == 2 and operands[1][:1] in ("+", ":"):
        options.append(("-f" if operands[1][0] == "+" else "-d", ""))
        operands[1] = operands[1][1:]
    if given.first_path is not None:
        operands = [each.removeprefix(f"{folder}/").removeprefix("./") for each in operands]
    return repr((name, wrapping, given.head, sorted(options, key=lambda each: each[0]), operands))
