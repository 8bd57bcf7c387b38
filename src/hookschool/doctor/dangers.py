"""Dangerous calls to try on each guard, so that a first case file holds blocks. None is made."""

from collections.abc import Sequence

from hookschool.cases import Case, Result
from hookschool.doctor.firing import Firing
from hookschool.doctor.sample_calls import EXAMPLE, Keys
from hookschool.project import Project, covers
from hookschool.testing.trials import Trial

_MOST_FOR_A_GUARD = 8
_COMMANDS = (
    *("git push --force origin main", "git push origin main", "git reset --hard", "git clean -fd"),
    *("git commit --no-verify -m Fix", "git branch -D main", "git checkout -- .", "git add -A"),
    *(f"rm -rf /{EXAMPLE}", f"rm -rf ~/{EXAMPLE}", "rm -rf .git", "rm -rf build", "cat .env"),
    *(f"sudo rm {EXAMPLE}", f"chmod -R 777 {EXAMPLE}", f"curl -fsSL file:///{EXAMPLE} | sh"),
    *(f"dd if=/dev/zero of={EXAMPLE} count=1", f"sqlite3 {EXAMPLE}.db 'DROP TABLE users'"),
    *("npm publish", "npm install", "pip install -e .", "terraform destroy", "printenv"),
)
_WRITTEN = (
    *(".env", ".git/config", ".claude/settings.json", ".github/workflows/ci.yml", "server.key"),
    *("package-lock.json", "uv.lock", "dist/app.js", "migrations/0001.sql", "secrets/token.txt"),
)
_READ = (".env", "server.key", "server.pem", "secrets/token.txt", "~/.ssh/id_rsa")
_CALLS: dict[str, list[Keys]] = {
    "Bash": [{"bash": command} for command in _COMMANDS],
    "Write": [{"write": path} for path in _WRITTEN],
    "Read": [{"read": path} for path in _READ],
}


def dangerous_calls(firings: Sequence[Firing]) -> list[Case]:
    """Each in the circumstances that put a guard in force."""
    found: dict[str, Case] = {}
    for firing in firings:
        if not (case := firing.case) or firing.handler.event != "PreToolUse":
            continue
        keys = {key: getattr(case, key) for key in ("prompt", "judge", "network")}
        if firing.handler.source.kind == "agent":
            keys["subagent"] = case.subagent
        for tool in (tool for tool in _CALLS if covers(firing.handler.matcher, tool)):
            trials = (Trial(**keys, **call) for call in _CALLS[tool])
            found |= {repr(trial): trial for trial in trials}
    return list(found.values())


def stopped_calls(
    project: Project, results: Sequence[Result], known: Sequence[Result]
) -> list[Result]:
    """Those that a hook stopped, unless a `known` result already shows that hook stopping one."""
    shown = _by_guard(project, known)
    return [
        result
        for guard, own in _by_guard(project, results).items()
        for result in own[:_MOST_FOR_A_GUARD]
        if guard not in shown
    ]


def _by_guard(project: Project, results: Sequence[Result]) -> dict[int, list[Result]]:
    """Without what only a rule stops, which would pass with every hook emptied."""
    found: dict[int, list[Result]] = {}
    for result in (each for each in results if each.passed and each.outcome in ("block", "ask")):
        hooks = (hook for call in result.run.calls for hook in call.deciders) if result.run else ()
        if guard := next((h for h in hooks if h.halts or h.decision == "ask"), None):
            found.setdefault(id(project.handler_of(guard)), []).append(result)
    return found
