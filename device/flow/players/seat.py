"""All that one player can do now, each as one tap."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal

from device.flow.model.action import Answer
from device.flow.players import requests
from device.flow.players.questions import Question, awaited_from, own, questions_for
from device.flow.players.requests import with_seats
from device.flow.state import State
from rules.checks import check_by
from rules.steps import ChooseSeveral, ThrowPool


@dataclass(frozen=True)
class SeatTap:
    place: Literal["choice", "roll", "back"]
    label: str
    press: Callable[[], State]
    question: Question | None = None
    answer: Answer | None = None  # if it is a whole answer to that question
    tick: tuple[str, bool] | None = None  # a checkbox's name and state


@dataclass(frozen=True)
class PlayerSeat:
    character: str
    state: State

    @cached_property
    def questions(self) -> list[Question]:
        return questions_for(self.character, self.state)

    @cached_property
    def pool(self) -> ThrowPool | None:
        return awaited_from(self.character, self.state)

    @cached_property
    def taps(self) -> list[SeatTap]:
        return [*(tap for question in self.questions for tap in self._answers(question)), *self._rolls()]

    @cached_property
    def revision(self) -> int:
        """It changes with what this player is offered, so another player's tap never makes theirs stale."""
        state, pool = self.state, self.pool
        moment = state.play.campaign, state.play.fact_count, state.status.seats.tap_counts.get(self.character)
        offered = [(tap.label, tap.question and tap.question.step.key, tap.answer) for tap in self.taps]
        dice = pool and (pool.key, str(pool.pool), len(state.action.entry(pool.key).dice))
        return zlib.crc32(repr((moment, offered, dice)).encode())

    def _answers(self, question: Question) -> Iterator[SeatTap]:
        for label, answer in question.choices:
            yield SeatTap("choice", label, partial(self._answer, question, answer), question, answer)
        if not isinstance(step := question.step, ChooseSeveral):
            return
        start = question.assumed if isinstance(question.assumed, tuple) else step.start
        before = self.state.status.seats.ticked.get((self.character, step.key), start)
        ticked = tuple(option.id for option in step.options if option.id in before)
        for option in own(step.options):
            toggled = tuple(each.id for each in step.options if (each.id in ticked) != (each is option))
            tick = option.label, option.id in ticked
            label = f"[{'x' if tick[1] else ' '}] {option.label}"
            yield SeatTap("choice", label, partial(self._tick, step.key, toggled), question, tick=tick)
        yield SeatTap("choice", "Done", partial(self._answer, question, ticked), question)

    def _tick(self, key: str, ticked: tuple[str, ...]) -> State:
        return with_seats(self.state, ticked={**self.state.status.seats.ticked, (self.character, key): ticked})

    def _answer(self, question: Question, answer: Answer) -> State:
        """It never confirms, even with an option that would for the GM."""
        key, state = question.step.key, self.state
        if question.early:
            return with_seats(state, early={**state.status.seats.early, (self.character, key): answer})
        return with_players_answer(key, answer, state)

    def _rolls(self) -> list[SeatTap]:
        character, state = self.character, self.state
        if waiting := requests.roll_in_line(character, state):
            return [SeatTap("back", f"Withdraw {waiting.label}", partial(requests.without, waiting, state))]
        if state.action.name == check_by(character):
            return []
        return [
            SeatTap("roll", label, partial(requests.ask_for_roll, character, label, action, state))
            for label, action in requests.rolls_of(character, state).items()
        ]


def with_players_answer(key: str, answer: Answer, state: State) -> State:
    return keeping_overlay(state, state.with_answer(key, answer))


def keeping_overlay(before: State, after: State) -> State:
    """A player does not close a screen of the GM's that is not about the game, such as the camera's set-up."""
    if before.overlay and before.overlay.survives_edits:
        return after.with_screen(overlays=before.screen.overlays, cursor=before.screen.cursor)
    return after
