"""One roll of a house game, from the GM's numbers through the throws to the verdict."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rules.asking import assume, assume_number
from rules.dice import MAX_DICE, Pool
from rules.dice.made import percentile_dice
from rules.dice.scoring import Rolled
from rules.house import wording
from rules.house.definition import Variant
from rules.house.effects import DICE
from rules.house.formulas import MAIN, MODIFIER, PUSHED, TARGET
from rules.house.odds.outcomes import Plan
from rules.house.play import prompts
from rules.house.play.choices import choose_hand, offer_push, proposed_push
from rules.house.play.extras import sort_dice
from rules.house.play.prompts import FIRST, RollRequest
from rules.house.play.throws import Dice, follow
from rules.house.play.verdict import FirstThrow, Verdict
from rules.house.pools import PoolDie, pool_name
from rules.house.rolls.parsing import dice_for, pool_dice
from rules.house.scoring import Hand, ScoredDie, judge, numbered, scored_dice
from rules.scene import Scene
from rules.steps import Asking, Choose, ColouredDie, Option, Roller, Seat, SetNumber, ThrowPool
from rules.throwing import Thrower

SECOND = "second"  # the key of the pool that opposes it
_MAX_EXTRA_DICE = 20
_MAX_ADJUSTMENT = 30


class RollAction:
    def __init__(self, scene: Scene[Any, Any], request: RollRequest) -> None:
        self._scene, self._request, self._rules, self._roll = scene, request, request.rules, request.roll
        self._variant, self._numbers, self._prefix = request.roll.variant, {PUSHED: 0}, request.prefix
        self._pattern = prompts.step_for(scene, request.person, request.prefix + FIRST, "")
        if request.seat is Seat.GM and not request.person:
            self._pattern = replace(self._pattern, who=Seat.GM, prompt="GM:", roller=Roller.EITHER)

    def play(self) -> Asking[Verdict]:
        request = self._request
        is_judged = bool(self._roll.dice and self._variant.outcomes)  # so a variant that is only a total is no option
        variants = [each for each in self._rules.variants.values() if each.outcomes or not is_judged]
        yield from self._ask_variant(variants, inline=not request.title)
        yield from self._ask_numbers()
        expected = yield from self._ask_pool()
        step, bonus_pool, damage_pool = self._first_step(expected)
        thrown: tuple[ColouredDie, ...] = yield step
        added, spare = (
            [each for each in thrown if each.die.sides in pool.shapes] for pool in (bonus_pool, damage_pool)
        )
        first = yield from self._read(step, [each for each in thrown if each not in added + spare], expected)
        variant = self._variant
        unpushed = yield from follow(variant, step, first)
        bonus = yield from self._throw_bonus(added)
        can_pay, price = request.price is not None, request.price or ""
        plan = Plan(self._rules, variant, tuple(self._numbers.items()), ())
        push = offer_push(plan, step, self._prefix, unpushed, price, shows_odds=not request.secret)
        pushed = (yield from push) if can_pay else None
        hand = yield from choose_hand(variant, self._numbers, step, pushed or unpushed)
        second_thrown, second = yield from self._offer_second_pool()
        before = judge(variant, self._numbers, Hand(unpushed), second and Hand(second.dice))
        return Verdict(
            key=step.key,
            rules=self._rules,
            variant=variant,
            numbers={**self._numbers, PUSHED: int(pushed is not None)},
            hand=hand,
            second=second,
            first_throw=FirstThrow((_as_pool(first), _as_pool(second_thrown)), before.outcome, self._roll.bonus),
            person=request.person,
            thrower=self._pattern.who,
            label=request.label,
            title=self._name,
            dial=self._verdict_dial(),
            target_name=request.target_name,
            secret=request.secret,
            bonus=bonus,
            spare=tuple(spare),
            ruling=(yield from self._offer_ruling(variant.against if second and variant.against else variant)),
            may_push=len(proposed_push(variant, hand.dice)) if can_pay and not pushed else 0,
        )

    def _titled(self, title: str) -> str:
        """A later roll of a chain asks the same questions as the first, so they name its thrower."""
        return f"{self._pattern.who}: {title.lower()}" if self._prefix else title

    def _ask_variant(self, variants: Sequence[Variant], *, inline: bool = True) -> Asking[None]:
        if variants:
            labels = {each.name: wording.capitalised(each.name) for each in variants}
            key, title, step = f"{self._prefix}variant", self._titled("Kind of roll"), self._pattern
            name = yield from assume(
                key, title, labels, self._variant.name, inline=inline, who=step.who, whose=step.whose
            )
            self._variant = self._rules.variants[name]

    def _ask_numbers(self) -> Asking[None]:
        pools = self._rules.default.dice.pools
        for name, (low, high, default) in self._rules.numbers.items():
            if name == TARGET and default is None and self._request.for_order:
                continue
            key, value = self._number_key(name), self._roll.numbers.get(name, default)
            title = self._titled(self._number_title(name))
            if value is not None and name not in self._rules.used_numbers:
                self._numbers[name] = value  # it is for a later roll of the chain
            elif value is not None and name in self._request.adjusted:
                change = yield from assume_number(key, f"{title} +/-", -_MAX_ADJUSTMENT, _MAX_ADJUSTMENT)
                self._numbers[name] = value + change
            else:
                unset = low - 1 if default is None and not self._request.needs_outcome else None
                answer = yield SetNumber(
                    key=key,
                    title=title,
                    low=min(low if unset is None else unset, low if value is None else value),
                    high=max(high, high if value is None else value),
                    assumed=unset if value is None else value,
                    unset=unset if value is None or value >= low else None,
                    start=min(high, max(low, sum(pools[0]) // 2 if pools else low)),
                )
                if answer != unset or answer == value:
                    self._numbers[name] = answer

    def _number_key(self, name: str) -> str:
        """A change has another key than a number, so that neither can be taken for the other."""
        is_known = name in {**self._rules.default_numbers, **self._roll.numbers}
        return self._prefix + name + "/change" * (is_known and name in self._request.adjusted)

    def _number_title(self, name: str) -> str:
        """In an attack, "Target" is whoever is attacked."""
        title = wording.capitalised(self._request.target_name if name == TARGET else name)
        return "To hit" if title.casefold() == TARGET and self._request.victim else title

    def _ask_pool(self) -> Asking[tuple[PoolDie, ...]]:
        """The dice that are expected, if that is known."""
        variant, written = self._variant, self._roll.dice
        if written and (variant is self._roll.variant or variant.dice.allows(_main_sides(written))):
            return (
                yield from self._ask_extra_dice(
                    written if variant is self._roll.variant else dice_for(variant, written)
                )
            )
        if len(variant.pools) > 1:
            pools = {pool_name(pool): pool for pool in variant.pools}
            nearest = pool_name(die.sides for die in dice_for(variant, written)) if written else ""
            labels = {"": "As thrown", **{name: name for name in pools}}
            chosen = yield from assume(f"{self._prefix}pool", self._titled("Dice"), labels, nearest)
            return pool_dice(variant, pools[chosen]) if chosen else ()
        return pool_dice(variant, variant.pools[0]) if variant.pools else ()

    def _ask_extra_dice(self, dice: tuple[PoolDie, ...]) -> Asking[tuple[PoolDie, ...]]:
        """An open pool of one shape may be given more dice, or fewer."""
        choice = self._variant.dice
        if choice.pools or len(choice.shapes) > 1 or choice.shapes == (100,):
            return dice
        main = [die for die in dice if die.group == MAIN]
        others = tuple(die for die in dice if die.group != MAIN)
        empty = [each for each in self._rules.variants.values() if each.written == f"0d{choice.shapes[0]}"]
        fewest = 0 if (empty and empty[0].pools) or len(others) > len(self._variant.fixed_extras) else 1
        most = min(_MAX_EXTRA_DICE, MAX_DICE - len(dice))
        change = yield from assume_number(f"{self._prefix}{DICE}", self._titled("+/- dice"), fewest - len(main), most)
        if not len(main) + change and empty and empty[0].pools:
            self._variant = empty[0]
            return pool_dice(self._variant, self._variant.pools[0])
        return (PoolDie(choice.shapes[0], MAIN),) * (len(main) + change) + others

    def _first_step(self, expected: tuple[PoolDie, ...]) -> tuple[ThrowPool, Pool, Pool]:
        """The step, and the bonus and damage dice that may be thrown with it."""
        request, variant, named = self._request, self._variant, bool(self._roll.dice and expected)
        sides = tuple(sorted(die.sides for die in expected))
        pools, shapes = prompts.accepted_pools(request, variant, sides)
        bonus, damage = prompts.companions(pools, self._roll.bonus, request.damage)
        ways = [pool.shapes + bonus.shapes + beside for pool in pools for beside in dict.fromkeys(((), damage.shapes))]
        pools = [Pool.of(way) for way in ways if len(way) <= MAX_DICE]
        plan = Plan(self._rules, variant, tuple(self._numbers.items()), expected, self._roll.bonus)
        text = "+".join(filter(None, (prompts.pool_text(variant, sides), str(bonus))))
        text += f" & {damage}" * bool(damage and MODIFIER not in request.secret)
        step = replace(
            self._pattern,
            title=request.title or self._name,
            pool=pools[0] if pools else None,
            alternatives=tuple(pools[1:]),
            shapes=shapes,
            face_names=variant.face_names,
            default_shape=variant.dice.shapes[0] if len(variant.dice.shapes) == 1 else 6 if 6 in shapes else shapes[0],
            prompt=f"{self._pattern.prompt if named else 'Throw'} {text}".strip(),
            lines=prompts.settings_line(request, plan),
            odds=request.odds(plan) if expected and not request.secret else None,
            roller=self._pattern.roller if expected and pools else Roller.HAND,
            dial=request.dial or self._dial(TARGET, MODIFIER, *[DICE] * named, *self._rules.numbers),
            exact=bool(pools and variant.whole.pools and not self._roll.dice) or bool(pools and request.has_effects),
            aside=request.for_order,
            colours=prompts.colours(variant, expected),
            free_choice=not expected,
            coloured=True,
        )
        return step, bonus, damage

    def _dial(self, *names: str) -> str:
        asked = {*self._variant.names, DICE} - ({TARGET} if self._request.for_order else set())
        return next((self._number_key(name) for name in names if name in asked), "")

    def _verdict_dial(self) -> str:
        """What it changes must not depend on the number that it changes, or UP would change its meaning."""
        if self._variant.keeps_set or self._variant.picks:
            return ""  # UP and DOWN step through the choices
        lacks_target = self._request.label and TARGET not in {**self._rules.default_numbers, **self._roll.numbers}
        return self._request.dial or (self._dial(TARGET, MODIFIER) if lacks_target else self._dial(MODIFIER, TARGET))

    def _read(self, step: ThrowPool, thrown: Sequence[ColouredDie], expected: Sequence[PoolDie]) -> Asking[Dice]:
        """The dice in their groups. They may turn out to be another variant's."""
        if (
            Pool(d10=2) in step.alternatives
            and step.pool
            and step.pool.d100
            and [d.sides for d, _ in thrown] == [10, 10]
        ):
            made = yield from Thrower(self._scene, step).two_digits(step.key, 100, thrown)
            thrown = [ColouredDie(die) for die in percentile_dice(made.value)]
        sides = [die.sides for die in scored_dice(thrown)]
        if not self._variant.fits(sides):
            variants = self._rules.variants.values()
            yield from self._ask_variant([each for each in variants if each.found_when_thrown and each.fits(sides)])
        variant = self._variant
        dice = scored_dice(thrown, shares_units=variant.shares_units)
        dice = yield from sort_dice(self._scene, step, variant, dice, {die.group for die in expected})
        return tuple(numbered(variant, die) for die in dice)

    def _throw_bonus(self, thrown: Sequence[ColouredDie]) -> Asking[Rolled | None]:
        if not (bonus := self._roll.bonus):
            return None
        step = replace(self._pattern, key=f"{self._prefix}bonus", title=self._name, lines=("Added to the roll",))
        rolled = yield from Thrower(self._scene, step, thrown).roll(bonus)
        self._numbers[MODIFIER] += rolled.total
        return rolled

    def _offer_second_pool(self) -> Asking[tuple[Dice, Hand | None]]:
        """Its dice as first thrown, and as they end."""
        variant = self._variant
        if not variant.against or self._request.for_order:
            return (), None
        options = (Option("no", "No second pool"), Option("yes", "Against a second pool"))
        answer = yield Choose(
            key=f"{self._prefix}against",
            title="Second pool",
            options=options,
            assumed="no",
            inline=True,
            on_throw="yes",
        )
        if answer == "no":
            return (), None
        pools = [variant.to_throw(pool) for pool in variant.whole.pools]
        step = ThrowPool(
            key=self._prefix + SECOND,
            title=self._name,
            pool=pools[0] if pools else None,
            alternatives=tuple(pools[1:]),
            shapes=prompts.real_shapes(variant.whole.shapes),
            face_names=variant.face_names,
            default_shape=variant.whole.shapes[0],
            prompt="GM: throw",
            roller=Roller.EITHER if len(pools) == 1 else Roller.HAND,
            exact=bool(pools),
            coloured=True,
        )
        dice = scored_dice((yield step), shares_units=variant.shares_units)
        thrown = tuple(numbered(variant, die) for die in (yield from sort_dice(self._scene, step, variant, dice)))
        return thrown, (
            yield from choose_hand(variant, self._numbers, step, (yield from follow(variant, step, thrown)))
        )

    def _offer_ruling(self, variant: Variant) -> Asking[str]:
        if not self._request.has_effects:
            return ""
        labels = {"": "As thrown", **{name: wording.capitalised(name) for name in variant.outcome_names}}
        return (yield from assume(f"{self._prefix}ruling", self._titled("Overrule"), labels))

    @property
    def _name(self) -> str:
        name, label = self._variant.name, self._request.label
        if self._variant is self._rules.default or name.casefold() in label.casefold():
            return label or "Quick roll"
        return f"{label}, {name}" if label else wording.capitalised(name)


def _main_sides(dice: Sequence[PoolDie]) -> list[int]:
    return [die.sides for die in dice if die.group == MAIN]


def _as_pool(dice: Sequence[ScoredDie]) -> tuple[PoolDie, ...]:
    return tuple(PoolDie(die.sides, die.group) for die in dice)
