"""Record the evidence that tests/harness/test_evidence.py reads, from the pinned Claude Code."""

import json
import re
import runpy
from pathlib import Path

from hookschool.harness import chosen_sandbox, overlay
from hookschool.harness.one_run import started
from hookschool.harness.system.limits import PATIENCE, wall_limit

TESTS = Path(__file__).resolve().parents[1] / "tests"
# The rest is long, is not read, and holds Claude Code's own prompts and this machine's paths.
KEPT_ENTRIES = re.compile(r"\S+ \[\w+\] \"?(Hooks?:? |SessionEnd)")
DROPPED_MESSAGES = ("init", "commands_changed")

if __name__ == "__main__":
    scenario = runpy.run_path(str(TESTS / "recorded.py"))["SCENARIO"]
    files = overlay({}, scenario.files)
    with started(files, scenario, PATIENCE, chosen_sandbox().sandbox) as (worker, job):
        evidence = json.loads(worker.work(job, wall_limit(PATIENCE)))
    entries = filter(KEPT_ENTRIES.match, evidence["debug_log"].splitlines())
    evidence["debug_log"] = "".join(
        re.sub(r"Expected schema.*", '"', each) + "\n" for each in entries
    )
    evidence["log"] = [
        message
        for message in evidence["log"]
        if message.get("subtype") not in DROPPED_MESSAGES and message["type"] != "control_response"
    ]
    for request in evidence["requests"]:
        request.update(text="", news="", tools=[])
    for snapshot in evidence["snapshots"]:
        snapshot["files"] = {}
    (TESTS / "harness/evidence.json").write_text(json.dumps(evidence, indent=0) + "\n")
