"""The `hookschool` command. It imports only the command that was asked for, to start quickly."""

import gc
import io
import signal
import sys
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

from hookschool import __version__
from hookschool.errors import ExplainedError
from hookschool.harness import chosen_sandbox, claude_version, warm_up

# By who uses them, each with the module that holds a function or a group of its name.
COMMANDS = {
    "Take the course": {
        "start": "start",
        "init": "start",
        "check": "check",
        "progress": "learn",
        "hint": "learn",
        "solution": "learn",
        "reset": "learn",
        "live": "live",
        "practice": "practice",
        "submit": "submit",
        "join": "join",
        "leave": "join",
    },
    "Work on your own project": {
        "doctor": "doctor",
        "adopt": "adopt",
        "test": "test",
    },
    "Teach": {
        "board": "board",
        "release": "release",
        "grade": "grade",
        "mark": "mark",
        "gradescope": "gradescope",
        "course": "course",
    },
}


class _LazyGroup(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return [name for commands in COMMANDS.values() for name in commands]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        wanted = [cmd_name] if cmd_name in self.list_commands(ctx) else None
        holder = typer.Typer()
        for audience, commands in COMMANDS.items():
            for name in (name for name in commands if wanted is None or name in wanted):
                found = getattr(import_module(f"hookschool.cli.{commands[name]}"), name)
                if isinstance(found, typer.Typer):
                    holder.add_typer(found, name=name, rich_help_panel=audience)
                else:
                    holder.command(name, rich_help_panel=audience)(found)
        # A name that is misspelt loads them all, for Typer to suggest one.
        self.commands.update(typer.main.get_group(holder).commands)
        return self.commands.get(cmd_name)


app = typer.Typer(
    cls=_LazyGroup, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"hookschool {__version__}, Claude Code {claude_version()}")
        print(f"Sandbox: {chosen_sandbox(again=True).summary}")
        raise typer.Exit


@app.callback()
def _options(
    version: bool = typer.Option(
        False, "--version", callback=_print_version, is_eager=True, help="Print the versions."
    ),
) -> None:
    """Learn Claude Code hooks and Agent SDK budgets, graded offline on the real Claude Code."""
    if not gc.isenabled():  # see __main__
        gc.freeze()
        gc.enable()


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as for Ctrl-C
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal has a tick
    if sys.argv[1:2] == ["check"]:
        warm_up()  # beside our own imports, and not after them
    try:
        app()
    except (ExplainedError, OSError) as error:
        from hookschool.cli.common import complain

        complain(str(error))
        sys.exit(2)
