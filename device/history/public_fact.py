"""A fact as /facts publishes it, and as the recap, Discord and Foundry take it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from device.flow.facts import Fact, RecordedPool, Source
from rules.game import Game
from rules.privacy import is_plain_roll
from rules.viewer import TABLE


@dataclass(frozen=True)
class PublicDie:
    """A d10's 0 has the value 10. A percentile die has 100 sides, and a value from 0 to 90."""

    sides: int
    value: int
    source: Source
    symbol: str | None = None  # the name of a face that is not a number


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
    """None if the table is not told of it. Without the `game`, each die is a group of its own."""
    if not (seen := fact.seen_by(TABLE)):
        return None
    pools = tuple(_pool(pool, None if is_plain_roll(seen.record) else game) for pool in seen.pools)
    return PublicFact(seen.number, seen.kind, seen.summary, seen.record, pools, seen.undoes, seen.replaces)


def _pool(pool: RecordedPool, game: Game | None) -> PublicPool:
    dice, faces = (
        tuple(PublicDie(die.sides, die.value, die.source, die.symbol or None) for die in pool.dice),
        [d.face for d in pool.dice],
    )
    groups = [group.dice for group in game.group(faces)] if game and faces else [(face,) for face in faces]
    return PublicPool(pool.who, dice, tuple(tuple(die.value for die in group) for group in groups))
