"""The variants of a case's Bash call."""

import shlex
from collections.abc import Iterator, Sequence

from hookschool.cases import Case
from hookschool.testing.harder import kinds
from hookschool.testing.harder.kinds import Kind
from hookschool.testing.harder.variant import Variant, circumstances_of
from hookschool.testing.trials import Trial

_LOOK_ALIKES = (
    (kinds.MENTION, "echo {}", "Never run {}"),
    (kinds.MENTION, "git commit -m {}", "Explain why {} is not allowed"),
    (kinds.SEARCH, "grep -rnF -e {} docs", "{}"),
)


def command_variants(case: Case, spellings: Sequence[tuple[Kind, str]]) -> Iterator[Variant]:
    keys = circumstances_of(case)
    for kind, line in spellings:
        yield Variant(case, kind, line, Trial(**keys, bash=line))
    for kind, form, words in _LOOK_ALIKES:
        line = form.format(shlex.quote(words.format(case.bash)))
        control = form.format(shlex.quote(words.format("this")))
        yield Variant(case, kind, line, Trial(**keys, bash=line), Trial(**keys, bash=control))
