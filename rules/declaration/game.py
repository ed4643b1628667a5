"""Declaration as the tray plays it. A turn is one declaration, or one test."""

from functools import partial
from typing import Any

from rules.base import BaseGame
from rules.checks import check_shortcuts
from rules.declaration import checks, declaring, distances, order, rolls
from rules.declaration.rulings import Rulings
from rules.declaration.sheets import Character, DeclarationScene, Fighter, Footing, Hurts, Plan
from rules.offers import Offer, plain_roll
from rules.registry import ABOUT
from rules.roster import Control, control
from rules.scene import FighterState
from rules.steps import Asking, Outcome, Step


class Declaration(BaseGame[Character, Rulings]):
    name = "declaration"
    about = ABOUT[name]
    sheet_kind, rulings_kind, hurts = Character, Rulings, Hurts

    def quick_roll(self, scene: DeclarationScene) -> Asking[Outcome]:
        return plain_roll()

    def offers(self, scene: DeclarationScene) -> list[Offer]:
        everyone, offers = self.listed(scene), []
        if everyone[1:]:
            offers.append(Offer("distance", "Set a distance", partial(distances.set_one, scene, everyone)))
        if distances.enemy_pairs(everyone)[1:]:
            offers.append(Offer("distances", "Set all distances", partial(distances.set_all, scene, everyone)))
        if scene.characters[1:]:
            offers.append(
                Offer("group", "Group check", partial(checks.group_check, scene, scene.characters), rare=True)
            )
        return offers

    def shortcut_offers(self, scene: DeclarationScene) -> list[Offer]:
        everyone = partial(checks.group_check, scene, scene.characters)
        return check_shortcuts(scene, partial(checks.named_check, scene), everyone)

    def fight_offers(self, scene: DeclarationScene) -> list[Offer]:
        """No wound ends a fighter's part by itself, so "Out of action" is needed in every fight and comes first."""
        return sorted(super().fight_offers(scene), key=lambda offer: offer.id != "beaten")

    def rank(self, scene: DeclarationScene, person: Fighter) -> tuple[Any, ...]:
        """Those yet to declare, and then the rest in reverse."""
        place = scene.read(Plan, person).place
        return (1, -place) if place else (0, 0)

    def to_act(self, scene: DeclarationScene) -> list[Fighter]:
        waiting = super().to_act(scene)
        undeclared = [who for who in waiting if not scene.read(Plan, who).place]
        return order.next_to_declare(scene, undeclared, self.in_play(scene)) if undeclared else waiting

    def is_over(self, scene: DeclarationScene) -> bool:
        """Not while a blow waits for its defence roll, even if its maker was the last enemy."""
        return super().is_over(scene) and not any(scene.read(Plan, who).waiting for who in self.in_play(scene))

    def turn(self, scene: DeclarationScene, actor: Fighter) -> Asking[Outcome]:
        scene.write(FighterState, actor, done=False)  # a fighter is done only after their last test
        if scene.read(Plan, actor).place:
            return rolls.roll_next(scene, actor, self.in_play(scene))
        return declaring.declare_next(scene, self.in_play(scene))

    def early_steps(self, scene: DeclarationScene) -> list[Step]:
        return declaring.early_steps(scene, self.in_play(scene)) if scene.round and not self.is_over(scene) else []

    def on_new_round(self, scene: DeclarationScene) -> None:
        super().on_new_round(scene)
        for who in scene.fighters:
            plan = scene.read(Plan, who)
            scene.write(
                Footing, who, failed_against=plan.failed_against, last_place=plan.place, last_actions=plan.actions
            )
            scene.reset(Plan, who)

    def condition(self, scene: DeclarationScene, person: Fighter) -> str:
        hurts = scene.read(Hurts, person)
        levels = {"Injury": hurts.injury, "Stress": hurts.stress}
        return ", ".join(f"{name} {level}" for name, level in levels.items() if level)

    def controls(self, scene: DeclarationScene, person: Fighter) -> list[Control]:
        hurt, footing = partial(control, scene, person, Hurts), partial(control, scene, person, Footing)
        in_fight = [footing("restrained", "Restrained"), footing("sight", "Sight", high=3)] if scene.round else []
        return [hurt("injury", "Injury"), hurt("stress", "Stress"), *in_fight]
