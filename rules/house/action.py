"""One roll of a house game, from the GM's numbers through the throws to the verdict."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rules.asking import assume, assume_number
from rules.dice import MAX_DICE
from rules.house import wording
from rules.house.definition import Definition, Variant
from rules.house.distribution import PoolDie
from rules.house.extras import sort_dice
from rules.house.formulas import MAIN, MODIFIER, PUSHED, TARGET, measures_in
from rules.house.odds import odds_line
from rules.house.pools import Sides, pool_name, to_throw
from rules.house.rolls import Roll, pool_dice
from rules.house.scoring import Hand, judge, sets_of
from rules.house.throws import Dice, explode, follow, pushable, reroll, throw
from rules.house.verdict import Verdict
from rules.scene import Person, Scene
from rules.steps import (
    Asking,
    Choose,
    KeepSet,
    OddsRequest,
    Option,
    Outcome,
    Roller,
    SetNumber,
    ThrowPool,
    kept_key,
)

FIRST, SECOND = "first", "second"  # the keys of the two sides' pools
_MAX_EXTRA_DICE = 20


class RollAction:
    """`roll` is the one on a sheet that is named `label`. Without it, any dice that the game allows will do."""

    def __init__(
        self,
        definition: Definition,
        scene: Scene[Any, Any],
        person: Person[Any] | None,
        label: str = "",
        roll: Roll | None = None,
    ) -> None:
        self._definition, self._scene, self._person, self._label, self._roll = definition, scene, person, label, roll
        self._variant = roll.variant if roll else definition.default
        self._numbers = {PUSHED: 0}

    def play(self) -> Asking[Outcome]:
        yield from self._ask_variant(list(self._definition.variants.values()))
        yield from self._ask_numbers()
        expected = yield from self._ask_pool()
        step = self._first_step(expected)
        dice = yield from throw(step)
        sides = [die.sides for die in dice]
        if not self._variant.fits(sides):
            yield from self._ask_variant([each for each in self._definition.variants.values() if each.fits(sides)])
        thrown = yield from sort_dice(self._scene, FIRST, self._variant, dice, {die.group for die in expected})
        unpushed = yield from follow(step, thrown, self._variant.rerolls)
        hand = yield from self._keep_set(step, (yield from self._offer_push(step, unpushed)))
        second_thrown, second = yield from self._offer_second_pool()
        verdict = Verdict(self._definition, self._variant, self._numbers, hand, second, self._person, self._label)
        outcome = verdict.outcome(self._title)
        # Luck is measured on the throw before any push, since only bad throws are pushed.
        before = judge(self._variant, {**self._numbers, PUSHED: 0}, Hand(unpushed), second and Hand(second.dice))
        pools = [[(die.sides, die.group) for die in each] for each in (thrown, second_thrown)]
        return replace(outcome, record={**outcome.record, "throw": {"pools": pools, "outcome": before.outcome}})

    @property
    def _who(self) -> str:
        return self._person.short if self._person else "Player"

    def _ask_variant(self, variants: Sequence[Variant]) -> Asking[None]:
        if variants:
            labels = {each.name: wording.capitalised(each.name) for each in variants}
            name = yield from assume("variant", "Kind of roll", labels, self._variant.name, inline=True)
            self._variant = self._definition.variants[name]

    def _ask_numbers(self) -> Asking[None]:
        written = self._roll.numbers if self._roll else {}
        for name, (low, high, default) in self._definition.numbers.items():
            unset = low - 1 if default is None else None
            pools = self._definition.default.dice.pools
            answer = yield SetNumber(
                key=name,
                title=name.capitalize(),
                low=low if unset is None else unset,
                high=high,
                assumed=written.get(name, unset if default is None else default),
                unset=unset,
                start=min(high, max(low, sum(pools[0]) // 2 if pools else low)),
            )
            if answer != unset:
                self._numbers[name] = answer

    def _ask_pool(self) -> Asking[tuple[PoolDie, ...]]:
        """The dice that are expected, if that is known."""
        variant = self._variant
        if self._roll and variant.fits([die.sides for die in self._roll.dice]):
            written = self._roll.dice
            if variant is not self._roll.variant:
                written = pool_dice(variant, tuple(sorted(die.sides for die in written)))
            return (yield from self._ask_extra_dice(written))
        if len(variant.pools) > 1:
            pools = {pool_name(pool): pool for pool in variant.pools}
            chosen = yield from assume("pool", "Dice", {"": "As thrown", **{name: name for name in pools}})
            return pool_dice(variant, pools[chosen]) if chosen else ()
        return pool_dice(variant, variant.pools[0]) if variant.pools else ()

    def _ask_extra_dice(self, dice: tuple[PoolDie, ...]) -> Asking[tuple[PoolDie, ...]]:
        """An open pool of one shape may be given more dice, or fewer."""
        choice = self._variant.dice
        if choice.pools or len(choice.shapes) > 1 or choice.shapes == (100,):
            return dice
        main = [die for die in dice if die.group == MAIN]
        others = tuple(die for die in dice if die.group != MAIN)
        empty = [each for each in self._definition.variants.values() if each.written == f"0d{choice.shapes[0]}"]
        fewest = 0 if (empty and empty[0].pools) or len(others) > len(self._variant.fixed_extras) else 1
        most = min(_MAX_EXTRA_DICE, MAX_DICE - len(dice))
        count = len(main) + (yield from assume_number("dice", "+/- dice", fewest - len(main), most))
        if not count and empty and empty[0].pools:
            self._variant = empty[0]
            return pool_dice(self._variant, self._variant.pools[0])
        return (PoolDie(choice.shapes[0], MAIN),) * count + others

    def _first_step(self, expected: tuple[PoolDie, ...]) -> ThrowPool:
        variant, person = self._variant, self._person
        pools, shapes = self._accepted(tuple(sorted(die.sides for die in expected)))
        opening = f"{self._who}:" if self._roll and expected else "Throw"
        dials = [name for name in (TARGET, MODIFIER) if name in variant.names]
        return ThrowPool(
            key=FIRST,
            title=self._title,
            who=self._who,
            whose=person.id if person else "",
            pool=to_throw(pools[0]) if pools else None,
            alternatives=tuple(map(to_throw, pools[1:])),
            shapes=tuple(sorted({*shapes, *[10] * (100 in shapes)})),
            default_shape=variant.dice.shapes[0] if len(variant.dice.shapes) == 1 else 6 if 6 in shapes else shapes[0],
            prompt=f"{opening} {pool_name(die.sides for die in expected)}".strip(),
            lines=self._settings_line(expected),
            odds=self._odds(expected),
            roller=Roller.EITHER if person and person.npc and expected else Roller.HAND,
            dial=dials[0] if dials else "dice" if self._roll else "",
            exact=bool(pools and variant.whole.pools) and not self._roll,
            alone=True,
        )

    def _settings_line(self, expected: tuple[PoolDie, ...]) -> tuple[str, ...]:
        """Such as `2 hunger, target 3`."""
        variant = self._variant
        groups = Counter(die.group for die in expected if die.group != MAIN and not variant.extras[die.group].fixed)
        numbers = {name: value for name, value in self._numbers.items() if name in variant.names - {PUSHED}}
        modifier = numbers.pop(MODIFIER, 0)
        parts = [f"{count} {group}" for group, count in groups.items()]
        parts += [f"{name} {value}" for name, value in numbers.items()]
        if modifier:
            parts.append(f"{modifier:+}" if parts else f"modifier {modifier:+}")
        return (wording.capitalised(", ".join(parts)),) if parts else ()

    def _accepted(self, expected: Sides) -> tuple[list[Sides], tuple[int, ...]]:
        """The pools that the first throw may be, the expected one first, or none if it is open; and their shapes."""
        variant = self._variant
        usual = variant is (self._roll.variant if self._roll else self._definition.default)
        variants = list(self._definition.variants.values()) if usual else [variant]
        shapes = tuple(sorted({sides for each in variants for sides in each.whole.shapes}))
        known = expected and (self._roll or not usual)
        if not known and not all(each.whole.pools for each in variants):
            return [], shapes
        others = [pool for each in variants for pool in each.pools if not (expected and variant.fits(pool))]
        if self._roll and expected:  # a sheet's roll may only be swapped for a kindred one, such as 2d20 for a d20
            others = [pool for pool in others if variant.pools and set(pool) == set(expected)]
        return list(dict.fromkeys(filter(None, [expected, *others]))), shapes

    def _odds(self, dice: tuple[PoolDie, ...]) -> OddsRequest | None:
        if not dice or (self._person and self._scene.is_secret(self._person)):
            return None
        groups = {die.group for die in dice}
        in_full = all(measure.group in ("", MAIN, *groups) for measure in measures_in(*self._variant.special.values()))
        return OddsRequest(odds_line, (self._definition, self._variant, tuple(self._numbers.items()), dice, in_full))

    def _offer_push(self, first: ThrowPool, dice: Dice) -> Asking[Dice]:
        if not (which := pushable(dice, self._variant.rerolls)):
            return dice
        options = (Option("stand", "Do not push"), Option("push", "Push"))
        answer = yield Choose(key="push", title="Push", options=options, assumed="stand", inline=True, on_throw="push")
        if answer == "stand":
            return dice
        self._numbers[PUSHED] = 1
        dice = yield from reroll(first, "push", "Push", dice, which)
        return (yield from explode(first, "pushed", dice, which, self._variant.rerolls))

    def _keep_set(self, step: ThrowPool, dice: Dice) -> Asking[Hand]:
        sets = {str(each): each for each in sets_of(self._variant, self._numbers, dice)}
        if not (self._variant.keeps_set and sets):
            return Hand(dice)
        options = tuple(Option(name, name) for name in sets)
        kept = yield KeepSet(
            key=kept_key(step.key), title=f"{step.who}'s set", who=step.who, options=options, assumed=options[0].id
        )
        return Hand(dice, sets[kept])

    def _offer_second_pool(self) -> Asking[tuple[Dice, Hand | None]]:
        """Its dice as first thrown, and as they end."""
        variant = self._variant
        if not variant.against:
            return (), None
        options = (Option("no", "No second pool"), Option("yes", "Against a second pool"))
        answer = yield Choose(
            key="against", title="Second pool", options=options, assumed="no", inline=True, on_throw="yes"
        )
        if answer == "no":
            return (), None
        pools, shapes = [to_throw(pool) for pool in variant.whole.pools], variant.whole.shapes
        step = ThrowPool(
            key=SECOND,
            title=self._title,
            pool=pools[0] if pools else None,
            alternatives=tuple(pools[1:]),
            shapes=tuple(sorted({*shapes, *[10] * (100 in shapes)})),
            default_shape=shapes[0],
            prompt="GM: throw",
            roller=Roller.EITHER if len(pools) == 1 else Roller.HAND,
            exact=bool(pools),
        )
        thrown = yield from sort_dice(self._scene, SECOND, variant, (yield from throw(step)))
        return thrown, (yield from self._keep_set(step, (yield from follow(step, thrown, variant.rerolls))))

    @property
    def _title(self) -> str:
        name = self._variant.name
        if self._variant is self._definition.default or name.casefold() in self._label.casefold():
            return self._label or "Quick roll"
        return f"{self._label}, {name}" if self._label else wording.capitalised(name)
