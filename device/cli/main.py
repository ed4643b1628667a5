"""Registers the commands, and reports every user error as one line with status 2."""

import atexit
import gc
import io
import logging
import os
import sys
from collections.abc import Sequence

from config.errors import ConfigError
from device.cli import files, hardware, journal, lessons, rules, run, vision
from device.cli.common import BAD_INPUT, Commands, Parser, complain
from device.errors import TrayError
from rules.dice import RulesError
from vision.errors import VisionError

_INTERRUPTED = 130


def _run(arguments: Sequence[str] | None) -> int:
    parser = Parser(
        "dicetray", description="A dice tray that reads real dice and runs the rules. Start with `dicetray demo`."
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = Commands(parser)
    for module in (run, vision, rules, journal, files, lessons, hardware):
        module.add_to(commands)
    options = vars(parser.parse_args(arguments))
    if options.pop("version"):
        from importlib import metadata

        print(f"dicetray {metadata.version('dicetray-pi')}")
        return 0
    return options.pop("command", parser.print_help)(**options) or 0


def main(arguments: Sequence[str] | None = None) -> int:
    logging.basicConfig(format="dicetray: %(message)s")
    # Much of a light command's time would go on looking for plugins, and on a last collection of garbage.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal cannot show is no reason to stop. In a file, Windows' code page would lose it.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    try:
        return _run(arguments)
    except (ConfigError, RulesError, TrayError, VisionError) as error:
        complain(error)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        complain(
            f"{error.filename or 'input or output'}: {error.strerror}; check the path, its permissions and the disk"
        )
    return BAD_INPUT
