from typing import Any

from hookschool.grading import Changes

LOCAL = ".claude/settings.local.json"


def solution(plan: Any) -> Changes:
    """Only what has to change, with the causes first."""
    broken = plan.broken
    mended = {name: text for name, text in plan.job.files.items() if broken[name] != text}
    if LOCAL in broken:
        mended[LOCAL] = "{}\n"
    causes = "".join(f"- {fault.cause}\n" for fault in plan.faults)
    return {"WHY.md": f"What was wrong:\n\n{causes}", **mended}
