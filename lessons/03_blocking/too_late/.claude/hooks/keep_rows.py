#!/usr/bin/env python3
import json
import sys

payload = json.load(sys.stdin)

if "rows removed" in payload["tool_response"]["stdout"]:
    print("Orders are never deleted. Ask a person to cancel one.", file=sys.stderr)
    sys.exit(2)
