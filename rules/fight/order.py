"""A turn order that is kept as a list, so that the GM can change it and a fighter can delay."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from rules.asking import choose
from rules.offers import announce
from rules.party import S
from rules.scene import Note, Person, Scene, asks, names
from rules.steps import Asking, Outcome

Initiative: TypeAlias = tuple[int, ...]  # the greatest goes first


@dataclass(frozen=True)
class Order(Note):
    KEY = "fight/order"
    places: tuple[tuple[str, Initiative], ...] = ()  # each fighter's id and initiative, in turn order


def ids(scene: Scene[S, Any]) -> list[str]:
    return [key for key, _ in scene.read(Order).places]


def place_of(scene: Scene[S, Any], person: Person[S]) -> int:
    """From 0. Someone who has no place yet comes last."""
    places = scene.read(Order).places
    return next((index for index, (key, _) in enumerate(places) if key == person.id), len(places))


def add(scene: Scene[S, Any], person: Person[S], initiative: Initiative) -> None:
    """After all whose initiative is as great."""
    places = list(scene.read(Order).places)
    index = next((index for index, (_, other) in enumerate(places) if other < initiative), len(places))
    scene.write(Order, places=(*places[:index], (person.id, initiative), *places[index:]))


def move(scene: Scene[S, Any], person: Person[S], after: Person[S] | None) -> None:
    """Next after someone, or else first. They take their neighbour's initiative, so that newcomers still fit in."""
    places = [place for place in scene.read(Order).places if place[0] != person.id]
    index = next((index + 1 for index, (key, _) in enumerate(places) if after and key == after.id), 0)
    initiative = places[max(0, index - 1)][1] if places else ()
    scene.write(Order, places=(*places[:index], (person.id, initiative), *places[index:]))


def change(scene: Scene[S, Any], in_order: Sequence[Person[S]]) -> Asking[Outcome]:
    person = yield from scene.pick("who", "Move whom?", in_order)
    labels = {key: f"After {name}" for key, name in names([each for each in in_order if each is not person]).items()}
    after = scene.find((yield from choose("after", f"{person.short} acts", {"": "First", **labels})))
    move(scene, person, after)
    where = f"after {after.name}" if after else "first"
    return announce("order", "Change the order", "NEW ORDER", f"{person.name} now acts {where}", who=person.id)


def delay(scene: Scene[S, Any], person: Person[S], later: Sequence[Person[S]]) -> Asking[Outcome]:
    """`later` are those who have yet to act in this round."""
    after = yield from scene.pick("delay", f"{person.short} acts after", later, **asks(person))
    move(scene, person, after)
    return announce("order", f"{person.short}'s turn", "DELAYS", f"{person.name} now acts after {after.name}")
