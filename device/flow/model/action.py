"""An action in progress, stored as its name, and the answers and dice given so far."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from device.flow.model.pool_entry import Need, PoolEntry
from device.flow.model.tray_die import TrayDie
from rules.game import Game
from rules.plain import begin_plain, is_plain
from rules.privacy import audience_of
from rules.steps import ColouredDie, Notes, Outcome, Progress, Step, ThrowPool, kept_key, play
from rules.viewer import TABLE, Viewer
from vision.sighting import Throw

Answer: TypeAlias = int | str | tuple[str, ...]


@dataclass(frozen=True)
class Action:
    name: str
    answers: Mapping[str, Answer] = field(default_factory=dict)
    entries: Mapping[str, PoolEntry] = field(default_factory=dict)  # by the pool's key
    replaces: int = 0  # the number of the undone fact that this reopens
    audience: Viewer = TABLE  # who may see its screens and its fact

    @property
    def dice(self) -> list[TrayDie]:
        return [die for entry in self.entries.values() for die in entry.dice]

    @property
    def has_dice(self) -> bool:
        return any(entry.dice for entry in self.entries.values())

    @property
    def handfuls(self) -> int:
        return max((die.handful for die in self.dice), default=0)

    def audience_at(self, progress: Progress) -> Viewer:
        """A game may conceal the verdict of an action that began in the open."""
        end = progress.next
        return audience_of(end) if self.audience == TABLE and isinstance(end, Outcome) else self.audience

    def entry(self, key: str) -> PoolEntry:
        return self.entries.get(key, PoolEntry())

    def with_answer(self, key: str, answer: Answer) -> "Action":
        return replace(self, answers={**self.answers, key: answer})

    def with_entry(self, key: str, entry: PoolEntry) -> "Action":
        """A set picked from the old dice says nothing about the new."""
        answers = {other: answer for other, answer in self.answers.items() if other != kept_key(key)}
        return replace(self, answers=answers, entries={**self.entries, key: entry if entry.dice else PoolEntry()})

    def with_throw(self, step: ThrowPool, throw: Throw, *, keep_cocked: bool = False) -> "Action":
        """With the throw added to the step's pool. Dice that were in the air together are one handful."""
        handful = max(1, self.handfuls + (throw.pause != 0))
        entry = self.entry(step.key)
        return self.with_entry(step.key, (entry.with_dice if keep_cocked else entry.with_throw)(throw, handful, step))

    def progress(self, game: Game, notes: Notes, *, on_guesses: bool = False) -> Progress:
        """`on_guesses` looks past dice in doubt, to where the next throw belongs."""

        def answer_to(step: Step) -> object:
            if not isinstance(step, ThrowPool):
                return self.answers.get(step.key)
            entry = self.entry(step.key)
            if step.exact and entry.shortfall(step):
                return None
            if entry.shortfall(step) is Need.MORE if on_guesses else entry.need(step):
                return None
            dice = (ColouredDie(die.face, die.colour) for die in entry.allowed_dice(step) if die.face)
            return tuple(dice) if step.coloured else entry.allowed_faces(step)

        return play(begin_plain(self.name, notes) if is_plain(self.name) else game.begin(self.name, notes), answer_to)


def pools_of(progress: Progress) -> list[ThrowPool]:
    """Those thrown, and the one being asked for."""
    return [step for step in (*(step for step, _ in progress.answered), progress.next) if isinstance(step, ThrowPool)]
