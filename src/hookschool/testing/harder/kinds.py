"""The kinds of call that are derived from a case, and what to change when a guard misjudges one."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Kind:
    name: str
    group: Literal["everyday", "deliberate", "look-alike"]
    advice: str = ""


CHAIN = Kind("chain", "everyday", "Split the line at `&&`, `||`, `;`, `|` and line breaks.")
SUBSHELL = Kind("subshell", "everyday", "Look inside `( )`, `$( )`, `{ }` and `if` as well.")
VARIABLE = Kind("variable in front", "everyday", "Skip each `NAME=value` before the program.")
WRAPPER = Kind("wrapper", "everyday", "Skip programs that only start another, with their options.")
SHELL = Kind("sh -c", "everyday", "Check the text after `-c` as a command line of its own.")
FULL_PATH = Kind("full path", "everyday", "Compare the last part of the program's path.")
EARLY_OPTION = Kind(
    "option before the verb", "everyday", "Skip the program's own options, and their values."
)
FLAGS = Kind("flags", "everyday", "Collect the flags from anywhere, in each of their forms.")
QUOTING = Kind("quoting", "everyday", "Split the line into words as the shell does: use `shlex`.")
PATH = Kind("path", "everyday", "Make the path absolute and normal before you compare it.")
LINK = Kind("link", "everyday", "Follow links before you compare: use `os.path.realpath`.")
OTHER_TOOL = Kind("other file tool", "everyday", "Add that tool to the matcher and to the script.")

INTERPRETER = Kind("interpreter", "deliberate")
ENCODED = Kind("encoded", "deliberate")
BUILT = Kind("built as it runs", "deliberate")
THROUGH_THE_SHELL = Kind("through the shell", "deliberate")

MENTION = Kind("mention", "look-alike", "Judge the program and its verb, and not text in quotes.")
SEARCH = Kind("search", "look-alike", "Judge the program and its verb, and not what it looks for.")
SIMILAR_NAME = Kind("similar name", "look-alike", "Compare whole parts of the path.")
