"""What all the games share: rounds and turns, coming and going, and changing a sheet.

A game fills in the abstract methods, and overrides the others where its rules differ.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, Generic, NamedTuple

from rules import muster
from rules.asking import choose
from rules.charts import ChartKind
from rules.dice import Die, Pool, RulesError
from rules.game import Card, Group, Level
from rules.party import Party, S
from rules.roster import Control, ask_level, set_level, settable
from rules.scene import Customs, Fight, Note, Person, R, Scene, Standing
from rules.steps import Asking, Notes, Option, Outcome, ThrowPool

_WAYS_OUT = {"fled": "Fled", "surrendered": "Surrendered", "beaten": "Out of action"}


class Offer(NamedTuple):
    """An action. Its id is stored while it is in progress."""

    id: str
    label: str
    play: Callable[[], Asking[Outcome]]


def announce(kind: str, title: str, headline: str, summary: str, **record: Any) -> Outcome:
    """An outcome with nothing to show but its summary."""
    return Outcome(
        kind=kind,
        title=title,
        headline=headline,
        lines=(summary,),
        summary=summary,
        record=record,
        success=record.get("success"),
    )


def at_once(decide: Callable[[], Outcome]) -> Callable[[], Asking[Outcome]]:
    """An action with no questions."""

    def play() -> Asking[Outcome]:
        yield from ()
        return decide()

    return play


def plain_roll() -> Asking[Outcome]:
    """For a game with no test outside a fight: any dice, added up and put on record."""
    dice = yield ThrowPool(
        key="roll", title="Roll", who="Player", prompt="Throw", lines=("Hold OK for the menu",), usual=6
    )
    total = sum(die.value for die in dice)
    return replace(
        announce("roll", "Roll", str(total), f"Rolled {total} on {Pool.of(die.sides for die in dice)}", total=total),
        can_wait=True,
    )


class BaseGame(ABC, Generic[S, R]):
    name: ClassVar[str]
    about: ClassVar[str]
    sheet_kind: ClassVar[type[Any]]
    rulings_kind: ClassVar[type[Any]]
    hurts: ClassVar[type[Note]]  # what healing in full strikes out
    charts: ClassVar[Mapping[str, ChartKind]] = {}

    def __init__(self, party: Party[S], rulings: R) -> None:
        self._party, self._rulings = party, rulings

    @abstractmethod
    def quick_roll(self, scene: Scene[S, R]) -> Asking[Outcome]:
        """What the tray waits in outside a fight. It must work with no party."""

    @abstractmethod
    def offers(self, scene: Scene[S, R]) -> list[Offer]:
        """The game's own part of the menu."""

    @abstractmethod
    def rank(self, scene: Scene[S, R], person: Person[S]) -> tuple[Any, ...]:
        """The lowest acts first."""

    @abstractmethod
    def turn(self, scene: Scene[S, R], actor: Person[S]) -> Asking[Outcome]:
        """The actor is already marked done."""

    @abstractmethod
    def controls(self, scene: Scene[S, R], person: Person[S]) -> list[Control]: ...

    def fallen(self, scene: Scene[S, R], person: Person[S]) -> str:
        """A word, such as "dead", if their hurts keep them out of a fight."""
        return ""

    def settle_order(self, scene: Scene[S, R]) -> Asking[None]:
        """Any rolls that the order needs. Called before each turn."""
        yield from ()

    def on_new_round(self, scene: Scene[S, R]) -> None:
        for person in scene.fighters:
            scene.write(Standing, person, done=False)

    def on_leaving(self, scene: Scene[S, R], person: Person[S], how: str) -> None:
        scene.write(Standing, person, left=how)

    def on_end(self, scene: Scene[S, R]) -> str:
        """Share out the spoils, and say what they were."""
        return ""

    def group(self, dice: Sequence[Die]) -> tuple[Group, ...]:
        return tuple(Group(str(die.value), (die,)) for die in sorted(dice))

    @classmethod
    def luck(cls, fact: Mapping[str, Any]) -> tuple[float, bool] | None:
        """For a fact as it is published: the first thrower's exact chance, and whether it came off."""
        return None

    def in_play(self, scene: Scene[S, R]) -> list[Person[S]]:
        """Those still in the fight, in their order."""
        standing = [p for p in scene.fighters if not scene.read(Standing, p).left and not self.fallen(scene, p)]
        return sorted(standing, key=partial(self.rank, scene))

    def to_act(self, scene: Scene[S, R]) -> list[Person[S]]:
        return [person for person in self.in_play(scene) if not scene.read(Standing, person).done]

    def others(self, scene: Scene[S, R], actor: Person[S]) -> list[Person[S]]:
        """Those who may be attacked, in the order in which they came."""
        in_play = self.in_play(scene)
        return [person for person in scene.fighters if person in in_play and person is not actor]

    def is_over(self, scene: Scene[S, R]) -> bool:
        standing = self.in_play(scene)
        return len(standing) < 2 or len({p.foe for p in standing}) < len({p.foe for p in scene.fighters})

    # From here on: what the tray calls.

    @property
    def house_rules(self) -> Mapping[str, Any]:
        return vars(self._rulings)

    def usual_action(self, notes: Notes) -> str:
        return self._usual(self._scene(notes)).id

    def other_actions(self, notes: Notes) -> Sequence[Option]:
        return [Option(offer.id, offer.label) for offer in self._menu(self._scene(notes))]

    def begin(self, action: str, notes: Notes) -> Asking[Outcome]:
        scene = self._scene(notes)
        usual = self._usual(scene)
        offer = usual if action == usual.id else next(offer for offer in self._menu(scene) if offer.id == action)
        outcome = yield from offer.play()
        self._move_on(scene)
        return replace(outcome, changes=scene.changes)

    def roster(self, notes: Notes) -> Sequence[Card]:
        scene = self._scene(notes)
        acting = [] if not scene.round or self.is_over(scene) else self.to_act(scene)[:1]
        cards = []
        for person in dict.fromkeys([*self.in_play(scene), *(scene.fighters or scene.characters)]):
            state = self.fallen(scene, person) or scene.read(Standing, person).left
            gauges = tuple(gauge for gauge, _ in self.controls(scene, person))
            cards.append(
                Card(person.id, person.name, person.npc, state, person in acting, scene.is_secret(person), gauges)
            )
        return cards

    def amend(self, notes: Notes, person: str, gauge: str, level: Level) -> Outcome:
        scene = self._scene(notes)
        found = next((each for each in scene.present if each.id == person), None)
        if found is None:
            raise RulesError(f"nobody at the table has the id {person!r}")
        outcome = set_level(scene, found, self.controls(scene, found), gauge, level)
        return replace(outcome, changes=scene.changes)

    def _scene(self, notes: Notes) -> Scene[S, R]:
        scene = Scene(self._party, self._rulings, notes)
        self._move_on(scene)  # a change of party or sheet can leave nobody to act
        return scene

    def _move_on(self, scene: Scene[S, R]) -> None:
        if scene.round and not self.to_act(scene) and not self.is_over(scene):
            scene.write(Fight, round=scene.round + 1)
            self.on_new_round(scene)

    def _usual(self, scene: Scene[S, R]) -> Offer:
        if not scene.round:
            return Offer("quick", "Quick roll", partial(self.quick_roll, scene))
        if self.is_over(scene):
            return Offer("end", "End the fight", at_once(partial(self._end, scene)))
        return Offer(f"turn/{scene.read(Fight).turns}/{self.to_act(scene)[0].id}", "", partial(self._take_turn, scene))

    def _menu(self, scene: Scene[S, R]) -> list[Offer]:
        offers, sheets = self.offers(scene), [person for person in scene.present if not scene.is_secret(person)]
        if scene.round:
            offers = [*self._fight_menu(scene), *offers, Offer("quick", "Quick roll", partial(self.quick_roll, scene))]
        elif scene.party.sheets:
            offers.append(Offer("fight", "Start a fight", partial(self._start, scene)))
        if sheets:
            offers.append(Offer("sheet", "Change a sheet", partial(self._change_sheet, scene, sheets)))
        if scene.party.npcs:
            customs = scene.read(Customs)
            roller = "GM rolls for NPCs" if customs.tray_rolls_npcs else "Tray rolls for NPCs"
            secrecy = "Show NPC figures" if customs.secret_npcs else "Hide NPC figures"
            for name, label in (("tray_rolls_npcs", roller), ("secret_npcs", secrecy)):
                offers.append(Offer(name, label, at_once(partial(_switch, scene, name, label))))
        return offers

    def _fight_menu(self, scene: Scene[S, R]) -> list[Offer]:
        ways_out = _WAYS_OUT if self.in_play(scene) else {}
        offers = [Offer(how, label, partial(self._leave, scene, how)) for how, label in ways_out.items()]
        offers.append(Offer("join", "Late arrival", partial(self._join, scene)))
        if gone := [person for person in scene.fighters if scene.read(Standing, person).left]:
            offers.append(Offer("return", "Back in the fight", partial(self._return, scene, gone)))
        return [*offers, Offer("end", "End the fight", at_once(partial(self._end, scene)))]

    def _take_turn(self, scene: Scene[S, R]) -> Asking[Outcome]:
        yield from self.settle_order(scene)
        actor = self.to_act(scene)[0]
        scene.write(Fight, turns=scene.read(Fight).turns + 1)
        scene.write(Standing, actor, done=True)
        outcome = yield from self.turn(scene, actor)
        return replace(outcome, record={"round": scene.round, "who": actor.id, **outcome.record}, can_wait=False)

    def _start(self, scene: Scene[S, R]) -> Asking[Outcome]:
        coming = yield from muster.call_in(scene, [p for p in scene.characters if not self.fallen(scene, p)])
        scene.write(Fight, round=1)
        yield from self.settle_order(scene)
        order = self.in_play(scene)
        summary = f"Fight: {muster.tell(scene, [person.id for person in coming])}"
        outcome = announce("fight", "Order", "FIGHT", summary, order=[person.id for person in order])
        return replace(outcome, lines=(", ".join(person.short for person in order),))

    def _join(self, scene: Scene[S, R]) -> Asking[Outcome]:
        acting, fighters = self.to_act(scene)[:1], scene.fighters
        coming = yield from muster.call_in(scene, [p for p in scene.characters if p not in fighters])
        yield from self.settle_order(scene)
        self._wait_their_turn(scene, coming, acting)
        keys = [person.id for person in coming]
        return announce("join", "Late arrival", "JOINS", f"Joined: {muster.tell(scene, keys)}", joined=keys)

    def _return(self, scene: Scene[S, R], gone: list[Person[S]]) -> Asking[Outcome]:
        acting = self.to_act(scene)[:1]
        person = yield from scene.pick("who", "Who is back?", gone)
        scene.write(Standing, person, left="")
        self._wait_their_turn(scene, [person], acting)
        return announce("join", "Back in the fight", person.short, f"{person.name} is back", joined=[person.id])

    def _wait_their_turn(self, scene: Scene[S, R], coming: list[Person[S]], acting: list[Person[S]]) -> None:
        """Whoever's moment has passed waits for the next round."""
        for person in coming:
            if acting and self.rank(scene, person) < self.rank(scene, acting[0]):
                scene.write(Standing, person, done=True)

    def _leave(self, scene: Scene[S, R], how: str) -> Asking[Outcome]:
        person = yield from scene.pick("who", f"{_WAYS_OUT[how]}: who?", self.in_play(scene))
        self.on_leaving(scene, person, how)
        return announce(how, _WAYS_OUT[how], person.short, f"{person.name}: {_WAYS_OUT[how].lower()}", who=person.id)

    def _end(self, scene: Scene[S, R]) -> Outcome:
        rounds, spoils = scene.round, self.on_end(scene)
        scene.end_fight()
        summary = f"The fight ends in round {rounds}" + (f": {spoils}" if spoils else "")
        return announce("end", "Fight", "END IT?", summary, round=rounds)

    def _change_sheet(self, scene: Scene[S, R], people: list[Person[S]]) -> Asking[Outcome]:
        person = yield from scene.pick("who", "Whose sheet?", people)
        controls = self.controls(scene, person)
        key = yield from choose("gauge", person.short, {**settable(controls), "": "Heal in full"})
        if not key:
            scene.strike(self.hurts, person)
            return announce("heal", "Heal", person.short, f"{person.name} is healed in full", who=person.id)
        level = yield from ask_level(next(gauge for gauge, _ in controls if gauge.key == key))
        return set_level(scene, person, controls, key, level)


def _switch(scene: Scene[Any, Any], name: str, label: str) -> Outcome:
    scene.write(Customs, **{name: not getattr(scene.read(Customs), name)})
    return announce("custom", "From now on", "NPCs", label)
