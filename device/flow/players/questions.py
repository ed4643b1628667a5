"""The steps that a player may answer now. The game says whose each step is, and needs no other code for phones."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from device.flow.model.action import Answer
from device.flow.state import State
from rules.steps import Choose, ChooseSeveral, KeepSet, Option, Outcome, SetNumber, Step, ThrowPool
from rules.viewer import TABLE, Viewer

QuestionStep = Choose | ChooseSeveral | KeepSet | SetNumber
_NEAR = 12  # numbers either side of the present one that are offered
_MAX_PREVIEWS = 10  # each plays the action again, so a list of many targets has none


class Choice(NamedTuple):
    label: str
    answer: Answer


@dataclass(frozen=True)
class Question:
    step: QuestionStep
    assumed: Answer | None = None  # what stands if nobody answers
    early: bool = False  # the action that asks it has not begun

    @property
    def choices(self) -> list[Choice]:
        """Whole answers. A ChooseSeveral also has its options, to be ticked."""
        match step := self.step:
            case SetNumber():
                middle = self.assumed if isinstance(self.assumed, int) and self.assumed != step.unset else step.start
                near = range(max(step.low, middle - _NEAR), min(step.high, middle + _NEAR) + 1)
                return [Choice("none" if number == step.unset else str(number), number) for number in near]
            case ChooseSeveral():
                return [Choice(option.label, (option.id,)) for option in own(step.shortcuts)]
            case _:
                return [Choice(option.label, option.id) for option in own(step.options)]


def own(options: tuple[Option, ...]) -> list[Option]:
    return [option for option in options if not option.for_gm]


def questions_for(character: str, state: State) -> list[Question]:
    """The first answer wins: one that has been given is not asked again. Those that play waits for come first."""
    in_action = list(_in_action(character, state)) if _may_act(character, state) else []
    begun = {step.key for step in _steps(state) if step.whose == character}
    early = [
        Question(step, early=True)
        for step in state.game.early_questions(state.notes)
        if step.whose == character and not isinstance(step, ThrowPool)
        if step.key not in begun and (character, step.key) not in state.status.seats.early
    ]
    return sorted([*in_action, *early], key=lambda question: question.assumed is not None)


def awaited_from(character: str, state: State) -> ThrowPool | None:
    """The pool that the tray waits for, if it is this character's to throw."""
    step = state.progress.next
    if isinstance(step, ThrowPool) and step.whose == character and not state.tray_must_roll:
        return step if _may_act(character, state) else None
    return None


def waiting_for(state: State) -> list[str]:
    """The ids of the characters who have something to answer or to throw, as far as the table may know."""
    if state.audience != TABLE:
        return []
    ids = [sheet.id for sheet in state.game.party.characters]
    named = {step.whose for step in (*_steps(state), *state.game.early_questions(state.notes))}
    return [key for key in ids if key in named and (awaited_from(key, state) or questions_for(key, state))]


def stakes(question: Question, answer: Answer, state: State) -> str:
    """What the answer leads to: the dice that the player would throw, or the verdict that a set would bring."""
    step = question.step
    if question.early or isinstance(step, SetNumber) or len(step.options) > _MAX_PREVIEWS:
        return ""
    action = state.action.with_answer(step.key, answer)
    progress = action.progress(state.game, state.notes)
    if not Viewer.player(step.whose).sees(action.audience_at(progress)):
        return ""
    match then := progress.next:
        case ThrowPool() if then.whose == step.whose and then.pool:
            return f"Throw {then.pool}"
        case Outcome() if isinstance(step, KeepSet):
            return " ".join((then.headline, *then.lines))
        case _:
            return ""


def _may_act(character: str, state: State) -> bool:
    return not state.asked_about and Viewer.player(character).sees(state.audience)


def _steps(state: State) -> list[Step]:
    now = state.progress.next
    return [*(step for step, _ in state.progress.answered), *([] if isinstance(now, Outcome) else [now])]


def _in_action(character: str, state: State) -> Iterator[Question]:
    steps, assumed = _steps(state), {step.key: answer for step, answer in state.progress.answered}
    for index, step in enumerate(steps):
        if step.whose != character or isinstance(step, ThrowPool):
            continue
        if step is state.progress.next:
            yield Question(step)
        elif step.key not in state.action.answers and not any(_settles(step, each, state) for each in steps[index:]):
            question = Question(step, assumed[step.key])
            if question.choices[1:] or isinstance(step, ChooseSeveral):
                yield question


def _settles(assumed: QuestionStep, later: Step, state: State) -> bool:
    """An assumed answer stands once real dice are thrown on it. A set may be chosen after the rival has thrown."""
    if not isinstance(later, ThrowPool) or (isinstance(assumed, KeepSet) and later.whose != assumed.whose):
        return False
    return any(die.source != "rolled" or later.whose == assumed.whose for die in state.action.entry(later.key).dice)
