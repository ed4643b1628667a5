"""What a campaign's real dice have done. Dice that the tray rolled, and facts that were undone, are left out."""

import logging
import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from device.flow.facts import DIE_TEST, Fact
from device.flow.public_fact import public_fact
from device.history.games import GameClass
from rules.dice import ALL_SHAPES, face_values
from rules.dice.fairness import Fairness

log = logging.getLogger(__name__)
DieCounts: TypeAlias = Counter[tuple[int, int, str]]  # by sides, value and source


@dataclass
class Player:
    name: str
    dice: DieCounts = field(default_factory=Counter)
    rolls: Counter[tuple[float, bool]] = field(default_factory=Counter)  # by chance and success
    outcomes: Counter[str] = field(default_factory=Counter)  # of a house game, by name


@dataclass
class Totals:
    """Running counts, so that one more fact costs the same however long the campaign is."""

    players: dict[str, Player] = field(default_factory=dict)
    tests: dict[int, dict[str, Any]] = field(default_factory=dict)

    def add(self, fact: Fact, game: GameClass, times: int = 1) -> None:
        """`times` is -1 to take back a fact that has been undone."""
        if fact.kind == DIE_TEST:
            self.tests[fact.number] = {"number": fact.number, "summary": fact.summary, **fact.record}
            if times < 0:
                del self.tests[fact.number]
        if not fact.pools or public_fact(replace(fact, pools=())) is None:  # its dice would take long to convert
            return
        luck, outcome = _luck_by_pool(fact, game), fact.record.get("outcome")
        for pool in fact.pools:
            if real := [die for die in pool["dice"] if die["source"] != "rolled"]:
                template, _, number = (pool["id"] or pool["who"]).partition("#")
                player = self.players.get(template) or self.players.setdefault(template, Player(""))
                player.name = pool["who"].removesuffix(f" {number}")
                for die in real:
                    player.dice[die["sides"], die["value"], die["source"]] += times
                if pool["key"] in luck:
                    chance, won = luck[pool["key"]]
                    player.rolls[float(chance), bool(won)] += times
                if pool is fact.pools[0] and outcome and isinstance(outcome, str):
                    player.outcomes[outcome] += times

    def as_json(self) -> dict[str, Any]:
        players = [
            {"id": key, "name": player.name, **_dice(player.dice), "luck": _luck(+player.rolls)}
            | {"outcomes": dict((+player.outcomes).most_common())}
            for key, player in self.players.items()
            if +player.dice
        ]
        everyone: DieCounts = sum((player.dice for player in self.players.values()), Counter())
        return {**_dice(everyone), "players": players, "tests": [*self.tests.values()]}


def _luck_by_pool(fact: Fact, game: GameClass) -> Mapping[str, tuple[float, bool]]:
    try:
        return game.luck_by_pool(fact.as_json())
    except Exception as error:  # one odd fact must not cost the whole campaign its statistics
        log.warning("the luck of fact %d is left out (%r)", fact.number, error)
        return {}


def _camera(dice: DieCounts, *shapes: int) -> dict[str, int]:
    sources = Counter[str]()
    for (sides, _, source), count in dice.items():
        sources[source] += count if sides in shapes else 0
    corrected = sources["corrected"]
    return {"read": sources["camera"] + corrected, "corrected": corrected, "entered": sources["entered"]}


def _dice(dice: DieCounts) -> dict[str, Any]:
    faces = Counter[tuple[int, int]]()
    for (sides, value, _), count in dice.items():
        faces[sides, value] += count
    shapes, keys = [], ("counts", "throws", "chi_squared", "p", "verdict", "reason")
    for sides in ALL_SHAPES:
        if (test := Fairness(tuple(faces[sides, value] for value in face_values(sides)))).throws:
            figures = {key: getattr(test, key) for key in keys}
            shapes.append({"sides": sides, "faces": [*face_values(sides)], **figures, "camera": _camera(dice, sides)})
    return {"shapes": shapes, "camera": _camera(dice, *ALL_SHAPES)}


def _luck(rolls: Counter[tuple[float, bool]]) -> dict[str, Any] | None:
    """Wins against the sum of the exact odds. More than two standard deviations either way is called luck."""
    if not rolls:
        return None
    won = sum(count for (_, success), count in rolls.items() if success)
    expected = math.fsum(chance * count for (chance, _), count in rolls.items())
    spread = math.sqrt(math.fsum(chance * (1 - chance) * count for (chance, _), count in rolls.items()))
    if spread < 1.5:
        verdict = "too few rolls to tell"
    elif abs(won - expected) <= 2 * spread:
        verdict = "as the odds would have it"
    else:
        verdict = "lucky" if won > expected else "unlucky"
    return {"rolls": rolls.total(), "won": won, "expected": expected, "verdict": verdict}
