"""Fits faces that were typed to the dice that the tray asks for."""

from collections.abc import Collection, Sequence

from rules.dice import FUDGE_FACES, Die, Pool, RulesError, shape_names
from rules.dice.faces import TypedFace, parse_faces
from rules.dice.made import percentile_dice


def typed_dice(
    text: str, pools: Sequence[Pool], shapes: Sequence[int], face_names: Collection[str] = (), order: Sequence[int] = ()
) -> list[Die]:
    """As one of `pools` or the start of one, or with no pools as any of `shapes`, the likeliest first.

    `face_names` and `order` are those of the step.
    """
    faces = parse_faces(text)
    if tagged := next((face for face in faces if face.tags), None):
        raise RulesError(f"leave out :{tagged.tags[0]}; the tray asks when it needs to know which die is which")
    if pools and FUDGE_FACES.keys() <= set(face_names) and all(fudge := [face.as_fudge() for face in faces]):
        faces = [face for face in fudge if face]
    if unknown := next((face for face in faces if face.symbol and face.symbol not in face_names), None):
        raise RulesError(f"{unknown.symbol!r} is not a face of these dice; type faces like 3 3 5 7")
    return as_pool(faces, pools, shapes, order) if pools else as_any_dice(faces, shapes)


def as_pool(
    faces: Sequence[TypedFace], pools: Sequence[Pool], shapes: Sequence[int], order: Sequence[int] = ()
) -> list[Die]:
    """As one of these pools, or the start of one. Faces that all name their shapes may be any of `shapes`."""
    for pool in pools:
        if pool.d100 == pool.d10 == len(faces) == len(pool) / 2 and (dice := _as_hundreds(faces)):
            return dice
    for pool in sorted(pools, key=lambda pool: len(pool) != len(faces)):
        if dice := _fit(faces, pool, order):
            return dice
    if all(face.sides for face in faces):
        return as_any_dice(faces, shapes)
    asked = " or ".join(map(str, pools))
    if len(faces) > max(map(len, pools)):
        raise RulesError(f"that is {len(faces)} dice, and the tray asks for {asked}; name their shapes to enter more")
    raise RulesError(f"{asked} cannot show {' '.join(map(str, faces))}; check the faces")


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
            raise RulesError(f"no {named} shows {face}; check the faces")
        dice.append(die)
    return dice


def _as_hundreds(faces: Sequence[TypedFace]) -> list[Die]:
    """Each whole number up to 100 as a percentile die and a d10."""
    if not all(face.sides in (None, 100) and not face.symbol and face.value <= 100 for face in faces):
        return []
    return [die for face in faces for die in percentile_dice(face.value)]


def _fit(faces: Sequence[TypedFace], pool: Pool, order: Sequence[int]) -> list[Die]:
    """In the order typed if that is possible, and else with the lowest faces on the smallest dice."""
    first = (*order, 100)  # a percentile die is the tens
    shapes = sorted(pool.shapes, key=lambda sides: first.index(sides) if sides in first else len(first))
    in_order = [die for face, sides in zip(faces, shapes, strict=False) if (die := face.on(sides))]
    if len(in_order) == len(faces):
        return in_order
    free, dice = list(pool.shapes), []
    for face in sorted(faces, key=lambda face: (face.sides is None, face.value or 10)):
        if not (die := next(filter(None, map(face.on, free)), None)):
            return []
        free.remove(die.sides)
        dice.append(die)
    return dice
