"""Read the small `name: answer` files in which learners state facts."""

import re
from collections.abc import Mapping, Sequence

from hookschool.diagnosis import quote
from hookschool.grading.attempt import Attempt
from hookschool.grading.failure import expect, fail

ANSWER_FILE = "answers.txt"

_YES_OR_NO = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}
_DECORATION = " \t\N{NO-BREAK SPACE}`'\"“”*"


def _plain(text: str) -> str:
    return re.sub(r"[\s_-]+", " ", text.strip(_DECORATION + "-").casefold())


def answer_lines(attempt: Attempt, path: str = ANSWER_FILE) -> list[str]:
    """The file's lines, without blank ones and comments."""
    expect(path in attempt.files, f"There is no `{path}`.", "`hookschool reset` brings it back.")
    text = attempt.text(path)
    expect("\0" not in text, f"`{path}` is not saved as UTF-8.", "Save it again as UTF-8 text.")
    lines = (re.sub(r"(^|\s)#(\s.*|$)|^\s*#.*", "", line).strip() for line in text.splitlines())
    return [line for line in lines if line]


def read_answers(attempt: Attempt, names: Sequence[str], path: str = ANSWER_FILE) -> dict[str, str]:
    """The answer to each name. Letter case, the separator and other lines do not matter."""
    wanted = {_plain(name): name for name in names}
    answers: dict[str, str] = {}
    for line in answer_lines(attempt, path):
        key, *rest = re.split(r"[:=;,\t]", line, maxsplit=1)
        if not rest:  # as in `a) yes`, `a. yes` or `a - yes`
            key, *rest = re.split(r"[.)] +| +[-\N{EN DASH}\N{EM DASH}] +", line, maxsplit=1)
        name, value = wanted.get(_plain(key)), "".join(rest).strip(_DECORATION + ",;")
        if name is None or value in ("", "?"):
            continue
        earlier = answers.setdefault(name, value)
        expect(_plain(earlier) == _plain(value), f"`{path}` answers `{name}` twice, differently.")
    if missing := [name for name in names if name not in answers]:
        listed = ", ".join(map(quote, missing))
        unfilled = re.search(r"(?m)[:=]\s*\?\s*$", attempt.text(path))
        how = "Replace each `?`." if unfilled else f"Write one a line, as `{missing[0]}: ...`."
        fail(f"`{path}` has no answer for {listed}.", how)
    return answers


def choice(answers: Mapping[str, str], name: str, options: Sequence[str]) -> str:
    """Which of the options an answer names, in the option's own spelling."""
    for option in options:
        if _plain(option) == _plain(answers[name].rstrip(".")):
            return option
    listed = ", ".join(map(quote, options))
    fail(f"The answer for `{name}` is {quote(answers[name])}.", f"It has to be one of {listed}.")


def yes_or_no(answers: Mapping[str, str], name: str) -> bool:
    word = _plain(answers[name].rstrip("."))
    return _YES_OR_NO[word if word in _YES_OR_NO else choice(answers, name, ["yes", "no"])]
