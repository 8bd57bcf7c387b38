"""Python hooks that the worker plays from its own memory, where a run cannot read or swap them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

PORT_VARIABLE = "HOOKSCHOOL_HIDDEN_HOOKS"

# The text of such a hook's file. Nothing rests on it: whoever asks gets only the hook's answer.
RELAY = f"""#!/usr/bin/env python3
import json, os, socket, sys

asked = [os.path.abspath(sys.argv[0]), sys.stdin.read(), os.getcwd(), dict(os.environ)]
worker = socket.socket()
worker.connect(("127.0.0.1", int(os.environ["{PORT_VARIABLE}"])))
worker.sendall(json.dumps(asked).encode() + b"\\n")
code, stdout, stderr = json.load(worker.makefile("rb"))
sys.stdout.write(stdout)
sys.stderr.write(stderr)
sys.exit(code)
"""


@dataclass(frozen=True)
class HiddenHooks:
    working: Mapping[str, str]  # each hook's source, by the name of its file
    mutants: Sequence[tuple[str, str]]  # a hook's name, and another source for it
    # The number of the mutant that answers each call, or None for the working hooks. A call has
    # its own number as its description, and whatever has no description counts as the first.
    playing: Sequence[int | None]
