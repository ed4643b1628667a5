"""A rendered tray, as a camera above it would film it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import cv2
import numpy as np

from device.errors import TrayError
from device.mock.dice import MockDie, draw_die
from rules.dice import face_values
from vision.arrays import Array, Picture, Sprite
from vision.render.compositor import Compositor, Shadow, turned
from vision.render.hand import hand
from vision.render.noise import noise_field

WIDTH, HEIGHT, DIE_PX = 960, 540, 52
FPS = 15
_WALL, _CAMERA_HEIGHT = 22, 2200
_GREEN = (72, 104, 38)  # blue first
_SHADOWS = (Shadow(5, 6, 4, 0.45),)
SIDES = {"right": 0, "bottom": np.pi / 2, "left": np.pi, "top": -np.pi / 2}  # seats, as angles from the middle
_FINGERTIPS = 4.5 * DIE_PX  # from the middle of the hand
_SPACING = 60  # of the places where dice land


@dataclass(frozen=True, eq=False)
class _Piece:
    die: MockDie
    sprite: Sprite
    place: Array
    turn: float = 0


class TrayScene:
    """Each thing that can happen in the tray yields its frames, and ends with the tray still."""

    def __init__(
        self,
        seed: int | None,
        size: tuple[int, int] = (WIDTH, HEIGHT),
        felt: tuple[int, int, int] = _GREEN,
        skin: tuple[int, int, int] | None = None,
    ) -> None:
        self._size, self._middle = size, np.array(size) / 2
        self._places = list(map(np.array, product(*(range(_SPACING, side - _SPACING + 1, _SPACING) for side in size))))
        self._rng = rng = np.random.default_rng(seed)
        pile = 1 + 0.035 * noise_field(rng, size, 0.5, 1) + 0.03 * noise_field(rng, size, 3, 8)
        self._floor = cv2.convertScaleAbs(pile[:, :, None] * felt)
        cv2.rectangle(self._floor, (0, 0), size, (48, 78, 118), 2 * _WALL)
        self._hand = hand(rng, skin)
        self._pieces: list[_Piece] = []
        self._light = 1.0

    def picture(
        self,
        moving: Sequence[_Piece] = (),
        hand_at: Array | None = None,
        side: str = "bottom",
        on_palm: Sequence[_Piece] = (),
    ) -> Picture:
        stage = Compositor(*self._size)
        for piece in (*self._pieces, *moving):
            stage.lay(piece.sprite, piece.place[0], piece.place[1], DIE_PX, turned(piece.turn))
        if hand_at is not None:
            stage.lay(self._hand, hand_at[0], hand_at[1], 16 * DIE_PX, turned(SIDES[side] + np.pi))
        for piece in on_palm:
            stage.lay(piece.sprite, piece.place[0], piece.place[1], DIE_PX, turned(piece.turn))
        return cv2.convertScaleAbs(stage.over(self._floor, _SHADOWS), alpha=self._light)

    def _rest(self) -> Iterator[Picture]:
        yield from [self.picture()] * (FPS // 2)

    def _edge(self, side: str) -> Array:
        return np.asarray(self._middle * (1 + turned(SIDES[side])[:, 0]))

    def _free_places(self) -> list[Array]:
        """In random order, the roomiest first."""
        gaps = [
            min((float(np.hypot(*(place - piece.place))) for piece in self._pieces), default=999)
            for place in self._places
        ]
        order = sorted(self._rng.permutation(len(self._places)), key=lambda i: gaps[i] < 2 * DIE_PX)
        return [self._places[i] + self._rng.uniform(-2, 2, 2) for i in order if gaps[i] > DIE_PX]

    def _landed(self, die: MockDie, place: Array) -> _Piece:
        dx, dy = place - self._middle
        tilt, lean = np.arctan(np.hypot(dx, dy) / _CAMERA_HEIGHT), np.arctan2(-dy, dx)
        return _Piece(die, draw_die(die, tilt, lean, self._rng.uniform(0, 2 * np.pi)), place)

    def throw(
        self,
        dice: Sequence[MockDie],
        knock: int = 0,
        *,
        gently: bool = False,
        side: str | None = None,
        at: Sequence[tuple[float, float]] = (),
    ) -> Iterator[Picture]:
        """Among the dice lying there, of which `knock` fly off, or move `gently`. A full tray is emptied first.

        With a `side`, the thrower's hand is seen there. The dice land `at` these places, or else anywhere.
        """
        if len(self._free_places()) < len(dice) + knock:
            yield from self.clear()
        hit, places = self._pieces[:knock], [*map(np.array, at), *self._free_places()]
        if hit:  # a die that flies goes too far and fast for the camera to follow
            spare = sorted(places[len(dice) :], key=lambda place: np.hypot(*(place - hit[0].place)), reverse=not gently)
            places[len(dice) :] = spare
        edge = self._edge(side) if side else np.array([self._middle[0], -DIE_PX])
        if side:
            yield from [self.picture(hand_at=edge, side=side)] * 2
        starts = [edge] * len(dice) + [piece.place for piece in hit]
        landed = [
            self._landed(die, place) for die, place in zip([*dice, *(piece.die for piece in hit)], places, strict=False)
        ]
        del self._pieces[:knock]
        for left in (0.7, 0.3, 0.08):
            yield self.picture(
                [
                    replace(piece, place=piece.place + (start - piece.place) * left, turn=9 * left)
                    for piece, start in zip(landed, starts, strict=True)
                ]
            )
        self._pieces += landed
        yield from self._rest()

    def clear(self, *, only_cocked: bool = False) -> Iterator[Picture]:
        """A hand takes the dice, a fistful at a time."""
        while taken := [piece for piece in self._pieces if piece.die.cocked or not only_cocked]:
            yield self.picture(hand_at=taken[0].place)
            reach = 1 if only_cocked else self._size[0] / 3
            self._pieces = [p for p in self._pieces if p not in taken or np.hypot(*(p.place - taken[0].place)) > reach]
        yield from self._rest()

    def take(self, dice: Sequence[MockDie]) -> Iterator[Picture]:
        """A hand picks out dice that show these faces."""
        for die in dice:
            faces = [(piece.die.sides, piece.die.value) for piece in self._pieces]
            if (die.sides, die.value) not in faces:
                raise TrayError(f"no {die} lies in the tray")
            index = faces.index((die.sides, die.value))
            yield self.picture(hand_at=self._pieces[index].place)
            del self._pieces[index]
        yield from self._rest()

    def _last_piece(self) -> _Piece:
        if not self._pieces:
            raise TrayError("no die lies in the tray")
        return self._pieces[-1]

    def turn_over(self, value: int, *, by_hand: bool = False) -> Iterator[Picture]:
        """The last die to land tips on to another face, by itself or under a finger."""
        piece = self._last_piece()
        if value not in face_values(piece.die.sides):
            raise TrayError(f"the last die is a d{piece.die.sides}, which has no {value}")
        if by_hand:
            yield from [self.picture(hand_at=piece.place)] * 2
        self._pieces[-1] = self._landed(replace(piece.die, value=value, cocked=False), piece.place + DIE_PX / 5)
        yield from self._rest()

    def spin(self, die: MockDie, seconds: float) -> Iterator[Picture]:
        """One more die comes in, and spins on the spot with another face up before it falls."""
        place, values = self._free_places()[0], face_values(die.sides)
        spinning = self._landed(replace(die, value=values[values.index(die.value) - 1]), place)
        for frame in range(round(seconds * FPS)):
            yield self.picture([replace(spinning, turn=0.9 * frame)])
        self._pieces.append(self._landed(die, place))
        yield from self._rest()

    def push(self) -> Iterator[Picture]:
        """A finger slides the last die a little way towards the middle."""
        piece = self._last_piece()
        step = np.sign(self._middle - piece.place) * DIE_PX / 4
        for count in range(1, 5):
            self._pieces[-1] = replace(piece, place=piece.place + count * step, turn=0.1 * count)
            yield self.picture(hand_at=self._pieces[-1].place)
        yield from self._rest()

    def reach(self, side: str, seconds: float) -> Iterator[Picture]:
        """A hand glides in to the middle, and out again."""
        away = self._edge(side) + turned(SIDES[side])[:, 0] * _FINGERTIPS
        for share in np.sin(np.linspace(0, np.pi, round(seconds * FPS))):
            yield self.picture(hand_at=away + share * (self._middle - away), side=side)

    def show(self, dice: Sequence[MockDie], seconds: float = 1, spacing: float = 1.2) -> Iterator[Picture]:
        """Dice are counted out on an open palm, and the hand goes away with them. `spacing` is in die widths."""
        places = (self._middle + spacing * DIE_PX * np.array([n % 3 - 1, n // 3 % 2 - 0.5]) for n in range(len(dice)))
        pieces = [self._landed(die, place) for die, place in zip(dice, places, strict=True)]
        yield from [self.picture(hand_at=self._middle, on_palm=pieces)] * round(seconds * FPS)
        yield from self._rest()

    def place(self, dice: Sequence[MockDie]) -> Iterator[Picture]:
        """A hand sets dice down, one by one."""
        for die in dice:
            yield from self._set_down(self._landed(die, self._free_places()[0]))
        yield from self._rest()

    def drop(self, dice: Sequence[MockDie], at: Sequence[tuple[float, float]], seconds: float) -> Iterator[Picture]:
        """A hand is over these places for so long, and leaves the dice there."""
        yield from [self.picture(hand_at=np.mean(at, axis=0))] * round(seconds * FPS)
        self._pieces += [self._landed(die, np.array(place)) for die, place in zip(dice, at, strict=True)]
        yield from self._rest()

    def fumble(self) -> Iterator[Picture]:
        """A hand lifts the last die, which slips from it and lands nearby with the same face up."""
        piece = self._last_piece()
        yield from [self.picture(hand_at=piece.place)] * 2
        self._pieces.pop()
        step = np.sign(self._middle - piece.place) * DIE_PX / 2
        yield from [self.picture(hand_at=self._edge("bottom") + np.array([0, _FINGERTIPS / 2]))] * 6
        for count in (0, 1):
            yield self.picture([replace(piece, place=piece.place + count * step, turn=count + 1)])
        self._pieces.append(replace(piece, place=piece.place + 2 * step))
        yield from self._rest()

    def sort(self) -> Iterator[Picture]:
        """A hand lifts each die, and sets it down elsewhere with the same face up."""
        for piece in list(self._pieces):
            place = self._free_places()[0]
            yield from [self.picture(hand_at=piece.place)] * 2
            self._pieces.remove(piece)
            yield from self._set_down(self._landed(piece.die, place))
        yield from self._rest()

    def _set_down(self, piece: _Piece) -> Iterator[Picture]:
        yield from [self.picture(hand_at=piece.place)] * (FPS // 2)
        self._pieces.append(piece)

    def point(self) -> Iterator[Picture]:
        """Fingertips touch each die in turn."""
        for piece in self._pieces:
            yield from [self.picture(hand_at=piece.place + np.array([0, _FINGERTIPS]))] * (FPS // 3)
        yield from self._rest()

    def empty(self) -> None:
        """While the camera is looking elsewhere."""
        self._pieces = []

    def hover(self, seconds: float) -> Iterator[Picture]:
        """A hand comes in, hangs over the dice, and goes."""
        over = self._pieces[0].place if self._pieces else self._middle
        edge = self.picture(hand_at=np.array([over[0], self._size[1] + 200]))
        yield from [edge, *[self.picture(hand_at=over)] * round(seconds * FPS), edge]
        yield from self._rest()

    def bump(self) -> Iterator[Picture]:
        """Every die slides a little."""
        shove = turned(self._rng.uniform(0, 7))[0] * DIE_PX * 0.25
        self._pieces = [
            replace(p, place=p.place + shove + self._rng.uniform(-2, 2, 2), turn=p.turn + 0.2) for p in self._pieces
        ]
        yield from self._rest()

    def relight(self, level: float) -> Iterator[Picture]:
        self._light = level
        yield from self._rest()
