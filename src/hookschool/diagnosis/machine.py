"""Can hooks run on this machine at all?"""

from hookschool import harness
from hookschool.harness import HarnessError, Scenario, bash, hook_settings


def machine_problem() -> str | None:
    """Run one known-good guard, and explain if it does not block."""
    guard = hook_settings("PreToolUse", "python3 -c 'raise SystemExit(2)'", matcher="Bash")
    try:
        run = harness.run({".claude/settings.json": guard}, Scenario([bash("true")]))
    except HarnessError as error:
        return f"Claude Code could not run here. {error}"
    if run.trouble:
        return f"Claude Code could not finish a trial run. {run.trouble}"
    own = [hook for hook in run.hooks if "SystemExit" in hook.command]
    if not own:
        return (
            "A known-good hook did not fire. This machine probably has a managed policy that "
            "switches project hooks off (`allowManagedHooksOnly` or `disableAllHooks`). "
            "A policy always loads, so take the course in a container or on another machine."
        )
    if own[0].exit_code != 2:
        return f"A known-good hook could not run: {own[0].stderr.strip()}"
    return None
