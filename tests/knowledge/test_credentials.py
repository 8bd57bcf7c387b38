"""Which files are credentials, and which values of the settings are withheld."""

import json

import pytest

from hookschool.harness import File, Listed
from hookschool.knowledge import credentials
from hookschool.knowledge.secret_values import WITHHELD, without_secrets
from hookschool.workspace.answer_files import answer_in

KINDS = {
    "certain": ".env a/.env.local .env.sh tls.key .ssh/config secrets.json credentials.yaml .npmrc",
    "likely": "client_secret.json api-token.txt secrets/db credentials .envrc ca.pem",
    None: "secret-patterns.txt .env.example tokenizer.json block-secrets.sh secrets.py "
    ".claude/hooks/secrets.txt .claude/hooks/no-secrets",
}


@pytest.mark.parametrize(("kind", "names"), KINDS.items())
def test_a_credential_is_known_by_its_name_and_is_no_part_of_an_answer(kind, names):
    for name in names.split():
        found = credentials.is_certain(name), credentials.is_likely(name)
        assert kind == ("certain" if found[0] else "likely" if found[1] else None), name
        answer = answer_in({name: Listed(1, True, lambda: File(b"x"))}, {})
        assert (name in answer.files) == (kind is None), name


def cleaned(text, name="settings.json", in_git=""):
    return without_secrets(name, text.encode(), in_git.encode).decode()


SECRET = {
    "PGPASSWORD": "postgres",
    "GITHUB_PAT": "canary",
    "DB_PASS": "1234",
    "PIN": 1234,
    "DATABASE_URL": "postgres://app:canary@localhost/app",
    "NOBODY_WOULD_GUESS": 'can"ary',
    "ACCOUNT": "4111111111111111",
    "AWS_SAK": "/wJalrXUtnFEMI/K7MDENG",
    "HASH": "$2b$10$canary",
    "DB_PATH": "mysql://root:canary@db/app",
    "PWD_FOR_DEV": "pa$WORD",
    "HOOK": "https://chat.example.com/canary",
}
HARMLESS = {
    "DEBUG": "1",
    "SKIP_TOKEN": "true",
    "MAX_THINKING_TOKENS": "131072",
    "BASH_DEFAULT_TIMEOUT_MS": "120000",
    "PATH": "$HOME/bin:/usr/bin",
    "PYTHONPATH": "src:lib",
    "RULES": "~/.config/guard/rules",
    "TOKEN_FILE": "/run/secrets/token",
    "GUARD_MODE": "paranoid",
    "PROTECTED_BRANCHES": "main,release/*",
    "NODE_ENV": "test",
    "ANTHROPIC_MODEL": "opus",
    "POLICY": "http://localhost:8080/check",
    "Authorization": "Bearer $TOKEN",
    "Content-Type": "application/json",
    "EMPTY": "",
}


@pytest.mark.parametrize("table", ["env", "headers"])
@pytest.mark.parametrize("indent", [None, 2])
def test_a_value_is_withheld_unless_it_is_plainly_harmless(table, indent):
    text = json.dumps({"a": [{table: SECRET | HARMLESS}], "model": "opus"}, indent=indent)
    expected = {"a": [{table: dict.fromkeys(SECRET, WITHHELD) | HARMLESS}], "model": "opus"}
    assert json.loads(cleaned(text)) == expected
    assert cleaned(text).count("\n") == text.count("\n")


def test_what_git_has_is_given_unless_it_is_named_as_a_secret():
    shared = {"TEAM": "payments", "MY_TOKEN": "canary"}
    text = json.dumps({"env": {**shared, "TYPED_IN_SINCE": "other"}})
    env = json.loads(cleaned(text, in_git=json.dumps({"env": shared})))["env"]
    assert env == {"TEAM": "payments", "MY_TOKEN": WITHHELD, "TYPED_IN_SINCE": WITHHELD}


@pytest.mark.parametrize(
    "value",
    [
        "PGPASSWORD=canary psql -c 'select 1'",
        "Bash(DB_PASS='canary' make:*)",
        'curl -H "Authorization: Bearer canary12" localhost',
        "curl -H 'X-Api-Key: canary12' localhost",
        "curl -u ada:canary localhost",
        "notify --token canary12",
        "https://ada:canary@example.com/hook",
        "http://localhost:9000/hook?a=1&key=canary",
        "https://chat.example.com/services/T0/B0/canary0123456789abcdefgh",
        "echo ghp_canary0123456789abcdefgh",
        "login.sh canary-again",
        ["-y", "server", "--api-key", "canary"],
        ["redis://:canary@localhost"],
    ],
)
def test_a_secret_is_taken_out_of_a_command(value):
    clean = cleaned(json.dumps({"command": value, "env": {"A_TOKEN": "canary-again"}}))
    assert "canary" not in clean
    assert WITHHELD in str(json.loads(clean)["command"])


@pytest.mark.parametrize(
    "command",
    [
        "grep -qE 'API_KEY=[A-Za-z0-9]+|password=|AKIA[0-9A-Z]{16}' && exit 2",
        'TOKEN=$(cat ~/t); curl -H "Authorization: Bearer $TOKEN" http://localhost:1/a/b',
        "echo 'secret: blocked. Bearer tokens are not allowed' >&2; sort --key=2",
        "docker run -u 1000:1000 linter",
        "uv run --with git+ssh://git@example.com/a.git ~/.claude/hooks/check-token.py",
    ],
)
def test_a_guard_against_secrets_stays_as_it_is(command):
    text = json.dumps({"command": command})
    assert cleaned(text) == text


@pytest.mark.parametrize(
    "pair", ['"A": "canary",', "'A': 'canary'", '"A": canary', '"A": "can\\qary"', '"A": "canary']
)
def test_malformed_settings_lose_their_secrets_and_stay_malformed(pair):
    clean = cleaned(f'{{"env": {{\n{pair}\n}}}}')
    assert "ary" not in clean
    with pytest.raises(json.JSONDecodeError):
        json.loads(clean)


@pytest.mark.parametrize(
    ("name", "text", "kept"),
    [
        (".npmrc", "//registry.example.com/:_authToken=canary\nfund=false", "fund=false"),
        (".git/config", "\textraheader = AUTHORIZATION: canary\n\tbare = false", "bare"),
        (".git/config", "\turl = https://canary@example.com/a.git", "example.com/a.git"),
        (".zshrc", 'export DB="canary"\nexport PATH="$HOME/bin:$PATH"', "$HOME/bin:$PATH"),
    ],
)
def test_secret_values_are_taken_out_of_other_files_that_programs_need(name, text, kept):
    assert "canary" not in cleaned(text, name)
    assert kept in cleaned(text, name)
