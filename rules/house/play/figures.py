"""A person's tracks, numbers and conditions, as the rules of a house game read and change them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TypeAlias

from rules.fight import conditions
from rules.fight.conditions import Condition
from rules.game import Gauge
from rules.house.definition import Definition
from rules.house.effects import DEAD, DOWN, FULL, NPC, Track
from rules.house.formulas import Measure, holds
from rules.house.sheets import HouseSheet
from rules.party import spelt_as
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


class Figures(Mapping[str | Measure, int]):
    """By name in lower case. It lacks what the sheet lacks, and for nobody it has only the shared tracks."""

    def __init__(self, game: Definition, scene: HouseScene, person: HousePerson | None) -> None:
        self.game, self.scene, self.person = game, scene, person

    def __getitem__(self, key: str | Measure) -> int:
        if (value := self._value(key) if isinstance(key, str) else None) is None:
            raise KeyError(key)
        return value

    def __iter__(self) -> Iterator[str]:
        return (name for name in self.game.sheet.names if self._value(name) is not None)

    def __len__(self) -> int:
        return len(list(iter(self)))

    def _value(self, key: str) -> int | None:
        sheet, person, fight = self.game.sheet, self.person, self.game.fight
        if key in sheet.tracks:
            return self.level(key)
        if key.removeprefix(FULL) in sheet.tracks:
            return (track := self.track(key.removeprefix(FULL))) and track.full
        if not person:
            return None
        if key in sheet.conditions:
            return (held.number or 1) if (held := conditions.find(self.scene, person, key)) else 0
        if key in sheet.numbers:
            return self.number(key)
        if key in (DOWN, DEAD):
            return int(bool(fight and (holds(fight.dead, self) or (key == DOWN and holds(fight.down, self)))))
        return int(person.npc) if key == NPC else None

    def number(self, key: str) -> int | None:
        numbers = self.person.sheet.numbers if self.person else {}
        return numbers.get(spelt_as(key, numbers) or "")

    def track(self, key: str) -> Track | None:
        """With its full level. One that only the sheet names starts full."""
        track, own = self.game.sheet.tracks.get(key), self.person.sheet.tracks if self.person else {}
        if track and track.shared:
            return track
        if name := spelt_as(key, own):
            return (track or Track(name))._replace(full=own[name])
        return track if track and track.full is not None and self.person else None

    @property
    def tracks(self) -> dict[str, Track]:
        keys = (
            *self.game.sheet.tracks,
            *(name.casefold() for name in (self.person.sheet.tracks if self.person else ())),
        )
        return {key: track for key in keys if (track := self.track(key))}

    def _note(self, track: Track) -> tuple[type[Wounds], HousePerson | None]:
        return LastingLevels if track.lasting else Wounds, None if track.shared else self.person

    def level(self, key: str) -> int | None:
        if not (track := self.track(key)):
            return None
        return _within(track, _start(track) + self.scene.read(*self._note(track)).offsets.get(key, 0))

    def set(self, key: str, level: int) -> None:
        """A track is held within its bounds, and a condition ends at 0."""
        if track := self.track(key):
            kind, person = self._note(track)
            offsets = {**self.scene.read(kind, person).offsets, key: _within(track, level) - _start(track)}
            if level != self.level(key):
                self.scene.write(kind, person, offsets={name: offset for name, offset in offsets.items() if offset})
        elif self.person and level <= 0:
            conditions.remove(self.scene, self.person, lambda held: held.name.casefold() == key)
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
            full, level = track.full or 0, self.level(key) or 0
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
