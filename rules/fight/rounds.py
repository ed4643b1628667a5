"""Fighting, as a part that any game can have: rounds, turns, and joining or leaving."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Generic

from rules.fight import arrivals, escapes, hidden_npcs
from rules.game import RosterEntry
from rules.offers import Offer, announce, at_once
from rules.party import S
from rules.scene import Fight, FighterState, NpcSettings, Person, R, Scene
from rules.steps import Asking, Outcome

NAMED_FIGHT = "fight/named"  # starts or joins a fight, given the answers from `arrivals.named`
_EXIT_LABELS = {"fled": "Fled", "surrendered": "Surrendered", "beaten": "Out of action"}
_ORDER_LENGTH = 60  # characters of names that the screen has room for
_MAX_NAMED_ARRIVALS = 3  # with more characters absent, the menu has only "Late arrival"


class Fighting(ABC, Generic[S, R]):
    """A game fills in the abstract methods, and overrides the others where its rules differ."""

    @abstractmethod
    def fallen(self, scene: Scene[S, R], person: Person[S]) -> str:
        """A word, such as "dead", if they take no more turns."""

    @abstractmethod
    def rank(self, scene: Scene[S, R], person: Person[S]) -> tuple[Any, ...]:
        """The sort key for the turn order. The lowest acts first."""

    @abstractmethod
    def turn(self, scene: Scene[S, R], actor: Person[S]) -> Asking[Outcome]:
        """Play one turn. The actor is already marked done."""

    def settle_order(self, scene: Scene[S, R]) -> Asking[None]:
        """Ask for any rolls that the turn order needs. Called before each turn."""
        yield from ()

    def on_new_round(self, scene: Scene[S, R]) -> None:
        for person in scene.fighters:
            scene.write(FighterState, person, done=False)

    def on_leaving(self, scene: Scene[S, R], person: Person[S], how: str) -> None:
        scene.write(FighterState, person, left=how)

    def on_end(self, scene: Scene[S, R]) -> str:
        """Award anything that the fight earns, and return a description of it."""
        return ""

    def in_play(self, scene: Scene[S, R]) -> list[Person[S]]:
        """The fighters who have neither left nor fallen, in turn order."""
        standing = [p for p in scene.fighters if not scene.read(FighterState, p).left and not self.fallen(scene, p)]
        return sorted(standing, key=partial(self.rank, scene))

    def to_act(self, scene: Scene[S, R]) -> list[Person[S]]:
        return [person for person in self.in_play(scene) if not scene.read(FighterState, person).done]

    def others(self, scene: Scene[S, R], actor: Person[S]) -> list[Person[S]]:
        """Those whom the actor may attack."""
        return [person for person in self.listed(scene) if person is not actor]

    def listed(self, scene: Scene[S, R]) -> list[Person[S]]:
        """Those in play, in the fixed order that lists of names use."""
        in_play = set(self.in_play(scene))
        return [person for person in scene.present if person in in_play]

    def is_over(self, scene: Scene[S, R]) -> bool:
        standing, everyone = self.in_play(scene), [*scene.fighters, *_hidden_fighters(scene)]
        return len(standing) < 2 or len({p.foe for p in standing}) < len({p.foe for p in everyone})

    # The rest is called by the game that has this part.

    def line_up(self, scene: Scene[S, R], entry_of: Callable[[Person[S]], RosterEntry]) -> list[RosterEntry]:
        """The roster: the fighters in turn order, or else the party, and then the hidden NPCs."""
        acting = [] if not scene.round or self.is_over(scene) else self.to_act(scene)[:1]
        entries = []
        for person in dict.fromkeys([*self.in_play(scene), *(scene.fighters or scene.characters)]):
            entry = entry_of(person)
            entries.append(
                replace(entry, state=entry.state or scene.read(FighterState, person).left, acting=person in acting)
            )
        return entries + hidden_npcs.roster(scene, entry_of)

    def advance_round(self, scene: Scene[S, R]) -> None:
        """Start the next round if everyone has acted."""
        if scene.round and not self.to_act(scene) and not self.is_over(scene):
            scene.write(Fight, round=scene.round + 1)
            with scene.including_hidden():
                self.on_new_round(scene)

    def turn_offer(self, scene: Scene[S, R]) -> Offer | None:
        """What the fight does next. None outside a fight."""
        # With no sheets the party file is broken, and an OK meant for a check must not end the fight.
        if not scene.round or not (scene.party.characters or scene.party.npcs):
            return None
        if self.is_over(scene):
            return Offer("end", "End the fight", at_once(partial(self._end, scene)))
        return Offer(f"turn/{scene.read(Fight).turns}/{self.to_act(scene)[0].id}", "", partial(self._take_turn, scene))

    def start_offers(self, scene: Scene[S, R]) -> list[Offer]:
        if not scene.anyone:
            return []
        able = [person for person in scene.characters if not self.fallen(scene, person)]
        return [
            Offer("fight", "Start a fight", partial(self._start, scene, partial(arrivals.call_in, scene, able))),
            Offer(NAMED_FIGHT, "", partial(self._start, scene, partial(arrivals.call_in_named, scene, able))),
        ]

    def npc_offers(self, scene: Scene[S, R]) -> list[Offer]:
        offers = []
        if scene.party.npcs:
            settings = scene.read(NpcSettings)
            roller = "GM rolls for NPCs" if settings.tray_rolls_npcs else "Tray rolls for NPCs"
            secrecy = "Show NPC figures" if settings.secret_npcs else "Hide NPC figures"
            for name, label in (("tray_rolls_npcs", roller), ("secret_npcs", secrecy)):
                offers.append(Offer(name, label, at_once(partial(_toggle_setting, scene, name, label))))
        if npcs := [person for person in self.listed(scene) if person.npc]:
            offers.append(Offer("hide", "Hide an NPC", partial(hidden_npcs.hide, scene, npcs)))
        if hidden_npcs.listed(scene):
            offers.append(Offer("reveal", "Reveal an NPC", partial(self._reveal, scene)))
        return offers

    def fight_offers(self, scene: Scene[S, R]) -> list[Offer]:
        """The top of the menu during a fight."""
        fighters = set(scene.fighters)
        absent = [person for person in scene.characters if person not in fighters]
        able = [person for person in absent if not self.fallen(scene, person)]
        offers = [Offer("join", "Late arrival", partial(self._join, scene, partial(arrivals.call_in, scene, absent)))]
        offers.append(Offer(NAMED_FIGHT, "", partial(self._join, scene, partial(arrivals.call_in_named, scene, able))))
        for person in able if len(able) <= _MAX_NAMED_ARRIVALS else ():
            arrive = partial(self._join, scene, partial(arrivals.enlist, scene, [person.id]))
            offers.append(Offer(f"join/{person.id}", f"{person.short} arrives", arrive))
        if self.in_play(scene):
            offers += [Offer(how, label, partial(self._leave, scene, how)) for how, label in _EXIT_LABELS.items()]
        if gone := [person for person in scene.present if scene.read(FighterState, person).left]:
            offers.append(Offer("return", "Back in the fight", partial(self._return, scene, gone)))
        return [*offers, Offer("end", "End the fight", at_once(partial(self._end, scene)))]

    def _take_turn(self, scene: Scene[S, R]) -> Asking[Outcome]:
        yield from self.settle_order(scene)
        actor = self.to_act(scene)[0]
        scene.write(Fight, turns=scene.read(Fight).turns + 1)
        scene.write(FighterState, actor, done=True)
        outcome = yield from self.turn(scene, actor)
        return replace(outcome, record={"round": scene.round, "who": actor.id, **outcome.record}, can_wait=False)

    def _start(self, scene: Scene[S, R], call_in: Callable[[], Asking[list[Person[S]]]]) -> Asking[Outcome]:
        coming = yield from call_in()
        scene.write(Fight, round=1)
        yield from self.settle_order(scene)
        order = self.in_play(scene)
        summary = f"Fight: {arrivals.list_names(scene, [person.id for person in coming])}"
        line = ", ".join(person.short for person in order)
        outcome = announce("fight", "Order", "FIGHT", summary, order=[person.id for person in order])
        return replace(outcome, lines=(line if len(line) <= _ORDER_LENGTH else arrivals.short_list(order),))

    def _join(self, scene: Scene[S, R], call_in: Callable[[], Asking[list[Person[S]]]]) -> Asking[Outcome]:
        keys = yield from self._add_to_order(scene, call_in)
        return announce("join", "Late arrival", "JOINS", f"Joined: {arrivals.list_names(scene, keys)}", joined=keys)

    def _reveal(self, scene: Scene[S, R]) -> Asking[Outcome]:
        keys = yield from self._add_to_order(scene, partial(hidden_npcs.reveal, scene))
        return hidden_npcs.revealed(scene, keys)

    def _add_to_order(self, scene: Scene[S, R], call_in: Callable[[], Asking[list[Person[S]]]]) -> Asking[list[str]]:
        acting = self.to_act(scene)[:1]
        coming = yield from call_in()
        if scene.round:
            yield from self.settle_order(scene)
            self._wait_their_turn(scene, coming, acting)
        return [person.id for person in coming]

    def _return(self, scene: Scene[S, R], gone: list[Person[S]]) -> Asking[Outcome]:
        acting = self.to_act(scene)[:1]
        person = yield from scene.pick("who", "Who is back?", gone)
        scene.write(FighterState, person, left="")
        self._wait_their_turn(scene, [person], acting)
        return announce("join", "Back in the fight", "RETURNS", f"{person.name} is back", joined=[person.id])

    def _wait_their_turn(self, scene: Scene[S, R], coming: list[Person[S]], acting: list[Person[S]]) -> None:
        """A newcomer whose place in the order has passed waits for the next round."""
        for person in coming:
            if acting and self.rank(scene, person) < self.rank(scene, acting[0]):
                scene.write(FighterState, person, done=True)

    def _leave(self, scene: Scene[S, R], how: str) -> Asking[Outcome]:
        person = yield from scene.pick("who", f"{_EXIT_LABELS[how]}: who?", self.listed(scene))
        self.on_leaving(scene, person, how)
        summary = f"{person.name}: {_EXIT_LABELS[how].lower()}"
        return replace(announce(how, person.label, _EXIT_LABELS[how].upper(), summary, who=person.id), lines=())

    def _end(self, scene: Scene[S, R]) -> Outcome:
        rounds, rewards = scene.round, self.on_end(scene)
        fled = [person for person in scene.fighters if person.npc and scene.read(FighterState, person).left == "fled"]
        escapes.remember(scene, [npc for npc in (*fled, *_hidden_fighters(scene)) if not self.fallen(scene, npc)])
        hidden_npcs.keep_hidden(scene)
        scene.end_fight()
        summary = f"The fight ends in round {rounds}" + (f": {rewards}" if rewards else "")
        return announce("end", "Fight", "END IT?", summary, round=rounds)


def _hidden_fighters(scene: Scene[S, Any]) -> list[Person[S]]:
    return [npc for npc in scene.hidden if not npc.is_template]


def _toggle_setting(scene: Scene[Any, Any], name: str, label: str) -> Outcome:
    scene.write(NpcSettings, **{name: not getattr(scene.read(NpcSettings), name)})
    return announce("custom", "NPCs", "FROM NOW ON", label)
