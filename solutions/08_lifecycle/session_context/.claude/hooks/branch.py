#!/usr/bin/env python3
# The settings give this hook no matcher, so it also runs after /clear, a compaction or a resume.
import os
import shlex
import subprocess

branch = subprocess.check_output(["git", "branch", "--show-current"], text=True).strip()

# On SessionStart, plain stdout goes to the model.
print(f"The current git branch is {branch}.")

# Bash will run this file, so the value is quoted. Without `export`, programs would not inherit it.
with open(os.environ["CLAUDE_ENV_FILE"], "a", encoding="utf-8") as env_file:
    print(f"export WORK_BRANCH={shlex.quote(branch)}", file=env_file)
