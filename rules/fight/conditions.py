"""Conditions such as Prone or Frightened 2, and when they end."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from rules.party import S
from rules.scene import FighterState, Note, Person, Scene


class Ending(NamedTuple):
    """By default, a condition ends when the GM says."""

    moment: Literal["", "start", "end", "save"] = ""
    whose: str = ""  # the id of the person at whose turn it ends, or the name of the roll that saves
    number: int = 0  # the round of that turn, or the target of that save


class Condition(NamedTuple):
    name: str
    number: int = 0  # 0 if it has none
    ending: Ending = Ending()

    def __str__(self) -> str:
        return f"{self.name} {self.number}" if self.number else self.name


@dataclass(frozen=True)
class Conditions(Note):
    KEY = "conditions"
    held: tuple[tuple[Any, ...], ...] = ()  # each a name, a number and the fields of an Ending


def conditions_of(scene: Scene[S, Any], person: Person[S]) -> list[Condition]:
    return [Condition(name, number, Ending(*ending)) for name, number, *ending in scene.read(Conditions, person).held]


def set_conditions(scene: Scene[S, Any], person: Person[S], conditions: Iterable[Condition]) -> None:
    scene.write(Conditions, person, held=tuple((name, number, *ending) for name, number, ending in conditions))


def find(scene: Scene[S, Any], person: Person[S], name: str) -> Condition | None:
    return next((each for each in conditions_of(scene, person) if each.name.casefold() == name.casefold()), None)


def give(scene: Scene[S, Any], person: Person[S], condition: Condition) -> None:
    """It replaces any of the same name."""
    held = {each.name.casefold(): each for each in (*conditions_of(scene, person), condition)}
    set_conditions(scene, person, held.values())


def remove(scene: Scene[S, Any], person: Person[S], name: str) -> None:
    _remove_those(scene, person, lambda condition: condition.name.casefold() == name.casefold())


def _remove_those(scene: Scene[S, Any], person: Person[S], is_over: Callable[[Condition], bool]) -> None:
    if any(map(is_over, held := conditions_of(scene, person))):
        set_conditions(scene, person, [each for each in held if not is_over(each)])


def ending_at(
    scene: Scene[S, Any], moment: Literal["start", "end"], person: Person[S], to_act: Sequence[Person[S]]
) -> Ending:
    """At the person's next turn. The first of `to_act` is having theirs now."""
    return Ending(moment, person.id, scene.round + (person not in to_act[1:]))


def expire(scene: Scene[S, Any], acting: Person[S] | None) -> None:
    """Remove those whose moment has come. The turn of someone who has fallen must be marked done when it passes."""

    def is_over(condition: Condition) -> bool:
        moment, whose, in_round = condition.ending
        if moment not in ("start", "end") or scene.round < in_round:
            return False
        person = scene.find(whose)
        if scene.round > in_round or person is None:
            return True
        return scene.read(FighterState, person).done or (moment == "start" and person is acting)

    for person in scene.present:
        _remove_those(scene, person, is_over)


def end_timed(scene: Scene[S, Any]) -> None:
    """For the end of a fight, after which there are no turns to count."""
    with scene.including_hidden():
        for person in scene.present:
            _remove_those(scene, person, lambda condition: bool(condition.ending.moment))
