"""Changing a sheet: the gauges that a game offers, set by buttons or from the page."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from rules.asking import choose, number
from rules.dice import RulesError
from rules.game import Gauge, Level
from rules.party import MAX_NAME_LENGTH, S
from rules.privacy import conceal
from rules.scene import Note, Person, Scene
from rules.steps import Asking, Outcome

_MAX_ENTRIES = 50


class Control(NamedTuple):
    gauge: Gauge
    set: Callable[[Any], None]


def control(
    scene: Scene[S, Any],
    person: Person[S],
    kind: type[Note],
    name: str,
    label: str,
    *,
    low: int = 0,
    high: int = 999,
    suggestions: tuple[str, ...] = (),
    condition: bool = True,
    full: int = 0,
) -> Control:
    """A control for the field `name` of a person's note."""
    gauge = Gauge(
        name, label, getattr(scene.read(kind, person), name), low, high, suggestions, condition=condition, full=full
    )
    return Control(gauge, lambda level: scene.write(kind, person, **{name: level}))


def ask_level(gauge: Gauge, name: str) -> Asking[Level]:
    key = f"level/{gauge.key}"
    if isinstance(gauge.level, bool):
        return not gauge.level
    if isinstance(gauge.level, int):
        return (yield from number(key, gauge.label, gauge.low, gauge.high, gauge.level, lines=(f"for {name}",)))
    entries = gauge.level
    adding = {f"+{entry}": f"Add {entry}" for entry in gauge.suggestions if entry not in entries[-_MAX_ENTRIES:]}
    removing = {f"-{entry}": f"Remove {entry}" for entry in entries}
    answer = yield from choose(
        key, f"{name}: {gauge.label}", removing | adding if len(entries) < _MAX_ENTRIES else removing
    )
    if answer in adding:
        return (*entries, answer[1:])
    index = entries.index(answer[1:])
    return *entries[:index], *entries[index + 1 :]


def settable(controls: Sequence[Control]) -> dict[str, str]:
    """Labels by key for the gauges that buttons can set: all but an empty list with no suggestions."""
    return {gauge.key: str(gauge) for gauge, _ in controls if gauge.level != () or gauge.suggestions}


def set_level(scene: Scene[S, Any], person: Person[S], controls: Sequence[Control], key: str, level: Level) -> Outcome:
    found = next((each for each in controls if each.gauge.key == key), None)
    if found is None:
        raise RulesError(f"{person.name} has no {key!r}; use one of: {', '.join(gauge.key for gauge, _ in controls)}")
    gauge = found.gauge
    if type(level) is not type(gauge.level):
        raise RulesError(f"{gauge.label} takes the kind of value that it has now, which is {gauge.level!r}")
    if type(level) is int and not gauge.low <= level <= gauge.high:
        raise RulesError(f"{gauge.label} {level} is impossible; use {gauge.low} to {gauge.high}")
    if isinstance(level, tuple) and (
        len(level) > _MAX_ENTRIES or not all(0 < len(e) <= MAX_NAME_LENGTH for e in level)
    ):
        raise RulesError(f"{gauge.label} holds up to {_MAX_ENTRIES} entries of 1 to {MAX_NAME_LENGTH} characters")
    found.set(level)
    changed = replace(gauge, level=level)
    outcome = Outcome(
        kind="sheet",
        title="Change a sheet",
        headline=person.short,
        lines=(scene.unless_secret(person, str(changed), "changed in secret"),),
        summary=f"{person.name}: {replace(changed, label=gauge.full_label or gauge.label)}",
        record={"who": person.id, "gauge": key, "level": level, "was": gauge.level},
    )
    return conceal(outcome) if scene.is_secret(person) else outcome
