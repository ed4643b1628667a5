"""Plays a roll and all that follows from it, as one action: further rolls, damage, and changes to sheets."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from rules.asking import assume, assume_number
from rules.dice.expression import Expression
from rules.dice.scoring import Rolled
from rules.house import wording
from rules.house.definition import DAMAGE, Definition
from rules.house.effects import (
    AN_ATTACK,
    CRITICAL,
    HEALING,
    STAKE,
    SUCCEEDED,
    THEIR,
    Become,
    Change,
    Deal,
    NextRoll,
    Rule,
)
from rules.house.formulas import PUSHED, Formula, UnsetError, Values, evaluate, holds
from rules.house.play import prompts
from rules.house.play.action import RollAction
from rules.house.play.context import Context, request_for, text_for, weapons_of
from rules.house.play.figures import Figures, HousePerson, HouseScene
from rules.house.play.report import Blow, Report
from rules.house.play.verdict import Verdict
from rules.house.rolls.links import Defences, damage_roll, next_roll, previous
from rules.house.rolls.named import parse_attack
from rules.house.rolls.parsing import SheetRoll
from rules.scene import FighterState, asks
from rules.steps import Asking, ColouredDie
from rules.throwing import Thrower

_MAX_ROLLS = 300  # in one action; a file's rules could otherwise ask for millions
_MAX_ADJUSTMENT = 99


class Chain:
    """`dial` is the key of the step that UP and DOWN change throughout, if it is not each roll's own number."""

    def __init__(self, game: Definition, scene: HouseScene) -> None:
        self.game, self.scene, self.report, self.dial = game, scene, Report(game, scene), ""
        self._keys = Counter[str]()
        self._spare: tuple[ColouredDie, ...] = ()
        self._thrown: dict[tuple[str, Expression], Rolled] = {}

    def figures(self, person: HousePerson | None) -> Figures:
        return Figures(self.game, self.scene, person)

    def _key(self, name: str, person: HousePerson | None) -> str:
        """It names the roll and the thrower, so that dice stay with them when an earlier answer changes."""
        self._keys[key := f"{name}/{person.id if person else ''}"] += 1
        return key if self._keys[key] == 1 else f"{key}/{self._keys[key]}"

    def roll(
        self,
        rules: Definition,
        roll: SheetRoll,
        context: Context,
        label: str,
        title: str = "",
        *,
        is_first: bool = False,
    ) -> Asking[Verdict]:
        """Ask for the roll, and run the rules after it."""
        verdict = yield from self.throw(rules, roll, context, label, title, is_first=is_first)
        stake = roll.stake
        if rules.stakes and not stake:
            stakes = {str(each): each for each in rules.stakes}
            stake = stakes[(yield from assume(f"{verdict.key}/stake", "Stake", stakes.keys(), inline=True))]
        earlier = {name: value for name, value in context.results.items() if str(name).startswith(THEIR)}
        yield from self.run(rules.after, context._replace(results={**earlier, **verdict.values}, stake=stake))
        return verdict

    def throw(
        self,
        rules: Definition,
        roll: SheetRoll,
        context: Context,
        label: str,
        title: str = "",
        *,
        is_first: bool = False,
    ) -> Asking[Verdict]:
        prefix = "" if is_first else f"{self._key(rules.key, context.own)}/"
        request = request_for(self.game, self.scene, context, rules, roll, prefix)
        verdict = yield from RollAction(self.scene, request._replace(label=label, title=title, dial=self.dial)).play()
        self._spare = verdict.spare if is_first else self._spare
        self.report.rolls.append(verdict)
        if (price := verdict.variant.price) and verdict.numbers[PUSHED]:
            self._set(context.own, price.track, self.figures(context.own).values[price.track] - price.amount)
        return verdict

    def run(self, rules: Sequence[Rule], context: Context) -> Asking[None]:
        for effect, when in rules:
            if not holds(when, context.values(self.game, self.scene)):
                continue
            if isinstance(effect, Change):
                yield from self._change(effect, context)
            elif isinstance(effect, Become):
                person, key = _whose(effect.place, context)
                self._set(person, key, self.figures(person).values.get(key) or 1)
            elif isinstance(effect, NextRoll) and len(self.report.rolls) < _MAX_ROLLS:
                yield from self._next_roll(effect, context)
            elif isinstance(effect, Deal):
                yield from self.deal(effect, context.swapped() if effect.theirs else context)

    def run_at_once(self, rules: Sequence[Rule], person: HousePerson) -> None:
        """For the places in a file where a rule may neither roll nor throw."""
        steps = list(self.run(rules, Context(person)))
        assert not steps

    def settle(self, person: HousePerson) -> None:
        if self.game.fight and not self.figures(person).is_settled:
            self.run_at_once(self.game.fight.always, person)

    def _set(self, person: HousePerson | None, key: str, level: int) -> None:
        self.report.watch(person)
        self.figures(person).set(key, level)

    def _change(self, change: Change, context: Context) -> Asking[None]:
        places = [_whose(place, context) for place in change.places]
        places = [(person, key) for person, key in places if key in self.figures(person).values]
        if not places or (amount := (yield from self._amount(change.amount, context, *places[0]))) is None:
            return
        for person, key in places:
            level = self.figures(person).values[key]
            self._set(person, key, level + change.sign * amount if change.sign else amount)
            amount -= abs(self.figures(person).values[key] - level)

    def _amount(
        self, amount: "Formula | Expression", context: Context, person: HousePerson | None, key: str
    ) -> Asking[int | None]:
        """None if it needs a figure that the sheet lacks."""
        if amount == STAKE and context.stake:
            amount = context.stake[not context.results[SUCCEEDED]]
        if isinstance(amount, Expression):
            step = prompts.step_for(self.scene, person, self._key(f"amount/{key}", person), wording.capitalised(key))
            return (yield from Thrower(self.scene, replace(step, aside=True)).roll(amount)).total
        try:
            return evaluate(amount, context.values(self.game, self.scene))
        except UnsetError:
            return None

    def _next_roll(self, link: NextRoll, context: Context) -> Asking[None]:
        values = context.values(self.game, self.scene)
        context = (context.swapped() if link.theirs else context)._replace(results=previous(values))
        person, name, dial = context.own, link.names[0], self.dial
        if person and self.figures(person).is_dead:
            return
        if link.names[1:]:
            name = yield from self._choose_roll(link.names, person, "Defence" if link.theirs else "Next roll")
        rules = self.game.rolls[name]
        if person and rules.uses.casefold() == AN_ATTACK and (armed := weapons_of(self.game, self.scene, person)):
            weapon = yield from assume(self._key("weapon", person), f"{person.short}'s weapon", armed, **asks(person))
            attack = parse_attack(self.game, person.sheet.attacks[weapon])
            text, context = attack.roll, context._replace(damage=(attack.damage, context.damage[1]))
        else:
            text = text_for(self.game, self.scene, person, rules) if person else ""
        if roll := next_roll(rules, link, values, text):
            label = wording.capitalised(rules.name)
            if not (yield from assume(self._key(f"skip/{name}", person), label, {"": "Roll it", "skip": "Skip it"})):
                self.report.handed_on += [len(self.report.rolls)] * (link.dice is not None)
                yield from self.roll(rules, roll, context, label)
        self.dial = dial

    def _choose_roll(self, names: Sequence[str], person: HousePerson | None, title: str) -> Asking[str]:
        """UP and DOWN change it while the tray waits for its dice."""
        labels = {name: wording.capitalised(self.game.rolls[name].name) for name in names}
        self.dial = self._key("which", person)
        if not person:
            return (yield from assume(self.dial, title, labels, inline=True))
        last = self.scene.read(FighterState, person).defence
        name = yield from assume(self.dial, title, labels, last, inline=True, **asks(person))
        if self.scene.round:
            self.scene.write(FighterState, person, defence=name)
        return name

    def throw_amount(
        self, person: HousePerson | None, roll: Expression, title: str, name: str = DAMAGE
    ) -> Asking[Rolled]:
        """Damage or healing. It is thrown once for all its targets."""
        if (known := (person.id if person else "", roll)) not in self._thrown:
            step = prompts.step_for(self.scene, person, self._key(name, person), title, self.dial)
            is_secret = person and self.scene.is_secret(person)
            line = wording.capitalised(name) + ("" if is_secret else f" {wording.without_types(roll)}")
            step = replace(step, lines=(line,), aside=True)
            spare, self._spare = self._spare, ()
            self._thrown[known] = yield from Thrower(self.scene, step, spare).roll(roll)
        return self._thrown[known]

    def deal(self, deal: Deal, context: Context) -> Asking[None]:
        attacker, victim, written = context.own, context.other, context.damage[0]
        if not written:
            self.report.blows += [Blow(attacker, victim)] if victim else []
            return
        is_critical = self.report.is_critical(attacker)
        verb = "crits" if is_critical else "hits"
        title = f"{attacker.short} {verb} {victim.short}" if attacker and victim else "Damage"
        rolled = yield from self.throw_amount(attacker, damage_roll(deal, written), title)
        amount = (Defences.of(victim.sheet) if victim else Defences()).damage_taken(rolled.by_label, deal.halves)
        key, title = self._key("adjust", victim), f"{victim.short}: damage +/-" if victim else "Damage +/-"
        change = yield from assume_number(key, title, -_MAX_ADJUSTMENT, _MAX_ADJUSTMENT)
        plain = Defences().damage_taken(rolled.by_label, deal.halves)
        blow = Blow(attacker, victim, max(0, amount + change), max(0, plain + change), rolled)
        yield from self.hurt(blow, is_critical=is_critical)

    def hurt(self, blow: Blow, *, is_critical: bool = False) -> Asking[None]:
        self.report.blows.append(blow)
        if self.game.fight and blow.victim and blow.damage:
            given: Values = {DAMAGE: blow.damage, CRITICAL: int(is_critical)}
            yield from self.run(self.game.fight.damage, Context(blow.victim, blow.attacker, given))
            self.settle(blow.victim)

    def heal(self, person: HousePerson, amount: int, track: str = "") -> Asking[None]:
        """As the game's rules say, or else straight to the track that is named."""
        figures = self.figures(person)
        if named := figures.tracks.get(track):
            level = figures.values[track]
            self._set(person, track, level + amount if named.stacks else max(level, amount))
        elif self.game.fight and amount > 0:
            yield from self.run(self.game.fight.healing, Context(person, given={HEALING: amount}))
        self.settle(person)


def _whose(place: str, context: Context) -> tuple[HousePerson | None, str]:
    return (context.other if place.startswith(THEIR) else context.own), place.removeprefix(THEIR)
