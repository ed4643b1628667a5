"""Whom a rule is about, and the request for a roll that they make."""

from types import MappingProxyType
from typing import NamedTuple

from rules.dice.expression import Expression
from rules.house.definition import ATTACK, Definition
from rules.house.effects import AN_ATTACK, Stake
from rules.house.formulas import TARGET, Values
from rules.house.odds.forecast import Side, Situation, forecast_line, hands_on
from rules.house.play import prompts
from rules.house.play.figures import Figures, HousePerson, HouseScene
from rules.house.play.prompts import RollRequest
from rules.house.rolls.links import Defences, RuleValues
from rules.house.rolls.named import Aim, parse_attack
from rules.house.rolls.parsing import SheetRoll
from rules.house.rolls.preparing import prepare, sheet_text
from rules.scene import FighterState
from rules.steps import OddsRequest, Seat

_NOTHING: Values = MappingProxyType({})


class Context(NamedTuple):
    own: HousePerson | None
    other: HousePerson | None = None
    given: Values = _NOTHING  # for the whole chain, such as the words of the attack
    results: Values = _NOTHING  # of the roll that the rule follows, and of the one before it
    damage: tuple[Expression | None, Expression | None] = (None, None)  # that each of the two can deal
    stake: Stake | None = None
    seat: Seat = Seat.PLAYER  # who throws if `own` is nobody

    def swapped(self) -> "Context":
        seat = Seat.GM if self.seat is Seat.PLAYER else Seat.PLAYER
        return self._replace(own=self.other, other=self.own, damage=(self.damage[1], self.damage[0]), seat=seat)

    def values(self, game: Definition, scene: HouseScene) -> Values:
        own, theirs = (Figures(game, scene, person).values for person in (self.own, self.other))
        return RuleValues({**self.given, **self.results}, own, theirs)


def weapons_of(game: Definition, scene: HouseScene, person: HousePerson) -> list[str]:
    """The names of their attacks that have a roll, the one last used first."""
    rolled = [name for name, text in person.sheet.attacks.items() if parse_attack(game, text).aim is Aim.ROLL]
    last = scene.read(FighterState, person).weapon
    return sorted(rolled, key=lambda name: name != last)


def text_for(game: Definition, scene: HouseScene, person: HousePerson, rules: Definition) -> str:
    """What the person's sheet has for one of the game's own rolls."""
    if rules.uses.casefold() != AN_ATTACK:
        return sheet_text(person.sheet.rolls, rules.uses, rules.name)
    return next((parse_attack(game, person.sheet.attacks[name]).roll for name in weapons_of(game, scene, person)), "")


def request_for(
    game: Definition, scene: HouseScene, context: Context, rules: Definition, roll: SheetRoll, prefix: str
) -> RollRequest:
    """With no `prefix` it is the first roll of its action, which has the odds of all that follows."""
    own, other, damage, is_first = context.own, context.other, context.damage[0], not prefix
    roll, from_them, target_name = prepare(rules, roll, context.values(game, scene))
    request = RollRequest(
        rules,
        roll,
        own,
        seat=context.seat,
        prefix=prefix,
        victim=other.short if other and is_first else "",
        target_name=target_name,
        damage=damage if is_first else None,
        needs_outcome=bool(other) or not is_first,
        has_effects=bool(rules.after),
        price=_price(Figures(game, scene, own), roll),
    )
    if is_first and (hands_on(rules) or (rules is game.rolls.get(ATTACK) and (other or damage))):
        sides = _side(game, scene, own), _side(game, scene, other)
        situation = Situation(game, sides, tuple(context.given.items()), damage)
        request = request._replace(odds=lambda plan: OddsRequest(forecast_line, (situation, plan)))
    request = prompts.with_secrets(request, scene, own, set(rules.numbers))
    return prompts.with_secrets(request, scene, other, {*from_them, *[TARGET] * (not is_first)})


def _price(figures: Figures, roll: SheetRoll) -> str | None:
    if not (price := roll.variant.price):
        return ""
    can_pay = figures.values.get(price.track, -1) >= price.amount
    return f"{price.amount} {figures.tracks[price.track].name}" if can_pay else None


def _side(game: Definition, scene: HouseScene, person: HousePerson | None) -> Side:
    figures = tuple(Figures(game, scene, person).values.items())
    if not person:
        return Side(figures)
    rolls = tuple((key, text_for(game, scene, person, rules)) for key, rules in game.rolls.items())
    return Side(figures, rolls, scene.read(FighterState, person).defence, Defences.of(person.sheet))
