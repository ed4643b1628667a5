"""A person's tracks, numbers and conditions, as the rules of a house game read and change them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import NamedTuple, TypeAlias

from rules.fight import conditions
from rules.fight.conditions import Condition, Conditions
from rules.game import Gauge
from rules.house.definition import Definition
from rules.house.effects import DEAD, DOWN, FULL, NPC, Become, Change, FightRules, Rule, Track
from rules.house.formulas import Values, holds
from rules.house.scoring import as_values
from rules.house.sheets import HouseSheet
from rules.roster import Control
from rules.scene import Note, Person, Scene
from rules.simple import NoRulings

HouseScene: TypeAlias = Scene[HouseSheet, NoRulings]
HousePerson: TypeAlias = Person[HouseSheet]
MAX_CONDITION_NUMBER = 99
_SUGGESTED_NUMBERS = (1, 2, 3)


@dataclass(frozen=True)
class Wounds(Note):
    """How far each track that heals is from where it starts. A change to a sheet's full level thus keeps its wounds."""

    KEY = "house/wounds"
    offsets: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class LastingLevels(Wounds):
    """The same, for the tracks that healing and rest leave alone."""

    KEY = "house/levels"


class _Stored(NamedTuple):
    """All that a person's figures depend on, in a form that can be hashed."""

    tracks: tuple[tuple[str, int], ...] = ()
    numbers: tuple[tuple[str, int], ...] = ()
    npc: bool | None = None  # None for nobody
    offsets: tuple[tuple[str, int], ...] = ()
    conditions: tuple[tuple[str, int], ...] = ()


class _Derived(NamedTuple):
    tracks: Mapping[str, Track]
    values: Values
    is_settled: bool  # the game's `always` rules have nothing to change


@lru_cache(maxsize=1024)
def _derive(game: Definition, stored: _Stored) -> _Derived:
    """A press replays the action several times, and reads every fighter's figures each time."""
    is_somebody, offsets = stored.npc is not None, dict(stored.offsets)
    tracks = {key: t for key, t in game.sheet.tracks.items() if t.shared or (t.full is not None and is_somebody)}
    for name, full in stored.tracks:
        if not (track := game.sheet.tracks.get(name.casefold(), Track(name))).shared:
            tracks[name.casefold()] = track._replace(full=full)
    tracks = {key: tracks[key] for key in (*game.sheet.tracks, *tracks) if key in tracks}
    values = as_values({name.casefold(): number for name, number in stored.numbers})
    if is_somebody:
        held = {name.casefold(): number or 1 for name, number in stored.conditions}
        values |= as_values({key: held.get(key, 0) for key in game.sheet.conditions} | {NPC: int(bool(stored.npc))})
    for key, track in tracks.items():
        values |= {key: _within(track, _start(track) + offsets.get(key, 0)), FULL + key: track.full or 0}
    fight = game.fight or FightRules()
    if is_somebody:
        values[DEAD] = int(holds(fight.dead, values))
        values[DOWN] = int(values[DEAD] or holds(fight.down, values))
    return _Derived(tracks, values, not any(_would_change(rule, values) for rule in fight.always))


def _would_change(rule: Rule, values: Values) -> bool:
    effect, when = rule
    if isinstance(effect, Change) and isinstance(effect.amount, int) and not effect.sign:
        return holds(when, values) and values.get(effect.places[0], effect.amount) != effect.amount
    return holds(when, values) and not (isinstance(effect, Become) and values.get(effect.place))


class Figures:
    """One person's, as they are now. For nobody, there are only the shared tracks."""

    def __init__(self, game: Definition, scene: HouseScene, person: HousePerson | None) -> None:
        self.game, self.scene, self.person = game, scene, person

    def _derived(self) -> _Derived:
        read, person = self.scene.read, self.person
        shared = read(LastingLevels).offsets.items()
        if not person:
            return _derive(self.game, _Stored(offsets=tuple(shared)))
        stored = _Stored(
            tuple(person.sheet.tracks.items()),
            tuple(person.sheet.numbers.items()),
            person.npc,
            (*read(Wounds, person).offsets.items(), *read(LastingLevels, person).offsets.items(), *shared),
            tuple(held[:2] for held in read(Conditions, person).held),
        )
        return _derive(self.game, stored)

    @property
    def values(self) -> Values:
        """By name in lower case. It lacks what the sheet lacks."""
        return self._derived().values

    @property
    def tracks(self) -> Mapping[str, Track]:
        """With their full levels. One that only the sheet names starts full."""
        return self._derived().tracks

    @property
    def is_settled(self) -> bool:
        return self._derived().is_settled

    @property
    def is_down(self) -> bool:
        """Or dead."""
        return bool(self.values.get(DOWN))

    @property
    def is_dead(self) -> bool:
        return bool(self.values.get(DEAD))

    def lost(self) -> int:
        """How far the tracks that heal are from where they start, all told."""
        tracks, values, _ = self._derived()
        return sum(abs(values[key] - _start(t)) for key, t in tracks.items() if not (t.lasting or t.minor))

    def set(self, key: str, level: int) -> None:
        """A track is held within its bounds, and a condition ends at 0."""
        if track := self.tracks.get(key):
            kind, person = LastingLevels if track.lasting else Wounds, None if track.shared else self.person
            offsets = {**self.scene.read(kind, person).offsets, key: _within(track, level) - _start(track)}
            if level != self.values[key]:
                self.scene.write(kind, person, offsets={name: offset for name, offset in offsets.items() if offset})
        elif self.person and level <= 0:
            conditions.remove(self.scene, self.person, key)
        elif self.person and (named := self.game.sheet.conditions.get(key)):
            held = conditions.find(self.scene, self.person, key) or Condition(named.name)
            number = min(level, MAX_CONDITION_NUMBER) if named.numbered else 0
            conditions.give(self.scene, self.person, held._replace(number=number))

    @property
    def conditions(self) -> list[Condition]:
        return conditions.conditions_of(self.scene, self.person) if self.person else []

    def controls(self) -> list[Control]:
        controls = []
        for key, track in self.tracks.items():
            full, level = track.full or 0, self.values[key]
            gauge = Gauge(key, track.name, level, high=full, full=0 if track.minor else full, minor=track.minor)
            controls.append(Control(gauge, partial(self.set, key)))
        if self.game.sheet.conditions or self.game.fight:
            offered = tuple(map(str, offered_conditions(self.game)))
            gauge = Gauge("conditions", "Conditions", tuple(map(str, self.conditions)), suggestions=offered)
            controls.append(Control(gauge, self._set_conditions))
        return controls

    def _set_conditions(self, entries: Sequence[str]) -> None:
        """From the GM's list. One that was there keeps its ending."""
        assert self.person
        old, new = {each.name.casefold(): each for each in self.conditions}, {}
        for entry in entries:
            match = re.fullmatch(r"(.+) ([1-9][0-9]?)", entry.strip())
            name, number = (match[1], int(match[2])) if match else (entry.strip(), 0)
            named = self.game.sheet.conditions.get(key := name.casefold())
            fresh = Condition(named.name if named else name)
            new[key] = old.get(key, fresh)._replace(number=number or int(bool(named and named.numbered)))
        conditions.set_conditions(self.scene, self.person, new.values())


def _start(track: Track) -> int:
    return _within(track, (track.full or 0) if track.start is None else track.start)


def _within(track: Track, level: int) -> int:
    return max(0, min(track.full or 0, level))


def offered_conditions(game: Definition) -> list[Condition]:
    kinds = game.sheet.conditions.values()
    return [Condition(kind.name, n) for kind in kinds for n in (_SUGGESTED_NUMBERS if kind.numbered else (0,))]
