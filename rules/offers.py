"""The entries of a game's menu, and helpers for the simplest actions."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from rules.dice import ALL_SHAPES, FUDGE_FACES
from rules.dice.distribution import NoOddsError, average
from rules.dice.expression import Expression
from rules.dice.reading import in_words
from rules.dice.scoring import Rolled, score_any_dice
from rules.scene import Person, Scene
from rules.steps import Asking, DiceRow, OddsRequest, Outcome, Seat, ThrowPool
from rules.throwing import Thrower

_ROW_LENGTH = 18  # characters


class Offer(NamedTuple):
    """An action in the menu. Its id is stored while it is in progress."""

    id: str
    label: str
    play: Callable[[], Asking[Outcome]]
    rare: bool = False  # listed after the others, which keep their places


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


def plain_roll(
    scene: Scene[Any, Any] | None = None,
    expression: Expression | None = None,
    label: str = "",
    person: Person[Any] | None = None,
) -> Asking[Outcome]:
    """A roll with a total but no outcome. With no arguments, any dice are added up and put on record."""
    label = label or (expression.comment if expression else "")
    written = str(replace(expression, comment="")) if expression else ""
    is_secret = bool(scene and person and scene.is_secret(person))
    step = ThrowPool(
        key="roll1" if expression else "roll",
        title=label or "Plain roll",
        who=person.short if person else Seat.PLAYER,
        whose=person.id if person else "",
        prompt="Throw",
        lines=() if is_secret else (written or "Any dice",),
        shapes=ALL_SHAPES,
        alone=True,
    )
    if scene and expression:
        odds = None if is_secret else OddsRequest(_average_line, (expression,))
        rolled = yield from Thrower(scene, replace(step, odds=odds)).roll(expression)
    else:
        rolled = score_any_dice((yield replace(step, coloured=True, face_names=tuple(FUDGE_FACES))))
    name = ", ".join(filter(None, (person.name if person else "", label))) or "Plain roll"
    outcome = Outcome(
        kind="roll",
        title=step.title,
        headline=str(rolled.total),
        lines=(*filter(None, [written]), *_values_line(rolled)),
        summary=f"{name}: {rolled.total}{f' on {written}' * bool(written)} ({rolled.text})",
        why=(in_words(expression),) if expression else (),
        record={
            "score": rolled.total,
            "total": rolled.total,
            "outcome": "rolled",
            "who": person.id if person else None,
            "roll": label or None,
            "expression": written or None,
            "request": None,
            "dice": [die.as_json() for die in rolled.dice],
        },
        can_wait=True,
        rows=(DiceRow("", rolled.faces(kept=True), rolled.faces(kept=False)),),
    )
    if not is_secret:
        return outcome
    # The table sees the dice. The roll and its total would give away the sheet's modifier.
    record = {**outcome.record, "score": None, "total": None, "expression": None}
    summary = f"{name}: rolled {rolled.text}"
    return replace(
        outcome, headline="ROLLED", lines=(), why=(), record=record, summary=summary, gm_summary=outcome.summary
    )


def _values_line(rolled: Rolled) -> list[str]:
    """The dice as text, where the row of faces is too short for them or does not show what they come to."""
    dice = sorted(rolled.dice, key=lambda die: (not die.kept, -die.value))
    is_made = any(len(die.faces) == 1 and die.value != die.faces[0].value for die in dice)
    is_long = len(" ".join(str(die.value) for die in dice)) > _ROW_LENGTH
    return [rolled._replace(dice=tuple(dice)).text] if is_made or is_long else []


def _average_line(expression: Expression) -> str:
    try:
        return f"Average {float(average(expression)):z.1f}"
    except NoOddsError:
        return ""
