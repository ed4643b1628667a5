"""Faces that are no number: Fudge faces are read, and the rest are asked about."""

import cv2
import numpy as np
import pytest
from PIL import ImageFont

from device.flow.events import Button, StartAction
from device.mock.dice import parse_die
from device.mock.tray_scene import DIE_PX, TrayScene
from rules.plain import plain_action
from vision.render.compositor import Compositor, Shadow, turned
from vision.render.marks import Numerals, glyph, paint_numeral
from vision.render.raycast import Body, Lamp, Shot, pose, render
from vision.render.solids import solid

FUDGE = "dF=+ dF=+ dF=- dF=0"


def photo_of(words, seed=1):
    return list(TrayScene(seed).throw([parse_die(word) for word in words.split()]))[-1]


@pytest.fixture
def saved(tmp_path):
    def save(words):
        cv2.imwrite(str(path := tmp_path / "throw.png"), photo_of(words))
        return path

    return save


@pytest.mark.parametrize("colour", ["white", "black", "red", "blue"])
@pytest.mark.parametrize("die_px", [DIE_PX, None])
def test_fudge_faces_are_read(reader, colour, die_px):
    dice = reader.read(photo_of(" ".join(f"{word}:{colour}" for word in FUDGE.split())), die_px)
    assert sorted(map(str, dice)) == ["d6=blank", "d6=minus", "d6=plus", "d6=plus"]


def test_read_gives_a_fudge_face_a_symbol_and_no_value(dicetray, saved):
    [record] = dicetray("read", saved(FUDGE), "--json").records
    faces = {(die["sides"], die["value"], die["symbol"]) for die in record["dice"]}
    assert faces == {(6, None, "plus"), (6, None, "minus"), (6, None, "blank")}


def test_a_photo_of_fudge_dice_is_played_in_the_fudge_game(play, saved):
    [fact] = play(f'throw "{saved(FUDGE)}"\npress ok', "--system", "fudge")
    assert (fact["score"], {die["source"] for die in fact["pools"][0]["dice"]}) == (1, {"camera"})


def test_a_photo_of_fudge_dice_answers_a_roll_of_4df(rig):
    rig.loop.post(StartAction(plain_action("4dF")))
    rig.wait(1)
    rig.throw_picture(photo_of("dF=- dF=- dF=- dF=0"))
    rig.press(Button.OK)
    assert [fact.as_json()["total"] for fact in rig.facts] == [-3]


def test_four_blanks_are_sure_only_if_fudge_dice_are_expected(dicetray, saved):
    path = saved("dF=0 " * 4)
    assert dicetray("read", path).out.count("d6=blank?") == 4
    [record] = dicetray("read", path, "--expect", "4dF", "--json").records
    assert sum(die["symbol"] == "blank" and die["sure"] for die in record["dice"]) >= 3


def test_letter_dice_are_found_and_none_is_sure(reader):
    cube, stage, letters = solid(6), Compositor(800, 300), "ABEGLOQRSTXZ"
    style = Numerals({letter: glyph(ImageFont.load_default(64), letter) for letter in letters}, 0.6, weight=0.6)
    for index in range(len(letters)):
        tiles = [paint_numeral(letters[index - face], style) for face in range(6)]
        body = Body(cube, tiles, np.full((6, 3), 0.07), lambda at: np.full_like(at, 0.85))
        rotation = pose(cube.normals[0], cube.ups[0], 0.15, 0, index)
        sprite = render(body, Shot(rotation, [Lamp(np.array([-0.4, 0.5, 0.77]), 0.55)]), 72)
        stage.lay(sprite, 100 + index % 6 * 120, 90 + index // 6 * 120, 60, turned(0))
    seen = reader.read(stage.over(np.full((300, 800, 3), (70, 100, 40), np.uint8), [Shadow(4, 4, 3, 0.4)]), 60)
    assert [die.sure for die in seen] == [False] * len(letters)
