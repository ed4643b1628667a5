"""Healing one character, and a rest for the whole party."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from rules.offers import Offer, announce, at_once
from rules.party import S
from rules.scene import Note, Person, Scene
from rules.steps import Asking, Outcome

ACTIONS = ("heal", "rest")


def offers(
    scene: Scene[S, Any],
    hurts: type[Note],
    wounded: Sequence[Person[S]],
    after_rest: Callable[[Person[S]], Note | None],
) -> list[Offer]:
    """A rest is offered outside a fight, if it would help anyone."""
    menu = [Offer("heal", "Heal someone", partial(_heal_one, scene, hurts, wounded))]
    rested = {who: note for who in wounded if (note := after_rest(who) or hurts()) != scene.read(hurts, who)}
    if rested and not scene.round:
        menu.append(Offer("rest", "Rest the party", at_once(partial(_rest, scene, hurts, rested))))
    return menu


def heal(scene: Scene[S, Any], hurts: type[Note], person: Person[S]) -> Outcome:
    scene.reset(hurts, person)
    return announce("heal", "Heal someone", "HEALED", f"{person.name} is healed in full", who=person.id)


def _heal_one(scene: Scene[S, Any], hurts: type[Note], wounded: Sequence[Person[S]]) -> Asking[Outcome]:
    return heal(scene, hurts, (yield from scene.pick("who", "Heal whom?", wounded)))


def _rest(scene: Scene[S, Any], hurts: type[Note], rested: Mapping[Person[S], Note]) -> Outcome:
    for who, note in rested.items():
        scene.write(hurts, who, **vars(note))
    healed, helped = ([who for who, note in rested.items() if (note == hurts()) is fully] for fully in (True, False))
    parts = [(label, people) for label, people in (("healed", healed), ("still injured", helped)) if people]
    details = "; ".join(f"{label}: {', '.join(who.name for who in people)}" for label, people in parts)
    outcome = announce("rest", "The party rests", "REST", f"The party rests; {details}", rested=[w.id for w in rested])
    lines = (f"{label.capitalize()}: {', '.join(who.short for who in people)}" for label, people in parts)
    return replace(outcome, lines=tuple(lines))
