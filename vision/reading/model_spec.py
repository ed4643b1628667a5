"""What the networks take and give: the contract between training and reading."""

from typing import NamedTuple

import numpy as np

from rules.dice import ALL_SHAPES, FUDGE_NAMES, Die, face_values

CROP_PX = 56  # the face reader's input
CROP_SPAN = 1.07  # a crop's side, in die widths
PLACE_GAIN = 8  # the face reader gives a die's offset and log width multiplied by this
CLOSE_UP_PX = 40  # the close-up reader's input
STACK_PX, STACK_SPAN = 40, 1.8  # the stack spotter's input, and its side in die widths
FINDER_STRIDE = 8  # input pixels to a cell of the finder's output. Its input is a whole number of cells
FINDER_DIE_PX = 28  # the die width in the middle of the finder's range
FINDER_RANGE = (11, 48)
KNOWN_DIE_PX = 18  # dice of a known width are reduced to this. It is low in the range, since time goes by the area


class Face(NamedTuple):
    """One answer of the face reader. With `sides` alone, the face cannot be read."""

    sides: int | None
    value: int | None
    pips: bool = False
    symbol: str | None = None  # the name of a face that has no value

    @classmethod
    def of(cls, die: Die) -> "Face":
        return cls(die.sides, None, symbol=die.symbol) if die.symbol else cls(die.sides, die.value)

    @property
    def legible(self) -> bool:
        return self.value is not None or self.symbol is not None


NOT_A_DIE = Face(0, None)
OTHER_DIE = Face(None, None)
PLUS, MINUS, BLANK = FUDGE = tuple(Face(6, None, symbol=FUDGE_NAMES[worth]) for worth in (1, -1, 0))
SHAPES = ALL_SHAPES
_FIRST_SHAPES = (6, 8, 10)  # the face reader gives their values. Of the others it gives the shape alone
CLOSE_UP_SHAPES = (4, 12, 20, 100)
READER_FACES = (
    NOT_A_DIE,
    OTHER_DIE,
    *(Face(sides, None) for sides in _FIRST_SHAPES),
    *(Face(6, value, pips=True) for value in range(1, 7)),
    *(Face(sides, value) for sides in _FIRST_SHAPES for value in face_values(sides)),
    *(Face(sides, None) for sides in CLOSE_UP_SHAPES),
    *FUDGE,
)
FACES = (*READER_FACES, *(Face(sides, value) for sides in CLOSE_UP_SHAPES for value in face_values(sides)))
FACE_INDEX = {face: index for index, face in enumerate(FACES)}
LEGIBLE = np.array([face.legible for face in FACES])
SHAPE_MASKS = np.array([[face.sides == sides for face in FACES] for sides in SHAPES], np.float32)

# The close-up reader gives a logit for each of FACES, then one a shape for a face that is not upright and centred.
# Only the logits of one shape compete with each other.
CLOSE_UP_SIDES = (*(face.sides or 0 for face in FACES), *SHAPES)
MISALIGNED = {sides: len(FACES) + index for index, sides in enumerate(SHAPES)}

# The face reader's pose map has a cell at each of POSE_PLACES, across and down. A cell describes the nearest face: a
# logit that it is the one most squarely seen, the offset to it (2), its tilt (2), the die's log radius, and its spin
# as a unit vector at each of SYMMETRIES times the angle (2 each), which is the same for turns that look the same.
POSE_CELLS, POSE_STRIDE = 5, 8
# In die widths from the crop's middle. A top face is hardly ever further out.
POSE_PLACES = (np.arange(1, POSE_CELLS + 1) * POSE_STRIDE - (CROP_PX - 1) / 2) / CROP_PX * CROP_SPAN
SYMMETRIES = (1, 3, 4, 5)
SYMMETRY = {4: 3, 6: 4, 8: 3, 10: 1, 12: 5, 20: 3, 100: 1}
POSE_CHANNELS = 6 + 2 * len(SYMMETRIES)
POSE_GAIN = 4  # offsets, tilts and log radii are multiplied by this
