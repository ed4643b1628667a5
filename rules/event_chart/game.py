"""Event-chart as the tray plays it."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar

from rules.base import BaseGame, Offer, plain_roll
from rules.charts import ChartKind
from rules.dice import RulesError
from rules.event_chart import saves
from rules.event_chart.attack import take_turn
from rules.event_chart.sheets import Character, Delay, Fighter, Hurts, Rulings, Table
from rules.expressions import parse_expression
from rules.roster import Control, control
from rules.steps import Asking, Outcome


def _modifier(text: str) -> None:
    if not re.fullmatch(r"[+-]?[0-9]{1,4}", text):
        raise RulesError(f"{text!r} is not a bonus or a penalty; write a whole number, such as -2")


class EventChart(BaseGame[Character, Rulings]):
    name = "event-chart"
    about = "Ratings become dice through the group's own charts"
    sheet_kind, rulings_kind, hurts = Character, Rulings, Hurts
    charts: ClassVar[Mapping[str, ChartKind]] = {
        "event": ChartKind(parse_expression),
        "hit": ChartKind(covers=(1, 60)),
        "aimed": ChartKind(covers=(1, 16), needed=False),
        "modifiers": ChartKind(_modifier),
    }

    def quick_roll(self, scene: Table) -> Asking[Outcome]:
        return plain_roll()

    def offers(self, scene: Table) -> list[Offer]:
        offers = [Offer("rating", "Roll a rating", partial(saves.any_rating, scene))] if scene.anyone else []
        if scene.present:
            offers += [Offer("spell", "Save against a spell", partial(saves.spell, scene))]
            offers += [Offer("poison", "Save against poison", partial(saves.poison, scene))]
        if bespelled := [who for who in scene.present if scene.read(Hurts, who).spell]:
            offers.append(Offer("react", "Reaction roll", partial(saves.react, scene, bespelled)))
        if poisoned := [who for who in scene.present if scene.read(Hurts, who).saves]:
            offers.append(Offer("again", "Further poison save", partial(saves.save_again, scene, poisoned)))
        return offers

    def rank(self, scene: Table, person: Fighter) -> tuple[Any, ...]:
        return person.sheet.initiative + scene.read(Delay, person).seconds, -person.sheet.sum_of("Agility")

    def turn(self, scene: Table, actor: Fighter) -> Asking[Outcome]:
        return take_turn(scene, actor, self.others(scene, actor))

    def controls(self, scene: Table, person: Fighter) -> list[Control]:
        hurt = partial(control, scene, person, Hurts, high=99999)
        labels = {"damage": "Damage", "injuries": "Injuries", "log": "Hits", "spell": "Spell", "poison": "Poison"}
        return [hurt(name, label) for name, label in labels.items()]
