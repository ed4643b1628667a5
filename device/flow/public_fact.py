"""The form in which anyone but the GM sees a fact: the table view, the recap, Discord, Foundry and the open API."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from device.flow.facts import REPLACES, SECRET, Fact
from device.flow.throws.pool_entry import Source
from rules.dice import Die
from rules.game import Game
from rules.privacy import is_concealed, public_record

_PLAIN_ROLL_KEYS = ("expression", "request", "total")  # a plain roll draws on no sheet, so these hide nothing


@dataclass(frozen=True)
class PublicDie:
    """A d10's 0 has the value 10. A percentile die has 100 sides, and a value from 0 to 90."""

    sides: int
    value: int
    source: Source


@dataclass(frozen=True)
class PublicPool:
    """`groups` holds the dice's values as the game groups them, such as by set, best first."""

    who: str
    dice: tuple[PublicDie, ...]
    groups: tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class PublicFact:
    """`undoes` and `replaces` are the numbers of earlier facts: one taken back, or one redone or reopened."""

    number: int
    kind: str
    summary: str
    record: Mapping[str, Any]
    pools: tuple[PublicPool, ...]
    undoes: int | None
    replaces: int | None


def public_fact(fact: Fact, game: Game | None = None) -> PublicFact | None:
    """None if the fact is for the GM alone. Without the `game`, each die is a group of its own."""
    if fact.kind == SECRET or is_concealed(fact.record):
        return None
    record = public_record(fact.record)
    if fact.kind == "roll" and "expression" in fact.record:
        record, game = record | {key: fact.record.get(key) for key in _PLAIN_ROLL_KEYS}, None
    pools = tuple(_pool(pool, game) for pool in fact.pools)
    return PublicFact(fact.number, fact.kind, fact.summary, record, pools, fact.undoes, fact.record.get(REPLACES))


def _pool(pool: Mapping[str, Any], game: Game | None) -> PublicPool:
    dice = tuple(PublicDie(die["sides"], die["value"], die["source"]) for die in pool["dice"])
    faces = [Die(die.sides, die.value) for die in dice]
    groups = [group.dice for group in game.group(faces)] if game and faces else [(face,) for face in faces]
    return PublicPool(pool["who"], dice, tuple(tuple(die.value for die in group) for group in groups))
