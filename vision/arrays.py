"""Names for the arrays that pass between modules. OpenCV's stubs erase dtypes, so these are only names."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Picture: TypeAlias = NDArray[Any]  # height x width x 3, uint8, blue first
Sprite: TypeAlias = NDArray[Any]  # square, 4 channels, uint8, colour already multiplied by opacity
