"""Checks by one named character or by the whole party, in as few presses as four buttons allow."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import ceil, sqrt
from typing import Any, NamedTuple, Unpack

from rules.asking import StepOptions, choose
from rules.offers import Offer
from rules.party import S
from rules.scene import Person, Scene, asks, names
from rules.steps import Asking, ChooseSeveral, Option, Outcome

_MAX_FLAT_LIST = 13  # a list wraps round, so each of these is at most six presses away


def check_by(character: str) -> str:
    """The id of a character's check by name, which their player's phone also offers."""
    return f"by-name/{character}"


def check_shortcuts(
    scene: Scene[S, Any],
    one: Callable[[Person[S]], Asking[Outcome]],
    group: Callable[[], Asking[Outcome]] | None = None,
) -> list[Offer]:
    """One entry for each character, in the party's order, and then one for the whole party."""
    labels = names(scene.characters)
    offers = [Offer(check_by(who.id), labels[who.id], partial(one, who)) for who in scene.characters]
    return [*offers, Offer("by-name", "Everyone", group)] if group and offers[1:] else offers


def choose_skill(key: str, labels: Mapping[str, str], skills: int, who: Person[Any]) -> Asking[str]:
    """The first `skills` labels are the likely ones. The cursor starts in their middle, which halves the presses."""
    return choose(key, f"{who.short} uses", labels, start=list(labels)[max(0, skills - 1) // 2], **asks(who))


def choose_group_skill(key: str, title: str, skills: Sequence[str], **how: Unpack[StepOptions]) -> Asking[str]:
    """From an alphabetical list, without repeats. A long list is split into ranges, of which one is chosen first."""
    listed = sorted({name.casefold(): name for name in reversed(skills)}.values(), key=str.casefold)
    if len(listed) > _MAX_FLAT_LIST:
        size = _range_size(len(listed))
        ranges = {listed[start]: listed[start : start + size] for start in range(0, len(listed), size)}
        labels = {first: " to ".join(dict.fromkeys((first, each[-1]))) for first, each in ranges.items()}
        listed = ranges[(yield from choose(f"{key}.range", title, labels, **how))]
    return (yield from choose(key, title, listed, **how))


def _range_size(count: int) -> int:
    """The size with the fewest presses at worst. A list wraps round, so no line is more than half its length away."""
    return min(range(2, count), key=lambda size: (size // 2 + ceil(count / size) // 2, abs(size - sqrt(count))))


def assume_group(scene: Scene[S, Any], able: Sequence[Person[S]]) -> Asking[list[Person[S]]]:
    """All who are able take part, unless the GM leaves some out."""
    labels = names(able)
    options = tuple(Option(*pair) for pair in labels.items())
    chosen = yield ChooseSeveral(key="who", title="Who rolls", options=options, start=(*labels,), assumed=(*labels,))
    return [scene.person(key) for key in chosen or labels]


class GroupResult(NamedTuple):
    who: Person[Any]
    success: bool
    mark: str  # after the name on the OLED, such as "by 2"
    words: str  # after the name in the summary, such as "wins by 2"
    record: Mapping[str, Any]


def group_outcome(skill: str, results: Sequence[GroupResult], why: tuple[str, ...] = (), **record: Any) -> Outcome:
    passed, failed = ([each for each in results if each.success is success] for success in (True, False))
    lines = [
        f"{label}: {', '.join(f'{each.who.short} {each.mark}'.strip() for each in part)}"
        for label, part in (("Pass", passed), ("Fail", failed))
        if part
    ]
    return Outcome(
        kind="group check",
        title=f"Everyone: {skill}",
        headline=f"{len(passed)} OF {len(results)} PASS",
        lines=tuple(lines),
        summary=f"{skill}: {', '.join(f'{each.who.name} {each.words}' for each in results)}",
        why=why,
        record={
            "skill": skill,
            "results": [{"who": each.who.id, "success": each.success, **each.record} for each in results],
            **record,
        },
        success=None if passed and failed else bool(passed),
        can_wait=True,
    )
