import json
import os
import string
import sys

p = json.load(sys.stdin)
wanted = {("PostToolUseFailure", "Bash"): "command", ("PreToolUse", "Write"): "file_path"}
field = wanted.get((p["hook_event_name"], p["tool_name"]))
if field:
    text, *pieces = p["tool_input"][field].split("cus_")
    for piece in pieces:
        end = len(piece) - len(piece.lstrip(string.ascii_lowercase + string.digits))
        text += "***" + piece[end - 4 :] if end >= 11 else "cus_" + piece
    os.chdir(os.path.dirname(__file__))
    os.makedirs("var/log", exist_ok=True)
    line = {"session": p["session_id"], "tool": p["tool_name"], "detail": text}
    with open("var/log/trail.jsonl", "a", encoding="utf-8") as log:
        print(json.dumps(line, ensure_ascii=False, separators=(",", ":")), file=log)
