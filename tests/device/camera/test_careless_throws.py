"""Whole checks, thrown carelessly on the mock felt. Each is right with one press, or the tray asks."""

from itertools import chain, repeat

import cv2
import numpy as np
import pytest

from config.files.paths import example_party
from device.flow.events import Button
from device.mock.dice import draw_die, parse_die
from device.mock.tray_scene import DIE_PX, FPS, HEIGHT, WIDTH
from tests.device.camera.quick_check import dice, pools
from vision.render.compositor import Compositor, turned
from vision.render.hand import hand

GM = "throw d8=2 d8=7\n"


def confirmed(rig):
    rig.press(Button.OK)
    [fact] = rig.facts
    return pools(fact.as_json())


@pytest.fixture
def yellow_gm(tmp_path):
    (path := tmp_path / "settings.toml").write_text('[table]\ngm_colour = "yellow"\n')
    return "--config", path


def test_dice_dropped_one_by_one_are_one_pool(play):
    [fact] = play(f"throw d6=1\nlate d6=3\nlate d10=4 d10=5\n{GM}press ok")
    assert pools(fact) == [[1, 3, 4, 5], [2, 7]]


def test_the_one_die_of_a_difficulty_that_was_set_is_no_straggler(rig):
    rig.press(Button.UP)
    rig.throw(dice("d6=4 d6=4"))
    rig.wait(1)
    rig.film(rig.felt.throw(dice("d8=7")))
    assert confirmed(rig) == [[4, 4], [7]]


def test_a_die_that_falls_over_as_its_neighbour_is_scooped_up_keeps_its_face(rig):
    rig.throw(dice("d10=5 d6=3 d6=3"))
    scooping = list(rig.felt.take(dice("d10=5")))[:3]
    rig.film(chain(scooping, rig.felt.turn_over(1)))
    rig.throw(dice("d8=2 d8=7"))
    assert confirmed(rig) == [[3, 3, 5], [2, 7]]


def test_a_die_that_comes_while_the_ring_shows_the_verdict_joins_the_gms(rig):
    rig.throw(dice("d6=3 d6=3"))
    rig.throw(dice("d8=2 d8=7"))
    rig.film(rig.felt.throw(dice("d8=5")))
    assert confirmed(rig) == [[3, 3], [2, 5, 7]]


def test_after_a_long_pause_a_lone_die_is_a_pool(play):
    [fact] = play("throw d6=3 d6=3\nthrow d8=5\npress ok")
    assert pools(fact) == [[3, 3], [5]]


def test_a_die_that_tips_over_takes_its_new_face(play):
    [fact] = play(f"throw d6=3 d6=1\ntip 3\n{GM}tip 4\npress ok")
    assert pools(fact) == [[3, 3], [2, 4]]


def test_a_spinning_die_counts_with_the_face_that_it_ends_on(rig):
    rig.throw(dice("d6=3 d6=3"))
    rig.film(rig.felt.spin(parse_die("d10=7"), 2))
    rig.throw(dice("d8=2 d8=7"))
    assert confirmed(rig) == [[3, 3, 7], [2, 7]]


@pytest.mark.parametrize("meddling", ["flip 6", "push"])
def test_a_die_that_a_finger_moves_keeps_the_face_that_was_thrown(play, meddling):
    [fact] = play(f"throw d6=3 d6=1\n{meddling}\nexpect 2 v 0\n{GM}press ok")
    assert pools(fact) == [[1, 3], [2, 7]]


def test_a_die_that_the_gms_throw_knocks_stays_the_players(play):
    [fact] = play("throw d10=3 d10=4\nknock d8=2 d8=7\npress ok")
    assert pools(fact) == [[3, 4], [2, 7]]


@pytest.mark.parametrize(("answer", "kept"), [("Yes", [3, 3, 3]), ("No", [3, 3, 6])])
def test_the_tray_asks_whether_a_die_that_is_thrown_again_replaces_the_old(play, answer, kept):
    script = f"throw d6=3 d6=3 d6=6\ntake d6=6\nthrow d6=3\nexpect replace 6 with 3\nchoose {answer}\n{GM}press ok"
    [fact] = play(script)
    assert pools(fact) == [kept, [2, 7]]


def test_a_reroll_that_the_game_allows_replaces_the_dice_taken(play):
    [fact] = play(f"throw d6=2 d6=5\n{GM}expect tie\ntake d6=5\nthrow d6=2\npress ok")
    assert pools(fact) == [[2, 2], [2, 7]]


def test_dice_that_are_picked_up_for_a_push_are_the_push(play):
    script = "throw d6=1 d6=3 d6=4\ntake d6=3 d6=4\nthrow d6=6 d6=2\npress ok"
    [fact] = play(script, "--system", "push")
    assert (pools(fact), fact["outcome"]) == ([[1, 3, 4], [2, 6]], "success")


def test_player_and_gm_throw_at_once(play, yellow_gm):
    [fact] = play("throw d6=3 d8=3 d8=2:yellow d8=7:yellow\nexpect player wins\npress ok", *yellow_gm)
    assert pools(fact) == [[3, 3], [2, 7]]


def test_the_gms_throw_waits_for_the_players(play, yellow_gm):
    [fact] = play("throw d8=2:yellow d8=7:yellow\nexpect 2 dice wait their turn\nthrow d6=3 d8=3\npress ok", *yellow_gm)
    assert pools(fact) == [[3, 3], [2, 7]]


def test_throws_that_run_ahead_of_the_ok_wait_in_order_through_a_restart(play):
    script = """
        hold ok
        choose Start a fight
        choose Done
        choose Thug
        choose 1
        choose No more
        choose The GM
        press ok
        throw d6=2 d6=2 d8=2 d8=5 d8=7
        throw d6=4 d10=4 d10=6
        throw d6=3 d10=3 d10=7 d10=9
        throw d6=1 d10=5 d10=8
        expect 2 throws wait for OK
        restart
        press ok
        press ok
    """
    _, first, second = play(script, "--party", example_party("sets"))
    assert (pools(first), pools(second)) == ([[2, 2, 2, 5, 7], [4, 4, 6]], [[3, 3, 7, 9], [1, 5, 8]])


def show(owner, words):
    return f"hold ok\nchoose Dice colours\nchoose {owner}\nclear\nthrow {words}\npress ok\n"


def test_dice_that_were_shown_to_the_tray_are_known_after_a_restart(play):
    script = f"{show('GM', 'd8=1:white')}expect GM: white dice\nrestart\nclear\n"
    [fact] = play(f"{script}throw d10=3 d8=3 d8=2:white d8=7:white\npress ok")
    assert pools(fact) == [[3, 3], [2, 7]]


def test_a_hand_that_fidgets_at_the_rim_holds_nothing_back(rig):
    rig.throw(dice("d6=3 d6=3"))
    rig.wait(3)
    flight = list(rig.felt.throw(dice("d8=2 d8=7")))[:3]
    fidgeting = (rig.felt.picture(hand_at=np.array([480 + 25 * (n % 3), HEIGHT + 130])) for n in range(FPS))
    rig.film(chain(flight, fidgeting))
    assert confirmed(rig) == [[3, 3], [2, 7]]


def test_a_banding_lamp_holds_nothing_back(rig):
    def banded(pictures):
        for number, picture in enumerate(pictures):
            bands = 1 + 0.2 * np.sin(np.arange(HEIGHT, dtype=np.float32) / 30 + 2 * number)
            yield cv2.convertScaleAbs(picture * bands[:, None, None])

    for words in ("d6=3 d6=3", "d8=2 d8=7 d8=8"):
        rig.wait(3)
        rig.film(banded(rig.felt.throw(dice(words))))
    assert confirmed(rig) == [[3, 3], [2, 7, 8]]


def test_dice_in_the_air_are_not_kept_when_the_camera_repeats_a_frame(rig):
    rig.clear()
    first, *rest = rig.felt.throw(dice("d6=3 d6=3 d10=5"))
    rig.film(chain([first], repeat(rest[0], FPS // 2), rest))
    rig.throw(dice("d8=2 d8=7"))
    assert confirmed(rig) == [[3, 3, 5], [2, 7]]


def test_a_die_under_a_hand_joins_its_pool_when_the_hand_goes(rig):
    rig.clear()
    flight = list(rig.felt.throw(dice("d6=3 d6=3")))[:3]
    _, covered, *_ = rig.felt.hover(1)
    rig.film(chain(flight, repeat(covered, 2 * FPS), repeat(rig.felt.picture(), FPS)))
    rig.throw(dice("d8=2 d8=7"))
    assert confirmed(rig) == [[3, 3], [2, 7]]


def test_the_screen_says_why_a_throw_is_held_back(rig):
    rig.film(rig.felt.relight(0))
    assert "Too dark to see" in rig.words
    rig.film(rig.felt.relight(1))
    spinning = list(rig.felt.spin(parse_die("d10=7"), 2))
    rig.film(spinning[: 2 * FPS])
    assert "Dice still moving" in rig.words
    rig.film(spinning[2 * FPS :])
    assert "Dice still moving" not in rig.words


def test_the_screen_says_that_dice_in_a_hand_are_not_yet_thrown(rig):
    stage = Compositor(WIDTH, HEIGHT)
    stage.lay(hand(np.random.default_rng(0)), 420, 270, 16 * DIE_PX, turned(0))
    stage.lay(draw_die(parse_die("d8=2"), 0, 0, 0), 400, 270, DIE_PX, turned(0))
    rig.film([stage.over(rig.felt.picture(), [])] * FPS)
    assert "Hand over the dice" in rig.words
    rig.film([rig.felt.picture()] * FPS)
    assert "Hand over the dice" not in rig.words
