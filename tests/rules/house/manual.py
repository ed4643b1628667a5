"""The files and commands in the manual's pages on house games, with the example files that they link to."""

import re
import tomllib
from functools import cache
from pathlib import Path

from config.house.registry import SHIPPED, SHIPPED_FOLDER, load_game
from rules.house.file.loading import read_definition
from rules.house.kind import HouseKind

_FOLDER = Path(__file__).parents[3] / "docs" / "games"
_PAGES = "".join((_FOLDER / name).read_text() for name in ("house-games.md", "writing-a-game.md"))
FILES = {name: text for text, name in re.findall(r"```toml\n(# (\S+)\.toml\n.*?)```", _PAGES, re.DOTALL)}
FILES |= {path.stem: path.read_text() for path in (_FOLDER / "examples").glob("*.toml")}
GAMES = sorted(name for name in FILES if name != "party")
FILES |= {name: (SHIPPED_FOLDER / f"{name}.toml").read_text() for name in SHIPPED}
COMMANDS = re.findall(r"^\$ dicetray (.*)\n(.*)", _PAGES, re.MULTILINE)


def game_from(text, name="ours"):
    return HouseKind(read_definition(tomllib.loads(text), name))


@cache
def game_called(name):
    """One that is shipped, or one from the manual."""
    return load_game(name) if name in SHIPPED else game_from(FILES[name], name)
