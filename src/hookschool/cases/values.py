"""What the keys of a case take. No text may hold a NUL, which no command or path can carry."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from hookschool.manifests import kind

_MAX_TIMEOUT = 3600
_TABLE = 'a table, such as `{ command = "ls" }`'

Text = Annotated[str, kind("text in quotes", pattern=r"\A[^\0]*\Z")]
Words = Annotated[str, kind("some text in quotes", pattern=r"\A(?=\s*\S)[^\0]*\Z")]
Phrases = Annotated[
    Words | Annotated[Sequence[Words], kind(min_length=1)],
    kind("some text in quotes, or a list of such texts"),
]
OnlyTrue = Annotated[Literal[True], kind("`true`, without quotes")]
Seconds = Annotated[
    float, kind(f"a number of seconds, up to {_MAX_TIMEOUT}", gt=0, le=_MAX_TIMEOUT)
]
Dollars = Annotated[float, kind("an amount in dollars, such as 0.30", gt=0, le=10_000)]
Turns = Annotated[int, kind("a whole number above 0", gt=0)]
ExitCode = Annotated[int, kind("an exit code, from 0 to 255", ge=0, le=255)]
Folder = Annotated[
    str,
    kind(
        'a folder inside the project, such as "src"',
        pattern=r"\A(?![/~]|[./]+$|(.*/)?\.\.(/|$))(?=\s*\S)[^\0]*\Z",
    ),
]
Variables = Annotated[
    Mapping[Annotated[str, kind(pattern=r"\A(?=\s*\S)[^\0=]*\Z")], Text],
    kind('a table of texts, such as `{ DEBUG = "1" }`'),
]
Contents = Annotated[
    Mapping[Words, Text | Annotated[Sequence[Text], kind(min_length=1)] | Literal[False]],
    kind('a table with quotes around each path, such as `{ "a.log" = "text" }`', min_length=1),
]
Input = Annotated[Mapping[Words, Any], kind(_TABLE)]
Rewrite = Annotated[Mapping[Words, Any], kind(_TABLE, min_length=1)] | bool
Advice = Annotated[
    Words | Mapping[str, Words], kind('text, or a table such as `{ told = "text" }`')
]
