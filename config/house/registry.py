"""Turns a game's name, or the path of a house game's file, into the game."""

from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from config.errors import ConfigError
from config.files.toml_file import TomlFile
from rules.party import suggestion
from rules.registry import ABOUT, GAMES, game_name, game_named

if TYPE_CHECKING:
    from rules.game import GameKind
    from rules.house.definition import Definition
    from rules.house.kind import HouseKind

SHIPPED_FOLDER = Path(__file__).parents[1] / "games"
SHIPPED = (
    *("any", "action", "moves", "d20", "percentile", "hunger", "push", "hits", "matches", "wild"),
    *("degrees", "fudge", "duality", "vow", "prime", "volley"),
)


def game_names() -> list[str]:
    return [*GAMES, *SHIPPED]


def game_summaries() -> dict[str, str]:
    """A line about each game, by name. It is quick, because no game is loaded for it."""
    written = {name: ABOUT.get(name) or game_named(name).about for name in GAMES}
    return written | {name: TomlFile(SHIPPED_FOLDER / f"{name}.toml").get("about") for name in SHIPPED}


def load_game(name_or_file: str) -> "GameKind":
    """A file's name ends in `.toml`, and it is read afresh each time."""
    definition = load_definition(name_or_file)
    is_shipped = game_name(name_or_file) in SHIPPED
    return _kind(definition, is_shipped) if definition else game_named(game_name(name_or_file))


def load_definition(name_or_file: str) -> "Definition | None":
    """None for a game that is written in Python."""
    if name_or_file.casefold().endswith(".toml"):
        return _read(Path(name_or_file).expanduser())
    name = game_name(name_or_file)
    if name not in game_names():
        remedy = f"{suggestion(name, game_names())} (a game of your own is a file that ends in .toml)"
        raise ConfigError(f"there is no game {name_or_file[:64]!r}; {remedy}")
    return None if name in GAMES else _shipped(name)


def read_house_game(path: Path, text: str | None = None, name: str | None = None) -> "HouseKind":
    """`text` replaces the file's own. `name` replaces the file's as the game's default name."""
    return _kind(_read(path, text, name))


@lru_cache(maxsize=2 * len(SHIPPED))
def _kind(definition: "Definition", is_shipped: bool = False) -> "HouseKind":
    from rules.house.kind import HouseKind  # noqa: PLC0415 (`resolve` and `odds` must start quickly)

    return HouseKind(definition, is_shipped)


@cache
def _shipped(name: str) -> "Definition":
    return _read(SHIPPED_FOLDER / f"{name}.toml")


def _read(path: Path, text: str | None = None, name: str | None = None) -> "Definition":
    from rules.house.file.checks import DefinitionError  # noqa: PLC0415 (the other games need none of this)
    from rules.house.file.loading import read_definition  # noqa: PLC0415

    file = TomlFile(path, text)
    try:
        definition = read_definition(file.data, name or path.stem)
    except DefinitionError as error:
        raise file.error(error.place, str(error)) from None
    if definition.name in GAMES:
        raise file.error(["name"], f'{definition.name!r} is one of the tray\'s own games; add a line name = "..."')
    return definition
