"""Measures the colour of a die's body, and names it."""

import colorsys
from collections.abc import Sequence

import cv2
import numpy as np

from vision.arrays import Array
from vision.reading.crops import Pyramid
from vision.reading.finder import Candidate
from vision.reading.tint import SAME_TINT, Tint

_CROP_PX, _CROP_SPAN, _D4_SPAN = 24, 0.76, 0.54  # the span, in die widths, keeps the floor out
_DISC = np.flatnonzero(cv2.circle(np.zeros((_CROP_PX, _CROP_PX), np.uint8), (12, 12), 12, 1, -1))
_LUMA = np.array([0.3, 0.55, 0.15], np.float32)
# Five parts of the pixels, in order of brightness. A row of weights gives the mean of one part.
_BANDS = (np.array([(0, 0.04), (0.08, 0.45), (0.45, 0.55), (0.45, 0.85), (0.96, 1)]) * len(_DISC)).astype(int)
_BAND_WEIGHTS = np.array(
    [[(first <= rank < end) / (end - first) for rank in range(len(_DISC))] for first, end in _BANDS], np.float32
)
# The upper end of each hue, in degrees.
_HUES = ((11, "red"), (39, "orange"), (72, "yellow"), (172, "green"), (253, "blue"), (296, "purple"), (342, "pink"))
_VIVID = 0.45  # no lamp hides the hue of a body this saturated
_GLARE_PALENESS, _GLARE_INK = 0.2, 1.1
_MAX_LAMP_CAST = 0.45  # ink more saturated than this is coloured ink, not white ink under a warm lamp


def body_colours(pyramid: Pyramid, spots: Sequence[Candidate], shapes: Sequence[int]) -> list[tuple[str, Tint]]:
    """The name and the measure of each die's colour."""
    spans = [spot.size * (_D4_SPAN if sides == 4 else _CROP_SPAN) for spot, sides in zip(spots, shapes, strict=True)]
    crops = np.array([pyramid.cut_square(x, y, span, _CROP_PX) for (x, y, *_), span in zip(spots, spans, strict=True)])
    pixels = crops.reshape(len(spots), -1, 3).take(_DISC, axis=1).astype(np.float32)
    brightness = (pixels @ (_LUMA[::-1] * 256)).astype(np.uint16)  # small integers sort three times as fast
    order = np.argsort(brightness, kind="stable") + np.arange(len(spots))[:, None] * len(_DISC)
    means = (_BAND_WEIGHTS @ pixels.reshape(-1, 3).take(order, axis=0))[:, :, ::-1]
    colours = []
    for levels, tints in zip((means @ _LUMA).tolist(), means.round().astype(int).tolist(), strict=True):
        darkest, _, middle, _, lightest = levels
        _, darker, _, lighter, ink = map(Tint._make, tints)
        # Ink and glare lie at one end of the range of brightness, so the body is measured towards the other.
        if lightest - middle > 0.75 * (middle - darkest) or _under_glare(darker, lighter, ink):
            colours.append((colour_name(darker, ink), darker))
        else:
            colours.append((colour_name(lighter), lighter))
    return colours


def same_tints(ours: Sequence[Tint], theirs: Sequence[Tint]) -> Array:
    """`same_tint` for every pair, with a row for each of `ours`."""
    rows, columns = (np.array([tint.position for tint in tints]) for tints in (ours, theirs))
    return np.asarray(np.linalg.norm(rows[:, None] - columns, axis=2) < SAME_TINT)


def _under_glare(darker: Tint, lighter: Tint, lightest: Tint) -> bool:
    """Whether a pale top face is a coloured die's: its sides have a hue that no lamp gives, and its ink is lighter."""
    hue, saturation, _ = colorsys.rgb_to_hsv(*darker)
    coloured = 90 < hue * 360 < 330 and saturation > _saturation(lighter) + _GLARE_PALENESS
    return coloured and sum(lightest) > _GLARE_INK * sum(lighter)


def colour_name(body: Tint, light_ink: Tint | None = None) -> str:
    """Light ink is usually white, so it shows the lamp's colour and the exposure."""
    if light_ink and _is_lamps_sheen(body, light_ink):
        return "black"
    rgb = [level / 255 for level in body]
    if light_ink and _saturation(light_ink) < _MAX_LAMP_CAST and _saturation(body) < _VIVID:
        rgb = [level * ((max(light_ink) + 1) / (ink + 1)) ** 0.7 for level, ink in zip(rgb, light_ink, strict=True)]
    hue, saturation, value = colorsys.rgb_to_hsv(*rgb)
    hue, lightness = hue * 360, value * 255 / max(light_ink) if light_ink and max(light_ink) else value
    if light_ink is None:
        # Lamps and ivory both tint a white die towards orange, far more than towards any other hue.
        if saturation < (0.56 if 15 < hue < 50 else 0.36 if hue < 90 else 0.28):
            return "white" if value > 0.36 else "grey"
    elif saturation < 0.16 or saturation * value < 0.055:
        return "black" if lightness < 0.36 else "grey" if lightness < 0.8 else "white"
    name = next((name for end, name in _HUES if hue < end), "red")
    if name == "purple" and hue < 280 and max(body) < 80:  # a warm lamp's sheen reddens a dark blue
        return "blue"
    if name == "orange" and lightness < 0.55:
        return "brown"
    if name == "red" and saturation < 0.5 and lightness > 0.7:
        return "pink"
    return "purple" if name == "pink" and (lightness < 0.75 or saturation < 0.3) and hue < 320 else name


def _is_lamps_sheen(body: Tint, ink: Tint) -> bool:
    """A black die shows only the lamp, whose hue is also that of its white ink."""
    (hue, saturation, value), (ink_hue, cast, ink_value) = colorsys.rgb_to_hsv(*body), colorsys.rgb_to_hsv(*ink)
    same_hue = abs((hue - ink_hue + 0.5) % 1 - 0.5) < 20 / 360
    return same_hue and 0.12 < cast < _MAX_LAMP_CAST and saturation < 0.6 and value < 0.3 * ink_value


def _saturation(tint: Tint) -> float:
    return 1 - min(tint) / max(1, *tint)
