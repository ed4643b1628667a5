"""A house game as the tray plays it: a quick roll, and the named rolls on each sheet."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from rules.asking import assume, choose
from rules.dice import RulesError
from rules.dice.expression import Expression
from rules.dice.notation import parse_dice_roll
from rules.house.action import FIRST, RollAction
from rules.house.definition import Definition
from rules.house.distribution import NoOddsError, PoolDie
from rules.house.formulas import MODIFIER, TARGET
from rules.house.odds import odds
from rules.house.rolls import OtherDiceError, Roll, parse_roll
from rules.house.sheets import HouseSheet
from rules.offers import Offer, plain_roll
from rules.party import Party, SheetError
from rules.recap import Importance, default_importance
from rules.scene import Note, Person, Scene, names
from rules.simple import Luck, NoRulings, SimpleGame
from rules.steps import Asking, Outcome

MAX_ROLLS = 100  # on one sheet
_MAX_RECENT = 40
_RECENT_IN_MENU = 3


def _sheet_roll(definition: Definition, text: str) -> Roll | Expression:
    """Dice that are no roll of the game, such as damage, make a plain roll."""
    if text.casefold().endswith(" plain"):
        return parse_dice_roll(text.rpartition(" ")[0])
    try:
        return parse_roll(definition, text)
    except OtherDiceError:
        with suppress(RulesError):
            return parse_dice_roll(text)
        raise


@dataclass(frozen=True)
class Recent(Note):
    KEY = "house/recent"
    rolls: tuple[tuple[str, str], ...] = ()  # a sheet's id and a roll's name, the latest first


HouseScene = Scene[HouseSheet, NoRulings]


class HouseGame(SimpleGame[HouseSheet, NoRulings]):
    def __init__(self, kind: "HouseKind", party: Party[HouseSheet]) -> None:
        super().__init__(party, NoRulings())
        self.name, self.about, self.definition = kind.name, kind.about, kind.definition

    @property
    def house_rules(self) -> Mapping[str, Any]:
        return {"rules": self.definition.digest}

    def quick_roll(self, scene: HouseScene) -> Asking[Outcome]:
        who = yield from assume("who", "Whose roll", {"": "Player", **names(scene.anyone)})
        return (yield from RollAction(self.definition, scene, scene.person(who) if who else None).play())

    def offers(self, scene: HouseScene) -> list[Offer]:
        offers = []
        for age, (person, name) in enumerate(_recent_rolls(scene)):
            label = f"{person.short}: {name}" if age < _RECENT_IN_MENU else ""
            offers.append(Offer(f"roll/{person.id}/{name}", label, partial(self._named_roll, scene, person, name)))
        if people := [person for person in scene.anyone if person.sheet.rolls]:
            offers.append(Offer("roll", "Roll by name", partial(self._pick_roll, scene, people)))
        return offers

    def shortcut_offers(self, scene: HouseScene) -> list[Offer]:
        people = [person for person in scene.characters if person.sheet.rolls]
        labels = names(people)
        return [Offer(f"by-name/{who.id}", labels[who.id], partial(self._pick_roll, scene, [who])) for who in people]

    def _pick_roll(self, scene: HouseScene, people: list[Person[HouseSheet]]) -> Asking[Outcome]:
        person = yield from scene.pick("who", "Who?", people)
        recent = [name for who, name in _recent_rolls(scene) if who is person]
        labels = {
            name: f"{name} {scene.unless_secret(person, person.sheet.rolls[name])}".strip()
            for name in (*recent, *person.sheet.rolls)
        }
        name = yield from choose("roll", f"{person.short} rolls", labels)
        return (yield from self._named_roll(scene, person, name))

    def _named_roll(self, scene: HouseScene, person: Person[HouseSheet], name: str) -> Asking[Outcome]:
        scene.write(Recent, rolls=tuple(dict.fromkeys([(person.id, name), *scene.read(Recent).rolls]))[:_MAX_RECENT])
        roll = _sheet_roll(self.definition, person.sheet.rolls[name])
        if isinstance(roll, Expression):
            return plain_roll(scene, roll, name, person)
        return RollAction(self.definition, scene, person, name, roll).play()


def _recent_rolls(scene: HouseScene) -> list[tuple[Person[HouseSheet], str]]:
    """Those that are still in the party file."""
    people = {person.id: person for person in scene.anyone}
    recent = scene.read(Recent).rolls
    return [(people[key], name) for key, name in recent if key in people and name in people[key].sheet.rolls]


@dataclass(frozen=True, eq=False)
class HouseKind:
    """A house game before it has a party. It implements `rules.game.GameKind`."""

    definition: Definition
    sheet_kind = HouseSheet
    rulings_kind = NoRulings
    charts = SimpleGame.charts
    tables = SimpleGame.tables

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def about(self) -> str:
        return self.definition.about

    def __call__(self, party: Party[HouseSheet], rulings: NoRulings) -> HouseGame:
        return HouseGame(self, party)

    def check_sheet(self, sheet: HouseSheet) -> str:
        if len(sheet.rolls) > MAX_ROLLS:
            raise SheetError(f"has {len(sheet.rolls)} rolls; use at most {MAX_ROLLS}", "rolls")
        plain = []
        for name, text in sheet.rolls.items():
            try:
                plain += [name] * isinstance(_sheet_roll(self.definition, text), Expression)
            except RulesError as error:
                raise SheetError(str(error), "rolls", name) from None
        return f"plain rolls, with no outcome: {', '.join(plain)}" if plain else ""

    def importance(self, fact: Mapping[str, Any]) -> Importance:
        return default_importance(fact)

    def luck_by_pool(self, fact: Mapping[str, Any]) -> Mapping[str, Luck]:
        return {FIRST: luck} if (luck := self._luck(fact)) else {}

    def _luck(self, fact: Mapping[str, Any]) -> tuple[float, bool] | None:
        """None for a roll made under other rules than the present ones."""
        definition = self.definition
        if "throw" not in fact or fact["rulings"].get("rules") != definition.digest:
            return None
        numbers = {**fact["numbers"], MODIFIER: fact[MODIFIER]}
        numbers |= {} if fact[TARGET] is None else {TARGET: fact[TARGET]}
        first, second = ([PoolDie(*die) for die in pool] for pool in fact["throw"]["pools"])
        if (succeeded := definition.succeeds(fact["throw"]["outcome"])) is None:
            return None
        try:
            chance = odds(definition, definition.variants[fact["variant"]], numbers, first, second).success
        except NoOddsError:
            return None
        return None if chance is None else (chance, succeeded)
