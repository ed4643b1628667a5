"""Helpers that yield one question and return its answer. Use each with `yield from`."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias, TypedDict, Unpack

from rules.dice import Die, Pool
from rules.steps import Asking, Choose, ChooseSeveral, OddsRequest, Option, Roller, SetNumber

Labels: TypeAlias = Mapping[str, str] | Iterable[str]  # labels by id, or labels that are their own ids


class StepOptions(TypedDict, total=False):
    """The optional fields of every step. This and the classes below mirror `rules.steps`, which explains them."""

    who: str
    whose: str
    lines: tuple[str, ...]


class ListOptions(StepOptions, total=False):
    start: str | None
    inline: bool
    on_throw: str | None
    sticky: bool


class ChooseOptions(ListOptions, total=False):
    assumed: str | None


class ThrowDisplay(TypedDict, total=False):
    title: str
    lines: tuple[str, ...]
    odds: OddsRequest | None
    prompt: str
    dial: str


class ThrowOptions(ThrowDisplay, total=False):
    alternatives: tuple[Pool, ...]
    shapes: tuple[int, ...]
    default_shape: int
    face_names: tuple[str, ...]
    roller: Roller
    exact: bool
    aside: bool
    swappable: bool
    alone: bool
    colours: tuple[tuple[int, str], ...]
    rethrown: tuple[Die, ...]


def _options(labels: Labels) -> tuple[Option, ...]:
    pairs = labels.items() if isinstance(labels, Mapping) else ((label, label) for label in labels)
    return tuple(Option(*pair) for pair in pairs)


def choose(key: str, title: str, labels: Labels, **how: Unpack[ChooseOptions]) -> Asking[str]:
    """Stop and ask. A lone option is taken unasked, unless another was chosen that is no longer there."""
    options = _options(labels)
    if len(options) == 1 and how.get("assumed") is None:
        how |= {"assumed": options[0].id, "sticky": True}
    answer: str = yield Choose(key=key, title=title, options=options, **how)
    return answer


def assume(key: str, title: str, labels: Labels, default: str = "", **how: Unpack[ListOptions]) -> Asking[str]:
    """Go on with `default`, or else the first option. The GM can change it later."""
    ids = [option.id for option in _options(labels)]
    return choose(key, title, labels, assumed=default if default in ids else ids[0], **how)


def assume_whether(key: str, title: str, default: bool = False, **how: Unpack[StepOptions]) -> Asking[bool]:
    return (yield from assume(key, title, ("No", "Yes"), "Yes" if default else "No", **how)) == "Yes"


def choose_several(
    key: str, title: str, labels: Labels, ticked: Iterable[str] = (), **how: Unpack[StepOptions]
) -> Asking[list[str]]:
    options, ticked = _options(labels), set(ticked)
    start = tuple(option.id for option in options if option.id in ticked)
    answer: tuple[str, ...] = (
        (yield ChooseSeveral(key=key, title=title, options=options, start=start, **how)) if options else ()
    )
    return list(answer)


def number(
    key: str, title: str, low: int, high: int, start: int = 0, *, assumed: int | None = None, **how: Unpack[StepOptions]
) -> Asking[int]:
    answer: int = yield SetNumber(key=key, title=title, low=low, high=high, start=start, assumed=assumed, **how)
    return answer


def assume_number(
    key: str, title: str, low: int, high: int, default: int = 0, *, start: int = 0, **how: Unpack[StepOptions]
) -> Asking[int]:
    return number(key, title, low, high, start, assumed=max(low, min(high, default)), **how)
