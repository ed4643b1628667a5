"""What happens to the tray itself in mid-check: it is covered, its light changes, or its floor has print."""

from itertools import chain

import cv2
import numpy as np
import pytest

from device.camera.calibration import Calibration
from device.mock.dice import draw_die, parse_die
from device.mock.tray_scene import DIE_PX, FPS, HEIGHT, WIDTH
from tests.device.camera.quick_check import GM, PLAYER, RIGHT, confirmed, dice
from vision.render.compositor import Compositor, turned
from vision.sighting import Delay
from vision.watcher import Frame

PAPER, BOOK = (235, 240, 240), (40, 30, 90)  # blue first


def covered(picture, colour, seconds, reach):
    """A printed sheet slides over the tray, stays, and slides off."""
    sheet = np.full_like(picture, colour)
    for y in range(40, HEIGHT, 40):
        cv2.putText(sheet, "Strength 14  Dexterity 9  Hit points 23  Speed", (200, y), 0, 1, (120, 190, 210), 2)
    edges = list(range(WIDTH // 6, reach, WIDTH // 6))
    for edge in [*edges, *[reach] * round(seconds * FPS), *reversed(edges), *[0] * FPS]:
        yield np.hstack([sheet[:, WIDTH - edge :], picture[:, edge:]])


@pytest.mark.parametrize(("colour", "seconds", "reach"), [(PAPER, 1, WIDTH), (BOOK, 8, 600), (BOOK, 8, WIDTH)])
def test_the_tray_is_covered_and_uncovered(rig, colour, seconds, reach):
    rig.app.pipeline.calibration = Calibration(floor=((0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.1, 0.9)))
    rig.film(rig.felt.throw(dice(PLAYER), at=[(300, 150), (450, 400), (550, 250)]))
    rig.film(covered(rig.felt.picture(), colour, seconds, reach))
    assert "3 v 0 dice" in rig.words
    rig.film(rig.felt.throw(dice(GM), side="left", at=[(250, 300), (420, 200)]))
    assert confirmed(rig) == [RIGHT]


@pytest.mark.parametrize("level", [0.3, 1.9], ids=["deep shadow", "sunlight"])
def test_a_patch_of_light_is_no_hand(rig, level):
    def lit(pictures):
        return (np.hstack([cv2.convertScaleAbs(each[:, :400], alpha=level), each[:, 400:]]) for each in pictures)

    rig.film(rig.felt.throw(dice(PLAYER), at=[(600, 100), (700, 250), (800, 400)]))
    rig.film(lit([rig.felt.picture()] * 2 * FPS))
    rig.film(lit(rig.felt.throw(dice(GM), at=[(150, 200), (250, 350)])))
    assert confirmed(rig) == [RIGHT]


def test_print_that_looks_like_a_die_is_not_thrown_with_the_dice(rig, monkeypatch):
    """The reader sees it only now and then: here, once the thrower's hand has passed over it."""
    bare, stage = rig.felt.picture(), Compositor(WIDTH, HEIGHT)
    stage.lay(draw_die(parse_die("d6=4"), 0, 0, 0), WIDTH / 2, HEIGHT - 100, DIE_PX, turned(0))
    printed = stage.over(bare, [])
    monkeypatch.setattr(rig.reader, "read", lambda *arguments: [])
    rig.app.pipeline.restart(DIE_PX)
    throw = rig.felt.throw(dice(PLAYER), side="bottom", at=[(300, 150), (450, 200), (650, 250)])
    pictures = (np.where(each == bare, printed, each) for each in chain([bare] * FPS, throw))
    seen = [each for n, picture in enumerate(pictures) for each in rig.app.pipeline.observe(Frame(picture, n / FPS))]
    assert [sorted(die.value for die in each.dice) for each in seen if not isinstance(each, Delay)] == [[3, 3, 5]]
