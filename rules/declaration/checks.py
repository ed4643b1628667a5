"""Tests outside the round, by one character or by all. Each throws their `other` pool, and the GM judges it."""

from collections.abc import Sequence

from rules.asking import choose_several
from rules.checks import GroupResult, assume_group, group_outcome
from rules.declaration.sheets import DeclarationScene, Fighter
from rules.dice import ALL_SHAPES
from rules.dice.notation import parse_pool
from rules.expressions import roll_each
from rules.offers import announce
from rules.steps import Asking, Choose, Option, Outcome

_VERBS = {True: "succeeds", False: "fails"}


def named_check(scene: DeclarationScene, who: Fighter) -> Asking[Outcome]:
    faces = yield from _throw(scene, who, "test", "Test")
    options = tuple(Option(verb, verb.capitalize(), confirms=True) for verb in _VERBS.values())
    verb = yield Choose(
        key="result", title=f"{who.short}'s test", options=options, lines=(f"Rolled {faces}",), on_up=_VERBS[False]
    )
    success = verb == _VERBS[True]
    return announce("check", who.short, verb.upper(), f"{who.name} {verb}", who=who.id, success=success)


def group_check(scene: DeclarationScene, able: Sequence[Fighter]) -> Asking[Outcome]:
    people, labels = (yield from assume_group(scene, able)), {}
    for number, who in enumerate(people, 1):
        faces = yield from _throw(scene, who, f"group/{who.id}", f"Everyone: {number} of {len(people)}")
        labels[who.id] = f"{who.short} {faces}"
    passed = yield from choose_several("passed", "Who succeeds?", labels, labels)
    results = [GroupResult(who, who.id in passed, "", _VERBS[who.id in passed], {}) for who in people]
    return group_outcome("Test", results)


def _throw(scene: DeclarationScene, who: Fighter, key: str, title: str) -> Asking[str]:
    """The faces, as the GM is shown them."""
    faces = yield from roll_each(scene, who, key, parse_pool(who.sheet.other, ALL_SHAPES).shapes, title, alone=True)
    return " ".join(map(str, faces))
