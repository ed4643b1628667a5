"""The action in progress: nothing but the answers given so far."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from device.flow.tally import Need, Tally
from rules.dice import MOST_DICE, Pool
from rules.game import Game
from rules.steps import Notes, Progress, Step, ThrowPool, kept_key, play

Answer: TypeAlias = int | str | tuple[str, ...]


@dataclass(frozen=True)
class Action:
    name: str
    answers: Mapping[str, Answer] = field(default_factory=dict)
    tallies: Mapping[str, Tally] = field(default_factory=dict)

    @property
    def has_dice(self) -> bool:
        return any(tally.dice for tally in self.tallies.values())

    @property
    def handfuls(self) -> int:
        return max((die.handful for tally in self.tallies.values() for die in tally.dice), default=0)

    def tally(self, key: str) -> Tally:
        return self.tallies.get(key, Tally())

    def answering(self, key: str, answer: Answer) -> "Action":
        return replace(self, answers={**self.answers, key: answer})

    def with_tally(self, key: str, tally: Tally) -> "Action":
        """A set picked from the old dice says nothing about the new."""
        answers = {other: answer for other, answer in self.answers.items() if other != kept_key(key)}
        return Action(self.name, answers, {**self.tallies, key: tally if tally.dice else Tally()})

    def progress(self, game: Game, notes: Notes, *, on_guesses: bool = False) -> Progress:
        """`on_guesses` looks past dice in doubt, to where the next throw belongs."""

        def answer_to(step: Step) -> object:
            if not isinstance(step, ThrowPool):
                return self.answers.get(step.key)
            tally = self.tally(step.key)
            if step.exact and Pool.of(face.sides for face in tally.faces[:MOST_DICE]) != step.pool:
                return None
            if on_guesses:
                return None if tally.shortfall(step.pool) is Need.MORE else tally.faces
            return None if tally.need(step.pool) else tally.faces

        return play(game.begin(self.name, notes), answer_to)


def pools_of(progress: Progress) -> list[ThrowPool]:
    """Those thrown, and the one being asked for."""
    return [step for step in (*(step for step, _ in progress.answered), progress.next) if isinstance(step, ThrowPool)]
