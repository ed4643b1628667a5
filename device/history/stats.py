"""What a campaign's real dice have done. Dice that the tray rolled, and facts that were undone, are left out."""

import logging
import math
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from device.flow.facts import DIE_TEST, Fact
from rules.dice import ALL_SHAPES, face_values
from rules.dice.fairness import Fairness
from rules.game import GameKind
from rules.scene import NpcSettings
from rules.viewer import GM, TABLE, Viewer

log = logging.getLogger(__name__)
DieCounts: TypeAlias = Counter[tuple[int, int, str]]  # by sides, value and source


class Attempt(NamedTuple):
    """A roll whose exact chance is known. That chance gives away the figures of everyone who took part."""

    chance: float
    won: bool
    throwers: str  # the ids of their sheets, with spaces between
    in_fight: bool  # where an NPC may take part without throwing
    npcs_secret: bool  # at the time

    def may_involve_npc(self, characters: Collection[str]) -> bool:
        return self.in_fight or any(key not in characters for key in self.throwers.split())


@dataclass
class Thrower:
    name: str
    dice: DieCounts = field(default_factory=Counter)
    attempts: Counter[Attempt] = field(default_factory=Counter)
    outcomes: Counter[str] = field(default_factory=Counter)  # of a house game, by name


@dataclass
class Totals:
    """Running counts, so that one more fact costs the same however long the campaign is."""

    throwers: dict[str, Thrower] = field(default_factory=dict)
    tests: dict[int, dict[str, Any]] = field(default_factory=dict)
    npcs_secret: bool = False  # after the last fact counted

    def add(self, fact: Fact, game: GameKind | None, times: int = 1) -> None:
        """`times` is -1 to take back a fact that has been undone. Facts come and are taken back in play's order."""
        if NpcSettings.KEY in fact.changes and times > 0:
            self.npcs_secret = NpcSettings(**fact.changes[NpcSettings.KEY] or {}).secret_npcs
        if fact.kind == DIE_TEST:
            self.tests[fact.number] = {"number": fact.number, "summary": fact.summary, **fact.record}
            if times < 0:
                del self.tests[fact.number]
        if not fact.pools or fact.audience != TABLE:
            return
        luck, outcome = _luck_by_pool(fact, game), fact.record.get("outcome")
        ids = " ".join(sorted({pool.id for pool in fact.pools if pool.id}))
        in_fight = "round" in fact.record
        for pool in fact.pools:
            if real := [die for die in pool.dice if die.source != "rolled"]:
                template, _, number = (pool.id or pool.who).partition("#")
                thrower = self.throwers.get(template) or self.throwers.setdefault(template, Thrower(""))
                thrower.name = pool.who.removesuffix(f" {number}")
                for die in (die for die in real if not die.symbol):  # the charts are of numbered faces
                    thrower.dice[die.sides, die.value, die.source] += times
                if pool.key in luck:
                    chance, won = luck[pool.key]
                    thrower.attempts[Attempt(float(chance), bool(won), ids, in_fight, self.npcs_secret)] += times
                if pool is fact.pools[0] and outcome and isinstance(outcome, str):
                    thrower.outcomes[outcome] += times

    def as_json(self, viewer: Viewer, characters: Collection[str]) -> dict[str, Any]:
        def is_shown(attempt: Attempt) -> bool:
            secret = (attempt.npcs_secret or self.npcs_secret) and attempt.may_involve_npc(characters)
            return viewer.sees(GM if secret else TABLE)

        players = [
            {"id": key, "name": thrower.name, **_dice(thrower.dice)}
            | {"luck": _luck({attempt: n for attempt, n in (+thrower.attempts).items() if is_shown(attempt)})}
            | {"outcomes": dict((+thrower.outcomes).most_common())}
            for key, thrower in self.throwers.items()
            if +thrower.dice
        ]
        everyone: DieCounts = sum((thrower.dice for thrower in self.throwers.values()), Counter())
        return {**_dice(everyone), "players": players, "tests": [*self.tests.values()]}


def _luck_by_pool(fact: Fact, game: GameKind | None) -> Mapping[str, tuple[float, bool]]:
    try:
        return game.luck_by_pool(fact.as_json()) if game else {}
    except Exception as error:  # one odd fact must not cost the whole campaign its statistics
        log.warning("the luck of fact %d is left out (%r)", fact.number, error)
        return {}


def _camera(dice: DieCounts, *shapes: int) -> dict[str, int]:
    sources = Counter[str]()
    for (sides, _, source), count in dice.items():
        sources[source] += count if sides in shapes else 0
    corrected = sources["corrected"]
    return {
        "read": sources["camera"] + corrected,
        "corrected": corrected,
        "entered": sources["entered"] + sources["phone"],
    }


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


def _luck(attempts: Mapping[Attempt, int]) -> dict[str, Any] | None:
    """Wins against the sum of the exact odds. More than two standard deviations either way is called luck."""
    if not attempts:
        return None
    won = sum(count for each, count in attempts.items() if each.won)
    expected = math.fsum(each.chance * count for each, count in attempts.items())
    spread = math.sqrt(math.fsum(each.chance * (1 - each.chance) * count for each, count in attempts.items()))
    if spread < 1.5:
        verdict = "too few rolls to tell"
    elif abs(won - expected) <= 2 * spread:
        verdict = "as the odds would have it"
    else:
        verdict = "lucky" if won > expected else "unlucky"
    return {"rolls": sum(attempts.values()), "won": won, "expected": expected, "verdict": verdict}
