#!/usr/bin/env python3
import subprocess

branch = subprocess.check_output(["git", "branch", "--show-current"], text=True).strip()

# Tell the model, then set WORK_BRANCH for its Bash calls.
