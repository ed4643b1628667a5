"""Deals faces that were typed on the command line to a variant's dice."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from rules.dice import FUDGE_FACES, RulesError
from rules.dice.faces import TypedFace, parse_faces
from rules.dice.made import percentile_dice
from rules.house.definition import COLOURS, Variant
from rules.house.formulas import MAIN
from rules.house.rolls.parsing import pool_dice
from rules.house.scoring import ScoredDie, numbered, scored_dice
from rules.party import suggestion
from rules.steps import ColouredDie

Order: TypeAlias = Sequence[tuple[tuple[int, ...], str]]  # each die's possible shapes, and its group


def tagged_faces(text: str, groups: Sequence[str] = (), tag: str = "") -> list[TypedFace]:
    """Each has one tag: a colour, a group, or else `tag`."""
    faces = parse_faces(text)
    for word in (word for face in faces for word in face.tags):
        if word not in (known := (*groups, *COLOURS)):
            raise RulesError(f"{word!r} is neither a colour nor a group of dice; {suggestion(word, known)}")
    return [face._replace(tags=(*face.tags, tag)[:1]) for face in faces]


def _as_die(face: TypedFace, sides: int) -> ScoredDie | None:
    """A d100 takes the whole number."""
    if sides != 100 or face.symbol:
        return (die := face.on(sides)) and ScoredDie(sides, die.value, (die,))
    fits = face.sides in (None, 100) and face.value <= 100
    return ScoredDie(100, face.value or 100, percentile_dice(face.value or 100)) if fits else None


def _with_hundreds(variant: Variant, faces: Sequence[TypedFace]) -> list[TypedFace]:
    """`d100=40 d10=5` is a d100 of 45, as it is in the tray. With shared units, so is `70,40,5` a 75 and a 45."""
    *tens, units = faces
    if variant.shares_units and all(face.on(100) for face in tens) and units.on(10):
        faces = [*(face._replace(sides=100) for face in tens), units._replace(sides=10)]
    parts = {index: die for index, face in enumerate(faces) if face.sides in (10, 100) and (die := face.on(face.sides))}
    if {die.sides for die in parts.values()} != {10, 100}:
        return list(faces)
    thrown = [ColouredDie(die, faces[index].tags[0]) for index, die in parts.items()]
    dice = scored_dice(thrown, shares_units=variant.shares_units)
    if any(die.sides == 100 and len(die.faces) == 1 for die in dice):
        return []  # a percentile die has no units
    paired = [TypedFace(die.sides, die.value, tags=(die.colour,)) for die in dice]
    return [face for index, face in enumerate(faces) if index not in parts] + paired


def _with_fudge(variant: Variant, faces: Sequence[TypedFace]) -> list[TypedFace]:
    """Where Fudge dice are expected, faces that are all -1, 0 or 1 are theirs."""
    fudge = [each for face in faces if (each := face.as_fudge())]
    return fudge if len(fudge) == len(faces) and FUDGE_FACES.keys() <= set(variant.face_names) else list(faces)


def read_dice(variant: Variant, faces: Sequence[TypedFace]) -> tuple[ScoredDie, ...] | None:
    """The first way in which these can be the variant's dice, in the order main dice, then extra ones."""
    faces = _with_hundreds(variant, _with_fudge(variant, faces))
    if any(face.symbol and face.symbol not in variant.face_names for face in faces):
        return None
    for shapes in _orders(variant, faces):
        dice = _deal(variant, list(faces), shapes)
        if dice and (variant.rerolls.again or variant.fits([die.sides for die in dice])):
            return dice
    return None


def _orders(variant: Variant, faces: Sequence[TypedFace]) -> Iterator[Order]:
    """The last is empty, which leaves the shapes and groups to the faces."""
    yield from ([((die.sides,), die.group) for die in pool_dice(variant, pool)] for pool in variant.pools)
    if variant.fixed_extras and not variant.pools:
        extras = [((die.sides,), die.group) for die in pool_dice(variant, variant.fixed_extras)]
        yield from ([(variant.dice.shapes, MAIN)] * count + extras for count in reversed(range(len(faces))))
    yield []


def _deal(variant: Variant, faces: list[TypedFace], order: Order) -> tuple[ScoredDie, ...]:
    """Empty if the faces do not make such dice."""
    dice: list[ScoredDie] = []
    rerolls = variant.rerolls
    tagged = any(_group(variant, face.tags[0], 0) != MAIN for face in faces)
    while faces:
        face = faces.pop(0)
        if order and len(dice) == len(order):
            return ()
        default_shapes = (face.sides,) if face.sides else variant.shapes_in(_group(variant, face.tags[0], 0))
        shapes = order[len(dice)][0] if order else default_shapes
        if not (die := next(filter(None, (_as_die(face, sides) for sides in shapes)), None)):
            return ()
        group = order[len(dice)][1] if order and not tagged else _group(variant, face.tags[0], die.sides)
        colour = face.tags[0] if face.tags[0] in COLOURS else ""
        last = die = numbered(variant, die._replace(group=group, colour=colour))
        sign = -1 if die.is_in(rerolls.subtract) else 1
        once = sign < 0 or die.is_in(rerolls.add)
        while last is die if once else last.is_in(rerolls.explode):
            following = next((each for each in faces if each.sides in (None, die.sides)), None)
            if following is None or not (thrown := _as_die(following, die.sides)):
                return ()
            faces.remove(following)
            last = thrown._replace(group=group)
            die = die.followed_by(last, sign)
        dice.append(die)
    return tuple(dice) if len(dice) >= len(order) else ()


def _group(variant: Variant, tag: str, sides: int) -> str:
    extras = variant.extras.items()
    by_tag = (name for name, extra in extras if tag and tag in (name, extra.colour))
    by_shape = (name for name, extra in extras if sides in extra.dice.shapes and sides not in variant.dice.shapes)
    return next(by_tag, "") or next(by_shape, MAIN)
