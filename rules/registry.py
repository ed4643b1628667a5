"""The games that are written in Python. Each is imported on first use, so that commands start quickly."""

import re
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rules.game import GameKind

DEFAULT_GAME = "sets"
GAMES = {
    "sets": "rules.sets.game:SetsGame",
    "roll-under": "rules.roll_under.game:RollUnder",
    "skirmish": "rules.skirmish.game:Skirmish",
    "event-chart": "rules.event_chart.game:EventChart",
    "declaration": "rules.declaration.game:Declaration",
}
ABOUT = {  # kept here, so that the games can be listed without importing them
    "sets": "Matching dice form sets; the larger set wins, and low numbers are good",
    "roll-under": "Add d6s, and stay at or under attribute + skill",
    "skirmish": "Attack sum less defence sum is the HP lost",
    "event-chart": "Ratings become dice through the group's own charts",
    "declaration": "Declare by tier, then roll in the reverse order",
}


def game_name(text: str) -> str:
    """`My Game` and `my_game` are both `my-game`."""
    return re.sub(r"[\s_-]+", "-", text.strip()).casefold()


def game_named(name: str) -> "GameKind":
    module, _, kind = GAMES[name].partition(":")
    game: GameKind = getattr(import_module(module), kind)
    return game


def rulings_named(name: str) -> type[Any]:
    """The dataclass of a game's house rules. A built-in game keeps it in a module that is quick to import."""
    if name not in ABOUT:
        return game_named(name).rulings_kind
    rulings: type[Any] = import_module(f"{GAMES[name].partition(':')[0].rpartition('.')[0]}.rulings").Rulings
    return rulings
