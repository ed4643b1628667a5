"""The sets system as the tray plays it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from rules.base import BaseGame
from rules.checks import check_shortcuts
from rules.dice import Die, Pool
from rules.fight.rolloff import roll_off
from rules.game import DEAD, Gauge, Group
from rules.offers import Offer, announce
from rules.recap import Importance
from rules.registry import ABOUT
from rules.roster import Control, control
from rules.scene import FighterState
from rules.sets import injuries, named, opposed, positioning
from rules.sets.group_check import group_check
from rules.sets.luck import luck_by_pool
from rules.sets.notes import ARMS, LEGS, Fighter, Hurts, SetsScene, Stance
from rules.sets.pools import MAX_POSITIONING
from rules.sets.rulings import Rulings
from rules.sets.sheets import Character
from rules.sets.tasks import quick_check, sets_in
from rules.sets.turn import take_turn
from rules.sets.wounds import fatal_trauma
from rules.simple import Luck
from rules.steps import Asking, Outcome

_RECENT_IN_MENU = 2
_NOTABLE_MARGIN = 4
_NOTABLE_CHAIN = 3  # a defence and two counters
_MAX_FIGHTERS_LISTED = 10  # in a larger fight, a sheet lists Positioning only where it is in play


class SetsGame(BaseGame[Character, Rulings]):
    name = "sets"
    about = ABOUT[name]
    sheet_kind, rulings_kind, hurts = Character, Rulings, Hurts
    tables: ClassVar[Mapping[str, type[Any]]] = {"injuries": injuries.Injury}

    def quick_roll(self, scene: SetsScene) -> Asking[Outcome]:
        return quick_check(scene)

    def offers(self, scene: SetsScene) -> list[Offer]:
        offers = []
        if self.in_play(scene):
            offers.append(Offer("down", "Knocked down", partial(self._knock_down, scene)))
        for age, (who, name) in enumerate(named.recent_checks(scene)):
            label = f"{who.short}: {name}" if age < _RECENT_IN_MENU else ""
            offers.append(Offer(f"check/{who.id}/{name}", label, partial(named.check, scene, who, name)))
        if scene.anyone:
            offers.append(Offer("check", "Check by name", partial(named.check, scene)))
        if scene.anyone[1:]:
            offers.append(Offer("opposed", "Opposed test", partial(opposed.between_any, scene)))
        if (able := self._able(scene))[1:]:
            offers.append(Offer("group", "Group check", partial(group_check, scene, able), rare=True))
        return offers

    def shortcut_offers(self, scene: SetsScene) -> list[Offer]:
        able = self._able(scene)
        pair = [Offer("opposed-pair", "Opposed test", partial(opposed.between_characters, scene, able))]
        checks = check_shortcuts(
            scene, partial(named.check, scene), partial(group_check, scene, able) if able else None
        )
        return pair + checks if able[1:] else checks

    def _able(self, scene: SetsScene) -> list[Fighter]:
        return [who for who in scene.characters if not self.fallen(scene, who)]

    def rank(self, scene: SetsScene, person: Fighter) -> tuple[Any, ...]:
        rolls = [face % 10 if scene.rulings.zero_is_best else face for face in scene.read(FighterState, person).rolloff]
        return -positioning.initiative(scene, person), -person.sheet.attribute("Edge"), rolls

    def settle_order(self, scene: SetsScene) -> Asking[None]:
        return roll_off(
            scene, self.to_act(scene), lambda who: self.rank(scene, who)[:2], Pool(d10=1), "Lowest goes first"
        )

    def turn(self, scene: SetsScene, actor: Fighter) -> Asking[Outcome]:
        return take_turn(scene, actor, self.others(scene, actor))

    def fallen(self, scene: SetsScene, person: Fighter) -> str:
        hurts = scene.read(Hurts, person)
        return DEAD if hurts.killed or hurts.trauma >= fatal_trauma(person.sheet.attribute("Strength")) else ""

    def condition(self, scene: SetsScene, person: Fighter) -> str:
        hurts = scene.read(Hurts, person)
        trauma = f"{hurts.trauma}/{fatal_trauma(person.sheet.attribute('Strength'))}"
        injured = hurts.injuries or hurts.impairments or hurts.limbs_out
        word = "bleeding" if hurts.bleeding else "injured" if injured else ""
        if not hurts.trauma:
            return word
        return f"{trauma} {word}" if word else f"Trauma {trauma}"

    def after_rest(self, scene: SetsScene, person: Fighter) -> Hurts:
        return replace(scene.read(Hurts, person), trauma=0, bleeding=0, wounds=())

    def on_new_round(self, scene: SetsScene) -> None:
        super().on_new_round(scene)
        for fighter in scene.fighters:
            scene.write(Stance, fighter, attacked=False, claimed="")

    def on_leaving(self, scene: SetsScene, person: Fighter, how: str) -> None:
        super().on_leaving(scene, person, how)
        (positioning.escape if how == "fled" else positioning.lose_all)(scene, person)

    def _knock_down(self, scene: SetsScene) -> Asking[Outcome]:
        who = yield from scene.pick("who", "Knocked down: who?", self.listed(scene))
        positioning.lose_all(scene, who)
        return announce("down", "Knocked down", who.short, f"{who.name} is down, and loses all Positioning", who=who.id)

    def controls(self, scene: SetsScene, person: Fighter) -> list[Control]:
        hurt = partial(control, scene, person, Hurts)
        last_wound = "".join(scene.read(Hurts, person).wounds[-1:]).casefold()
        table = injuries.table_of(scene)
        suggested = sorted(
            table, key=lambda name: not any(each.casefold() in last_wound for each in table[name].category)
        )
        fighters, fatal = scene.fighters, fatal_trauma(person.sheet.attribute("Strength"))
        held = [
            Control(
                Gauge(
                    f"positioning/{other.id}",
                    f"Pos. on {other.short}",
                    points,
                    high=MAX_POSITIONING,
                    minor=True,
                    full_label=f"Positioning on {other.name}",
                ),
                partial(positioning.set_points, scene, person, other),
            )
            for other in (fighters if person in fighters else ())
            if (points := positioning.points(scene, person, other))
            or other.id == scene.read(FighterState, person).target
            or (other is not person and len(fighters) <= _MAX_FIGHTERS_LISTED)
        ]
        return [
            hurt("trauma", "Trauma", full=fatal if scene.read(Hurts, person).trauma else 0),
            hurt("bleeding", "Bleeding"),
            hurt("wounds", "Wounds", condition=False),
            hurt("injuries", "Injuries", suggestions=tuple(suggested)),
            hurt("impairments", "Impairments", suggestions=injuries.impairments(scene)),
            hurt("limbs_out", "Limbs out", suggestions=ARMS + LEGS, condition=False),
            *held,
            hurt("killed", "Killed"),
        ]

    def group(self, dice: Sequence[Die]) -> tuple[Group, ...]:
        return tuple(
            Group(str(each), tuple(die for die in sorted(dice) if die.value == (each.value or 10)))
            for each in sets_in(dice, self._rulings)
        )

    @classmethod
    def luck(cls, fact: Mapping[str, Any]) -> Luck | None:
        luck = luck_by_pool(fact)
        return luck.get("first") or luck.get("attack")

    @classmethod
    def luck_by_pool(cls, fact: Mapping[str, Any]) -> Mapping[str, Luck]:
        return luck_by_pool(fact)

    @classmethod
    def importance(cls, fact: Mapping[str, Any]) -> Importance:
        notable = (
            fact.get("wound") in ("maiming", "killing")
            or len(fact.get("chain", ())) >= _NOTABLE_CHAIN
            or fact.get("margin", 0) >= _NOTABLE_MARGIN
        )
        return max(super().importance(fact), Importance.NOTABLE if notable else Importance.HOUSEKEEPING)
