"""Which files are credentials, for a submission, a stand-in and the diagnosis alike."""

import re

_FOLDERS = r"\.(ssh|aws|azure|gnupg|kube|docker|password-store)|\.config/(gh|gcloud)|keyrings"
_FILES = (
    r"\.env([._-][^/]*)?|[^/]+\.(env|key|p12|pfx|jks)|[^/]*(key|private)[^/]*\.pem"
    r"|id_(rsa|dsa|ecdsa|ed25519)(_\w+)?|[._]netrc|\.npmrc|\.pypirc|\.pgpass|\.git-credentials"
    r"|\.claude\.json[^/]*|\.?(credentials|secrets)\.(json|ya?ml|toml)|\.\w+_history"
)
_CERTAIN = re.compile(rf"(?i)(^|/)(({_FOLDERS})/|({_FILES})$)")
_LIKELY = re.compile(
    r"(?i)(^|/)(\.?secrets?/|\.envrc$)|\.pem$|(^|[/._-])"
    r"(credentials?|secrets?|tokens?|passwords?|api[_-]?keys?)(\.(json|ya?ml|toml|txt|ini))?$"
)
_A_TEMPLATE = re.compile(
    r"(?i)[._-](example|sample|template|dist|defaults)\b[^/]*$|(^|/)(example|sample)\.env$"
)
# `block-secrets.sh` is a hook, and so is the list in `hooks/secrets.txt`.
_PART_OF_A_HOOK = re.compile(r"(?i)\.(sh|bash|py|[cm]?js|tsx?|rb|pl|go|rs|md)$|(^|/)hooks/")

_PRIVATE_KEY = re.compile(rb"\s*-----BEGIN [A-Z ]*PRIVATE KEY")
# Far longer than the made-up keys in the exercises.
ANTHROPIC_KEY = re.compile(rb"sk-ant-[a-z]+\d\d-[\w-]{80,}")


def is_certain(path: str) -> bool:
    """By its name, whether or not git tracks it."""
    return bool(_CERTAIN.search(path)) and not _A_TEMPLATE.search(path)


def is_likely(path: str) -> bool:
    """By its name, unless git tracks it."""
    is_harmless = _A_TEMPLATE.search(path) or _PART_OF_A_HOOK.search(path)
    return bool(_LIKELY.search(path)) and not is_harmless


def is_credential(path: str) -> bool:
    """Where git is not asked."""
    return is_certain(path) or is_likely(path)


def is_private_key(data: bytes) -> bool:
    return bool(_PRIVATE_KEY.match(data))
