"""Options and output that the commands share."""

import argparse
import json
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NoReturn

from config.files.paths import default_data_dir
from device.errors import TrayError

BAD_INPUT = 2
_MINUS_FIRST = re.compile(r"-[0-9]+[,+dD]|-d[0-9%F]|-+[,+(]|-{3,}0*$|--+0")


def name(text: str) -> str:
    if not 1 <= len(text.strip()) <= 64 or not text.isprintable():
        raise argparse.ArgumentTypeError("a name has 1 to 64 letters")
    return text.strip()


def game(text: str) -> str:
    from config.house.registry import game_names

    if text not in game_names() and not text.lower().endswith(".toml"):
        raise argparse.ArgumentTypeError(
            f"there is no game {text!r}; use a .toml file, or one of: {', '.join(game_names())}"
        )
    return text


_SHARED: dict[str, dict[str, Any]] = {
    "--json": {"action": "store_true", "dest": "as_json", "help": "print one JSON object a line"},
    "--config": {"type": Path, "metavar": "FILE", "help": "the settings file"},
    "--data": {"type": Path, "metavar": "DIR", "help": "the folder that holds the journal and the lessons"},
    "--campaign": {"type": name, "metavar": "NAME", "help": "in place of the one in the settings"},
    "--system": {"type": game, "metavar": "GAME", "help": "a name from `dicetray systems`, or a house game's file"},
    "--screens": {"type": Path, "metavar": "DIR", "help": "save each screen here as a PNG"},
}


class Parser(argparse.ArgumentParser):
    """argparse, because a command that needs no camera has 0.3 s to answer and Typer takes most of that to load."""

    def parse_args(self, args: Iterable[str] | None = None, namespace: Any = None) -> Any:
        """Fudge faces such as -1,0,1 and rolls such as -1+d6 would be taken for options, but not after a space."""
        words = sys.argv[1:] if args is None else args
        return super().parse_args([f" {word}" if _MINUS_FIRST.match(word) else word for word in words], namespace)

    def error(self, message: str) -> NoReturn:
        raise TrayError(f"{message} (see {self.prog} --help)")


class Commands:
    def __init__(self, parser: Parser) -> None:
        self._commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def add(self, function: Callable[..., int | None], *shared: str) -> Callable[..., object]:
        """Offer a function as a command, with some of the shared options. Returns a way to add its own."""
        parser = self._commands.add_parser(
            function.__name__.rstrip("_"), help=function.__doc__, description=function.__doc__, allow_abbrev=False
        )
        parser.set_defaults(command=function)
        for option in shared:
            parser.add_argument(option, **_SHARED[option])
        return parser.add_argument


def number(low: int, high: int, kind: Callable[[str], float] = int) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            if low <= kind(text) <= high:
                return kind(text)
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"{text!r} is impossible; use a number from {low} to {high}")

    return parse


def data_folder(named: Path | None) -> Path:
    """For commands that only look: one that is named must be there."""
    if named and not named.is_dir():
        raise TrayError(f"{named}: no such folder; give the --data that the tray ran with")
    return named or default_data_dir()


def printable(text: str) -> str:
    """One line, with nothing in it that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text)


def emit(as_json: bool, record: Mapping[str, Any], text: str) -> None:
    print(json.dumps(record) if as_json else printable(text), flush=True)


def complain(message: object) -> None:
    print(f"dicetray: {printable(str(message))}", file=sys.stderr)
