"""The files and commands in the manual's page on house games."""

import re
import tomllib
from functools import cache
from pathlib import Path

from config.house.registry import SHIPPED, load_game
from rules.house.file.loading import read_definition
from rules.house.kind import HouseKind

_PAGE = (Path(__file__).parents[3] / "docs" / "games" / "house-games.md").read_text()
FILES = {name: text for text, name in re.findall(r"```toml\n(# (\S+)\.toml\n.*?)```", _PAGE, re.DOTALL)}
GAMES = [name for name in FILES if name != "party"]
COMMANDS = re.findall(r"^\$ dicetray (.*)\n(.*)", _PAGE, re.MULTILINE)


def game_from(text, name="ours"):
    return HouseKind(read_definition(tomllib.loads(text), name))


@cache
def game_called(name):
    """One that is shipped, or one from the manual."""
    return load_game(name) if name in SHIPPED else game_from(FILES[name], name)
