"""What dice are thrown on: felt, wood, cloth, printed mats, and trays made of them. None shows a die."""

from collections.abc import Callable

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.render.noise import noise_field
from vision.training.fonts import installed_fonts
from vision.training.sampling import Rng, between, colour, pick, scaled

SIDE = 256
_SIZE = (SIDE, SIDE)
# What a chart's cell holds: each line's top and height as shares of the cell, and how many glyphs it may have.
_CELL_LINES = [[(0.2, 0.45, [1, 2, 2])], [(0.12, 0.3, [1, 2, 3]), (0.55, 0.13, [4, 6]), (0.75, 0.12, [0, 3, 5])]]


def random_surface(rng: Rng, pictures: list[Picture]) -> Picture:
    """`pictures` are real ones to borrow textures from."""

    def borrowed(rng: Rng) -> Array:
        patch = cut(rng, pick(rng, pictures), SIDE, scaled(rng, 0.5, 2)).astype(np.float32) / 255
        return np.ascontiguousarray(
            patch[:, :, rng.permutation(3)] * (0.5 + colour(rng)) if rng.random() < 0.5 else patch
        )

    makers: list[Callable[[Rng], Array]] = [
        _felt,
        _felt,
        _felt,
        _wood,
        _cloth,
        _polka_dots,
        _keyboard,
        _table,
        _print,
        _figures,
        _artwork,
        borrowed,
        borrowed,
    ]
    surface = pick(rng, makers)(rng)
    if rng.random() < 0.3:
        surface = _tray(rng, surface, pick(rng, makers)(rng))
    elif rng.random() < 0.25:
        surface = _collage(rng, [surface, pick(rng, makers)(rng), _wood(rng), _felt(rng) * 0.15, _felt(rng)])
    if rng.random() < 0.15:
        _cords(rng, surface)
    if rng.random() < 0.3:
        _crumbs(rng, surface)
    shade = noise_field(rng, _SIZE, 3, scaled(rng, 3, 12))
    if rng.random() < 0.25:
        shade = np.tanh(shade * 6) * 1.5  # a hard shadow
    return cv2.convertScaleAbs(np.maximum(surface * (1 + shade * between(rng, 0, 0.16))[:, :, None], 0), alpha=255)


def cut(rng: Rng, picture: Picture, px: int, zoom: float) -> Picture:
    """A square from anywhere in the picture, often nearly level as trays and mats are."""
    height, width = picture.shape[:2]
    centre = (between(rng, 0.1, 0.9) * width, between(rng, 0.1, 0.9) * height)
    angle = between(rng, 0, 360) if rng.random() < 0.7 else 90 * rng.integers(4) + rng.normal(0, 2)
    move = cv2.getRotationMatrix2D(centre, angle, zoom)
    move[:, 2] += px / 2 - np.array(centre)
    return cv2.warpAffine(picture, move, (px, px), borderMode=cv2.BORDER_REFLECT)


def _paint(rng: Rng) -> tuple[float, ...]:
    return tuple(colour(rng).tolist())


def _blend(a: Array, b: Array, share: Array) -> Array:
    return np.ascontiguousarray(a + (b - a) * np.clip(share, 0, 1)[:, :, None], np.float32)


def _felt(rng: Rng) -> Array:
    pile = noise_field(rng, _SIZE, pick(rng, [0, 0.5, 1, 1.5]), scaled(rng, 0.8, 3)) * scaled(rng, 0.005, 0.25)
    return np.asarray((1 + pile)[:, :, None] * colour(rng))


def _wood(rng: Rng) -> Array:
    tone = np.array([between(rng, 0.3, 0.75), between(rng, 0.6, 0.85), 1]) * between(rng, 0.3, 0.95)
    rings = np.sin(noise_field(rng, _SIZE, 3, 5, scaled(rng, 3, 12)) * between(rng, 3, 14))
    fibres = noise_field(rng, _SIZE, 1, scaled(rng, 0.7, 2), scaled(rng, 5, 30))
    return np.asarray(
        (1 + rings * between(rng, 0, 0.15) + fibres * scaled(rng, 0.03, 0.25))[:, :, None] * tone, np.float32
    )


def _cloth(rng: Rng) -> Array:
    """Stripes, checks, weaves and dots."""
    y, x = np.mgrid[:SIDE, :SIDE] + noise_field(rng, _SIZE, 3, 6) * between(rng, 0, 3)
    period = scaled(rng, 3, 50)
    warp, weft = np.sin(x * 6.3 / period), np.sin(y * 6.3 / (period * pick(rng, [1, 1, 0.5, 2])))
    pattern = pick(rng, [warp, warp * weft, warp + weft - between(rng, 0, 1.6), np.maximum(warp, weft) - 0.85])
    ground = _felt(rng)
    return _blend(ground, ground + (colour(rng) - ground) * between(rng, 0.2, 1), 0.5 + pattern * scaled(rng, 0.5, 8))


def _polka_dots(rng: Rng) -> Array:
    """Any patch of it is like a face with pips, but for the edges."""
    cloth, paint, step = np.ascontiguousarray(_felt(rng), np.float32), _paint(rng), scaled(rng, 7, 22)
    radius, stagger = round(step * between(rng, 0.1, 0.33) * 16), pick(rng, [0, 0.5])
    if rng.random() < 0.5:
        cloth, paint = cloth * 0.5, (between(rng, 0.6, 1),) * 3
    for row, column in np.ndindex((int(SIDE / step) + 2,) * 2):
        centre = (round((column + stagger * (row % 2)) * step * 16), round(row * step * 16))
        cv2.circle(cloth, centre, radius, paint, -1, shift=4)
    return cv2.GaussianBlur(cloth, (3, 3), 0.6)


def _write(rng: Rng, page: Array, ink: Array, x: int, y: int, height: int, paint: Array) -> int:
    """Print one glyph, and return where the next begins."""
    width = max(1, round(ink.shape[1] * height / ink.shape[0]))
    patch = page[y : y + height, x : x + width]
    if patch.size:
        cover = cv2.resize(ink, (width, height), interpolation=cv2.INTER_AREA)[: patch.shape[0], : patch.shape[1]]
        patch[:] = _blend(patch, paint, cover / 255)
    return x + width + 1 + int(rng.random() < 0.2) * height // 2


def _table(rng: Rng) -> Array:
    """A chart with a number in each cell: the printed thing most like a row of dice."""
    page, digits = _felt(rng), pick(rng, installed_fonts().upright)
    cell, paints, paint = int(scaled(rng, 14, 56)), [_paint(rng) for _ in range(3)], colour(rng) * pick(rng, [0.2, 1])
    wide, gap = int(cell * between(rng, 1, 1.5)), pick(rng, [1, 1, 2, 3])
    lines = pick(rng, _CELL_LINES)
    for y in range(0, SIDE, cell):
        for x in range(0, SIDE, wide):
            cv2.rectangle(page, (x + gap, y + gap), (x + wide - gap, y + cell - gap), pick(rng, paints), -1)
            for top, height, glyphs in lines:
                at = x + cell // 8
                for _ in range(pick(rng, glyphs)):
                    ink = digits[str(rng.integers(10))] if rng.random() < 0.6 else pick(rng, installed_fonts().letters)
                    at = _write(rng, page, ink, at, y + int(cell * top), max(2, int(cell * height)), paint)
    return page


def _keyboard(rng: Rng) -> Array:
    """Rows of rounded keys, each with a letter or a symbol."""
    fonts, step, shade = installed_fonts(), int(scaled(rng, 20, 50)), pick(rng, [0.1, 0.15, 0.25, 0.85])
    board, paint = np.full((*_SIZE, 3), shade * scaled(rng, 0.3, 1.1), np.float32), np.full(3, 0.95 - shade)
    for y in range(0, SIDE, step):
        for x in range(int(between(rng, 0, step / 2)), SIDE, step):
            corners = np.array([(4, 4), (step - 5, 4), (step - 5, step - 5), (4, step - 5)]) + (x, y)
            cv2.polylines(board, [corners], True, (shade * 1.5,) * 3, 4)
            cv2.fillPoly(board, [corners], (shade,) * 3)
            ink = pick(rng, pick(rng, [fonts.letters, fonts.emblems, list(pick(rng, fonts.upright).values())]))
            _write(rng, board, ink, x + step // 4, y + step // 4, int(step * 0.3), paint)
    return board


def _print(rng: Rng) -> Array:
    """Lines of text, figures and symbols."""
    page, fonts = pick(rng, [_felt, _felt, _cloth, _artwork])(rng), installed_fonts()
    inks = [
        *pick(rng, fonts.upright).values(),
        *(pick(rng, pick(rng, [fonts.letters] * 3 + [fonts.emblems])) for _ in range(14)),
    ]
    y, paint = 0, colour(rng)
    while y < SIDE:
        height, x, end = int(scaled(rng, 5, 34)), int(between(rng, 0, 90)), between(rng, 120, 300)
        while x < end:
            x = _write(rng, page, pick(rng, inks), x, y, height, paint)
        y += int(height * between(rng, 1.3, 3))
    return page


def _figures(rng: Rng) -> Array:
    """Columns of round numbers on paper. Two rows of three noughts are much like six pips."""
    page, digits, y = _felt(rng) * 0.3 + between(rng, 0.3, 0.7), pick(rng, installed_fonts().upright), 0
    height, paint = int(scaled(rng, 7, 18)), colour(rng) * 0.25
    while y < SIDE:
        x = int(between(rng, 0, height))
        while x < SIDE:
            for digit in str(int(between(rng, 1, 10)) * 10 ** pick(rng, [1, 2, 3, 3])):
                x = _write(rng, page, digits[digit], x, y, height, paint)
            x += int(height * between(rng, 0.7, 2.5))
        y += int(height * pick(rng, [1.5, 1.5, 1.8, 3]))
    return page


def _artwork(rng: Rng) -> Array:
    """Overlapping shapes and strokes of every size, which have the statistics of a busy picture."""
    page, paints = _felt(rng), [_paint(rng) for _ in range(int(between(rng, 3, 12)))]
    for size in sorted((scaled(rng, 3, 90) for _ in range(int(scaled(rng, 20, 400)))), reverse=True):
        centre, paint, kind = rng.uniform(0, SIDE, 2), pick(rng, paints), rng.random()
        points = (centre + rng.normal(0, size / 3, (int(between(rng, 3, 8)), 2)).cumsum(axis=0)).astype(np.int32)
        if kind < 0.35:
            axes = (int(size / 2), int(size * between(rng, 0.1, 0.5)))
            cv2.ellipse(page, tuple(points[0]), axes, between(rng, 0, 180), 0, 360, paint, pick(rng, [-1, -1, 1, 2]))
        elif kind < 0.7:
            cv2.fillPoly(page, [points], paint)
        else:
            cv2.polylines(page, [points], False, paint, pick(rng, [1, 1, 2, 4]))
    y, x = np.mgrid[:SIDE, :SIDE].astype(np.float32)
    bend = between(rng, 0, 6)
    x, y = x + bend * noise_field(rng, _SIZE, 3, 2), y + bend * noise_field(rng, _SIZE, 3, 2)
    page = cv2.remap(page, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
    return np.asarray(page * (1 + noise_field(rng, _SIZE, 2, 1) * between(rng, 0, 0.25))[:, :, None])


def _tray(rng: Rng, floor: Array, table: Array) -> Array:
    """Square, six-sided or round walls, with studs at the corners."""
    corners = pick(rng, [4, 4, 6, 8, 48])
    turns = np.arange(corners) * 2 * np.pi / corners + between(rng, 0, 7)
    ring = np.stack([np.cos(turns), np.sin(turns)], axis=1)
    centre, radius, wall = rng.normal(SIDE / 2, 30, 2), between(rng, 70, 170), between(rng, 5, 40)
    inner, outer = ((centre + ring * r).astype(np.int32) for r in (radius, radius + wall))
    inside = cv2.fillPoly(np.zeros(_SIZE, np.float32), [outer], 1)
    walls = pick(rng, [floor, _wood(rng), _felt(rng)]).copy()
    light, lamp = np.ones(_SIZE, np.float32), rng.normal(0, 0.25, 2)
    for i in range(corners):
        side = np.array([inner[i - 1], inner[i], outer[i], outer[i - 1]])
        cv2.fillPoly(light, [side], float(0.8 + ring[i] @ lamp))
    cv2.polylines(light, [inner], True, between(rng, 0.2, 0.9), pick(rng, [1, 2, 4]))
    cv2.polylines(light, [outer], True, between(rng, 0.3, 1.8), pick(rng, [1, 3, 6]))
    lined = _blend(walls, floor, cv2.fillPoly(np.zeros(_SIZE, np.float32), [inner], 1))
    tray = _blend(table, lined, inside) * cv2.blur(light, (3, 3))[:, :, None]
    if corners < 48 and rng.random() < 0.4:
        paint, size = _paint(rng), int(between(rng, 2, 9))
        for corner in outer:
            cv2.circle(tray, tuple(corner), size, paint, -1)
    return np.asarray(tray)


def _collage(rng: Rng, sheets: list[Array]) -> Array:
    """Books, boxes and rails lying across each other, with glimpses of the table between them."""
    page = sheets[0]
    for _ in range(int(between(rng, 6, 22))):
        box = (
            tuple(rng.uniform(0, SIDE, 2)),
            (scaled(rng, 25, 250), scaled(rng, 6, 70)),
            pick(rng, [0, 90, between(rng, 0, 180)]),
        )
        outline = cv2.fillPoly(np.zeros(_SIZE, np.float32), [cv2.boxPoints(box).astype(np.int32)], 1)
        shadow = 1 - between(rng, 0, 0.8) * cv2.blur(outline, (7, 7))
        page = _blend(page * shadow[:, :, None], pick(rng, sheets) * between(rng, 0.6, 1.5), outline)
    return page


def _cords(rng: Rng, surface: Array) -> None:
    """Cables and drawstrings, which give a patch of any pattern an outline."""
    paint, width = _paint(rng), pick(rng, [2, 3, 5])
    for centre in rng.integers(0, SIDE, (pick(rng, [2, 4, 8]), 2)).tolist():
        arc = (centre, rng.integers(12, 70, 2).tolist(), between(rng, 0, 360), 0, between(rng, 120, 330))
        cv2.ellipse(surface, *arc, (0.05, 0.05, 0.05), width + 2)
        cv2.ellipse(surface, *arc, paint, width)


def _crumbs(rng: Rng, surface: Array) -> None:
    """Dust, lint and scratches."""
    paint = _paint(rng)
    for start in rng.integers(0, SIDE, (int(scaled(rng, 3, 80)), 2)):
        end = start + rng.normal(0, pick(rng, [0.5, 1, 12]), 2).astype(int)
        cv2.line(surface, tuple(start), tuple(end), paint, pick(rng, [1, 1, 2, 3]))
