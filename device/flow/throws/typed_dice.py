"""Reads dice as the GM types them: `3 3 5 7`, `d6=3 d10=0` or `2d6: 3 3, 2d10: 5 7`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rules.dice import MAX_DICE, Die, Pool, RulesError, face_values, shape_names

_WORD = re.compile(r"(?:[0-9]{0,3}d([0-9]{1,3}|%)(:|=|$))?([0-9]{1,3})?")
_EXAMPLE = "type faces like 3 3 5 7, or with their shapes like d6=3 d10=7"


class TypedFace(NamedTuple):
    sides: int | None  # None unless the GM named it
    value: int

    def on(self, sides: int) -> Die | None:
        value = 10 if (sides, self.value) == (10, 0) else self.value
        return Die(sides, value) if self.sides in (None, sides) and value in face_values(sides) else None


def parse_faces(text: str) -> list[TypedFace]:
    """A shape with `=` is that of one face. Otherwise it holds for the faces that follow."""
    faces, current = [], None
    for word in re.sub(r"[,+()\[\]|*~]", " ", re.sub(r"\s*=\s*", "=", text.casefold())).split():
        if not (match := _WORD.fullmatch(word)):
            raise RulesError(f"{word[:20]!r} is not a face; {_EXAMPLE}")
        shape, mark, value = match.groups()
        sides = 100 if shape == "%" else int(shape) if shape else current
        if not (mark == "=" and value):
            current = sides
        if value:
            faces.append(TypedFace(100 if sides is None and value == "00" else sides, int(value)))
    if not 1 <= len(faces) <= MAX_DICE:
        raise RulesError(f"a pool has 1 to {MAX_DICE} dice, not {len(faces)}; {_EXAMPLE}")
    return faces


def as_pool(faces: Sequence[TypedFace], pools: Sequence[Pool], shapes: Sequence[int]) -> list[Die]:
    """As one of these pools, or the start of one. Faces that all name their shapes may be any of `shapes`."""
    for pool in pools:
        if pool.d100 == pool.d10 == len(faces) == len(pool) / 2 and (dice := _as_hundreds(faces)):
            return dice
    for pool in sorted(pools, key=lambda pool: len(pool) != len(faces)):
        if dice := _fit(faces, pool):
            return dice
    if all(face.sides for face in faces):
        return as_any_dice(faces, shapes)
    asked = " or ".join(map(str, pools))
    if len(faces) > max(map(len, pools)):
        raise RulesError(f"that is {len(faces)} dice, and the tray asks for {asked}; name their shapes to enter more")
    raise RulesError(f"{asked} cannot show {' '.join(str(face.value) for face in faces)}; check the faces")


def as_any_dice(faces: Sequence[TypedFace], shapes: Sequence[int]) -> list[Die]:
    """Faces that name no shape all get the first of `shapes` that can show them."""
    bare = [face for face in faces if face.sides is None]
    shared = next((sides for sides in shapes if all(face.on(sides) for face in bare)), None)
    dice = []
    for face in faces:
        sides = face.sides or shared or next((sides for sides in shapes if face.on(sides)), 0)
        if face.sides not in (None, *shapes):
            raise RulesError(f"a d{sides} is of no use here; enter a {shape_names(sorted(set(shapes)), 'or')}")
        if not (die := face.on(sides)):
            named = shape_names([sides] if sides else sorted(set(shapes)), "or")
            raise RulesError(f"no {named} shows {face.value}; check the faces")
        dice.append(die)
    return dice


def _as_hundreds(faces: Sequence[TypedFace]) -> list[Die]:
    """Each whole number up to 100 as a percentile die and a d10."""
    if not all(face.sides in (None, 100) and face.value <= 100 for face in faces):
        return []
    return [die for _, value in faces for die in (Die(100, value % 100 // 10 * 10), Die(10, value % 10 or 10))]


def _fit(faces: Sequence[TypedFace], pool: Pool) -> list[Die]:
    """In the order typed if that is possible, and else with the lowest faces on the smallest dice."""
    tens_first = sorted(pool.shapes, key=lambda sides: sides != 100)
    in_order = [die for face, sides in zip(faces, tens_first, strict=False) if (die := face.on(sides))]
    if len(in_order) == len(faces):
        return in_order
    free, dice = list(pool.shapes), []
    for face in sorted(faces, key=lambda face: (face.sides is None, face.value or 10)):
        if not (die := next(filter(None, map(face.on, free)), None)):
            return []
        free.remove(die.sides)
        dice.append(die)
    return dice
