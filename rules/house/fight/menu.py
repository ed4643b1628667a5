"""What the GM can do between turns: conditions, damage and healing by hand, and attacks out of turn."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

from rules.asking import choose, choose_several, number
from rules.fight import conditions, order
from rules.fight.conditions import Ending
from rules.house.definition import SAVE
from rules.house.fight.attacks import AttackAction
from rules.house.fight.turns import HouseFight, LastAction
from rules.house.formulas import TARGET
from rules.house.play.chain import Chain
from rules.house.play.figures import HousePerson, HouseScene, offered_conditions
from rules.house.play.report import Blow
from rules.offers import Offer, announce
from rules.privacy import conceal
from rules.scene import asks, names
from rules.steps import Asking, Choose, Option, Outcome

_MAX_AMOUNT, _DEFAULT_AMOUNT = 999, 5
_MAX_ROUNDS = 100
_DEFAULT_SAVE = 13
_MOMENTS: tuple[Literal["start", "end"], ...] = ("start", "end")
_SAVE, _ROUNDS, _NOW = "/save", "/rounds", "/now"


class FightMenu:
    def __init__(self, fight: HouseFight, scene: HouseScene) -> None:
        self._fight, self._scene, self._game = fight, scene, fight.game
        self._people = fight.targets(scene)

    def offers(self) -> list[Offer]:
        scene, people, offers = self._scene, self._people, []
        if people and self._game.sheet.conditions:
            offers.append(Offer("condition", "Condition", partial(self._condition, people), rare=not scene.round))
            offers += [Offer(f"condition/{who.id}", "", partial(self._condition, [who])) for who in people]
        if tracked := [who for who in people if who.sheet.tracks]:
            offers.append(Offer("damage", "Damage", partial(self._by_hand, tracked, heals=False), rare=not scene.round))
            if self._fight.rules.healing:
                offers.append(
                    Offer("healing", "Healing", partial(self._by_hand, tracked, heals=True), rare=not scene.round)
                )
        if armed := [who for who in people if who.sheet.attacks]:
            label = "Out of turn" if scene.round else "Attack or spell"
            offers.append(Offer("attack", label, partial(self._out_of_turn, armed), rare=not scene.round))
        if scene.round and (in_order := self._fight.in_play(scene))[1:]:
            offers.append(Offer("order", "Change the order", partial(order.change, scene, in_order)))
        return offers

    def _out_of_turn(self, armed: Sequence[HousePerson]) -> Asking[Outcome]:
        scene, chain = self._scene, Chain(self._game, self._scene)
        actor = yield from scene.pick("who", "Who acts?", armed)
        name = yield from choose("deed", f"{actor.short} uses", list(actor.sheet.attacks), **asks(actor))
        action = AttackAction(chain, actor, name, self._people)
        return chain.report.complete((yield from action.play()), action.told)

    def _by_hand(self, people: Sequence[HousePerson], *, heals: bool) -> Asking[Outcome]:
        """For a trap, a fall or a potion. The game's rules for damage and healing apply."""
        scene, chain, word = self._scene, Chain(self._game, self._scene), "healing" if heals else "damage"
        title, labels = word.capitalize(), names(people) | ({"": "Several"} if people[1:] else {})
        keys = [(yield from choose("who", f"{title}: to whom?", labels, start=scene.read(LastAction).victim))]
        if keys == [""]:
            keys = yield from choose_several("several", f"{title}: to whom?", names(people))
        chosen = [scene.person(key) for key in keys]
        amount = yield from number("amount", f"Points of {word}", 1, _MAX_AMOUNT, _DEFAULT_AMOUNT)
        for person in chosen:
            yield from chain.heal(person, amount) if heals else chain.hurt(Blow(None, person, amount, amount))
        summary = f"{amount} {word} to {', '.join(each.name for each in chosen) or 'nobody'}"
        outcome = announce(
            "heal" if heals else word, title, f"{amount} {word.upper()}", summary, people=keys, **{word: amount}
        )
        return chain.report.complete(replace(outcome, lines=(f"To {', '.join(each.short for each in chosen)}",)))

    def _condition(self, people: Sequence[HousePerson]) -> Asking[Outcome]:
        scene = self._scene
        person = yield from scene.pick("who", "Condition: on whom?", people, start=scene.read(LastAction).victim)
        offered = {str(each): each for each in offered_conditions(self._game)}
        is_secret = scene.is_secret(person)  # so the lists must not show what they have
        held = {} if is_secret else {str(each): each for each in conditions.conditions_of(scene, person)}
        options = tuple(
            Option(text, f"End {text}" if text in held else text, confirms=text in held or not scene.round)
            for text in {**offered, **held}
        )
        text = yield Choose(key="condition", title=f"{person.short} is", options=options)
        condition = held.get(text) or offered[text]
        ending, words = (None, "") if text in held else (yield from self._ask_ending(person, text))
        if ending is None:
            conditions.remove(scene, person, condition.name)
            headline, summary = "ENDS", f"{person.name} is no longer {condition.name}"
        else:
            conditions.give(scene, person, condition._replace(ending=ending))
            headline, summary = text.upper(), f"{person.name} is {text}{f' until {words}' * bool(words)}"
        outcome = announce("condition", person.short, headline, summary, who=person.id, condition=condition.name)
        return conceal(outcome) if is_secret else outcome

    def _endings(self, bearer: HousePerson) -> dict[str, tuple[str, str, Ending]]:
        """By id: the label, the words for the record, and the ending. The likeliest are at the two ends of the list."""
        scene, to_act = self._scene, self._fight.to_act(self._scene)
        standing, source = self._fight.in_play(scene), scene.find(scene.read(LastAction).actor)

        def turn_of(person: HousePerson) -> dict[str, tuple[str, str, Ending]]:
            which = "next turn" if person in to_act[:1] else "turn"
            return {
                f"{moment}/{person.id}": (
                    f"{person.short}'s {which} {moment}s",
                    f"the {moment} of {person.name}'s next turn",
                    conditions.ending_at(scene, moment, person, to_act),
                )
                for moment in _MOMENTS
            }

        endings = {"": ("The GM says", "", Ending())} | (turn_of(source) if source and source is not bearer else {})
        for acting in to_act[:1]:
            words = f"the end of {acting.name}'s turn"
            endings["this turn"] = (f"{acting.short}'s turn ends", words, Ending("end", acting.id, scene.round))
            endings |= {f"rounds/{count}": self._after_rounds(count) for count in (1, 2, 3, 10)}
        for person in standing:
            endings |= turn_of(person) if person is not bearer else {}
        endings |= {_ROUNDS: ("More rounds pass", "", Ending())} if to_act else {}
        endings |= {_SAVE: ("A save succeeds", "", Ending())} if self._can_save() else {}
        return endings | turn_of(bearer)

    def _after_rounds(self, count: int) -> tuple[str, str, Ending]:
        words = f"{count} rounds pass" if count > 1 else "1 round passes"
        return words, words, Ending("start", self._fight.to_act(self._scene)[0].id, self._scene.round + count)

    def _can_save(self) -> bool:
        rules = self._game.rolls.get(SAVE, self._game)
        return bool(rules.failures) and TARGET in rules.numbers

    def _ask_ending(self, bearer: HousePerson, text: str) -> Asking[tuple[Ending | None, str]]:
        """None if it ends now."""
        if not self._scene.round:
            return Ending(), ""
        endings = self._endings(bearer) | (
            {_NOW: ("It ends now", "", Ending())} if self._scene.is_secret(bearer) else {}
        )
        options = tuple(
            Option(key, label, confirms=key not in (_SAVE, _ROUNDS)) for key, (label, _, _) in endings.items()
        )
        key = yield Choose(key="until", title=f"{text} until", options=options)
        if key == _NOW:
            return None, ""
        if key == _SAVE:
            return (yield from self._ask_save(bearer))
        if key == _ROUNDS:
            _, words, ending = self._after_rounds((yield from number("rounds", "Rounds", 1, _MAX_ROUNDS, 5)))
        else:
            _, words, ending = endings[key]
        return ending, words

    def _ask_save(self, bearer: HousePerson) -> Asking[tuple[Ending, str]]:
        """It is thrown at the end of each of the bearer's turns."""
        rolls = [] if self._scene.is_secret(bearer) else list(bearer.sheet.rolls)
        known = (name for person in self._people for name in person.sheet.rolls if not self._scene.is_secret(person))
        saves = list(dict.fromkeys(name for name in (*rolls, *known) if name.casefold().endswith(SAVE)))
        name = yield from choose("save", "Which save?", saves or rolls or [SAVE])
        low, high, default = self._game.rolls.get(SAVE, self._game).numbers[TARGET]
        target = yield from number(
            "target", "Target of the save", low, high, _DEFAULT_SAVE if default is None else default
        )
        return Ending("save", name, target), f"a {name} of {target}"
