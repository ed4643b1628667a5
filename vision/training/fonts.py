"""The typefaces that rendered dice are lettered in: whatever is installed on the machine."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from fontTools.ttLib import TTFont
from PIL import ImageFont

from vision.arrays import Array
from vision.render.marks import Digits, glyph
from vision.training.sampling import Rng, between, pick

FONT_FOLDERS = (Path("/usr/share/fonts"), Path("/usr/share/texmf/fonts"))
_UNLIKE_DICE = re.compile(
    r"thin|hair|extralight|ultra|math|symbol|awesome|D050|spleen|initials|LinLibertine_I|LinBiolinum_K|outline|tamil",
    re.IGNORECASE,
)
_SLANTED = re.compile(r"italic|oblique|It\b|I\.otf|chorus|Z003", re.IGNORECASE)
_PICTOGRAPHS = [*range(0x2600, 0x2680), *range(0x2690, 0x26AA), *range(0x1F300, 0x1F3B0), *range(0x1F400, 0x1F440)]

_SIGNS = "←↑⇧➔➤▲△▼◆◇★☆✦✶✷✸✹✺♠♣♥♦☾☽⚡✓✗✘✕?!#%&@=÷\u00d7√∞§ΔΘΛΞΠΣΦΨΩαβλπ"
_LETTERS = "ABCDEFGHJKLMNOPQRSTUVWXYZadefhkmnrstuwy"  # without those that are a 1, a 6 or a 9 in many typefaces


@dataclass(frozen=True)
class FontSet:
    upright: list[Digits]
    slanted: list[Digits]
    engraved: list[Digits]  # those of `upright` with an even stroke, as most dice have
    emblems: list[Array]
    letters: list[Array]  # a few of each typeface
    alphabets: list[Digits]  # each in one typeface
    signs: list[Array]  # arrows, stars and other bold shapes


@cache
def installed_fonts() -> FontSet:
    fonts = FontSet([], [], [], [], [], [], [])
    for path in sorted(path for folder in FONT_FOLDERS for path in folder.rglob("*.[ot]tf")):
        font = ImageFont.truetype(path, 64)
        if "symbola" in path.name.lower():
            fonts.emblems.extend(glyph(font, chr(code)) for code in _PICTOGRAPHS)
            fonts.signs.extend(glyph(font, sign) for sign in _SIGNS)
        elif path.name == "FontAwesome.otf":
            fonts.emblems.extend(glyph(font, chr(code)) for code in _known(path) if 0xF000 <= code < 0xF2E0)
        elif not _UNLIKE_DICE.search(path.name) and ord("8") in _known(path):
            digits = {digit: glyph(font, digit) for digit in "0123456789"}
            (fonts.slanted if _SLANTED.search(path.name) else fonts.upright).append(digits)
            if _evenly_stroked(digits) and not _SLANTED.search(path.name):
                fonts.alphabets.append({letter: glyph(font, letter) for letter in _LETTERS})
            fonts.letters.extend(glyph(font, letter) for letter in "aeMRkxgW"[len(fonts.letters) % 3 :: 3])
    fonts.engraved.extend(filter(_evenly_stroked, fonts.upright))
    fonts.emblems[:] = [ink for ink in fonts.emblems if 0.6 < ink.shape[0] / ink.shape[1] < 1.6 and _has_detail(ink)]
    if not (fonts.engraved and fonts.slanted and fonts.signs):
        raise FileNotFoundError(f"too few fonts under {FONT_FOLDERS[0]}: install those listed in docs/reader.md")
    return fonts


def _known(path: Path) -> list[int]:
    with TTFont(path, lazy=True) as font:
        return sorted(font.getBestCmap() or ())


def _has_detail(ink: Array) -> bool:
    """A disc with little on it would teach the networks to doubt a large single pip."""
    shape, disc = cv2.resize(ink, (21, 21)) > 127, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (21, 21)) > 0
    return bool(ink.any() and (shape & disc).sum() < 0.75 * (shape | disc).sum())


def _evenly_stroked(digits: Digits) -> bool:
    height, width = digits["0"].shape
    side, top = digits["0"][height // 2].sum() / 510, digits["0"][:, width // 2].sum() / 510
    return bool(top > 0.72 * side and 0.08 < side / height < 0.2 and height > 0.9 * len(digits["8"]))


def random_digits(rng: Rng) -> Digits:
    """A typeface, with the engraver's forms that few fonts have: a plain 1, an open 4, a curled 5."""
    fonts = installed_fonts()
    digits = dict(pick(rng, pick(rng, [fonts.engraved] * 13 + [fonts.upright] * 6 + [fonts.slanted])))
    stroke = int(np.clip((digits["0"][len(digits["0"]) // 2] > 127).sum() / 2, 4, 10))
    if rng.random() < 0.35:
        digits["1"] = np.full((48, stroke), 255, np.uint8)
    if rng.random() < 0.15:
        four, bar = np.zeros((48, 36), np.uint8), int(between(rng, 28, 36))
        arm = np.array([(int(between(rng, 4, 16)), 2), (3, bar), (34, bar)])
        stem = np.array([(25, int(between(rng, 2, 18))), (25, 46)])
        digits["4"] = cv2.polylines(four, [arm, stem], False, 255, stroke - 1, cv2.LINE_AA)
    if rng.random() < 0.2:
        digits["5"] = _curled_five(rng, stroke)
    return {digit: _recut(rng, ink) for digit, ink in digits.items()} if rng.random() < 0.4 else digits


def _curled_five(rng: Rng, stroke: int) -> Array:
    """A short flag over a bowl that all but closes, which is easily taken for a 6."""
    depth, start, end = int(between(rng, 12, 17)), int(between(rng, -150, -125)), int(between(rng, 135, 175))
    bowl = cv2.ellipse2Poly((18, 45 - depth), (14, depth), 0, start, end, 10)
    flag = [(int(between(rng, 24, 32)), 3), (bowl[0][0] + int(between(rng, 0, 5)), 3)]
    return cv2.polylines(np.zeros((48, 36), np.uint8), [np.vstack([flag, bowl])], False, 255, stroke - 1, cv2.LINE_AA)


def _recut(rng: Rng, ink: Array) -> Array:
    """Slightly out of true, as a mould is: no maker's digits are quite those of a font."""
    ink = cv2.copyMakeBorder(ink, 3, 3, 3, 3, cv2.BORDER_CONSTANT)
    rows, columns = np.indices(ink.shape, np.float32)
    sway = rng.normal(0, 0.023 * len(ink), (4, 3, 2)).astype(np.float32)
    across, down = cv2.split(cv2.resize(sway, ink.shape[::-1], interpolation=cv2.INTER_CUBIC))
    bent = cv2.remap(ink, columns + across, rows + down, cv2.INTER_LINEAR)
    x, y, width, height = cv2.boundingRect((bent > 60).astype(np.uint8))
    return bent[y : y + height, x : x + width] if width else ink
