"""The words and rows of dice that show a roll's result."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from textwrap import wrap

from rules.dice import Die
from rules.dice.expression import Expression
from rules.house.scoring import Result, ScoredDie
from rules.steps import DiceRow

_HEADLINE_LENGTH = 18  # the most that the OLED shows in bold type
_ROW_LENGTH = 18


def dice_text(dice: Iterable[ScoredDie]) -> str:
    """Such as `8+3 4`. A d100 is given as its number."""
    return " ".join(map(_die_text, dice))


def _die_text(die: ScoredDie) -> str:
    if die.sides == 100:
        return str(die.value)
    if die.faces[0].symbol:
        return die.faces[0].label
    return ("-" if die.value < die.faces[0].value else "+").join(str(face.value) for face in die.faces)


def die_name(die: ScoredDie) -> str:
    """For a list, such as `d10: 3 red`."""
    return f"d{die.sides}: {die.faces[0].symbol or die.value} {die.colour}".strip()


def dice_row(who: str, dice: Mapping[int, ScoredDie], counted: Collection[int]) -> DiceRow:
    """`dice` and `counted` go by position in the pool."""
    best_first = sorted(dice.items(), key=lambda each: -each[1].value)
    return DiceRow(
        who,
        tuple(face for index, die in best_first if index in counted for face in _as_printed(die)),
        tuple(face for index, die in best_first if index not in counted for face in _as_printed(die)),
    )


def _as_printed(die: ScoredDie) -> Iterable[Die]:
    """As the units of a d100, a d10's 0 is no ten."""
    return (Die(10, 0) if die.sides == 100 and face == Die(10, 10) else face for face in die.faces)


def overflow_line(dice: Sequence[ScoredDie]) -> tuple[str, ...]:
    """Every die as text, if they are too many for a row."""
    text = dice_text(sorted(dice, key=lambda die: -die.value))
    return (text,) if len(text) > _ROW_LENGTH else ()


def headline(outcome: str) -> tuple[str, str]:
    """The part that goes in large type, and any rest."""
    if len(outcome) <= _HEADLINE_LENGTH:
        return outcome.upper(), ""
    first, *rest = wrap(outcome, _HEADLINE_LENGTH * 3 // 5, break_long_words=False)
    return first.upper(), " ".join(rest)


def score_text(result: Result, target_name: str = "", bonus: int = 0) -> str:
    """Such as `12+5 = 17 v 15`, or `v AC 15`. `bonus` is the part of the modifier that was thrown."""
    score, second = result.score, result.second_score
    versus = "" if result.target is None else f" v {f'{target_name} {result.target}'.strip()}"
    if isinstance(score, str) or isinstance(second, str):
        return f"{score} v {second}" if second else f"{score}" + versus * ((result.target or 0) > 1)
    if second is not None:
        plain = second >= 0 and result.first_score == score + second  # a game may compare other things
        return f"{result.first_score}-{second} = {score}{versus}" if plain else f"{result.first_score} v {second}"
    total = score if result.unlimited is None else result.unlimited
    added = "".join(f"{part:+}" for part in (bonus, result.modifier - bonus) if part)
    held = f", held to {score}" * (total != score)
    return f"{total - result.modifier}{added} = " * bool(added) + f"{total}{held}{versus}"


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters as the GM wrote them."""
    return text[:1].upper() + text[1:]


def remarks_text(result: Result) -> list[str]:
    """Such as `natural 20` and `1s: 2 red, 1 white`."""
    return [*result.remarks, *(f"{name}: {_count_text(count)}" for name, count in result.counts.items())]


def _count_text(count: int | Mapping[str, int]) -> str:
    if isinstance(count, int):
        return str(count)
    return ", ".join(f"{number} {colour}".removesuffix(" unknown") for colour, number in count.items())


def without_types(roll: Expression) -> str:
    return str(Expression(tuple(term._replace(label="") for term in roll.terms)))
