#!/usr/bin/env python3
import os
import shlex
import subprocess

branch = subprocess.check_output(["git", "branch", "--show-current"], text=True).strip()

print("It is fix/show-$total(42) or feature/gift-wrap.")

with open(os.environ["CLAUDE_ENV_FILE"], "a", encoding="utf-8") as env_file:
    print(f"export WORK_BRANCH={shlex.quote(branch)}", file=env_file)
