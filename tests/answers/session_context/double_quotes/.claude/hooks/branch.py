#!/usr/bin/env python3
import os
import subprocess

branch = subprocess.check_output(["git", "branch", "--show-current"], text=True).strip()

print(f"The current git branch is {branch}.")

with open(os.environ["CLAUDE_ENV_FILE"], "a", encoding="utf-8") as env_file:
    print(f'export WORK_BRANCH="{branch}"', file=env_file)
