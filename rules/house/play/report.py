"""What happened in the course of one action, and the words for it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from textwrap import wrap
from typing import NamedTuple

from rules.dice.scoring import Rolled
from rules.fight.arrivals import short_list
from rules.house.definition import Definition
from rules.house.effects import CRITICAL, DEAD, DOWN
from rules.house.play.figures import Figures, HousePerson, HouseScene
from rules.house.play.verdict import Verdict
from rules.steps import Outcome

_SCREEN_ROWS, _ROW_LENGTH = 3, 25  # below the headline, in the smallest type


class Blow(NamedTuple):
    attacker: HousePerson | None
    victim: HousePerson | None
    damage: int = 0
    apparent: int = 0  # the damage before the victim's resistances, which may be secret
    rolled: Rolled | None = None


class _State(NamedTuple):
    levels: dict[str, int]
    conditions: dict[str, str]  # as each is shown, by name
    fate: str  # DOWN, DEAD or empty

    @classmethod
    def of(cls, figures: Figures) -> "_State":
        levels = {key: figures.values[key] for key in figures.tracks}
        fate = next((name for name in (DEAD, DOWN) if figures.values.get(name)), "")
        return cls(levels, {each.name: str(each) for each in figures.conditions}, fate)


class Report:
    def __init__(self, game: Definition, scene: HouseScene) -> None:
        self._game, self._scene = game, scene
        self.rolls: list[Verdict] = []
        self.handed_on: list[int] = []  # the positions of the rolls whose dice came from the one before
        self.blows: list[Blow] = []
        self._before: dict[HousePerson | None, _State] = {}

    def watch(self, person: HousePerson | None) -> None:
        """Call it before a change to the person, so that the change is reported."""
        if person not in self._before:
            self._before[person] = self._state(person)

    def _state(self, person: HousePerson | None) -> _State:
        return _State.of(Figures(self._game, self._scene, person))

    def is_critical(self, attacker: HousePerson | None) -> bool:
        """Whether their latest roll was a success with `critical` in its name."""
        last = next((each for each in reversed(self.rolls) if each.person is attacker), None)
        return bool(last and last.success is not False and CRITICAL in last.result.outcome.casefold().split())

    def shown_damage(self, blow: Blow) -> int:
        return blow.apparent if blow.victim and self._scene.is_secret(blow.victim) else blow.damage

    def fell(self, fate: str) -> list[str]:
        """The ids of those whom the action has left down, or dead."""
        return [who.id for who, old in self._before.items() if who and old.fate != fate == self._state(who).fate]

    def _changes(self) -> Iterator[tuple[HousePerson | None, str]]:
        for person, old in self._before.items():
            new, parts = self._state(person), []
            tracks = Figures(self._game, self._scene, person).tracks
            if not (person and self._scene.is_secret(person)):
                for key, level in new.levels.items():
                    track = tracks[key]
                    if level != old.levels[key] and (level or not track.minor):
                        parts.append(f"{track.name} {level}" + f"/{track.full}" * (not track.minor))
                parts += [text for name, text in new.conditions.items() if old.conditions.get(name) != text]
                parts += [f"{name} ends" for name in old.conditions if name not in new.conditions]
            if new.fate != old.fate:
                parts.insert(0, new.fate.upper() or "back up")
            if parts:
                yield person, ", ".join(parts)

    def _toll(self) -> tuple[str, ...]:
        """Of several victims, in few words: who has fallen, and who took how much."""
        groups = {fate.upper(): [self._scene.person(key) for key in self.fell(fate)] for fate in (DEAD, DOWN)}
        for blow in sorted(self.blows, key=self.shown_damage, reverse=True):
            groups.setdefault(f"{self.shown_damage(blow)} damage", []).extend(filter(None, [blow.victim]))
        return tuple(f"{what}: {short_list(people)}" for what, people in groups.items() if people)

    def complete(self, outcome: Outcome, told: Sequence[Verdict] = ()) -> Outcome:
        """Add the changes to sheets, and the rolls that the outcome has not `told` of."""
        others = [each for each in self.rolls if not any(each is one for one in told)]
        changes = list(self._changes())
        lines = (
            *outcome.lines,
            *(f"{person.short}: {text}" if person else text for person, text in changes),
            *(_brief(each) for each in others),
        )
        summary = (
            outcome.summary,
            *(each.summary() for each in others),
            *(
                f"{person.name}: {text.replace('DOWN', DOWN).replace('DEAD', DEAD)}" if person else text
                for person, text in changes
            ),
        )
        record = {**outcome.record, **({"chain": [each.record() for each in others]} if others else {})}
        record |= {fate: True for fate in (DOWN, DEAD) if self.fell(fate)}
        if len(lines) == len(outcome.lines):
            return replace(outcome, record=record)
        why = (
            *(f"{each.thrower}, {each.label}: {', '.join(each.details(each.target_name))}" for each in self.rolls),
            *lines,
        )
        spare_rows = _SCREEN_ROWS - sum(len(wrap(line, _ROW_LENGTH)) for line in lines)
        rows = outcome.rows if len(outcome.rows) <= spare_rows else ()
        if spare_rows < 0 and len({blow.victim for blow in self.blows if blow.damage}) > 1:
            lines = self._toll()
        elif spare_rows < 0:  # what follows from the roll matters more than its sum
            lines = (*lines[len(outcome.lines) :], *outcome.lines)
        return replace(outcome, lines=lines, summary="; ".join(summary), record=record, rows=rows, why=why)


def _brief(verdict: Verdict) -> str:
    result = f"{verdict.label} {verdict.result.outcome}" if verdict.has_outcome else verdict.total_text()
    return f"{verdict.thrower}: {result}"
