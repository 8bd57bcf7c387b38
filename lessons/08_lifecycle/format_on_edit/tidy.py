"""Format a JSON file in place. Usage: python3 tidy.py FILE"""

import json
import sys
from pathlib import Path

if len(sys.argv) != 2:
    sys.exit(f"tidy: expected one file, got {len(sys.argv) - 1}")

path = Path(sys.argv[1])
try:
    data = json.loads(path.read_text(encoding="utf-8"))
except json.JSONDecodeError as error:
    sys.exit(f"tidy: {path.name} is not valid JSON at line {error.lineno}")
path.write_text(json.dumps(data, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
