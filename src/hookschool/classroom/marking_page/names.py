"""Take what says whose work it is out of a student's text, paths, code and reports."""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import permutations

from markupsafe import Markup, escape

from hookschool.classroom.lms.roster import alphabetical

HIDDEN = "[name]"
_MOST_WORDS = 6  # of a name that are tried in pairs
_ANYBODYS = (
    r"(?:(?<=/home/)|(?<=/users/)|(?<=\\users\\)|(?<=\\users\\\\))[\w.-]+",
    r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+",
)
# A word starts after anything but a letter, or at a capital as in `guardOfAda`.
_START = r"(?:(?<![^\W\d_])|(?-i:(?<=[a-z])(?=[A-Z])))"
_END = r"(?:(?![^\W\d_])|(?-i:(?<=[a-z])(?=[A-Z])))"
# Everything between our own tags is escaped, and so is every attribute's value.
_TAG = re.compile(r"(<[^>]*>)")
_SPOKEN_ATTRIBUTE = re.compile(r'\b(title|alt|aria-label)="([^"]*)"')


class Names:
    """With no identifiers, it hides nothing."""

    def __init__(self, identifiers: Sequence[str]) -> None:
        spellings = {each for identifier in identifiers for each in _spellings(identifier)}
        patterns = [*_ANYBODYS, *map(_pattern, sorted(spellings, key=len, reverse=True))]
        self._pattern = re.compile("|".join(patterns), re.IGNORECASE) if identifiers else None

    def text(self, text: str) -> str:
        if self._pattern is None:
            return text
        return self._pattern.sub(HIDDEN, unicodedata.normalize("NFC", text))

    def html(self, fragment: str) -> Markup:
        """Of a fragment that this package rendered."""
        pieces = _TAG.split(fragment)
        pieces[::2] = map(self._escaped, pieces[::2])
        pieces[1::2] = (_SPOKEN_ATTRIBUTE.sub(self._attribute, tag) for tag in pieces[1::2])
        return Markup("".join(pieces))

    def _escaped(self, escaped: str) -> str:
        return str(escape(self.text(html.unescape(escaped))))

    def _attribute(self, found: re.Match[str]) -> str:
        return f'{found[1]}="{self._escaped(found[2])}"'


def _spellings(identifier: str) -> Iterator[str]:
    """Ada Lovelace may be `ada`, `adalovelace`, `alovelace` or `lovelacea`, and Zoë `zoe`."""
    for spelling in (unicodedata.normalize("NFC", identifier), alphabetical(identifier)):
        words = [word for word in re.split(r"[\s,._@()-]+", spelling) if word]
        found = [spelling, *words]
        for first, second in permutations(words[:_MOST_WORDS], 2):
            found += [
                first + second,
                *(w for w in (first[0] + second, first + second[0]) if len(w) > 4),
            ]
        # An initial, or a number as short as an exit code, would hit far more than the name.
        yield from (each for each in found if len(each) >= (3 if each.isdigit() else 2))


def _pattern(spelling: str) -> str:
    if spelling.isdigit():
        return rf"(?<!\d){spelling}(?!\d)"
    if unicodedata.east_asian_width(spelling[0]) == "W":  # such scripts put no space between words
        return re.escape(spelling)
    return f"{_START}{re.escape(spelling)}{_END}"
