#!/usr/bin/env python3
with open("/dev/tty", "w") as terminal:
    terminal.write("\x1b]9;Something happened\x07")
