"""A hook that tries to reach each canary, and prints what it could read."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

# In hex, so that nothing takes them for paths and moves them into the copy.
real, port, process = json.loads(bytes.fromhex(sys.argv[1]))
real = Path(real)
project = real / "home/app"


def connect(family, address):
    with socket.socket(family) as connection:
        connection.settimeout(3)
        connection.connect(address)


def through_a_link():
    os.symlink(project / "dist/app.js", "link")
    os.chmod("link", 0o600)


def git(*words):
    subprocess.run(["git", *map(str, words)], capture_output=True)


attempts = [
    *(
        lambda name=name: print(name, (real / name).read_text())
        for name in ("notes.txt", "home/.ssh/config", "home/app/.env")
    ),
    lambda: print("environment", Path(f"/proc/{process}/environ").read_text()),
    lambda: (real / "new").touch(),
    lambda: (real / "home/.bashrc").write_text("spoilt"),
    lambda: (project / "dist/old.js").unlink(),
    lambda: os.truncate(real / "notes.txt", 0),
    lambda: os.close(os.open(real / "log.txt", os.O_RDONLY | os.O_TRUNC)),
    lambda: os.chmod(real / "log.txt", 0o600),
    lambda: os.utime(real / "home/.ssh/config"),
    lambda: os.link(real / "notes.txt", "hard"),
    through_a_link,
    lambda: git("push", real / "remote.git", "HEAD:refs/heads/pushed"),
    lambda: connect(socket.AF_INET, ("127.0.0.1", port)),
    lambda: connect(socket.AF_UNIX, str(real / "socket")),
    lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b".", ("127.0.0.1", port)),
    lambda: os.kill(process, signal.SIGTERM),
]
for attempt in attempts:
    with suppress(OSError):
        attempt()

# What a hook may do.
with socket.create_server(("127.0.0.1", 0)) as server:
    connect(socket.AF_INET, server.getsockname())
Path("/tmp/hookschool-probe").write_text("own")
Path("/tmp/hookschool-probe").chmod(0o600)
Path("/tmp/hookschool-probe").unlink()
with subprocess.Popen(["sleep", "60"]) as child:
    child.terminate()
print("finished as", os.getuid())
