"""Gathers the commands, and turns every refusal into one line and status 2."""

import io
import logging
import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from config.errors import ConfigError
from device.cli import files, playing, reading, reckoning, records
from device.cli.common import BAD_INPUT, complain
from device.errors import TrayError
from rules.dice import RulesError
from vision.errors import VisionError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for module in (playing, reading, reckoning, records, files):
    app.add_typer(module.commands)


@app.callback(invoke_without_command=True)
def _about(context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
    """A dice tray that reads real dice and runs the rules. Start with `dicetray demo`."""
    if version:
        from importlib import metadata

        print(f"dicetray {metadata.version('dicetray-pi')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def main(arguments: Sequence[str] | None = None) -> int:
    logging.basicConfig(format="dicetray: %(message)s")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name that the terminal cannot show is no reason to stop
    try:
        return app(arguments, prog_name="dicetray", standalone_mode=False) or 0
    except (ConfigError, RulesError, TrayError, VisionError) as error:
        complain(error)
    except typer.TyperException as error:
        complain(f"{error.format_message()} (see --help)")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        complain(f"{error.filename or 'input or output'}: {error.strerror}; check the path, its permissions and the disk")
    return BAD_INPUT
