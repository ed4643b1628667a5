"""One picture from a camera, a video or a clip."""

from dataclasses import dataclass

from vision.arrays import Picture


@dataclass(frozen=True)
class Frame:
    picture: Picture
    time: float  # seconds, on any clock that does not go back
    is_photo: bool = False  # of another tray altogether, of unknown scale, with every die in it new
    # Of a clip's frame: it was kept too small to read dice in; the tray that saved the clip read dice in it.
    is_reduced: bool = False
    was_read: bool = False
