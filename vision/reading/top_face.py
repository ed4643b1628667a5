"""Which face of each die is on top, and whether the die is cocked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vision.arrays import Array, Picture
from vision.reading.classifier import Prediction
from vision.reading.geometry import FacePose, faces_around
from vision.reading.model_spec import FACE_INDEX, OTHER_DIE
from vision.reading.viewpoint import Judgement, Observation, Viewpoint

_COCKED_MOUNTED, _COCKED_HAND_HELD = 0.5, 0.8  # a photo has only its own dice to show the lens and the angle
# From this chance of being cocked, a die that seems to rest on an edge is. In a photo of one or two dice, any tilt
# could be the camera's, so the chance is always small.
_SUSPECT_MOUNTED, _SUSPECT_ALONE, _SUSPECT_HAND_HELD = 0.005, 0.0007, 0.5
_STEEP = np.radians(32)  # the face reader takes a cube on its edge for one that leans only this far
_LEVEL_PAIR = 1.5  # two faces whose tilts are within this ratio: the die may rest on the edge between them
# At 45 degrees a cube's front shows as well as its top. A tray's wide lens comes near that in its corners.
_ASLANT_MOUNTED, _ASLANT_HAND_HELD = np.cos(np.radians([52, 38])).tolist()
# Of a face's normal, towards the camera. A photo may be taken from so low that the tops are edge on.
_MIN_FACING_MOUNTED, _MIN_FACING_HAND_HELD = 0.3, -0.1


class Top(NamedTuple):
    faces: list[FacePose]  # the one that the face reader saw most squarely, then the others in view
    chances: Array  # of each being on top
    cocked: bool = False
    aslant: bool = False  # the camera looks from the side

    @property
    def face(self) -> FacePose:
        return self.faces[self.chances.argmax()]


def find_tops(viewpoint: Viewpoint, picture: Picture, looks: Sequence[Prediction], mounted: bool) -> list[Top]:
    height, width = picture.shape[:2]
    min_facing = _MIN_FACING_MOUNTED if mounted else _MIN_FACING_HAND_HELD
    candidates, span = [_faces_in_view(look, min_facing) for look in looks], max(width, height)
    observations = [
        Observation(
            complex(look.spot.x - width / 2, look.spot.y - height / 2) / span,
            look.spot.size / span,
            np.array([complex(face.axes[0, 2], face.axes[1, 2]) for face in faces]),
        )
        for look, faces in zip(looks, candidates, strict=True)
    ]
    judged = list(zip(candidates, viewpoint.judge(observations, mounted), strict=True))
    aslant = _from_the_side(judged, _ASLANT_MOUNTED if mounted else _ASLANT_HAND_HELD)
    if aslant and len(looks) > 1:  # a lone die may as well be cocked
        return [Top(faces, judgement.top, aslant=True) for faces, judgement in judged]
    threshold = _COCKED_MOUNTED if mounted else _COCKED_HAND_HELD
    suspect = _SUSPECT_MOUNTED if mounted else _SUSPECT_ALONE if len(looks) < 3 else _SUSPECT_HAND_HELD
    return [Top(faces, each.top, _cocked(faces, each, threshold, suspect), aslant) for faces, each in judged]


def _from_the_side(judged: Sequence[tuple[list[FacePose], Judgement]], min_facing: float) -> bool:
    """Whether most of the dice lie flat, and yet their tops face the camera less than this."""
    steep = sum(
        (1 - judgement.cocked) * chance
        for faces, judgement in judged
        for face, chance in zip(faces, judgement.top.tolist(), strict=True)
        if face.normal[2] < min_facing
    )
    return bool(steep > len(judged) / 2)


def _faces_in_view(look: Prediction, min_facing: float) -> list[FacePose]:
    pose = look.pose.as_shape(sides := look.sides)
    if sides == 4 or look.chances[FACE_INDEX[OTHER_DIE]] > 0.5:
        return [pose]
    return faces_around(sides, pose, min(min_facing, pose.normal[2] - 0.01))


def _cocked(faces: list[FacePose], judgement: Judgement, threshold: float, suspect: float) -> bool:
    if judgement.cocked > threshold:
        return True
    if judgement.cocked < suspect or len(faces) < 2:
        return False
    first, second = np.sort(np.arccos([min(1, face.normal[2]) for face in faces]))[:2]
    return bool(second < _LEVEL_PAIR * first or first > _STEEP)
