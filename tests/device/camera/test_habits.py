"""What hands do at a table, on the mock felt. One press confirms the dice thrown, or the tray asks."""

from dataclasses import replace
from itertools import chain, islice

import cv2
import numpy as np
import pytest

from device.camera.calibration import Calibration
from device.flow.events import Button, GmColourChanged
from device.mock.tray_scene import FPS, HEIGHT, WIDTH, TrayScene
from tests.device.camera.quick_check import GM, PLAYER, RIGHT, confirmed, dice, pools
from vision.reading.tint import Tint
from vision.tracking.tracker import DiceTracker
from vision.watcher import Frame

SKIN = (95, 120, 165)  # blue first


@pytest.mark.parametrize(
    ("before", "between", "after"),
    [
        pytest.param("", "clear", "", id="swept"),
        pytest.param("", "sort", "", id="sorted"),
        pytest.param("", "take d10=5", "", id="kept"),
        pytest.param("", "point", "point", id="pointed"),
        pytest.param("show d6=1 d6=2 d10=9", "show d8=4 d8=4", "", id="palm"),
        pytest.param("", "wait 1", "clear", id="early"),
        pytest.param("", "", "", id="quick"),
    ],
)
def test_a_habit_costs_no_press(play, before, between, after):
    [fact] = play(f"{before}\nthrow {PLAYER} from bottom\n{between}\nlate {GM} from left\n{after}\npress ok")
    assert pools(fact) == RIGHT


@pytest.mark.parametrize("between", ["sort", "show d8=1\npoint", "clear"])
def test_habits_cost_no_press_in_a_house_games_fight(play, between):
    start = "fight ada goblin\nthrow d20=19\nclear\nthrow d20=2\npress ok\nclear"
    *_, fact = play(f"{start}\nthrow d20=15\n{between}\nthrow d8=4\npoint\npress ok", "--system", "d20")
    assert (fact["kind"], pools(fact)) == ("attack", [[15], [4]])


@pytest.mark.parametrize("spacing", [2.6, 3])
def test_a_die_at_the_edge_of_a_palm_is_not_thrown(rig, spacing):
    rig.film(rig.felt.show(dice("d6=1 d6=2 d10=9"), spacing=spacing))
    rig.throw(dice(PLAYER))
    rig.throw(dice(GM))
    assert confirmed(rig) == [RIGHT]


def test_the_gm_throws_with_the_players_d8s(play):
    [fact] = play("throw d6=3 d8=3 d8=5 from bottom\ntake d8=3 d8=5\nthrow d8=2 d8=7 d8=3:yellow from left\npress ok")
    assert pools(fact) == [[3, 3, 5], [2, 3, 7]]


def test_a_die_that_jumps_out_is_owed_to_its_pool(rig):
    """The right-hand third of the felt stands for the table."""
    rig.app.pipeline.calibration = Calibration(floor=((0, 0), (0.7, 0), (0.7, 1), (0, 1)))
    rig.film(rig.felt.throw(dice("d6=3 d6=3 d8=5"), at=[(200, 200), (400, 300), (760, 270)]))
    assert "1 jumped out" in rig.words
    rig.film(rig.felt.take(dice("d8=5")))
    rig.wait(3)
    rig.film(rig.felt.throw(dice("d8=4"), at=[(300, 420)]))
    rig.wait(2)
    rig.film(rig.felt.throw(dice(GM), at=[(120, 400), (520, 150)]))
    assert confirmed(rig) == [[[3, 3, 4], [2, 7]]]


def knocking_over(rig, words, value, at):
    """The throw lands beside the last die, and turns it to this value."""
    frames = rig.felt.throw(dice(words), at=at)
    rig.film(islice(frames, 2))
    list(rig.felt.turn_over(value))
    rig.film(frames)


def test_a_die_that_a_fetched_one_knocks_over_counts_as_it_lies_but_not_one_that_the_gm_does(rig):
    rig.app.pipeline.calibration = Calibration(floor=((0, 0), (0.7, 0), (0.7, 1), (0, 1)))
    rig.film(rig.felt.throw(dice("d8=5 d6=3 d10=5"), at=[(760, 270), (200, 200), (400, 300)]))
    rig.film(rig.felt.take(dice("d8=5")))
    rig.wait(3)
    knocking_over(rig, "d8=4", 9, at=[(480, 340)])
    rig.wait(3)
    knocking_over(rig, GM, 1, at=[(120, 400), (570, 300)])
    assert confirmed(rig) == [[[3, 4, 9], [2, 7]]]


def jumping_out_of_view(rig, words, at):
    """The last die crosses the felt, and leaves the picture."""
    rig.film(rig.felt.throw(dice(words), side="left", at=[*at, (1200, 270)]))


def test_a_die_that_jumps_out_of_view_is_owed_to_its_pool(rig):
    jumping_out_of_view(rig, "d6=3 d6=3 d10=9", [(400, 100), (600, 450)])
    assert "1 jumped out" in rig.words
    rig.throw(dice(GM), side="bottom")
    assert "1 jumped out" in rig.words
    rig.throw(dice("d10=5"), side="left")
    assert confirmed(rig) == [RIGHT]


def test_so_is_one_of_the_gms(rig):
    rig.film(rig.felt.throw(dice(PLAYER), at=[(100, 70), (100, 470), (880, 470)]))
    rig.wait(2)
    jumping_out_of_view(rig, "d8=2:yellow d8=1:yellow", [(500, 100)])
    assert "GM's dice" in rig.words
    rig.throw(dice("d8=7:yellow"), side="left")
    assert confirmed(rig) == [RIGHT]


def test_a_slow_second_handful_is_asked_about(play):
    second = "wait 8\nlate d6=3 d10=5 from left\nexpect whose dice\nchoose Add to Player"
    [fact] = play(f"throw d6=3 from left\n{second}\nthrow {GM} from bottom\npress ok")
    assert pools(fact) == RIGHT


def test_a_green_die_on_green_felt_is_not_the_gms_unasked(rig):
    rig.felt = TrayScene(1, felt=(42, 128, 34))
    rig.loop.post(GmColourChanged("green"))
    rig.throw(dice("d6=3 d6=3 d8=5:green"), side="left")
    assert "Whose dice?" in rig.words


def test_a_die_that_is_knocked_into_the_glare_is_not_the_gms_unasked(rig, monkeypatch):
    read = rig.reader.read_spots

    def in_glare(*arguments):
        white = {"colour": "white", "tint": Tint(235, 235, 235)}
        return [replace(die, **white) if die.colour == "blue" else die for die in read(*arguments)]

    rig.throw(dice("d8=5:blue d6=3:red d6=3:red"))
    monkeypatch.setattr(rig.reader, "read_spots", in_glare)
    rig.throw(dice(GM), knock=1)
    assert "Dice were knocked" in rig.words


def test_the_die_that_was_fetched_does_not_replace_a_cocked_one(rig):
    rig.app.pipeline.calibration = Calibration(floor=((0, 0), (0.7, 0), (0.7, 1), (0, 1)))
    rig.film(rig.felt.throw(dice("d6=3 d8=2:cocked d6=5"), at=[(200, 200), (400, 300), (760, 270)]))
    rig.film(rig.felt.take(dice("d6=5")))
    rig.wait(3)
    rig.film(rig.felt.throw(dice("d6=4"), at=[(300, 420)]))
    assert "cocked" in rig.words.lower()
    rig.film(rig.felt.clear(only_cocked=True))
    rig.film(rig.felt.throw(dice("d8=6"), at=[(560, 420)]))
    rig.wait(2)
    rig.film(rig.felt.throw(dice(GM), at=[(120, 400), (520, 150)]))
    assert confirmed(rig) == [[[3, 4, 6], [2, 7]]]


def test_a_die_beside_the_tray_that_the_reader_had_missed_has_not_jumped_out(rig, monkeypatch):
    rig.app.pipeline.calibration = Calibration(floor=((0, 0), (0.7, 0), (0.7, 1), (0, 1)))
    with monkeypatch.context() as patch:
        patch.setattr(rig.reader, "find", lambda *arguments: [])
        rig.film(rig.felt.throw(dice("d6=6"), at=[(760, 270)]))
        rig.wait(10)
        rig.film(rig.felt.reach("left", 1))
    film = list(rig.felt.throw(dice(PLAYER), at=[(200, 200), (400, 300), (300, 420)]))
    film[2] = film[2].copy()
    film[2][230:310, 720:800] = film[2][100:180, 720:800]  # hidden for a moment by an arm as green as the table
    rig.film(film)
    assert "GM: throw" in rig.words


def test_a_spare_die_that_an_unseen_arm_hides_has_not_jumped_out(rig):
    rig.app.pipeline.calibration = Calibration(floor=((0, 0), (0.7, 0), (0.7, 1), (0, 1)))
    bare = rig.felt.picture()
    rig.film(rig.felt.throw(dice("d6=6"), at=[(760, 270)]))
    rig.wait(10)
    before, throw = rig.felt.picture(), list(rig.felt.throw(dice(PLAYER), at=[(550, 200), (600, 330), (300, 420)]))
    hidden = [np.hstack([each[:, :700], bare[:, 700:]]) for each in [before] * (FPS // 2) + throw[:3]]
    rig.film(hidden + throw[3:])
    assert "GM: throw" in rig.words


@pytest.mark.parametrize("count", [1, 2])
def test_a_throw_that_is_over_before_the_hand_has_passed_counts(rig, count):
    rig.throw(dice(PLAYER))
    rig.clear()
    rig.film(rig.felt.drop(dice(GM)[:count], [(450, 270), (520, 290)][:count], seconds=0.33))
    assert confirmed(rig) == [[RIGHT[0], RIGHT[1][:count]]]


def test_also_if_one_of_its_dice_shows_a_face_of_the_last_check(rig):
    for words in (PLAYER, GM):
        rig.throw(dice(words))
    rig.press(Button.OK)
    rig.clear()
    rig.film([rig.felt.picture(hand_at=np.array([480, 700]))] * FPS)
    rig.film(rig.felt.drop(dice("d6=3 d6=1"), [(450, 200), (520, 220)], seconds=0.33))
    assert "2 v 0 dice" in rig.words


def test_a_die_that_stops_among_earlier_ones_counts(rig):
    rig.film(rig.felt.throw(dice(PLAYER), at=[(440, 250), (440, 305), (528, 277)]))
    rig.wait(7)
    rig.film(rig.felt.drop(dice("d8=2:yellow"), [(484, 277)], seconds=0.13))
    assert confirmed(rig) == [[[3, 3, 5], [2]]]


def test_dice_that_chance_to_show_the_last_checks_faces_are_not_taken_for_those(rig):
    for words in (PLAYER, GM):
        rig.throw(dice(words))
    rig.press(Button.OK)
    rig.clear()
    rig.throw(dice("d6=1 d6=2"))
    rig.film(rig.felt.place(dice(GM)))
    assert "thrown?" in rig.words


def test_a_die_that_slips_and_keeps_its_face_costs_no_press(rig):
    rig.film(rig.felt.throw(dice(PLAYER), at=[(800, 100), (700, 100), (200, 150)]))
    rig.wait(3)
    rig.film(rig.felt.fumble())
    rig.throw(dice(GM))
    assert confirmed(rig) == [RIGHT]


def test_a_hand_that_follows_a_throw_in_has_not_let_it_slip(rig):
    rig.film(rig.felt.throw(dice("d8=3 d8=3"), at=[(200, 300), (800, 100)]))
    rig.wait(7)
    rig.film(islice(rig.felt.throw(dice("d8=2"), at=[(750, 400)]), 4))
    rig.film([rig.felt.picture(hand_at=np.array([200, 300]))] * 3 * FPS)
    rig.film([rig.felt.picture()] * FPS)
    assert confirmed(rig) == [[[3, 3], [2]]]


def test_a_die_that_was_misread_at_first_is_not_counted_again(rig, monkeypatch):
    read = rig.reader.read_spots

    def past_a_finger(*arguments):
        return [
            replace(die, sides=None, value=None, confidence=0.5, tint=Tint(20, 200, 20)) for die in read(*arguments)
        ]

    rig.throw(dice(PLAYER))
    with monkeypatch.context() as patch:
        patch.setattr(rig.reader, "read_spots", past_a_finger)
        rig.throw(dice("d8=2:yellow"))
    rig.film([rig.felt.picture()] * 2 * FPS)
    assert confirmed(rig) == [[[3, 3, 5], [2]]]


def test_a_die_that_a_hand_uncovers_is_no_reroll_of_one_taken_since(rig):
    rig.throw(dice(PLAYER))
    rig.clear()
    at = [(200, 200), (200, 400), (760, 270)]
    *flight, _ = islice(rig.felt.throw(dice("d8=6:yellow d8=1:yellow d8=6:yellow"), at=at), 4)
    rig.film([*flight, *[rig.felt.picture(hand_at=np.array(at[2]))] * FPS, rig.felt.picture()])
    rig.film(rig.felt.take(dice("d8=6")))
    assert confirmed(rig) == [[[3, 3, 5], [1, 6, 6]]]


def shaded(number, picture):
    rows, columns = np.mgrid[:HEIGHT:10, :WIDTH:10]
    blot = np.exp(-((np.hypot(columns - 300 - 25 * number, rows - 270) / 250) ** 4))
    light = cv2.resize((1 - 0.45 * blot).astype(np.float32), (WIDTH, HEIGHT))
    return cv2.multiply(picture, cv2.merge([light] * 3), dtype=cv2.CV_8U)


def grainy(number, picture):
    grain = np.random.default_rng(number).normal(0, 7, picture.shape)
    return cv2.convertScaleAbs(0.6 * picture + grain)


def swayed(number, picture):
    return np.roll(picture, round(7 * 0.85**number * np.sin(2.5 * number + 1)), axis=1)


@pytest.mark.parametrize("disturbed", [shaded, grainy, swayed])
def test_a_shadow_grain_or_a_swaying_camera_holds_nothing_back(rig, disturbed):
    for words in (PLAYER, GM):
        rig.wait(2)
        rig.film(disturbed(*each) for each in enumerate(rig.felt.throw(dice(words))))
    assert confirmed(rig) == [RIGHT]


def test_dice_are_sorted_on_a_floor_nearly_the_colour_of_skin(rig):
    rig.felt = TrayScene(1, felt=(85, 120, 150))
    rig.throw(dice(PLAYER))
    rig.film(rig.felt.sort())
    rig.throw(dice(GM))
    assert confirmed(rig) == [RIGHT]


@pytest.mark.parametrize("habit", ["sort", "point", "show"])
@pytest.mark.parametrize("brightness", [0.9, 1.3])
def test_a_hand_is_no_shadow_on_a_floor_of_its_very_hue(rig, habit, brightness):
    rig.felt = TrayScene(1, felt=tuple(round(brightness * level) for level in SKIN), skin=SKIN)
    rig.throw(dice(PLAYER))
    rig.wait(3)
    rig.film(rig.felt.show(dice("d8=4 d8=4"), spacing=1.6) if habit == "show" else getattr(rig.felt, habit)())
    rig.throw(dice(GM))
    assert confirmed(rig) == [RIGHT]


def test_but_a_shadow_on_that_floor_is_no_hand(rig):
    rig.felt = TrayScene(1, felt=SKIN, skin=SKIN)
    for words in (PLAYER, GM):
        rig.wait(2)
        rig.film(shaded(*each) for each in enumerate(rig.felt.throw(dice(words))))
    assert confirmed(rig) == [RIGHT]


def test_a_hand_whose_arm_does_not_show_is_no_card(rig):
    rig.app.pipeline.calibration = Calibration(floor=((0.05, 0.1), (0.95, 0.1), (0.95, 0.9), (0.05, 0.9)))
    rig.film(rig.felt.throw(dice(PLAYER), at=[(440, 250), (440, 330), (520, 290)]))
    rig.wait(3)
    hand = cv2.ellipse(rig.felt.picture(), (480, 330), (170, 165), 0, 0, 360, SKIN, -1)
    rig.film([hand] * 4 * FPS)
    list(rig.felt.bump())
    rig.film(rig.felt.throw(dice(GM), at=[(600, 330), (380, 400)]))
    assert confirmed(rig) == [RIGHT]


def test_dice_that_seem_to_be_taken_and_land_as_they_lay_are_asked_about(rig):
    """Something of the floor's own colour has hidden them."""
    taking, bare = (rig.felt.picture(hand_at=np.array(at)) for at in ((640, 200), (150, 600)))
    rig.film(rig.felt.throw(dice(PLAYER), at=[(600, 100), (680, 130), (640, 200)]))
    rig.wait(3)
    rig.film([taking] * 3 + [bare] * FPS)
    list(rig.felt.bump())
    rig.film(rig.felt.throw(dice(GM), at=[(760, 200), (720, 280)]))
    assert "thrown? 2d6+1d10" in rig.words


def test_a_card_that_is_left_in_the_tray_is_no_hand(rig):
    def with_card(pictures):
        return (cv2.rectangle(picture.copy(), (400, 150), (600, 400), (60, 60, 200), -1) for picture in pictures)

    rig.film(rig.felt.throw(dice(PLAYER), at=[(100, 100), (100, 250), (100, 400)]))
    rig.wait(7)
    rig.film(with_card([rig.felt.picture()] * 2 * FPS))
    rig.film(with_card(rig.felt.drop(dice("d8=2"), [(632, 270)], seconds=0)))
    assert confirmed(rig) == [[[3, 3, 5], [2]]]


def test_a_die_that_is_set_down_is_asked_about(rig):
    rig.throw(dice(PLAYER))
    rig.throw(dice(GM))
    rig.film(rig.felt.place(dice("d8=8")))
    assert "thrown?" in rig.words
    rig.film(rig.felt.take(dice("d8=8")))
    assert confirmed(rig) == [RIGHT]


def test_dice_from_under_a_cup_cost_one_press_a_pool(rig):
    for words, at in ((PLAYER, [(200, 200), (260, 220), (220, 270)]), (GM, [(600, 250), (660, 290)])):
        rig.film(rig.felt.drop(dice(words), at, seconds=1.5))
        assert "thrown?" in rig.words
        rig.press(Button.OK)
    assert confirmed(rig) == [RIGHT]


def test_an_earlier_die_that_unseen_ones_turn_over_is_not_asked_about_with_them(rig):
    rig.film(rig.felt.throw(dice(PLAYER), at=[(100, 100), (100, 400), (450, 280)]))
    rig.wait(3)
    hidden = rig.felt.picture(hand_at=np.array([480, 280]))
    for _ in chain(rig.felt.turn_over(9), rig.felt.drop(dice(GM), [(530, 250), (530, 320)], seconds=0)):
        pass
    rig.film([hidden] * FPS + [rig.felt.picture()] * FPS)
    assert "thrown? 2d8 showing" in rig.words


def test_a_die_that_is_taken_out_and_put_back_is_the_same_die(play):
    [fact] = play(f"throw {PLAYER}\ntake d10=5\nwait 3\nplace d10=5\nthrow {GM}\npress ok")
    assert pools(fact) == RIGHT


def test_a_die_that_the_tracker_loses_is_asked_about(rig, monkeypatch):
    rig.throw(dice(PLAYER))
    monkeypatch.setattr(DiceTracker, "settle", lambda *arguments: [])
    rig.throw(dice("d8=2"))
    assert "thrown?" in rig.words


def test_dice_that_come_while_the_camera_is_lost_are_asked_about(rig):
    rig.throw(dice(PLAYER))
    rig.app.pipeline.camera_lost()
    rig.wait(5)
    *_, landed = rig.felt.throw(dice(GM))
    rig.film([landed] * FPS)
    assert "thrown?" in rig.words


def test_the_camera_reads_colours_truly_while_the_ring_shows_a_verdict(rig):
    rig.throw(dice("d6=3 d6=3"))
    rig.throw(dice("d8=2:white d8=7:white"))
    flight = list(rig.felt.throw(dice("d8=5:white")))[:7]
    rig.film(flight)
    assert len(set(rig.pico.controller.colour)) > 1
    assert rig.app.pipeline.latest[..., 2].mean() < 0.8 * flight[-1][..., 2].mean()
    rig.press(Button.OK)
    [gms] = [fact.as_json()["pools"][1]["dice"] for fact in rig.facts]
    assert sorted((die["value"], die["colour"]) for die in gms) == [(2, "white"), (5, "white"), (7, "white")]


def test_a_throw_that_is_under_way_in_the_first_frame_counts(rig):
    pipeline = rig.app.pipeline
    pipeline.restart(52)
    _, *film = rig.felt.throw(dice(PLAYER))
    [throw] = [each for n, picture in enumerate(film) for each in pipeline.observe(Frame(picture, n / FPS))]
    assert sorted(die.value for die in throw.dice) == [3, 3, 5]


def test_a_doubtful_die_that_is_read_only_after_the_ok_starts_no_pool(rig, monkeypatch):
    """As happens to one that lies half under a heap."""
    read = rig.reader.read_spots
    monkeypatch.setattr(rig.reader, "read_spots", lambda *given: [die for die in read(*given) if die.value != 6])
    rig.throw(dice(PLAYER))
    rig.throw(dice(f"{GM} d8=6:yellow"))
    rig.press(Button.OK)
    rig.press(Button.OK)
    rig.film([rig.felt.picture()] * 3 * FPS)
    monkeypatch.setattr(rig.reader, "read_spots", lambda *given: [replace(die, confidence=0.1) for die in read(*given)])
    rig.film(rig.felt.hover(0.2))
    assert "thrown?" in rig.words
    rig.film(rig.felt.clear())
    assert "thrown?" not in rig.words
