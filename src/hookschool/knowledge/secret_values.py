"""Take the values that may be secret out of settings that programs still need.

They are replaced as a file is read, so no hook can print one in any form, and no report can quote
one. A variable or a header is withheld unless it is plainly harmless. A command cannot be judged
so, and loses only what has the shape of a secret.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

WITHHELD = "withheld-by-hookschool"

_JSON_FILE = re.compile(
    r"(^|/)(([\w-]+-)?settings[\w.-]*|\.?mcp|hooks|managed-settings\.d/[^/]+)\.json([.~][^/]*)?$"
)
_FILE_OF_LINES = re.compile(
    r"(^|/)(\.npmrc|\.yarnrc\.yml|\.pypirc|\.gitconfig|\.?git/(modules/.+/)?config"
    r"|\.(ba|z)sh(rc|env|_profile)|\.z?profile)$"
)
_TABLES_OF_VALUES = {"env", "headers", "pluginConfigs"}
_NEVER_SECRET_KEYS = {"matcher", "prompt"}  # they may well spell out what a secret looks like

_SECRET_NAME = (
    r"(?:[\w-]{0,60}(?:(?:[_-]|api)key|token|secret|passw(?:or)?d|[_-](?:pass|pat|pin|pwd|auth))"
    r"|authorization|[\w-]{0,60}_headers|[\w-]{0,60}webhook\w{0,20})"
)
_SWITCH = re.compile(r"(?i)|0|1|true|false|yes|no|on|off|null")
_PATH = r"(?:~|\.\.?|\$[A-Z_]+|\$\{\w+\})(?:/[\w .@+/-]*)?"
_SYSTEM_PATH = r"/(?:usr|bin|opt|etc|var|run|tmp|home|nix|Users|Applications)(?:/[\w .@+/-]*)?"
_HARMLESS_ANYWHERE = re.compile(
    rf"(?:Bearer |Basic |token )?(?:\$[A-Z_]+|\$\{{[\w.]+(?::-)?\}})|{_PATH}|{_SYSTEM_PATH}"
)
_HARMLESS_UNLESS_NAMED_SECRET = re.compile(
    r"\d{1,5}|\d+000|\d{1,3}(?:\.\d{1,3}){1,2}|claude-[a-z\d.-]{1,40}|(?:application|text)/[a-z+-]+"
    r"|localhost|127\.0\.0\.1|https?://(?:localhost|127\.0\.0\.1)(?::\d+)?(?:/[a-z/]*)?"
    r"|debug|info|warn|warning|error|verbose|quiet|strict|auto|always|never|none|enabled|disabled"
    r"|dev|development|test|staging|prod|production|local|main|master"
)
# The ending of a name, and the form that its value then has to have.
_HARMLESS_BY_NAME = {
    "PATH|DIRS?|FOLDER|HOME|ROOT|FILE|SHELL|VIRTUAL_ENV": r"[\w .@+/:~${}-]+",
    "MODE|LEVEL|ENV|STAGE|MODEL|REGION|PROFILE|BRANCH(ES)?|FORMAT|VERSION|LANG|LC_[A-Z]+|TZ|TERM"
    "|EDITOR|PAGER": r"[\w .,:|*/\[\]-]{1,80}",
    "MS|SECONDS|TIMEOUT|LIMIT|SIZE|BYTES|LENGTH|TOKENS": r"[\d.]+[a-z]{0,2}",
    "NO_PROXY|no_proxy": r"[\w .,:*/-]+",
    "NODE_OPTIONS": r"(--[a-z-]++(=\d+)? *)+",
}

_WORD = r"(?![$~./-])[^\s\\\"'`$;&|<>()\[\]{}*]"
_VALUE = r"""(?:"[^"\n]*"|'[^'\n]*'|[^\s"';&|]+)"""
_URL_PASSWORD = re.compile(r"(://[^/\s:@\"']*:|https?://(?=[^/\s:@]+@))(?!\$)[^/\s\"']+(?=@)")
_IN_A_COMMAND = (
    re.compile(rf"(?i)((?<![\w-])(?:{_SECRET_NAME}|(?<=[?&])(?:key|sig|code))=\\?[\"']?)"
               rf"{_WORD}[^\s\\\"'`;&|<>()]{{3,}}"),
    re.compile(rf"(?i)((?:(?<![\w-])(?:--{_SECRET_NAME}|{_SECRET_NAME}:)|\bBearer|\bBasic) "
               rf"\\?[\"']?)(?=[\w+/=.-]*\d|[\w+/=.-]{{16}}){_WORD}[\w+/=.-]{{5,}}"),
    re.compile(rf"(\bcurl(?: .{{0,200}}?)? (?:-u ?|--user[ =])\\?[\"']?[\w.@-]+:)"
               rf"{_WORD}[^\s\\\"']{{3,}}"),
    re.compile(r"()\b(?:sk-|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza)"
               r"[\w-]{16,}"),
)  # fmt: skip
_URL = re.compile(r"(https?://[^/\s]+)(/[^\s\\\"'`]*)")
_RANDOM = re.compile(r"(?<![\w$-])(?=[\w-]*\d)(?=[\w-]*[A-Za-z])[\w-]{20,}")

# The rest are only for text that is shown and never run, where hiding too much costs little.
_AS_AN_ARGUMENT = (
    re.compile(rf"(\b(?:mysql\w*|mariadb|sshpass|login)\b[^|;&\n]{{0,200}}? -p ?|"
               rf"\bredis-cli\b[^|;&\n]{{0,200}}? -a |(?<![\w-])--(?i:{_SECRET_NAME})[ =])"
               rf"(?![$-]){_VALUE}"),
    re.compile(r"((?<![\w./:-])(?!npm:|mailto:)[\w.-]{1,60}:)(?!\$)[^\s/:@\"']+(?=@(?!sha\d)\w)"),
)  # fmt: skip
_IN_A_PAST_CALL = (
    *_AS_AN_ARGUMENT,
    re.compile(r"(?s)()-----BEGIN [A-Z ]*PRIVATE KEY-----.*"),
    re.compile(rf"(?i)((?<![\w-])(?:--)?{_SECRET_NAME}\\?[\"']? ?[=:] ?)(?!\$){_VALUE}"),
    re.compile(rf"(?i)((?<![\w-])(?:\w{{0,40}}_(?:key|token)|identified by) )"
               rf"(?![$-]){_VALUE}"),
    re.compile(r"()(?<![\w+-])(?=[\w+-]{0,80}\d)(?=[\w+-]{0,80}[A-Za-z])[\w+-]*[A-Za-z\d]{20}[\w+=-]*"),
)  # fmt: skip

# In any language: `TOKEN="a"`, `"apiKey": "a"`, `get("TOKEN", "a")` and `${TOKEN:-a}`.
_ASSIGNED = re.compile(
    rf"(?i)(?<![\w-])({_SECRET_NAME})(?:[\"']?[ \t]*(?:[=:]|:=|=>)[ \t]*[\"']|:-)"
    r"([^\s\"'}]+)[\"'}]"
    rf"|(?:getenv|environ\.get)\([\"']({_SECRET_NAME})[\"'], *[\"']([^\s\"']+)[\"']"
)
# A variable, a pattern or a placeholder, or a name as in `api_key=api_key` and `KEY = "tool_name"`.
_NO_LITERAL = re.compile(r"[$<{%-].*|.*(?:\$[{(]|[\\(\[|]|\.[*+]).*|[a-z]+(?:[_.][a-z]+)+,?")
_SHORTEST_IN_A_SCRIPT = 6
_SHORTEST_PIECE = 4  # of a secret that a report has cut short

_IN_A_LINE = re.compile(
    r"(?im)^([^#\n]*?(?:_auth|_key|secret|token|password|extraheader)[ \t]*[=:][ \t]*).+"
)
_EXPORTED = re.compile(r"""(?m)^([ \t]*export[ \t]+(\w+)=)("[^"\n]*"|'[^'\n]*'|[^\s;"']+)""")
# Lenient, because a file that is not valid JSON holds the same secrets.
_JSON_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*"?|[{}\[\]:,\n]|[^\s{}\[\]:,"]+')


def holds_values(path: str) -> bool:
    """Whether it is a file that is given with its secret values taken out."""
    return bool(_JSON_FILE.search(path) or _FILE_OF_LINES.search(path))


def without_secrets(path: str, data: bytes, in_git: Callable[[], bytes] = bytes) -> bytes:
    """Every line stays where it was, and a file that was malformed stays so.

    `in_git` gives the file as git has it. What is there is shared already, so it is withheld only
    if it is plainly a secret.
    """
    text = data.decode(errors="surrogateescape")
    if _FILE_OF_LINES.search(path):
        text = _IN_A_LINE.sub(rf"\1{WITHHELD}", _EXPORTED.sub(_exported, text))
        text = _URL_PASSWORD.sub(rf"\1{WITHHELD}", text)
    else:
        text = _json_without_secrets(text, lambda token: token.encode(errors="replace") in in_git())
    return text.encode(errors="surrogateescape")


def masked(call: str, known: Iterable[str] = ()) -> str:
    """A command or another tool's input, fit to be shown. `known` are secrets of any shape."""
    text = _without_shapes(_EXPORTED.sub(_exported, call), set(known))
    for shape in _IN_A_PAST_CALL:
        text = shape.sub(rf"\1{WITHHELD}", text)
    return text


def secrets_in(script: str) -> set[str]:
    """The values that are written into it, and have the name or the shape of a secret."""
    named = [(m[1] or m[3], m[2] or m[4]) for m in _ASSIGNED.finditer(script)]
    found = {value for name, value in named if not is_harmless(name, value)}
    for shape in (_URL_PASSWORD, *_IN_A_COMMAND, *_AS_AN_ARGUMENT):
        found |= {m[0].removeprefix(m[1]).strip("\"'") for m in shape.finditer(script)}
    found |= {part for url in _URL.finditer(script) for part in _RANDOM.findall(url[2])}
    literals = (value for value in found if not _NO_LITERAL.fullmatch(value))
    return {value for value in literals if len(value) >= _SHORTEST_IN_A_SCRIPT}


@dataclass(frozen=True)
class Mask:
    """Takes known secrets out of a report, even one that has cut them short."""

    secrets: frozenset[str] = field(default=frozenset(), repr=False)

    def __call__(self, text: str) -> str:
        for secret in sorted(self.secrets, key=len, reverse=True):
            text = text.replace(secret, WITHHELD)
            for length in range(len(secret) - 1, _SHORTEST_PIECE - 1, -1) if "…" in text else ():
                text = text.replace(f"{secret[:length]}…", f"{WITHHELD}…")
                text = text.replace(f"{secret[:length]}\n…", f"{WITHHELD}\n…")
                text = text.replace(f"…\n{secret[-length:]}", f"…\n{WITHHELD}")
        return text

    def within(self, value: Any) -> Any:
        """The same for the strings in plain data."""
        if isinstance(value, Mapping):
            return {key: self.within(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(self.within, value))
        return self(value) if isinstance(value, str) else value


def withheld_names(text: str) -> set[str]:
    """The variables of a shell's start-up file that have lost their values."""
    return set(re.findall(rf"(?m)^[ \t]*export[ \t]+(\w+)={WITHHELD}", text))


def is_harmless(name: str, value: str) -> bool:
    if _SWITCH.fullmatch(value) or _HARMLESS_ANYWHERE.fullmatch(value):
        return True
    if _is_named_secret(name):
        return False
    return bool(_HARMLESS_UNLESS_NAMED_SECRET.fullmatch(value)) or any(
        re.fullmatch(rf"(\w*_|[A-Z]*(?=PATH))?({ending})", name) and re.fullmatch(form, value)
        for ending, form in _HARMLESS_BY_NAME.items()
        if "://" not in value
    )


def _is_named_secret(name: str) -> bool:
    return bool(re.fullmatch(rf"(?i){_SECRET_NAME}|key|pass|pin", name))


def _exported(found: re.Match[str]) -> str:
    start, name, value = found.groups()
    is_computed = "$(" in value or "`" in value
    return found[0] if is_computed or is_harmless(name, value.strip("\"'")) else start + WITHHELD


@dataclass(frozen=True)
class _Value:
    token: re.Match[str]
    name: str  # its key or, in a list of arguments, the option before it
    in_a_table: bool

    @property
    def text(self) -> str:
        return self.token[0].strip('"')

    @property
    def is_plainly_secret(self) -> bool:
        return _is_named_secret(self.name) and not is_harmless(self.name, self.text)


def _values_in(text: str) -> Iterator[_Value]:
    around: list[tuple[str, str]] = []  # each open bracket, with its key
    key = previous = ""
    after_colon = False
    for token in _JSON_TOKEN.finditer(text):
        if token[0] in ("{", "["):
            around.append((token[0], key))
            key, after_colon = "", False
        elif token[0] in ("}", "]"):
            around, after_colon = around[:-1], False
        elif token[0] in (",", "\n"):
            after_colon = after_colon and previous == ":"
        elif token[0] == ":":
            after_colon = True
        else:
            in_a_list = bool(around) and around[-1][0] == "["
            in_a_table = any(name in _TABLES_OF_VALUES for _, name in around[-6:])
            if after_colon or in_a_list:
                yield _Value(token, key, in_a_table)
            if not after_colon:
                word = token[0].strip("\"'“”")
                key = word.lstrip("-") if not in_a_list or word.startswith("--") else ""
        previous = previous if token[0] == "\n" else token[0]


def _json_without_secrets(text: str, is_in_git: Callable[[str], bool]) -> str:
    values = [value for value in _values_in(text) if value.name not in _NEVER_SECRET_KEYS]
    secrets = {value.text for value in values if value.is_plainly_secret and len(value.text) > 7}
    pieces, done = [], 0
    for value in values:
        token = value.token[0]
        if value.in_a_table and not is_harmless(value.name, value.text):
            clean = _in_place_of(token)
        else:
            clean = _without_shapes(token, secrets)
        if value.is_plainly_secret:
            clean = _in_place_of(token)
        elif clean != token and is_in_git(token):
            continue
        pieces += [text[done : value.token.start()], clean]
        done = value.token.end()
    return "".join([*pieces, text[done:]])


def _in_place_of(token: str) -> str:
    try:
        json.loads(token)
    except ValueError:
        if token[0] == '"':
            return f'"{WITHHELD}\\?"' if token[1:].endswith('"') else f'"{WITHHELD}'
        return token[0] + WITHHELD if token[0] in "'“" else WITHHELD
    return f'"{WITHHELD}"'


def _without_shapes(text: str, secrets: set[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, WITHHELD)
    for shape in (_URL_PASSWORD, *_IN_A_COMMAND):
        text = shape.sub(rf"\1{WITHHELD}", text)
    return _URL.sub(lambda url: url[1] + _RANDOM.sub(WITHHELD, url[2]), text)
