"""Breaks ties in the order of a fight. Each fighter's dice are kept, so a roll-off holds for the whole fight."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from rules.dice import Pool
from rules.party import S
from rules.scene import FighterState, Person, Scene
from rules.steps import Asking, Roller


def roll_off(
    scene: Scene[S, Any], people: Sequence[Person[S]], initiative: Callable[[Person[S]], Hashable], die: Pool, rule: str
) -> Asking[None]:
    """One more die each, until no two of one initiative are tied."""
    while tied := _tied(scene, people, initiative):
        for person in tied:
            yield from roll_for_order(scene, person, die, "Roll-off", rule)


def roll_for_order(scene: Scene[S, Any], person: Person[S], die: Pool, title: str, rule: str) -> Asking[None]:
    rolls, roller = scene.read(FighterState, person).rolloff, Roller.TRAY if person.npc else Roller.EITHER
    dice = yield from scene.throw(
        person, f"order/{person.id}/{len(rolls)}", die, title=title, lines=(rule,), roller=roller, aside=True
    )
    scene.write(FighterState, person, rolloff=(*rolls, dice[0].value))


def _tied(
    scene: Scene[S, Any], people: Sequence[Person[S]], initiative: Callable[[Person[S]], Hashable]
) -> list[Person[S]]:
    """Those whose rolls so far are a prefix of the rolls of someone with the same initiative."""
    prefix_counts: defaultdict[Hashable, int] = defaultdict(int)
    scores = [(initiative(person), scene.read(FighterState, person).rolloff) for person in people]
    for rank, rolls in scores:
        for length in range(len(rolls) + 1):
            prefix_counts[rank, rolls[:length]] += 1
    return [person for person, score in zip(people, scores, strict=True) if prefix_counts[score] > 1]
