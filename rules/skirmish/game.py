"""Skirmish as the tray plays it."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from rules.asking import choose
from rules.base import BaseGame
from rules.checks import check_shortcuts
from rules.dice import Pool
from rules.dice.expression import Expression
from rules.fight.rolloff import roll_for_order, roll_off
from rules.game import DEAD, Gauge
from rules.offers import Offer, announce, plain_roll
from rules.recap import Importance
from rules.registry import ABOUT
from rules.roster import Control, control
from rules.scene import FighterState, asks
from rules.simple import Luck
from rules.skirmish import sheets
from rules.skirmish.rulings import Rulings
from rules.skirmish.sheets import SKILLS, Career, Character, Hurts, SkirmishScene, Soldier
from rules.skirmish.turn import take_turn
from rules.steps import Asking, Outcome
from rules.totals import Checks, luck_of_attempts

_D6 = Pool(d6=1)
_ATTRIBUTES = ("Speed", "Strength", "Agility", "Clarity", "Sight", "Aim")
_DEFAULT_TARGET = 7


class Skirmish(BaseGame[Character, Rulings]):
    name = "skirmish"
    about = ABOUT[name]
    sheet_kind, rulings_kind, hurts = Character, Rulings, Hurts

    def quick_roll(self, scene: SkirmishScene) -> Asking[Outcome]:
        return plain_roll()

    def offers(self, scene: SkirmishScene) -> list[Offer]:
        able = [who for who in scene.characters if sheets.points_to_spend(scene, who) > 0]
        offers = [Offer("train", "Spend a skill point", partial(_train, scene, able))] if able else []
        if (conscious := self._conscious(scene))[1:]:
            offers.append(Offer("group", "Group check", partial(_checks(scene).by_group, conscious), rare=True))
        return offers

    def shortcut_offers(self, scene: SkirmishScene) -> list[Offer]:
        checks, conscious = _checks(scene), self._conscious(scene)
        return check_shortcuts(scene, checks.by_one, partial(checks.by_group, conscious) if conscious else None)

    def _conscious(self, scene: SkirmishScene) -> list[Soldier]:
        return [who for who in scene.characters if sheets.hp(scene, who) and not self.fallen(scene, who)]

    def rank(self, scene: SkirmishScene, person: Soldier) -> tuple[Any, ...]:
        first, *again = scene.read(FighterState, person).rolloff or (0,)
        return -first - person.sheet.speed, -person.sheet.speed, [-face for face in again]

    def settle_order(self, scene: SkirmishScene) -> Asking[None]:
        for who in self.in_play(scene):
            if not scene.read(FighterState, who).rolloff:
                yield from roll_for_order(scene, who, _D6, "Order", "Plus Speed; highest first")
        yield from roll_off(
            scene, self.in_play(scene), lambda who: self.rank(scene, who)[:2], _D6, "Highest goes first"
        )

    def turn(self, scene: SkirmishScene, actor: Soldier) -> Asking[Outcome]:
        return take_turn(scene, actor, self.others(scene, actor))

    def fallen(self, scene: SkirmishScene, person: Soldier) -> str:
        return DEAD if scene.read(Hurts, person).dead else ""

    def is_down(self, scene: SkirmishScene, person: Soldier) -> bool:
        return not sheets.hp(scene, person) or super().is_down(scene, person)

    def condition(self, scene: SkirmishScene, person: Soldier) -> str:
        hp = sheets.hp(scene, person)
        return f"HP {hp}/{sheets.full_hp(scene, person)}" if hp else "unconscious"

    @classmethod
    def luck_by_pool(cls, fact: Mapping[str, Any]) -> Mapping[str, Luck]:
        return luck_of_attempts(fact)

    @classmethod
    def importance(cls, fact: Mapping[str, Any]) -> Importance:
        if fact["kind"] in ("other", "reload"):
            return Importance.HOUSEKEEPING
        return Importance.NOTABLE if fact.get("hp") == 0 else super().importance(fact)

    def on_end(self, scene: SkirmishScene) -> str:
        dead = [who for who in scene.fighters if who.foe and self.fallen(scene, who)]
        conscious = [who for who in self.in_play(scene) if not who.npc and sheets.hp(scene, who)]
        if not (dead and conscious):
            return ""
        share, levels = sum(sheets.full_hp(scene, who) for who in dead) // len(conscious), []
        for who in conscious:
            before = sheets.level_of(scene, who)
            scene.write(Career, who, earned=scene.read(Career, who).earned + share)
            if (level := sheets.level_of(scene, who)) > before:
                levels.append(f"{who.name} is level {level}")
        return ", ".join([f"{share} experience each", *levels])

    def controls(self, scene: SkirmishScene, person: Soldier) -> list[Control]:
        full = sheets.full_hp(scene, person)
        health = Gauge("hp", "HP", sheets.hp(scene, person), high=full, full=full)
        ammunition = [
            Control(
                Gauge(f"shots/{name}", f"{name} shots", sheets.shots(scene, person, name), high=gun.ammunition),
                partial(sheets.set_shots, scene, person, name),
            )
            for name, gun in person.sheet.guns.items()
        ]
        return [
            Control(health, lambda hp: scene.write(Hurts, person, lost=full - hp)),
            *ammunition,
            control(scene, person, Career, "earned", "Experience earned", high=10**9),
            control(scene, person, Hurts, "dead", "Dead"),
        ]


def _checks(scene: SkirmishScene) -> Checks[Character]:
    """The game has no checks of its own. These are a d6 plus an attribute, as the roll for the order is."""
    return Checks(
        scene, _ATTRIBUTES, lambda who, name: Expression.of((6,), getattr(who.sheet, name.lower())), _DEFAULT_TARGET
    )


def _train(scene: SkirmishScene, able: list[Soldier]) -> Asking[Outcome]:
    who = yield from scene.pick("who", "Who trains?", able)
    name = yield from choose(
        "skill",
        "Raise a skill to",
        {name: f"{name} {sheets.skill(scene, who, name) + 1}" for name in SKILLS},
        **asks(who),
    )
    scene.write(Career, who, trained=(*scene.read(Career, who).trained, name))
    return announce(
        "growth",
        f"{who.short} trains",
        name.upper(),
        f"{who.name}'s {name} skill is now {sheets.skill(scene, who, name)}",
        who=who.id,
    )
