"""Say what a session did. Usage: python3 touched.py TRANSCRIPT"""

import json
import sys
from pathlib import Path

transcript = Path(sys.argv[1])
report = {"changed": [], "ran": [], "blocked": []}

with transcript.open(encoding="utf-8") as lines:
    for line in lines:
        entry = json.loads(line)
        # Remember each call. When its result arrives, decide which list it belongs in.

print(json.dumps(report, indent=2))
