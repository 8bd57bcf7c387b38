"""Which files and values stay out of a stand-in."""

import re

WITHHELD = "withheld"
PLACEHOLDER = b"# hookschool keeps this file out of the stand-in, as a credential.\n"

_CERTAIN = re.compile(
    r"(?i)/(\.(ssh|aws|azure|gnupg|kube|docker|password-store)|\.config/(gh|gcloud)|keyrings)/"
    r"|/(\.env(\.[^/]+)?|[^/]+\.(env|key|p12|pfx|jks)|id_(rsa|dsa|ecdsa|ed25519)(_\w+)?|\.netrc"
    r"|\.pgpass|\.git-credentials|\.claude\.json[^/]*|\.?(credentials|secrets)\.(json|ya?ml|toml)"
    r"|[^/]*(key|private)[^/]*\.pem|\.\w+_history)$"
)
_LIKELY = re.compile(
    r"(?i)/\.?secrets?/|\.pem$|/\.envrc$"
    r"|[/._-](credentials?|secrets?|tokens?|passwords?|api[_-]?keys?)(\.(json|ya?ml|toml|txt|ini))?$"
)
_HARMLESS = re.compile(
    r"(?i)[._-](example|sample|template|dist|defaults)\b[^/]*$|/(example|sample)\.env$"
    r"|\.(sh|bash|py|[cm]?js|tsx?|rb|pl|go|rs|md)$"
)
_HOLDS_VALUES = re.compile(
    r"/(settings(\.local)?\.json|\.mcp\.json|\.npmrc|\.yarnrc\.yml|\.pypirc|\.gitconfig"
    r"|\.?git/(modules/.+/)?config|\.(ba|z)sh(rc|env|_profile)|\.z?profile)$"
)
_SECRET_NAME = r"(?:\w*_)?(?:\w*KEY|\w*TOKEN|\w*SECRET|PASSWORD|HEADERS|WEBHOOK\w*)|Authorization"
_IN_JSON = re.compile(rf'("(?:{_SECRET_NAME})"\s*:\s*")(?![^"]*\$[{{A-Z])(?:[^"\\]|\\.)+')
_IN_A_LINE = re.compile(
    r"(?im)^([^#\n]*?(?:_auth|_key|secret|token|password|extraheader)[ \t]*[=:][ \t]*).+"
)
_IN_A_URL = re.compile(r"(https?://)[^/\s@]+@")


def is_certain(path: str) -> bool:
    """By its name, whether or not git tracks it."""
    return bool(_CERTAIN.search(path)) and not _HARMLESS.search(path)


def is_likely(path: str) -> bool:
    """By its name, unless git tracks it. A hook's list of `secrets.txt` is no credential."""
    return bool(_LIKELY.search(path)) and not _HARMLESS.search(path) and "/hooks/" not in path


def may_hold_secrets(path: str) -> bool:
    """A file that programs need, and that is given with its secret values taken out."""
    return bool(_HOLDS_VALUES.search(path))


def is_secret_variable(name: str) -> bool:
    return bool(re.fullmatch(_SECRET_NAME, name))


def scrubbed(path: str, data: bytes) -> bytes:
    """Every line stays where it was, and a file that was malformed stays so."""
    text = data.decode(errors="surrogateescape")
    if path.endswith(".json"):
        text = _IN_JSON.sub(rf"\1{WITHHELD}", text)
    else:
        text = _IN_A_URL.sub(r"\1", _IN_A_LINE.sub(rf"\1{WITHHELD}", text))
    return text.encode(errors="surrogateescape")
