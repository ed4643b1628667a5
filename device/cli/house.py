"""`resolve` and `odds` for house games."""

import re
from collections.abc import Mapping, Sequence

from config.house.registry import load_definition
from device.cli.common import emit
from device.errors import TrayError
from rules.dice import ALL_SHAPES
from rules.dice.distribution import average
from rules.dice.expression import Expression
from rules.dice.faces import TypedFace
from rules.dice.reading import in_words
from rules.house import wording
from rules.house.definition import DAMAGE, ROLLED, Definition, Variant
from rules.house.formulas import MODIFIER, PUSHED, TARGET
from rules.house.odds.forecast import Situation, forecast, hands_on
from rules.house.odds.outcomes import Odds, Plan, odds
from rules.house.pools import parse_sides
from rules.house.rolls.named import NamedRoll, named_roll
from rules.house.rolls.parsing import OtherDiceError, check_number, parse_roll
from rules.house.rolls.typed_faces import read_dice, tagged_faces
from rules.house.scoring import Hand, judge
from rules.party import spelt_as, suggestion


class HouseCommand:
    """The options that both commands take. `settings` are those of `--set`."""

    def __init__(
        self, system: str, numbers: Mapping[str, int | None], settings: Sequence[str], variant: str | None, pushed: bool
    ) -> None:
        if not (definition := load_definition(system)):
            raise TrayError(f"{system} needs character sheets; play it with: dicetray run --mock --system {system}")
        self._definition = definition
        given = {name: value for name, value in numbers.items() if value is not None} | dict(map(_setting, settings))
        if given.get(MODIFIER) == 0:
            del given[MODIFIER]  # it changes nothing, even in a game that has none
        self._numbers = {name: check_number(definition, name, value) for name, value in given.items()}
        self._variant, self._pushed = _variant_name(definition, variant) if variant else "", pushed
        if pushed and not any(each.rerolls.push for each in definition.variants.values()):
            raise TrayError(f"{definition.name} has no push; leave out --pushed")

    def _second_group(self) -> str:
        """What a second argument holds: the dice of this extra group, or if that is empty a second pool."""
        default = self._definition.default
        if default.against:
            return ""
        if not default.extras:
            raise TrayError(f"{self._definition.name} takes one throw, with no spaces in it, such as 3,5")
        return next(iter(default.extras))

    def resolve(self, first: str, second: str | None, as_json: bool) -> None:
        definition = self._definition
        groups = [name for variant in definition.variants.values() for name in variant.extras]
        faces, group = tagged_faces(first, groups), self._second_group() if second else ""
        if second and group:
            faces += tagged_faces(second, groups, group)
        variants = [
            each
            for each in definition.variants.values()
            if self._variant == each.name or (not self._variant and each.found_when_thrown)
        ]
        variant, hand = self._hand(variants, faces, first)
        rival = self._hand([variant], tagged_faces(second, groups), second)[1] if second and not group else None
        numbers = {**definition.default_numbers, **self._numbers, PUSHED: int(self._pushed)}
        result = judge(variant, numbers, hand, rival)
        said = [wording.score_text(result), *wording.remarks_text(result)]
        record = {**result._asdict(), "success": definition.succeeds(result.outcome), "variant": variant.name}
        hint = self._hint(variant, numbers) if result.outcome == ROLLED else ""
        emit(as_json, record, f"{wording.capitalised(result.outcome)}: {', '.join(said)}{hint}.")

    def _hand(self, variants: Sequence[Variant], faces: Sequence[TypedFace], text: str) -> tuple[Variant, Hand]:
        for variant in variants:
            if dice := read_dice(variant, faces):
                return variant, Hand(dice)
        variant = variants[0]
        extras = "".join(f", then the {name} dice" for name, extra in variant.extras.items() if extra.fixed)
        followed = variant.rerolls.explode or variant.rerolls.add or variant.rerolls.subtract
        more = "; follow a die that is thrown again with its next face, as in 8+3" if followed else ""
        name = self._definition.name
        raise TrayError(f"{text[:60]!r} is not a throw of {name}; give the faces of {variant.dice}{extras}{more}")

    def odds(self, first: str, second: str | None, as_json: bool) -> None:
        definition, group = self._definition, self._second_group() if second else ""
        if second and group and group != DAMAGE:
            loose = not definition.default.extras[group].fixed
            first = f"{first} + {second}" + f" {group} {len(parse_sides(second))}" * loose
        named = self._roll(first)
        if isinstance(named, Expression):
            mean = float(average(named)) + self._numbers.get(MODIFIER, 0)
            record = Odds({ROLLED: 1.0}, None, mean)._asdict()
            return emit(as_json, record, f"{in_words(named)}: average score {mean:z.1f}")
        rules, roll, damage = named
        rival = parse_roll(rules, f"{second} {roll.variant.name}").dice if second and not group else ()
        numbers = {**rules.default_numbers, **roll.numbers, **self._numbers}
        result = odds(rules, roll.variant, numbers, roll.dice, rival, pushed=self._pushed, bonus=roll.bonus)
        text = ", ".join(f"{name} {chance:.1%}" for name, chance in result.outcomes.items())
        hint = self._hint(roll.variant, numbers) if ROLLED in result.outcomes else ""
        record, words = result._asdict(), f"{text}; average score {result.average:z.1f}{hint}"
        if (damage and not hint) or hands_on(rules):
            plan = Plan(rules, roll.variant, tuple(numbers.items()), roll.dice, roll.bonus)
            chain = forecast(Situation(definition, damage=damage), plan)
            if hands_on(rules):
                record, words = record | {"average": chain.score}, f"average {chain.score:.2f} at the end of the chain"
            elif rules.after:
                record, words = record | {DAMAGE: chain.damage}, f"{words}; average damage {chain.damage:.2f}"
        return emit(as_json, record, words)

    def _roll(self, text: str) -> NamedRoll | Expression:
        """As on a sheet, except that only a game with a plain total takes dice that are not its own."""
        definition, text = self._definition, f"{text} {self._variant}".strip()
        named = named_roll(definition, "", text)
        if not isinstance(named, Expression):
            return named
        try:
            return NamedRoll(definition, parse_roll(definition, text, any_variant=True))
        except OtherDiceError:
            if all(variant.outcomes or variant.whole.shapes != ALL_SHAPES for variant in definition.variants.values()):
                raise
            return named

    @staticmethod
    def _hint(variant: Variant, numbers: Mapping[str, int]) -> str:
        return "; add --target N for an outcome" if TARGET in variant.names - numbers.keys() else ""


def _setting(text: str) -> tuple[str, int]:
    if not (match := re.fullmatch(r"(\w+)=([+-]?[0-9]{1,4})", text)):
        raise TrayError(f"--set {text[:40]!r} cannot be read; write it like --set difficulty=2")
    return match[1].casefold(), int(match[2])


def _variant_name(definition: Definition, name: str) -> str:
    if not (known := spelt_as(name, definition.variants)):
        raise TrayError(f"{definition.name} has no variant {name[:40]!r}; {suggestion(name, definition.variants)}")
    return known
