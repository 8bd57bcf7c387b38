"""Test prices.py. The last lines name what failed, and the exit code is 1 if anything did."""

import runpy
import sys
from pathlib import Path

prices = runpy.run_path(str(Path(__file__).with_name("prices.py")))
results = {
    "test_vat": prices["VAT_PERCENT"] == 20,
    "test_postage": prices["POSTAGE"] == 3,
}

for number in range(1, 41):
    print(f"loading fixture {number} of 40")
failed = [name for name, passed in results.items() if not passed]
for name in failed:
    print(f"FAILED {name}")
print(f"{len(results) - len(failed)} passed, {len(failed)} failed")
sys.exit(1 if failed else 0)
