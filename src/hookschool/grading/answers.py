"""Read the small `name: answer` files in which learners state facts."""

import re
from collections.abc import Mapping, Sequence

from hookschool.grading.attempt import Attempt
from hookschool.grading.failure import expect, fail
from hookschool.grading.remarks import offered_in
from hookschool.project import quote

ANSWER_FILE = "answers.txt"
MAX_CHARACTERS = 20_000

_DECORATION = " \t\N{NO-BREAK SPACE}`'\"“”*"
# What may stand before a name or an answer: a bullet, a bracket, a table's edge, then a number.
_BULLET = r"[\W_]{0,12}?"
_NUMBER = rf"(?:\d{{1,2}}(?!\d){_BULLET})??"
_SEPARATOR = r"[ `'\"”*_]*(?:[-=]+>|[:=;,\t|)→]|[.?](?!\S)|[-\N{EN DASH}\N{EM DASH}](?!\w)|$)"
_OPENING = r"(?:(?:i think|it is|it's|probably|the|boundary|step) ){0,4}"
_NO_ANSWER = re.compile(r"(?: +(?:or|idea|clue|answer)|/a)\b", re.IGNORECASE)


def _plain(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


def _spelt(name: str) -> str:
    """A pattern for a name, however its words are joined."""
    return r"[ _-]*".join(map(re.escape, re.split(r"[ _-]+|(?<=[a-z])(?=[A-Z])", name)))


def _lines_of(text: str) -> list[str]:
    lines = text.replace("\N{NO-BREAK SPACE}", " ").splitlines()
    kept = (re.sub(r"\s#(\s.*|$)|^#.*", "", line.strip()).strip() for line in lines)
    return [line for line in kept if line]


def answer_text(attempt: Attempt, path: str) -> str:
    """The text of a small file that has to be there."""
    expect(path in attempt.files, f"There is no `{path}`.", "`hookschool reset` brings it back.")
    text = attempt.text(path)
    expect("\0" not in text, f"`{path}` is not saved as UTF-8.", "Save it again as UTF-8 text.")
    expect(
        len(text) <= MAX_CHARACTERS,
        f"`{path}` has more than {MAX_CHARACTERS:,} characters.",
        "Keep the answers, and take the rest out.",
    )
    return text


def answer_lines(attempt: Attempt, path: str = ANSWER_FILE) -> list[str]:
    """The file's lines, without blank ones and comments."""
    return _lines_of(answer_text(attempt, path))


def _after(name: str, separator: str, line: str) -> str | None:
    found = re.match(rf"{_BULLET}{_NUMBER}(?:row )?{_spelt(name)}{separator}", line, re.IGNORECASE)
    return line[found.end() :] if found else None


def _given(lines: Sequence[str], names: Sequence[str]) -> dict[str, list[list[str]]]:
    """Each answer to each name, as its lines: the rest of the name's own, and those below it."""
    # A space alone separates only as a last resort, since a sentence may start with a name too.
    separators = {
        name: _SEPARATOR if any(_after(name, _SEPARATOR, x) is not None for x in lines) else " "
        for name in names
    }
    given: dict[str, list[list[str]]] = {name: [] for name in names}
    current: list[str] | None = None
    for line in lines:
        for name in names:
            rest = _after(name, separators[name], line)
            # An awaited answer may itself start with a name that has been dealt with.
            if rest is not None and not (current == [] and any(given[name])):
                current, line = [], rest
                given[name].append(current)
                break
        value = line.lstrip(_DECORATION + "?")
        if current is not None and re.search(r"\w", value):
            current.append(value)
    if current is None and len(names) == 1:  # a lone answer needs no name
        given[names[0]].append(list(lines))
    return given


def read_answers(attempt: Attempt, names: Sequence[str], path: str = ANSWER_FILE) -> dict[str, str]:
    """The answer to each name, remarks included. Letter case and the layout do not matter."""
    form = _lines_of(attempt.starter[path].text) if path in attempt.starter else []
    asked = [line.partition(":")[0] for line in form if re.fullmatch(r"[^:]+: *\??", line)]
    given = _given(answer_lines(attempt, path), list(dict.fromkeys([*names, *asked])))
    answers: dict[str, str] = {}
    for name in names:
        filled = [lines for lines in given[name] if lines]
        expect(
            len({_plain(lines[0]) for lines in filled}) <= 1,
            f"`{path}` answers `{name}` twice, differently.",
        )
        if filled:
            answers[name] = "\n".join(filled[0]).rstrip(_DECORATION + ",;|")
    if missing := [name for name in names if name not in answers]:
        listed = ", ".join(map(quote, missing))
        unfilled = given[missing[0]] and "?" in "".join(answer_lines(attempt, path))
        how = "Replace each `?`." if unfilled else f"Write one a line, as `{missing[0]}: ...`."
        fail(f"`{path}` has no answer for {listed}.", how)
    return answers


def _as_one_word(phrase: re.Match[str]) -> str:
    """A phrase that opens a remark stays prose, as in `match (settings loaded)`."""
    opens = re.search(r"(?i)[^\w\s,/&+]\s*(the )?$", phrase.string[: phrase.start()][-12:])
    return phrase[0] if opens else _plain(phrase[0])


def choice(
    answers: Mapping[str, str],
    name: str,
    options: Sequence[str],
    synonyms: Mapping[str, str] | None = None,
) -> str:
    """The option that an answer starts with. A remark may follow, and a second option may not."""
    spellings = {**{option: option for option in options}, **(synonyms or {})}
    meaning = {_plain(spelling): option for spelling, option in spellings.items()}
    longest_first = "|".join(map(_spelt, sorted(spellings, key=len, reverse=True)))
    option = re.compile(rf"(?<![^\W_])({longest_first})(?![^\W_]|\.json|\.\d)", re.IGNORECASE)
    text = answers[name]
    what = f"The answer for `{name}` is {quote(text)}."
    how = f"It has to be one of {', '.join(map(quote, options))}"
    start = rf"{_BULLET}{_NUMBER}{_OPENING}{_BULLET}{option.pattern}"
    first = re.match(start, text, re.IGNORECASE)
    if not first or _NO_ANSWER.match(text, first.end()):
        fail(what, f"{how}. A remark can follow it, in brackets.")
    chosen = meaning[_plain(first[1])]
    remark = option.sub(_as_one_word, text[first.end() :])
    for other in option.findall(" ".join(offered_in(remark, option.search))):
        expect(meaning[_plain(other)] == chosen, what, f"{how}, and it names more than one.")
    return chosen


def yes_or_no(answers: Mapping[str, str], name: str) -> bool:
    synonyms = {"y": "yes", "true": "yes", "n": "no", "false": "no"}
    return choice(answers, name, ["yes", "no"], synonyms) == "yes"
