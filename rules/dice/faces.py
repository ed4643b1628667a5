"""The one reader of faces as people type them: `3,3,6`, `d6=3 d10=0`, `2d6: 3 3`, `d8=8+3`, `10:red`, `+ - 0`."""

import re
from typing import NamedTuple

from rules.dice import (
    ALL_SHAPES,
    FUDGE_FACES,
    FUDGE_NAMES,
    MAX_DICE,
    Die,
    RulesError,
    face_values,
    shape_names,
    symbol_die,
)

MAX_SYMBOL_LENGTH = 16
_SYMBOL = rf"[^\W\d_][\w-]{{0,{MAX_SYMBOL_LENGTH - 1}}}"
_SHAPE = r"[0-9]{0,3}[dw]([0-9]{1,3}|%|f)"
_NUMBERS = r"[0-9]{1,3}(?:\+[0-9]{1,3})*"
_WORD = re.compile(rf"(?:{_SHAPE}(:|=|$))?({_NUMBERS}|[+-]1|[+0-]+|{_SYMBOL})?((?::\w+)*)")
_FUDGE_SIGNS = {"-": "minus", "0": "blank", "+": "plus"}
_EXAMPLE = "type faces like 3 3 5 7, or with their shapes like d6=3 d10=7"


class TypedFace(NamedTuple):
    sides: int | None  # None unless it was named
    value: int
    symbol: str = ""
    tags: tuple[str, ...] = ()  # the words after colons, such as a colour

    def on(self, sides: int) -> Die | None:
        """This face on a die of that shape, if it can have one."""
        if self.sides not in (None, sides):
            return None
        if self.symbol:
            return symbol_die(sides, self.symbol) if sides == 6 or self.symbol not in FUDGE_FACES else None
        value = 10 if (sides, self.value) == (10, 0) else self.value
        return Die(sides, value) if value in face_values(sides) else None

    def as_fudge(self) -> "TypedFace | None":
        """A bare 1 or 0 is a Fudge face only where Fudge dice are expected."""
        if self.symbol or self.sides or self.value not in FUDGE_NAMES:
            return self if self.symbol in FUDGE_FACES else None
        return self._replace(sides=6, symbol=FUDGE_NAMES[self.value])

    def __str__(self) -> str:
        return self.symbol or str(self.value)


def check_symbol(name: str) -> str:
    """The name of a symbol face as it is stored, if it is one that can be typed as a face."""
    folded = "-".join(name.casefold().split())
    if not re.fullmatch(_SYMBOL, folded) or re.fullmatch(rf"{_SHAPE}|v|vs|versus|against", folded):
        raise RulesError(
            f"{name[:40]!r} cannot name a face; use a word of up to {MAX_SYMBOL_LENGTH} letters, like skull"
        )
    return folded


def parse_faces(text: str) -> list[TypedFace]:
    """A shape with `=` is that of one word. With `:` or a space, it holds for the faces that follow."""
    plain = re.sub(r"[,()\[\]|*~]", " ", re.sub(r"\s+", " ", text.casefold().replace("\u2212", "-")))
    if re.search(r"[2-9]|1[0-9]|(?<![+-])1", re.sub(_SHAPE, "", plain)):  # numbered dice, so a + only joins them
        plain = re.sub(rf"(?<![0-9=])\+|(?<!=)\+(?![0-9])|\+(?={_SHAPE})", " ", plain)
    faces: list[TypedFace] = []
    current = ""
    for word in re.sub(" ?= ?", "=", plain).split():
        if not (match := _WORD.fullmatch(word)) or (match[4] and not match[3]):
            raise RulesError(f"{word[:20]!r} is not a face; {_EXAMPLE}")
        shape, mark, face, tags = match.groups()
        current = shape if shape and not (mark == "=" and face) else current
        faces += [each._replace(tags=tuple(tags.split(":")[1:])) for each in _faces(shape or current, face or "")]
    if not 1 <= len(faces) <= MAX_DICE:
        raise RulesError(f"a pool has 1 to {MAX_DICE} dice, not {len(faces)}; {_EXAMPLE}")
    return faces


def _faces(shape: str, text: str) -> list[TypedFace]:
    sides = {"": None, "%": 100, "f": 6}[shape] if not shape.isdigit() else int(shape)
    if sides not in (None, *ALL_SHAPES):
        raise RulesError(f"there is no d{sides}; the tray's dice are {shape_names(ALL_SHAPES)}")
    if re.fullmatch(_NUMBERS, text) and shape != "f":
        return [TypedFace(100 if sides is None and each == "00" else sides, int(each)) for each in text.split("+")]
    signs = {"1": "+", "+1": "+", "-1": "-"}.get(text, text)
    names = [_FUDGE_SIGNS[sign] for sign in signs] if set(signs) <= _FUDGE_SIGNS.keys() else [text]
    if shape == "f" and not set(names) <= FUDGE_FACES.keys():
        raise RulesError(f"a Fudge die has no {text[:20]!r}; use +, - or 0")
    return [TypedFace(sides, FUDGE_FACES.get(name, 0), name) for name in names]


def parse_die(text: str) -> tuple[Die, tuple[str, ...]]:
    """One face that names its shape, such as `d8=3:red`, `dF=+` or `d6=skull`, and its tags."""
    face, *others = parse_faces(text)
    if others or not face.sides:
        raise RulesError(f"{text[:40]!r} is not a die; write it like d8=3")
    if not (die := face.on(face.sides)):
        values = "0, 10, 20 and so on to 90" if face.sides == 100 else f"1 to {face.sides}"
        raise RulesError(f"{text!r}: a d{face.sides} has no {face}; use {values}")
    return die, face.tags
