"""The reader on rendered dice and awkward files. Its accuracy on real photos is in test_corpus.py."""

import cv2
import numpy as np
import pytest
from PIL import Image, ImageFont

from device.mock.dice import MockDie, draw_die, parse_die
from device.mock.tray_scene import DIE_PX, TrayScene
from rules.dice import ALL_SHAPES, Die, face_values
from vision.reader import Reader
from vision.reading.crops import lesson_crop
from vision.reading.lessons import Lessons
from vision.reading.runtime import MODELS
from vision.reading.viewpoint import Viewpoint
from vision.render.compositor import Compositor, Shadow, turned
from vision.render.marks import Numerals, blank_tile, glyph, paint_numeral
from vision.render.plain import draw_plain_die
from vision.render.raycast import Body, Lamp, Shot, pose, render
from vision.sighting import Guess, SeenDie, as_expected
from vision.training.odd_shapes import random_odd_shape

DICE = "d6=2 d6=5 d8=3 d8=7 d10=6 d10=9 d10=10"


def photo_of(words, seed=1):
    return list(TrayScene(seed).throw([parse_die(word) for word in words.split()]))[-1]


def faces(record):
    return sorted(f"d{die['sides']}={die['value']}" for die in record["dice"])


@pytest.fixture(scope="module")
def photo():
    return Image.fromarray(photo_of(DICE)[:, :, ::-1])


@pytest.mark.parametrize("die_px", [DIE_PX, None])
def test_every_face_of_every_shape_is_read(reader, die_px):
    every = [f"d{sides}={value}" for sides in (6, 8, 10) for value in range(1, sides + 1)]
    assert sorted(map(str, reader.read(photo_of(" ".join(every)), die_px))) == sorted(every)


def test_touching_dice_are_told_apart(reader):
    stage, dice = Compositor(400, 300), [parse_die(word) for word in DICE.split()]
    for index, die in enumerate(dice):
        x, y = (200, 150) + turned(index * np.pi / 3)[0] * 58 * (index > 0)
        stage.lay(draw_die(die, 0.1, 0, index), x, y, 60, turned(0))
    picture = stage.over(np.full((300, 400, 3), (70, 100, 40), np.uint8), [Shadow(4, 4, 3, 0.4)])
    seen = reader.read(picture)
    assert sorted(die.face for die in seen) == sorted((die.sides, die.value) for die in dice)
    assert not any(die.cocked for die in seen)


@pytest.mark.parametrize("sides", [4, 12, 20, 100])
def test_every_face_of_the_rest_of_the_bag_is_read_among_other_dice(reader, sides):
    every = [*(f"d{sides}={value}" for value in face_values(sides)), *DICE.split()]
    dice = reader.read(photo_of(" ".join(every)), DIE_PX)
    assert sorted(f"d{die.sides}={die.value}" for die in dice) == sorted(every)
    assert {die.face for die in dice if not die.sure} <= {(12, 1)}  # turned by a tenth, it is much like a 7


@pytest.mark.parametrize("value", [1, 2, 3, 4])
def test_a_bottom_read_d4_is_read(reader, value):
    sprite = draw_plain_die(4, value, (0.66, 0.3, 0.12), 0.1, value, value, bottom_read=True)
    (stage := Compositor(400, 300)).lay(sprite, 200, 150, 70, turned(0))
    picture = stage.over(np.full((300, 400, 3), (70, 100, 40), np.uint8), [Shadow(4, 4, 3, 0.4)])
    assert list(map(str, reader.read(picture))) == [f"d4={value}"]


@pytest.mark.parametrize("sides", [6, 8, 10])
def test_a_cocked_die_is_unsure(reader, sides):
    [die] = reader.read(photo_of(str(MockDie(sides, 2, cocked=True))))
    assert (die.cocked, die.sure) == (True, False)


@pytest.mark.parametrize("sides", [6, 8, 10, 12, 20, 100])
def test_a_die_on_an_edge_is_told_from_the_flat_ones(reader, sides):
    dice = reader.read(photo_of(f"{MockDie(sides, face_values(sides)[1], cocked=True)} {DICE}"), DIE_PX)
    assert [die.sides for die in dice if die.cocked] == [sides]


@pytest.mark.parametrize("sides", [4, 6, 8, 10, 12])
def test_a_die_that_leans_on_something_is_told_from_the_flat_ones(reader, sides):
    stage = Compositor(600, 300)
    for index, tilt in enumerate((0, 0, np.radians(24), 0, 0)):
        stage.lay(draw_die(MockDie(sides, index % 4 + 1), tilt, 1, index), 140 + 80 * index, 150, 60, turned(0))
    picture = stage.over(np.full((300, 600, 3), (70, 100, 40), np.uint8), [Shadow(4, 4, 3, 0.4)])
    assert [die.cocked for die in reader.read(picture, 60)] == [False, False, True, False, False]


@pytest.mark.parametrize(("lower", "upper"), [("d6=5", "d8=3"), ("d6=2", "d6=4"), ("d10=7", "d10=2")])
def test_a_die_on_top_of_another_is_to_be_thrown_again(reader, lower, upper):
    picture = np.full((300, 400, 3), (70, 100, 40), np.uint8)
    for word, x, y, spin in ((lower, 182, 140, 0), (upper, 200, 150, 0.7)):
        (stage := Compositor(400, 300)).lay(draw_die(parse_die(word), 0.1, 0, spin), x, y, 60, turned(0))
        picture = stage.over(picture, [Shadow(4, 4, 3, 0.4)])
    [die] = reader.read(picture, 60)
    assert (die.cocked, die.sure) == (True, False)


def cocked_in_row(reader, viewpoint, sizes, y=150):
    """The sizes of those that are called cocked, in a row of like d8s."""
    stage = Compositor(700, 300)
    for index, size in enumerate(sizes):
        stage.lay(draw_die(MockDie(8, index + 1), 0, 0, index), 80 + 90 * index, y, size, turned(0))
    picture = stage.over(np.full((300, 700, 3), (70, 100, 40), np.uint8), [Shadow(4, 4, 3, 0.4)])
    return [size for size, die in zip(sizes, reader.read(picture, 60, viewpoint=viewpoint), strict=True) if die.cocked]


@pytest.fixture
def viewpoint(reader):
    """Of a camera that has seen two throws of d8s."""
    viewpoint = Viewpoint()
    assert [cocked_in_row(reader, viewpoint, [60] * 7, y) for y in (60, 240)] == [[], []]
    return viewpoint


def test_a_die_that_wholly_hides_another_is_told_by_being_nearer_the_camera(reader, viewpoint):
    assert cocked_in_row(reader, viewpoint, [60, 66, 60]) == [66]
    assert cocked_in_row(reader, viewpoint, [60, 66, 60]) == [66], "reading it again changes nothing"


def test_larger_dice_of_the_same_colour_are_not_taken_for_stacks(reader, viewpoint):
    assert cocked_in_row(reader, viewpoint, [66, 66, 60, 66, 66]) == []
    assert cocked_in_row(reader, viewpoint, [66], y=100) == []


@pytest.mark.parametrize("sides", ALL_SHAPES)
def test_a_logo_is_unsure_but_has_a_guess(reader, sides):
    [die] = reader.read(photo_of(str(MockDie(sides, face_values(sides)[-1], logo=True))))
    alike = (10, 100) if sides == 100 else (sides,)  # only its numerals tell a percentile die from a d10
    assert (die.sides in alike, die.sure, die.value is None) == (True, False, False)


def test_dice_of_odd_shapes_are_never_a_sure_number(reader):
    rng, stage = np.random.default_rng(1), Compositor(800, 300)
    style = Numerals({digit: glyph(ImageFont.load_default(64), digit) for digit in "1234"}, 0.4, weight=0.6)
    for index in range(12):
        shape, numbered = random_odd_shape(rng)
        faces = range(len(shape.normals))
        tiles = [paint_numeral(str(face % 4 + 1), style) if face in numbered else blank_tile() for face in faces]
        body = Body(shape, tiles, np.ones((len(tiles), 3)), lambda at: np.full_like(at, 0.3))
        rotation = pose(shape.normals[numbered[0]], shape.ups[numbered[0]], 0.1, 0, index)
        sprite = render(body, Shot(rotation, [Lamp(np.array([-0.4, 0.5, 0.77]), 0.55)]), 72)
        stage.lay(sprite, 100 + index % 6 * 120, 90 + index // 6 * 120, 60, turned(0))
    seen = reader.read(stage.over(np.full((300, 800, 3), (90, 150, 60), np.uint8), [Shadow(4, 4, 3, 0.4)]), 60)
    assert len(seen) == 12
    assert [die for die in seen if die.sure and die.value is not None] == []


def test_lessons_have_no_say_in_what_is_a_die():
    picture, reader = photo_of(DICE), Reader()
    before = reader.read(picture)
    crops = [lesson_crop(picture, 22, 22, DIE_PX), *(lesson_crop(picture, d.x, d.y, d.size) for d in before)]
    reader.lessons = Lessons([reader.study(crop, Die(6, 1)) for crop in crops * 2])  # the first is a corner of the tray
    assert [(die.x, die.y) for die in reader.read(picture)] == [(die.x, die.y) for die in before]


def test_a_die_cut_by_the_frame_is_unsure(reader):
    picture = photo_of("d8=3")
    [whole] = reader.read(picture)
    [cut] = reader.read(np.ascontiguousarray(picture[:, : round(whole.x + 0.2 * DIE_PX)]), DIE_PX)
    assert (whole.sure, cut.sure) == (True, False)


def test_an_expected_pool_settles_a_doubtful_shape_and_never_a_sure_one():
    guesses = (Guess(6, 4, 0.0, 0.0), Guess(8, 4, 0.4, 0.41), Guess(10, 4, 0.58, 0.59))
    doubtful, sure = SeenDie(10, 4, 0, 0, 50, 0.58, guesses=guesses), SeenDie(10, 4, 0, 0, 50, 0.99, guesses=guesses)
    assert [str(die) for die in as_expected([doubtful, sure], {8: 2})] == ["d8=4", "d10=4"]
    assert [str(die) for die in as_expected([doubtful], {6: 1})] == ["d10=4?"]


def test_the_models_fit_in_ten_megabytes():
    assert 0 < sum(path.stat().st_size for path in MODELS.glob("*.onnx")) <= 10_000_000


def exif_turned(photo, path, **options):
    exif = Image.Exif()
    exif[0x0112] = 6
    photo.rotate(90, expand=True).save(path, exif=exif, quality=95, **options)


def see_through_corner(photo, path):
    clear = photo.convert("RGBA")
    clear.paste((255, 0, 255, 0), (0, 0, 30, 30))
    clear.save(path)


SAVED_AS = {
    "grey.png": lambda photo, path: photo.convert("L").save(path),
    "grey 16.png": lambda photo, path: Image.fromarray(np.asarray(photo.convert("L"), np.uint16) * 257).save(path),
    "12 bits in 16.tiff": lambda photo, path: Image.fromarray(np.asarray(photo.convert("L"), np.uint16) * 16).save(
        path
    ),
    "colour16.png": lambda photo, path: cv2.imwrite(str(path), np.asarray(photo, np.uint16)[:, :, ::-1] * 257),
    "transparent.png": see_through_corner,
    "palette.gif": lambda photo, path: photo.save(path),
    "print.jpg": lambda photo, path: photo.convert("CMYK").save(path, quality=95),
    "turned.jpg": exif_turned,
    "from the web.avif": lambda photo, path: photo.save(path, quality=90, speed=10),
    "turned.avif": lambda photo, path: exif_turned(photo, path, speed=10),
    "lancé de dés №1.webp": lambda photo, path: photo.save(path, quality=95),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_pictures_as_people_save_them(dicetray, tmp_path, photo, name):
    photo.save(tmp_path / "plain.png")
    SAVED_AS[name](photo, tmp_path / name)
    plain, other = dicetray("read", tmp_path / "plain.png", tmp_path / name, "--json").records
    assert faces(other) == faces(plain) == sorted(DICE.split())
    places = [{(die["sides"], die["value"]): (die["x"], die["y"]) for die in read["dice"]} for read in (plain, other)]
    assert all(np.allclose(places[0][face], places[1][face], atol=4) for face in places[0])


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (5000, 2)])
def test_a_sliver_of_a_picture_has_no_dice(dicetray, tmp_path, size):
    Image.new("RGB", size).save(tmp_path / "sliver.png")
    assert dicetray("read", tmp_path / "sliver.png", "--json").records[0]["dice"] == []


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("missing.jpg", "no such file"),
        ("empty.jpg", "empty"),
        ("half.jpg", "cut short"),
        ("text.jpg", "not a picture"),
        ("huge.png", "50 megapixels"),
        (".", "folder"),
    ],
)
def test_a_bad_image_is_reported_and_the_rest_are_read(dicetray, tmp_path, photo, name, complaint):
    photo.save(good := tmp_path / "good.jpg")
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "half.jpg").write_bytes(good.read_bytes()[:9000])
    (tmp_path / "text.jpg").write_text("not a photo")
    if name == "huge.png":
        Image.new("1", (8000, 7000)).save(tmp_path / name)
    result = dicetray("read", tmp_path / name, good, "--json")
    assert (result.status, len(result.err.splitlines())) == (2, 1)
    assert complaint in result.records[0]["error"]
    assert len(result.records[1]["dice"]) == 7


def test_a_mismatch_with_the_expected_pool_is_reported(dicetray, tmp_path, photo):
    photo.save(path := tmp_path / "a.png")
    assert "mismatch" not in dicetray("read", path, "--expect", "2d6+2d8+3d10", "--json").records[0]
    assert "needs 7d8, sees 2d6+2d8+3d10" in dicetray("read", path, "--expect", "7d8").out


def test_annotated_pictures_overwrite_nothing(dicetray, tmp_path, photo):
    photo.save(path := tmp_path / "a.jpg")
    original = path.read_bytes()
    records = dicetray("read", path, path, "--annotate", tmp_path, "--json").records
    assert path.read_bytes() == original
    assert len({record["annotated"] for record in records}) == 2
    assert np.abs(cv2.imread(records[0]["annotated"]).astype(int) - cv2.imread(str(path))).max() > 100


def seen_from(degrees, words):
    """Flat dice, from a camera that is tipped so far towards the horizon."""
    stage = Compositor(600, 300)
    for index, word in enumerate(words.split()):
        stage.lay(
            draw_die(parse_die(word), np.radians(degrees), np.pi / 2, index), 140 + 80 * index, 150, 60, turned(0)
        )
    return stage.over(np.full((300, 600, 3), (70, 100, 40), np.uint8), [Shadow(4, 4, 3, 0.4)])


@pytest.mark.parametrize("degrees", [50, 65, 80])
def test_a_photo_from_the_side_gets_advice_and_no_sure_number(dicetray, tmp_path, degrees):
    cv2.imwrite(str(path := tmp_path / "side.png"), seen_from(degrees, "d6=1 d6=5 d8=3 d6=2 d10=7"))
    [record] = dicetray("read", path, "--json").records
    assert "take it from above" in record["advice"]
    assert [die["sure"] for die in record["dice"]] == [False] * 5


def test_a_photo_that_is_a_little_tilted_is_read(reader):
    assert " ".join(map(str, reader.read(seen_from(25, "d6=1 d6=5 d8=3 d6=2")))) == "d6=1 d6=5 d8=3 d6=2"


@pytest.mark.parametrize("spin", [0, 0.4, 0.8])
@pytest.mark.parametrize("word", ["d6=4", "d6=6", "d8=3", "d10=7", "d20=17"])
def test_a_die_that_fills_its_photo_is_plainly_found(reader, word, spin):
    (stage := Compositor(64, 64)).lay(draw_die(parse_die(word), 0.1, 0, spin), 32, 32, 58, turned(0))
    picture = stage.over(np.full((64, 64, 3), (70, 100, 40), np.uint8), [])
    assert reader.find(picture)[0].heat > 0.6
    assert list(map(str, reader.read(picture))) == [word]
