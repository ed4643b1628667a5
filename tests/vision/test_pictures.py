"""Opening huge photos and an iPhone's."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from vision.errors import VisionError
from vision.pictures import load_photo, load_picture
from vision.sighting import SeenDie

HEIC = Path(__file__).with_name("turned.heic")  # the mock tray, stored on its side with a note to turn it


def test_a_heic_photo_is_read_upright_and_in_its_colours(reader):
    picture = load_picture(HEIC)
    dice = reader.read(picture)
    assert picture.shape == (540, 960, 3)
    assert sorted(die.face for die in dice) == [(6, 2), (6, 5), (8, 3), (8, 7), (10, 6), (10, 9), (10, 10)]
    blue, _, red = next(picture[round(die.y) - 15, round(die.x)] for die in dice if die.sides == 8)
    assert red > blue


@pytest.mark.parametrize("length", [40, 600, 5000])
def test_a_heic_photo_that_is_cut_short_is_refused(tmp_path, length):
    (path := tmp_path / "IMG_0001.HEIC").write_bytes(HEIC.read_bytes()[:length])
    with pytest.raises(VisionError, match="cut short"):
        load_picture(path)


@pytest.mark.parametrize("share", [0.05, 0.9])
def test_an_avif_photo_that_is_cut_short_is_refused(tmp_path, share):
    Image.effect_noise((64, 64), 40).save(path := tmp_path / "a.avif")
    path.write_bytes(path.read_bytes()[: round(path.stat().st_size * share)])
    with pytest.raises(VisionError, match="cut short"):
        load_picture(path)


@pytest.mark.parametrize(("name", "mode"), [("a.jpg", "RGB"), ("a.png", "L"), ("a.gif", "P")])
def test_a_huge_photo_is_halved_and_its_dice_keep_the_files_pixels(tmp_path, name, mode):
    image = Image.new("L", (4801, 3400))
    image.paste(255, (3000, 1000, 3200, 1200))
    image.convert(mode).save(path := tmp_path / name)
    photo = load_photo(path)
    y, x = np.argwhere(photo.picture[:, :, 0] > 127).mean(axis=0)
    [die] = photo.at_full_size([SeenDie(6, 1, x, y, 100, 1)])
    assert len(photo.picture) == 1700
    assert (die.x, die.y, die.size) == pytest.approx((3099.5, 1099.5, 200), abs=1)
    assert len(load_photo(path, die_px=50).picture) == 3400
