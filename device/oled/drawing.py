"""Lays a View out on 128x64 pixels: a title bar, the body, and a line that says what the buttons do."""

from typing import NamedTuple

import segno
from PIL import Image, ImageDraw

from device.flow.screens.view import Mark, Side, View
from device.oled.text import BOLD, ELLIPSIS, LARGE, SMALL, TINY, Font, glyph

WIDTH, HEIGHT = 128, 64
_BODY_TOP, _BODY_BOTTOM, _ROW_HEIGHT = 11, 56, 9
_MAP_SIZE = 43
_TITLE_GAP = 7


class Drawn(NamedTuple):
    image: Image.Image
    words: tuple[str, ...]  # every piece of text, as it was drawn


class _Canvas:
    def __init__(self) -> None:
        self.image = Image.new("1", (WIDTH, HEIGHT))
        self.draw = ImageDraw.Draw(self.image)
        self.words: list[str] = []

    def write(self, x: int, y: int, text: str, font: Font = SMALL, *, inverse: bool = False, right: int = WIDTH) -> int:
        """`y` is the top of the capitals. Returns where the text ends."""
        text = font.fit(text, right - x)
        end = x + len(text) * font.width
        if inverse:
            self.draw.rectangle((x - 1, y - 1, end - 1, y + font.height - 3), fill=1)
        for index, char in enumerate(text):
            self.image.paste(int(not inverse), (x + index * font.width, y - font.top), glyph(font, char))
        self.words.append(text)
        return end


def draw(view: View) -> Drawn:
    canvas = _Canvas()
    if view.code:
        _draw_qr_code(canvas, view)
        return Drawn(canvas.image, tuple(canvas.words))
    title = () if _draw_title_bar(canvas, view) else (view.title,)
    left, y = 0, _BODY_TOP
    if view.marks:
        _draw_map(canvas, view.marks)
        left = _MAP_SIZE + 4
    if view.headline:
        y = _draw_headline(canvas, left, view.headline)
    rows = (_BODY_BOTTOM - y) // _ROW_HEIGHT
    if view.choices:
        y = _draw_lines(canvas, left, y, title + view.lines, rows - min(2, len(view.choices)))
        _draw_choices(canvas, y, view)
    else:
        _draw_body(canvas, left, y, title, view)
    _draw_footer(canvas, view)
    return Drawn(canvas.image, tuple(canvas.words))


def _draw_title_bar(canvas: _Canvas, view: View) -> bool:
    """The notice, the title and the counts of dice, as many as fit, in that order. Returns whether the title did."""
    counts = " v ".join(map(str, view.counts)) + (" die" if view.counts == (1,) else " dice") * bool(view.counts)
    if view.choices or view.counts == (0,):  # they would seem to be about the list, or to be the dice to throw
        counts = ""
    end = canvas.write(1, 1, view.notice or view.title, TINY, inverse=bool(view.notice))
    # Beside a notice, dice that are in matter more than the title, which may find room below.
    wanted = (counts, view.title) if any(view.counts) else (view.title, counts)
    fitting = (text for text in (wanted if view.notice else (counts,)) if text)
    shown = next((text for text in fitting if end + _TITLE_GAP + TINY.width_of(text) <= WIDTH), "")
    canvas.write(WIDTH + 1 - TINY.width_of(shown), 1, shown, TINY, right=WIDTH + 1)
    for x in range(0, WIDTH, 2):
        canvas.draw.point((x, 9), fill=1)
    return not view.notice or shown == view.title


def _draw_body(canvas: _Canvas, left: int, y: int, title: tuple[str, ...], view: View) -> None:
    """Lines of text above each side's dice. If room is short, the sides share a row and show only what they keep."""
    rows, lines, sides = (_BODY_BOTTOM - y) // _ROW_HEIGHT, view.lines[view.cursor :], view.sides
    spare = rows - sum(len(TINY.wrap(line, WIDTH - left)) for line in lines)
    kept = [side for side in sides if side.kept]
    least = 1 if len(kept) == 2 and TINY.width_of(" ".join(f"{s.who} {s.kept} " for s in kept)) <= WIDTH else len(sides)
    if spare > least:
        lines, spare = title + lines, spare - len(title)
    side_rows = len(sides) if spare >= len(sides) else least if kept else 0
    y = _draw_lines(canvas, left, y, lines, rows - side_rows)
    if side_rows == len(sides):
        name_width = max((len(SMALL.transliterate(side.who)) for side in sides), default=0)
        for index, side in enumerate(sides):
            _draw_side(canvas, y + index * _ROW_HEIGHT, side, name_width)
    elif side_rows:
        x = 0
        for side in kept:
            x = canvas.write(canvas.write(x, y, side.who, TINY) + 4, y, side.kept, TINY, inverse=True) + 7
    if view.hint and y + (side_rows + 1) * _ROW_HEIGHT <= _BODY_BOTTOM:
        canvas.write(left, _BODY_BOTTOM - _ROW_HEIGHT, view.hint, TINY)


def _draw_headline(canvas: _Canvas, left: int, text: str) -> int:
    font = next((font for font in (LARGE, BOLD) if font.width_of(text) <= WIDTH - left), SMALL)
    canvas.write(left, _BODY_TOP + (1 if font is LARGE else 3), text, font)
    return _BODY_TOP + 2 * _ROW_HEIGHT


def _draw_lines(canvas: _Canvas, left: int, y: int, lines: tuple[str, ...], rows: int) -> int:
    """Wraps the lines, in the smaller font if they do not fit. Returns the y below them."""
    for font in (SMALL, TINY):
        wrapped = [part for line in lines for part in font.wrap(line, WIDTH - left)]
        if len(wrapped) <= rows:
            break
    if 0 < rows < len(wrapped):
        wrapped[rows - 1] += ELLIPSIS
    for line in wrapped[: max(rows, 0)]:
        canvas.write(left, y, line, font)
        y += _ROW_HEIGHT
    return y


def _draw_choices(canvas: _Canvas, y: int, view: View) -> None:
    rows, count = (_BODY_BOTTOM - y) // _ROW_HEIGHT, len(view.choices)
    first = max(0, min(view.cursor - rows // 2, count - rows))
    right = WIDTH - (4 if count > rows else 0)
    if count > rows:
        span = _BODY_BOTTOM - 2 - y
        canvas.draw.rectangle(
            (WIDTH - 2, y + span * first // count, WIDTH - 1, y + span * (first + rows) // count), fill=1
        )
    for index in range(first, min(count, first + rows)):
        label, top = view.choices[index], y + (index - first) * _ROW_HEIGHT
        if index == view.cursor:
            canvas.draw.rectangle((0, top - 1, right - 1, top + _ROW_HEIGHT - 2), fill=1)
        font = SMALL if len(label) * SMALL.width < right else TINY
        canvas.write(1, top, label, font, inverse=index == view.cursor, right=right)


def _draw_side(canvas: _Canvas, y: int, side: Side, name_width: int) -> None:
    """The kept set first and lit, then as many others as fit, then a count of the rest."""
    x = (min(name_width, 8) + 1) * SMALL.width - 2 if name_width else 1
    if side.who:
        canvas.write(0, y, side.who, right=x)
    groups = sorted((group.label for group in side.groups), key=lambda group: group != side.kept)
    for index, group in enumerate(groups):
        rest = len(groups) - index - 1
        right = WIDTH - (14 if rest else 0)  # leaves room for the count
        fits = x + len(group) * SMALL.width <= right
        if index and not fits:
            canvas.write(x, y + 1, f"+{rest + 1}", TINY)
            return
        kept = not index and group == side.kept
        x = canvas.write(x, y, group, SMALL if fits else TINY, inverse=kept, right=right) + 4


def _draw_map(canvas: _Canvas, marks: tuple[Mark, ...]) -> None:
    canvas.draw.rounded_rectangle((0, _BODY_TOP, _MAP_SIZE, _BODY_TOP + _MAP_SIZE), 3, outline=1)
    for mark in marks:
        x, y = round(4 + mark.x * (_MAP_SIZE - 8)), round(_BODY_TOP + 4 + mark.y * (_MAP_SIZE - 8))
        canvas.draw.rectangle((x - 1, y - 1, x + mark.asked, y + mark.asked), fill=1)
        if mark.asked:
            canvas.draw.ellipse((x - 4, y - 4, x + 4, y + 4), outline=1)


def _draw_qr_code(canvas: _Canvas, view: View) -> None:
    """Dark on a lit square, as large as fits: the whole height of the panel."""
    modules = segno.make_qr(view.code, error="L").matrix
    scale = max(1, (HEIGHT - 4) // len(modules))
    edge = (HEIGHT - scale * len(modules)) // 2
    canvas.draw.rectangle((0, 0, HEIGHT - 1, HEIGHT - 1), fill=1)
    for row, cells in enumerate(modules):
        for x in (edge + scale * column for column, dark in enumerate(cells) if dark):
            canvas.draw.rectangle((x, edge + scale * row, x + scale - 1, edge + scale * (row + 1) - 1), fill=0)
    for index, line in enumerate((view.title, "", *view.lines)):
        canvas.write(HEIGHT + 4, 1 + index * _ROW_HEIGHT, line)
    canvas.write(canvas.write(HEIGHT + 5, HEIGHT - 16, "OK", TINY, inverse=True) + 2, HEIGHT - 16, view.ok, TINY)
    canvas.write(HEIGHT + 4, HEIGHT - 7, "\u25c0" + view.back, TINY)


def _draw_footer(canvas: _Canvas, view: View) -> None:
    """UP and DOWN at the left, OK in the middle, BACK at the right."""
    y, back = HEIGHT - 7, "\u25c0" + view.back if view.back else ""
    ok_width = 13 + len(view.ok) * TINY.width if view.ok else 0
    if view.back == "back" and (1 + len(view.turn) + len(back)) * TINY.width + ok_width + 5 > WIDTH:
        back = back[0]  # the arrow says as much
    right = WIDTH - len(back) * TINY.width
    end = (
        canvas.write(0, y, ("\u2191" if view.up_only else "\u2195") + view.turn, TINY, right=right - ok_width - 3)
        if view.turn
        else 0
    )
    if view.ok:
        x = max(end + 3, min((WIDTH - ok_width) // 2, right - ok_width - 2))
        canvas.write(canvas.write(x, y, "OK", TINY, inverse=True) + 2, y, view.ok, TINY)
    if back:
        canvas.write(right + 1, y, back, TINY, right=WIDTH + 1)
