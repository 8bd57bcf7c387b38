from functools import reduce
from typing import Any

from hookschool.grading import Changes, combine, layers

WHY = """\
Of the three files, a teammate reads only the project's, and elsewhere you read only your user file.
Here you read them all. So what a teammate needs goes in the project's file, what follows you goes
in your user file, and what is for you alone, here alone, goes in the local file.

The hook that everyone needs stands in two files. Its command is the same text in both, so it runs
once. The retired guard had two copies, and each had to go where it was registered.

`{variable}` has a value in each file, and here the local one wins. `disableAllHooks` is gone.
"""


def files_for(sessions: Any) -> list[str]:
    only_file = {"A teammate": layers.PROJECT, "You, elsewhere": layers.USER}
    shared = [only_file[session] for session in sessions if session in only_file]
    return shared or [layers.LOCAL for _ in sessions]


def solution(plan: Any) -> Changes:
    files: dict[str, Any] = {"WHY.md": WHY.format(variable=plan.variable)}
    for session, value in plan.wanted.items():
        (file,) = files_for([session])
        hooks = [hook.settings() for hook in plan.hooks if file in files_for(hook.sessions)]
        files[file] = reduce(combine, hooks, {"env": plan.env_in(file, value)})
    return files
