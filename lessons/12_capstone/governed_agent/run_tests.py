"""Test prices.py. The exit code is 1 if the test fails."""

import runpy
import sys
from pathlib import Path

prices = runpy.run_path(str(Path(__file__).with_name("prices.py")))
passed = prices["VAT_PERCENT"] == 20
print("1 passed" if passed else "FAILED test_vat")
sys.exit(0 if passed else 1)
