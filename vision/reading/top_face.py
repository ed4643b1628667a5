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
_MIN_FACING = 0.3  # of a face's normal, towards the camera


class Top(NamedTuple):
    faces: list[FacePose]  # the one that the face reader saw most squarely, then the others in view
    chances: Array  # of each being on top
    cocked: bool

    @property
    def face(self) -> FacePose:
        return self.faces[self.chances.argmax()]


def find_tops(viewpoint: Viewpoint, picture: Picture, looks: Sequence[Prediction], mounted: bool) -> list[Top]:
    height, width = picture.shape[:2]
    candidates, span = list(map(_faces_in_view, looks)), max(width, height)
    observations = [
        Observation(
            complex(look.spot.x - width / 2, look.spot.y - height / 2) / span,
            look.spot.size / span,
            np.array([complex(face.axes[0, 2], face.axes[1, 2]) for face in faces]),
        )
        for look, faces in zip(looks, candidates, strict=True)
    ]
    judged = zip(candidates, viewpoint.judge(observations, mounted), strict=True)
    threshold = _COCKED_MOUNTED if mounted else _COCKED_HAND_HELD
    suspect = _SUSPECT_MOUNTED if mounted else _SUSPECT_ALONE if len(looks) < 3 else _SUSPECT_HAND_HELD
    return [Top(faces, judgement.top, _cocked(faces, judgement, threshold, suspect)) for faces, judgement in judged]


def _faces_in_view(look: Prediction) -> list[FacePose]:
    pose = look.face_pose(sides := look.sides)
    if sides == 4 or look.chances[FACE_INDEX[OTHER_DIE]] > 0.5:
        return [pose]
    return faces_around(sides, pose, min(_MIN_FACING, pose.normal[2] - 0.01))


def _cocked(faces: list[FacePose], judgement: Judgement, threshold: float, suspect: float) -> bool:
    if judgement.cocked > threshold:
        return True
    if judgement.cocked < suspect or len(faces) < 2:
        return False
    first, second = np.sort(np.arccos([min(1, face.normal[2]) for face in faces]))[:2]
    return bool(second < _LEVEL_PAIR * first or first > _STEEP)
