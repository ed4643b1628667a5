"""Event-chart as the tray plays it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from rules.base import BaseGame
from rules.charts import ChartKind
from rules.checks import check_shortcuts
from rules.dice.expression import Expression
from rules.event_chart import saves
from rules.event_chart.attack import count_injuries, rating_dice, take_turn
from rules.event_chart.rulings import Rulings
from rules.event_chart.sheets import (
    Affliction,
    AfflictionKind,
    Character,
    Delay,
    EventChartScene,
    Fighter,
    Hurts,
    afflictions,
    parse_modifier,
    set_affliction,
)
from rules.expressions import parse_expression
from rules.game import Gauge
from rules.offers import Offer, plain_roll
from rules.registry import ABOUT
from rules.roster import Control, control
from rules.simple import Luck
from rules.steps import Asking, Outcome
from rules.totals import Checks, luck_of_attempts

_MAX_LEVEL = 99999
_DEFAULT_TARGET = 30


class EventChart(BaseGame[Character, Rulings]):
    name = "event-chart"
    about = ABOUT[name]
    sheet_kind, rulings_kind, hurts = Character, Rulings, Hurts
    charts: ClassVar[Mapping[str, ChartKind]] = {
        "event": ChartKind(parse_expression),
        "hit": ChartKind(covers=(1, 60)),
        "aimed": ChartKind(covers=(1, 16), needed=False),
        "modifiers": ChartKind(parse_modifier),
    }

    def quick_roll(self, scene: EventChartScene) -> Asking[Outcome]:
        return plain_roll()

    def offers(self, scene: EventChartScene) -> list[Offer]:
        offers = [Offer("rating", "Roll a rating", partial(saves.any_rating, scene))] if scene.anyone else []
        if scene.present:
            offers += [Offer("spell", "Save against a spell", partial(saves.spell, scene))]
            offers += [Offer("poison", "Save against poison", partial(saves.poison, scene))]
        if bespelled := [who for who in scene.present if scene.read(Hurts, who).spells]:
            offers.append(Offer("react", "Reaction roll", partial(saves.react, scene, bespelled)))
        if poisoned := [who for who in scene.present if saves.can_save_again(scene, who)]:
            offers.append(Offer("again", "Further poison save", partial(saves.save_again, scene, poisoned)))
        if scene.characters[1:]:
            offers.append(Offer("group", "Group check", partial(_checks(scene).by_group, scene.characters), rare=True))
        return offers

    def shortcut_offers(self, scene: EventChartScene) -> list[Offer]:
        if not scene.characters:
            return []
        checks = _checks(scene)
        return check_shortcuts(scene, checks.by_one, partial(checks.by_group, scene.characters))

    def rank(self, scene: EventChartScene, person: Fighter) -> tuple[Any, ...]:
        return person.sheet.initiative + scene.read(Delay, person).seconds, -person.sheet.sum_of("Agility")

    def turn(self, scene: EventChartScene, actor: Fighter) -> Asking[Outcome]:
        return take_turn(scene, actor, self.others(scene, actor))

    def condition(self, scene: EventChartScene, person: Fighter) -> str:
        hurts = scene.read(Hurts, person)
        wounds = count_injuries(hurts.injuries) if hurts.injuries else f"{hurts.damage} damage" if hurts.damage else ""
        return ", ".join(filter(None, (wounds, "spell" if hurts.spells else "", "poison" if hurts.poisons else "")))

    def after_rest(self, scene: EventChartScene, person: Fighter) -> Hurts:
        """Spells and poisons run their own course."""
        return replace(scene.read(Hurts, person), damage=0, injuries=0, log=())

    @classmethod
    def luck_by_pool(cls, fact: Mapping[str, Any]) -> Mapping[str, Luck]:
        return luck_of_attempts(fact)

    def controls(self, scene: EventChartScene, person: Fighter) -> list[Control]:
        hurt = partial(control, scene, person, Hurts, high=_MAX_LEVEL)
        return [
            hurt("damage", "Damage"),
            hurt("injuries", "Injuries"),
            hurt("log", "Hits", condition=False),
            *_affliction_controls(scene, person, "spells", "Spell"),
            *_affliction_controls(scene, person, "poisons", "Poison"),
        ]


def _checks(scene: EventChartScene) -> Checks[Character]:
    """The party must have a character, and so its charts."""
    modifiers = scene.party.charts["modifiers"]

    def dice_for(who: Fighter, name: str) -> Expression:
        return rating_dice(scene, who.sheet.ratings(modifiers)[name])

    return Checks(scene, list(scene.characters[0].sheet.ratings(modifiers)), dice_for, _DEFAULT_TARGET)


def _affliction_controls(scene: EventChartScene, who: Fighter, kind: AfflictionKind, label: str) -> Iterator[Control]:
    """Such as `Spell` and `Spell (2)`, with the keys `spell` and `spell/2`."""

    def set_left(affliction: Affliction, left: int) -> None:
        set_affliction(scene, who, kind, affliction._replace(left=left))

    for number, each in (afflictions(scene, who, kind) or {1: Affliction(1, 0)}).items():
        key, name = (f"{label}/{number}", f"{label} ({number})") if number > 1 else (label, label)
        yield Control(Gauge(key.lower(), name, each.left, high=_MAX_LEVEL), partial(set_left, each))
