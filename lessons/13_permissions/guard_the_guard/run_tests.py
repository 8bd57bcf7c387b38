"""Run each file in tests/. The exit code is 1 if any of them fails."""

import runpy
import sys
from pathlib import Path

sys.dont_write_bytecode = True  # or a quick edit of prices.py could go unseen

failures = 0
for test in sorted(Path(__file__).with_name("tests").glob("*.py")):
    try:
        runpy.run_path(str(test))
    except AssertionError:
        failures += 1
        print(f"FAILED {test.name}")
print(f"{failures} failed")
sys.exit(1 if failures else 0)
