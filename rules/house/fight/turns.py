"""The fighting part of a house game: who is up, and what a turn is."""

from dataclasses import dataclass, replace
from typing import Any

from rules import game as roster
from rules.asking import assume
from rules.fight import conditions, order
from rules.fight.rounds import Fighting
from rules.house import wording
from rules.house.definition import SAVE, Definition
from rules.house.effects import ATTACKS, DEAD, DOWN, MAX_ATTACKS_A_TURN, FightRules
from rules.house.fight import initiative
from rules.house.fight.attacks import AttackAction
from rules.house.formulas import TARGET, holds
from rules.house.play.chain import Chain
from rules.house.play.context import Context, weapons_of
from rules.house.play.figures import Figures, HousePerson, HouseScene
from rules.house.play.verdict import Verdict
from rules.house.rolls.named import Aim, parse_attack, rules_named
from rules.house.rolls.preparing import roll_from, sheet_text
from rules.house.sheets import HouseSheet
from rules.offers import announce
from rules.party import spelt_as
from rules.scene import FighterState, Note, asks
from rules.simple import NoRulings
from rules.steps import Asking, Outcome

_END, _DELAY = "/end", "/delay"


@dataclass(frozen=True)
class TurnSoFar(Note):
    KEY = "fight/turn"
    round: int = 0  # in which it began
    attacks: int = 0


@dataclass(frozen=True)
class LastAction(Note):
    """The cursor starts on these people when the GM gives a condition."""

    KEY = "fight/last"
    actor: str = ""
    victim: str = ""


class HouseFight(Fighting[HouseSheet, NoRulings]):
    def __init__(self, game: Definition, rules: FightRules) -> None:
        self.game, self.rules = game, rules

    def fallen(self, scene: HouseScene, person: HousePerson) -> str:
        """A character who is down still has turns while a `while down` rule applies."""
        values = Figures(self.game, scene, person).values
        if not values[DOWN]:
            return ""
        if values[DEAD]:
            return roster.DEAD
        return "" if not person.npc and any(holds(when, values) for _, when in self.rules.while_down) else DOWN

    def rank(self, scene: HouseScene, person: HousePerson) -> tuple[Any, ...]:
        return (order.place_of(scene, person),)

    def settle_order(self, scene: HouseScene) -> Asking[None]:
        return initiative.settle(self.game, self.rules, scene)

    def targets(self, scene: HouseScene) -> list[HousePerson]:
        """All who can be attacked or healed."""
        fighters = set(scene.fighters)
        here = [each for each in scene.present if not scene.round or each in fighters]
        alive = (each for each in here if not Figures(self.game, scene, each).is_dead)
        return [each for each in alive if not scene.read(FighterState, each).left]

    def advance_round(self, scene: HouseScene) -> None:
        chain = Chain(self.game, scene)
        for person in scene.present:
            chain.settle(person)
        if not scene.round:
            return
        super().advance_round(scene)
        acting = None if self.is_over(scene) else self.to_act(scene)[0]
        # Someone who gets up must not take a turn that has passed.
        for key in order.ids(scene)[: order.place_of(scene, acting)] if acting else ():
            passed = scene.find(key)
            if passed and not scene.read(FighterState, passed).done and not scene.is_hidden(passed):
                scene.write(FighterState, passed, done=True)
        conditions.expire(scene, acting)

    def on_end(self, scene: HouseScene) -> str:
        conditions.end_timed(scene)
        chain = Chain(self.game, scene)
        for person in scene.present:
            chain.run_at_once(self.rules.fight_ends, person)
        return ""

    def turn(self, scene: HouseScene, actor: HousePerson) -> Asking[Outcome]:
        chain, in_round = Chain(self.game, scene), scene.round
        if scene.read(TurnSoFar, actor).round != in_round:
            scene.write(TurnSoFar, actor, round=in_round, attacks=0)
            yield from chain.run(self.rules.turn_starts, Context(actor))
        outcome, told = yield from self._act(chain, actor)
        if scene.read(FighterState, actor).done and not chain.figures(actor).is_dead:
            yield from chain.run(self.rules.turn_ends, Context(actor))
            yield from self._save_against_conditions(chain, actor)
        for person in scene.present:
            if chain.figures(person).conditions:
                chain.report.watch(person)
        self.advance_round(scene)  # now, so that the verdict can say which conditions end
        outcome = chain.report.complete(outcome, told)
        kind = "turn" if outcome.kind == "pass" and outcome.why else outcome.kind
        return replace(outcome, kind=kind, record={**outcome.record, "round": in_round})

    def _act(self, chain: Chain, actor: HousePerson) -> Asking[tuple[Outcome, list[Verdict]]]:
        """The outcome, and the rolls that it tells of."""
        scene, figures = chain.scene, chain.figures(actor)
        if figures.is_down:
            earlier = len(chain.report.rolls)
            yield from chain.run(() if self.fallen(scene, actor) else self.rules.while_down, Context(actor))
            chain.settle(actor)
            told = chain.report.rolls[earlier : earlier + 1]
            return told[0].outcome() if told else _no_attack(actor, "DOWN", "is down"), told
        if holds(self.rules.loses_turn, figures.values):
            return _no_attack(actor, "TURN LOST", "loses the turn"), []
        made, later = scene.read(TurnSoFar, actor).attacks, self.to_act(scene)
        deed = yield from self._ask_deed(scene, actor, made, can_delay=bool(later) and not made)
        if deed == _END:
            return _no_attack(actor, "END TURN?", "ends the turn"), []
        if deed == _DELAY:
            scene.write(FighterState, actor, done=False)
            return (yield from order.delay(scene, actor, later)), []
        action = AttackAction(chain, actor, deed, self.targets(scene), made)
        outcome = yield from action.play()
        scene.write(LastAction, actor=actor.id, victim=action.victims[0].id if action.victims else "")
        scene.write(TurnSoFar, actor, attacks=made + 1)
        goes_on = parse_attack(self.game, actor.sheet.attacks[deed]).aim is Aim.ROLL and not figures.is_down
        if goes_on and made + 1 < self._attacks_a_turn(figures) and not self.is_over(scene):
            scene.write(FighterState, actor, done=False)
        return outcome, action.told

    def _attacks_a_turn(self, figures: Figures) -> int:
        assert figures.person
        count = len(figures.person.sheet.multiattack) or figures.values.get(ATTACKS) or self.rules.attacks
        return min(count, MAX_ATTACKS_A_TURN)

    def _ask_deed(self, scene: HouseScene, actor: HousePerson, made: int, *, can_delay: bool) -> Asking[str]:
        attacks, routine = actor.sheet.attacks, actor.sheet.multiattack
        planned = [spelt_as(name, attacks) or "" for name in routine[made : made + 1]]
        likely = (*planned, *weapons_of(self.game, scene, actor), *attacks, _END)
        labels = {name: name for name in attacks} | {_END: "End the turn"} | ({_DELAY: "Delay"} if can_delay else {})
        if made:  # a turn with attacks to spare is often cut short
            labels = {_END: labels[_END], **labels}
        title = f"{actor.short}'s action"
        return (yield from assume("deed", title, labels, likely[0], inline=True, sticky=True, **asks(actor)))

    def _save_against_conditions(self, chain: Chain, person: HousePerson) -> Asking[None]:
        for condition in chain.figures(person).conditions:
            moment, name, target = condition.ending
            if moment == "save":
                rules = rules_named(self.game, name) or self.game.rolls.get(SAVE, self.game)
                roll = roll_from(rules, sheet_text(person.sheet.rolls, name))
                roll = roll._replace(numbers={**roll.numbers, TARGET: target})
                title = f"{person.short} v {condition.name}"
                verdict = yield from chain.throw(rules, roll, Context(person), wording.capitalised(name), title)
                if verdict.success:
                    chain.report.watch(person)
                    conditions.remove(chain.scene, person, condition.name)


def _no_attack(actor: HousePerson, headline: str, words: str) -> Outcome:
    outcome = announce("pass", f"{actor.short}'s turn", headline, f"{actor.name} {words}")
    return replace(outcome, lines=(), ignores_dice=True)
