"""How a die's faces lie in the picture, and straightened close-ups of them.

Points are complex numbers, x + iy with y down. A vector in space has a third part, towards the camera.
"""

import cmath
import math
from functools import cache
from typing import NamedTuple

import numpy as np

from vision.arrays import Array, Picture
from vision.reading.crops import Pyramid
from vision.reading.model_spec import CLOSE_UP_PX
from vision.render.solids import solid, unit

# A close-up's side, and how far above the face's centre it is aimed, in circumradii.
_CLOSE_UP = {
    4: (1.25, 0.1), 6: (1.25, 0), 8: (0.95, 0), 10: (0.95, -0.1), 12: (0.85, 0), 20: (0.72, 0), 100: (0.95, -0.1),
}  # fmt: skip
TURNS = {4: 1, 6: 4, 8: 3, 10: 1, 12: 10, 20: 3, 100: 4}  # the ways in which a numeral may stand on its face


class FacePose(NamedTuple):
    """A face of a die. A d4 has none on top, so its pose is its own centre and the direction of its apex."""

    centre: complex
    axes: Array  # 3 x 3. The columns are the face's right, up and normal
    radius: float  # the die's circumradius, in the units of `centre`

    @classmethod
    def of(cls, centre: complex, tilt: complex, spin: float, radius: float) -> "FacePose":
        """`tilt` is the normal's x and y. `spin` is where the face's up would point without it, in radians."""
        tilt /= max(1, abs(tilt) / 0.99)
        x, y, z = tilt.real, tilt.imag, (1 - abs(tilt) ** 2) ** 0.5
        up = cmath.rect(1, spin)
        # Tipping the face sinks each of its axes by as much as that axis points along the tilt.
        up_z, right_z = -(tilt / up).real, -(tilt / up).imag
        up, right = up + tilt * up_z / (1 + z), up * 1j + tilt * right_z / (1 + z)
        return cls(centre, np.array([[right.real, up.real, x], [right.imag, up.imag, y], [right_z, up_z, z]]), radius)

    @property
    def normal(self) -> Array:
        return self.axes[:, 2]

    def turn_for(self, upright: float) -> float:
        """The turn of a close-up, in radians, that stands a numeral as a crop turned by `upright` degrees does."""
        return cmath.phase(complex(*self.axes[:2, 1].tolist()) * 1j) - math.radians(upright)


def tilt_and_spin(normal: Array, up: Array) -> tuple[complex, float]:
    """The inverse of `FacePose.of`."""
    tilt = complex(normal[0], normal[1])
    return tilt, cmath.phase(complex(up[0], up[1]) - tilt * up[2] / (1 + normal[2]))


@cache
def _faces_from_top(sides: int) -> tuple[Array, Array]:
    """The axes and the centre of each face, in the axes of the top one, which comes first."""
    shape = solid(sides)
    axes, centres = np.stack([shape.rights, shape.ups, shape.normals], axis=2), shape.normals * shape.reach[:, None]
    if sides != 4:
        return axes[0].T @ axes, (centres - centres[0]) @ axes[0]
    top = axes[0] * (-1, 1, -1)
    ups = unit(top[:, 2] - centres[1:])
    return top.T @ np.stack([np.cross(ups, shape.normals[1:]), ups, shape.normals[1:]], axis=2), centres[1:] @ top


def faces_around(sides: int, top: FacePose, min_facing: float) -> list[FacePose]:
    """The faces whose normals have at least this much towards the camera. A d4's have their up towards its apex."""
    axes, centres = _faces_from_top(sides)
    axes, offsets = top.axes @ axes, (centres @ top.axes[:2].T).tolist()
    return [
        FacePose(top.centre + complex(*offsets[face]) * top.radius, axes[face], top.radius)
        for face, facing in enumerate(axes[:, 2, 2].tolist())
        if facing >= min_facing
    ]


def close_up(pyramid: Pyramid, sides: int, face: FacePose, turn: float) -> Picture:
    """The face as if seen square on. A numeral set `turn` radians anticlockwise comes upright."""
    span, rise = _CLOSE_UP[sides]
    (right_x, up_x), (right_y, up_y) = face.axes[:2, :2].tolist()
    right, up = complex(right_x, right_y) * face.radius, complex(up_x, up_y) * face.radius
    side = cmath.rect(span, turn)
    across, down = right * side.real + up * side.imag, right * side.imag - up * side.real
    return pyramid.cut(face.centre + up * rise, across, down, CLOSE_UP_PX)
