"""A house game as the tray plays it: a quick roll, the named rolls on each sheet, and fights if its file has them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from rules.asking import assume, choose
from rules.dice.expression import Expression
from rules.game import RosterEntry
from rules.house import wording
from rules.house.definition import DAMAGE, Definition
from rules.house.effects import Change
from rules.house.fight.attacks import PLAIN_DAMAGE
from rules.house.fight.menu import FightMenu
from rules.house.fight.turns import HouseFight, LastAction
from rules.house.formulas import holds
from rules.house.play.chain import Chain
from rules.house.play.context import Context
from rules.house.play.figures import Figures, HousePerson, HouseScene, Wounds
from rules.house.rolls.named import NamedRoll, named_roll
from rules.house.rolls.parsing import SheetRoll
from rules.house.rolls.preparing import roll_from, sheet_text
from rules.house.sheets import HouseSheet
from rules.offers import Offer, plain_roll
from rules.party import Party, spelt_as
from rules.roster import Control
from rules.scene import Note, Scene, asks, names
from rules.simple import NoRulings, SimpleGame
from rules.steps import Asking, Notes, Option, Outcome, Seat

_MAX_RECENT = 40
_RECENT_IN_MENU = 3


@dataclass(frozen=True)
class Recent(Note):
    KEY = "house/recent"
    rolls: tuple[tuple[str, str], ...] = ()  # a sheet's id and a roll's name, the latest first


class HouseGame(SimpleGame[HouseSheet, NoRulings]):
    hurts = Wounds

    def __init__(self, definition: Definition, party: Party[HouseSheet]) -> None:
        super().__init__(party, NoRulings())
        self.name, self.about, self.definition = definition.name, definition.about, definition
        self.fighting = self._fight = HouseFight(definition, definition.fight) if definition.fight else None
        every = (variant for roll in (definition, *definition.rolls.values()) for variant in roll.variants.values())
        self.face_names = tuple(dict.fromkeys(name for variant in every for name in variant.face_names))

    @property
    def house_rules(self) -> Mapping[str, Any]:
        return {"rules": self.definition.digest}

    def _figures(self, scene: HouseScene, person: HousePerson) -> Figures:
        return Figures(self.definition, scene, person)

    def controls(self, scene: HouseScene, person: HousePerson) -> list[Control]:
        return self._figures(scene, person).controls()

    def fallen(self, scene: HouseScene, person: HousePerson) -> str:
        return self._fight.fallen(scene, person) if self._fight else ""

    def is_down(self, scene: HouseScene, person: HousePerson) -> bool:
        return self._figures(scene, person).is_down

    def _sheet_options(self, scene: HouseScene, person: HousePerson) -> dict[str, str]:
        options = super()._sheet_options(scene, person)
        return {key: label for key, label in options.items() if key or self._is_hurt(scene, person)}

    def _roster_entry(self, scene: HouseScene, person: HousePerson) -> RosterEntry:
        entry, figures = super()._roster_entry(scene, person), self._figures(scene, person)
        levels = ((figures.values[key], track) for key, track in figures.tracks.items())
        parts = [f"{track.name} {level}/{track.full}" for level, track in levels if not track.minor]
        return replace(
            entry,
            state=entry.state or "dying" * entry.down,
            condition="" if entry.secret else ", ".join([*parts[:1], *entry.conditions]),
        )

    def quick_roll(self, scene: HouseScene) -> Asking[Outcome]:
        who = yield from assume("who", "Whose roll", {"": Seat.PLAYER, **names(scene.anyone)})
        named = NamedRoll(self.definition, SheetRoll(self.definition.default))
        return (yield from self._play(scene, scene.person(who) if who else None, "", named))

    def offers(self, scene: HouseScene) -> list[Offer]:
        offers, recent = [], self._recent_rolls(scene)
        listed = recent[:_RECENT_IN_MENU]
        for person, name in sorted(recent, key=lambda each: (each[0].name, each[1])):  # so that they keep their places
            label = f"{person.short}: {name}" if (person, name) in listed else ""
            offers.append(Offer(f"roll/{person.id}/{name}", label, partial(self._named_roll, scene, person, name)))
        if people := [person for person in scene.anyone if self._rolls_of(scene, person)]:
            offers.append(Offer("roll", "Roll by name", partial(self._pick_roll, scene, people)))
        return offers

    def _menu(self, scene: HouseScene) -> list[Offer]:
        """A fight's own actions come first, since they are needed most."""
        return [*(FightMenu(self._fight, scene).offers() if self._fight else ()), *super()._menu(scene)]

    def other_actions(self, notes: Notes) -> Sequence[Option]:
        """A condition most often falls on whoever was just attacked, so UP reaches that first."""
        options, scene = list(super().other_actions(notes)), Scene(self.party, NoRulings(), notes)
        if victim := scene.find(scene.read(LastAction).victim):
            for option in [each for each in options if each.id == f"condition/{victim.id}"]:
                options.remove(option)
                options.append(replace(option, label=f"{victim.short}'s condition", last=True))
        return options

    def shortcut_offers(self, scene: HouseScene) -> list[Offer]:
        people = [person for person in scene.characters if self._rolls_of(scene, person)]
        return [Offer(f"by-name/{who.id}", who.label, partial(self._pick_roll, scene, [who])) for who in people]

    def _rolls_of(self, scene: HouseScene, person: HousePerson) -> dict[str, str]:
        """Their texts by name: those on the sheet, and then the game's own that the person can make now."""
        values, rolls = self._figures(scene, person).values, dict(person.sheet.rolls)
        for rules in self.definition.rolls.values():
            changed = [effect.places[0] for effect, _ in rules.after if isinstance(effect, Change)]
            matters = not changed or any(place in values for place in changed)
            if matters and holds(rules.listed, values) and not spelt_as(rules.name, rolls):
                rolls[wording.capitalised(rules.name)] = ""
        return rolls

    def _recent_rolls(self, scene: HouseScene) -> list[tuple[HousePerson, str]]:
        """Those that can still be made."""
        people = {person.id: person for person in scene.anyone}
        recent = ((people[key], name) for key, name in scene.read(Recent).rolls if key in people)
        return [(who, name) for who, name in recent if name in who.sheet.rolls or name in self._rolls_of(scene, who)]

    def _pick_roll(self, scene: HouseScene, people: list[HousePerson]) -> Asking[Outcome]:
        """The list keeps the sheet's order, and the cursor starts on the roll that was made last."""
        person = yield from scene.pick("who", "Who?", people)
        last = next((name for who, name in self._recent_rolls(scene) if who is person), None)
        rolls = self._rolls_of(scene, person)
        labels = {name: f"{name} {scene.unless_secret(person, text)}".strip() for name, text in rolls.items()}
        name = yield from choose("roll", f"{person.short} rolls", labels, start=last, **asks(person))
        return (yield from self._named_roll(scene, person, name))

    def _named_roll(self, scene: HouseScene, person: HousePerson, name: str) -> Asking[Outcome]:
        scene.write(Recent, rolls=tuple(dict.fromkeys([(person.id, name), *scene.read(Recent).rolls]))[:_MAX_RECENT])
        if name not in person.sheet.rolls:
            rules = self.definition.rolls[name.casefold()]
            text = sheet_text(person.sheet.rolls, rules.uses)
            return self._play(scene, person, name, NamedRoll(rules, roll_from(rules, text)))
        roll = named_roll(self.definition, name, person.sheet.rolls[name])
        if isinstance(roll, Expression):
            return plain_roll(scene, roll, name, person)
        return self._play(scene, person, name, roll)

    def _play(self, scene: HouseScene, person: HousePerson | None, name: str, named: NamedRoll) -> Asking[Outcome]:
        chain, context = Chain(self.definition, scene), Context(person, damage=(named.damage, None))
        verdict = yield from chain.roll(named.rules, named.roll, context, name, is_first=True)
        report = chain.report
        if named.damage and not report.blows and verdict.success is not False:
            yield from chain.deal(PLAIN_DAMAGE, context)
        outcome = verdict.outcome()
        if report.handed_on:
            last = report.rolls[report.handed_on[-1]]
            headline = last.result.outcome if last.has_outcome else last.total_text()
            record = {**outcome.record, "score": last.record()["score"], "first_score": verdict.record()["score"]}
            outcome = replace(outcome, headline=headline.upper(), record=record, rows=())
        if dealt := [blow.damage for blow in report.blows if blow.rolled and not blow.victim]:
            words, counts = f"{sum(dealt)} damage", {**verdict.result.counts, DAMAGE: sum(dealt)}
            record = {**outcome.record, DAMAGE: sum(dealt), "counts": counts}
            outcome = replace(
                outcome, lines=(*outcome.lines, words), summary=f"{outcome.summary}, {words}", record=record
            )
        if person:
            chain.settle(person)
        return report.complete(outcome, [verdict])
