"""Declaration as the tray plays it. A turn is one declaration, or one test."""

from functools import partial
from typing import Any

from rules.asking import number
from rules.base import BaseGame, Offer, announce, plain_roll
from rules.declaration import order, phases
from rules.declaration.sheets import Character, Fighter, Footing, Hurts, Plan, Rulings, Table, distance, set_distance
from rules.roster import Control, control
from rules.scene import Standing
from rules.steps import Asking, Outcome


class Declaration(BaseGame[Character, Rulings]):
    name = "declaration"
    about = "Declare by tier, then roll in the reverse order"
    sheet_kind, rulings_kind, hurts = Character, Rulings, Hurts

    def quick_roll(self, scene: Table) -> Asking[Outcome]:
        return plain_roll()

    def offers(self, scene: Table) -> list[Offer]:
        return (
            [Offer("distance", "Set a distance", partial(self._set_distance, scene))] if self.in_play(scene)[1:] else []
        )

    def rank(self, scene: Table, person: Fighter) -> tuple[Any, ...]:
        """Those yet to declare, and then the rest in reverse."""
        place = scene.read(Plan, person).place
        return (1, -place) if place else (0, 0)

    def to_act(self, scene: Table) -> list[Fighter]:
        waiting = super().to_act(scene)
        undeclared = [who for who in waiting if not scene.read(Plan, who).place]
        return order.next_to_declare(scene, undeclared, self.in_play(scene)) if undeclared else waiting

    def turn(self, scene: Table, actor: Fighter) -> Asking[Outcome]:
        scene.write(Standing, actor, done=False)  # the phases know when that is so
        if scene.read(Plan, actor).place:
            return (yield from phases.roll_next(scene, actor, self.in_play(scene)))
        who = yield from scene.pick("tie", "Tie: who declares?", self.to_act(scene))
        return (yield from phases.declare(scene, who, self.in_play(scene)))

    def on_new_round(self, scene: Table) -> None:
        super().on_new_round(scene)
        for who in scene.fighters:
            scene.write(Footing, who, failed_against=scene.read(Plan, who).failed_against)
            scene.strike(Plan, who)

    def controls(self, scene: Table, person: Fighter) -> list[Control]:
        hurt, footing = partial(control, scene, person, Hurts), partial(control, scene, person, Footing)
        in_fight = [footing("restrained", "Restrained"), footing("sight", "Sight", high=3)] if scene.round else []
        return [hurt("injury", "Injury"), hurt("stress", "Stress"), *in_fight]

    def _set_distance(self, scene: Table) -> Asking[Outcome]:
        who = yield from scene.pick("who", "From whom?", self.in_play(scene))
        other = yield from scene.pick("other", "To whom?", self.others(scene, who))
        apart = yield from number("apart", "Distance", 0, 9999, distance(scene, who, other))
        set_distance(scene, who, other, apart)
        return announce("distance", "Distance", str(apart), f"{who.name} is {apart} from {other.name}")
