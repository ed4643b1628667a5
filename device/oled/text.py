"""The bundled bitmap fonts, and fitting text to them."""

import gzip
import io
import re
import textwrap
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from anyascii import anyascii
from PIL import Image, ImageDraw, ImageFont

ELLIPSIS = "\u2026"
_NO_BREAK = "\u00a0"


@dataclass(frozen=True)
class Font:
    name: str
    width: int
    height: int
    top: int  # blank rows above a capital

    @cached_property
    def face(self) -> ImageFont.FreeTypeFont:
        packed = (Path(__file__).parent / "fonts" / f"{self.name}.pcf.gz").read_bytes()
        return ImageFont.truetype(
            io.BytesIO(gzip.decompress(packed)), self.height, layout_engine=ImageFont.Layout.BASIC
        )

    def transliterate(self, text: str) -> str:
        """Letters that the font lacks are spelt in Latin ones."""
        return "".join(char if _has_glyph(self, char) else anyascii(char) or "?" for char in text)

    def width_of(self, text: str) -> int:
        return len(self.transliterate(text)) * self.width

    def fit(self, text: str, pixels: int) -> str:
        text, room = self.transliterate(text), pixels // self.width
        return text if len(text) <= room else text[: room - 1].rstrip() + ELLIPSIS

    def wrap(self, text: str, pixels: int) -> list[str]:
        """A number stays with the word before it, as in "Thug 3"."""
        joined = re.sub(r"(?<=[^\W\d]) (?=[+-]?\d+\b)", _NO_BREAK, self.transliterate(text))
        return [line.replace(_NO_BREAK, " ") for line in textwrap.wrap(joined, pixels // self.width)]


TINY, SMALL = Font("5x8", 5, 8, 1), Font("6x10", 6, 10, 1)
BOLD, LARGE = Font("7x13B", 7, 13, 2), Font("10x20", 10, 20, 3)


@lru_cache(maxsize=4096)
def glyph(font: Font, char: str) -> Image.Image:
    """Pasting these is many times quicker than having FreeType set each line."""
    cell = Image.new("1", (font.width, font.height))
    if font is SMALL and char in ".:":  # its own dots are crosses, which read as plus signs
        for top in (6, 2)[: 1 + (char == ":")]:
            cell.paste(1, (1, top, 3, top + 2))
    else:
        ImageDraw.Draw(cell).text((0, 0), char, fill=1, font=font.face)
    return cell


@lru_cache(maxsize=4096)
def _has_glyph(font: Font, char: str) -> bool:
    return char.isprintable() and (char.isascii() or glyph(font, char) != glyph(font, "\U0010ffff"))
