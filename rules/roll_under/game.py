"""Roll-under as the tray plays it."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from rules.base import BaseGame
from rules.checks import check_shortcuts
from rules.dice import Die
from rules.game import Gauge, Group
from rules.offers import Offer
from rules.recap import Importance
from rules.registry import ABOUT
from rules.roll_under import experience, live_action, powers, trials
from rules.roll_under.combat import take_turn
from rules.roll_under.luck import luck_by_pool, luck_of_test
from rules.roll_under.rulings import Rulings
from rules.roll_under.sheets import (
    Character,
    Growth,
    Hero,
    Hurts,
    RollUnderScene,
    TraitKind,
    attribute,
    condition,
    endurance,
    set_traits,
    traits,
)
from rules.roster import Control, control
from rules.simple import Luck
from rules.steps import Asking, Outcome


class RollUnder(BaseGame[Character, Rulings]):
    name = "roll-under"
    about = ABOUT[name]
    sheet_kind, rulings_kind, hurts = Character, Rulings, Hurts

    def quick_roll(self, scene: RollUnderScene) -> Asking[Outcome]:
        return live_action.quick_test() if scene.rulings.live_action else trials.quick_test()

    def offers(self, scene: RollUnderScene) -> list[Offer]:
        offers = [Offer("test", "Test by name", partial(trials.named_test, scene))] if scene.anyone else []
        if scene.anyone[1:]:
            offers.append(Offer("contest", "Contest", partial(trials.contest, scene)))
        if (conscious := self._conscious(scene))[1:]:
            offers.append(Offer("group", "Group check", partial(trials.group_test, scene, conscious), rare=True))
        if scene.characters and not scene.round:
            offers.append(Offer("award", "Award experience", partial(experience.award, scene)))
            if able := [who for who in scene.characters if experience.can_spend(scene, who)]:
                offers.append(Offer("spend", "Spend experience", partial(experience.spend, scene, able)))
            if able := [who for who in conscious if powers.peaceful_powers(who)]:
                offers.append(
                    Offer("power", "Use a power", partial(powers.use_outside_a_fight, scene, able), rare=True)
                )
        return offers

    def shortcut_offers(self, scene: RollUnderScene) -> list[Offer]:
        conscious = self._conscious(scene)
        group = partial(trials.group_test, scene, conscious) if conscious else None
        return check_shortcuts(scene, partial(trials.named_test, scene), group)

    def _conscious(self, scene: RollUnderScene) -> list[Hero]:
        return [who for who in scene.characters if not condition(scene, who)]

    def rank(self, scene: RollUnderScene, person: Hero) -> tuple[Any, ...]:
        return (-attribute(scene, person, "Agility"),)

    def to_act(self, scene: RollUnderScene) -> list[Hero]:
        return [who for who in super().to_act(scene) if not who.sheet.hit_points]

    def is_over(self, scene: RollUnderScene) -> bool:
        """A thing keeps a fight going only where no living enemy came to it, as in breaking down a door."""
        sides_at_start = {who.foe for who in scene.fighters if not who.sheet.hit_points}
        sides = {who.foe for who in self.in_play(scene) if not who.sheet.hit_points}
        return super().is_over(scene) or not sides or sides != sides_at_start

    def turn(self, scene: RollUnderScene, actor: Hero) -> Asking[Outcome]:
        return take_turn(scene, actor, self.others(scene, actor))

    def fallen(self, scene: RollUnderScene, person: Hero) -> str:
        return condition(scene, person)

    def condition(self, scene: RollUnderScene, person: Hero) -> str:
        return f"Damage {scene.read(Hurts, person).damage}/{endurance(scene, person)}"

    def after_rest(self, scene: RollUnderScene, person: Hero) -> Hurts | None:
        """The dying need help, not rest."""
        return scene.read(Hurts, person) if condition(scene, person) == "dying" else None

    def controls(self, scene: RollUnderScene, person: Hero) -> list[Control]:
        hurt, growth = partial(control, scene, person, Hurts), partial(control, scene, person, Growth)
        wear = scene.read(Growth, person).wear

        def set_wear(weapon: str, damage: int) -> None:
            scene.write(Growth, person, wear={**wear, weapon: damage})

        tougher = [hurt("fainted", "Knocked out"), hurt("dying", "Dying")] if scene.rulings.tougher else []
        worn = [
            Control(Gauge(f"wear/{name}", f"{name} damage", damage), partial(set_wear, name))
            for name, damage in wear.items()
        ]
        return [
            hurt("damage", "Damage", full=endurance(scene, person) if scene.read(Hurts, person).damage else 0),
            *tougher,
            growth("boons", "Boons"),
            growth("experience", "Experience"),
            *worn,
            _trait_control(scene, person, "abilities"),
            _trait_control(scene, person, "disabilities"),
        ]

    def group(self, dice: Sequence[Die]) -> tuple[Group, ...]:
        return (Group(f"total {sum(die.value for die in dice)}", tuple(sorted(dice))),)

    @classmethod
    def luck(cls, fact: Mapping[str, Any]) -> Luck | None:
        return luck_of_test(fact) if fact["kind"] in ("test", "attack") else None

    @classmethod
    def luck_by_pool(cls, fact: Mapping[str, Any]) -> Mapping[str, Luck]:
        return luck_by_pool(fact)

    @classmethod
    def importance(cls, fact: Mapping[str, Any]) -> Importance:
        notable = fact.get("down") or fact.get("fumble")
        return max(super().importance(fact), Importance.NOTABLE if notable else Importance.HOUSEKEEPING)


def _trait_control(scene: RollUnderScene, person: Hero, kind: TraitKind) -> Control:
    """Four buttons cannot type, so those on any sheet that is not hidden are suggested."""
    listed = tuple(dict.fromkeys(name for who in (person, *scene.anyone) for name in getattr(who.sheet, kind)))
    gauge = Gauge(kind, kind.capitalize(), traits(scene, person, kind), suggestions=listed, condition=False)
    return Control(gauge, partial(set_traits, scene, person, kind))
