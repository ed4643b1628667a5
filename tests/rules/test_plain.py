"""Plain and secret rolls, which every game offers, and the `roll` command, which gives the same totals."""

import re
from dataclasses import replace

import pytest

from config.house.registry import game_names, load_game
from device.flow.events import DiceEntered, SecretRoll, StartAction
from rules.dice import Die
from rules.dice.notation import parse_notation
from rules.offers import plain_roll
from rules.party import Party
from rules.plain import plain_action
from rules.scene import NpcSettings, Scene
from rules.steps import play
from rules.viewer import GM, TABLE, Viewer
from tests.rules.house.table import HouseTable, table_for
from tests.table import Table, game

# A roll, its faces as they are typed, the throws that bring them to the tray, and the total.
ROLLS = [
    ("2W8+1", "3,7", "d8=3 d8=7", 11),
    ("(2d4+1)*10", "2,3", "d4=2 d4=3", 60),
    ("3d8/2", "1,3,7", "d8=1 d8=3 d8=7", 5),
    ("d20-d4", "12,3", "d4=3 d20=12", 9),
    ("d6-d6", "2,5", "d6=2, d6=5", -3),
    ("d6+d8+d6", "2,8,5", "d6=2 d8=8 d6=5", 15),
    ("2D20 KL1 - 1", "4,15", "d20=4 d20=15", 3),
    ("3d6-L", "5,2,6", "d6=5 d6=2 d6=6", 11),
    ("2d6!+1", "6,2,6,1", "d6=6 d6=2, d6=6, d6=1", 16),
    ("2d6!kh1", "6,2,3", "d6=6 d6=2, d6=3", 6),
    ("2d6!!kh1", "6,2,3", "d6=6 d6=2, d6=3", 9),
    ("d4xo", "4,4", "d4=4, d4=4", 8),
    ("2d8ro<=2", "2,1,1,7", "d8=2 d8=1, d8=1 d8=7", 8),
    ("3d6r1kh2", "1,3,4,1,5", "d6=1 d6=3 d6=4, d6=1, d6=5", 9),
    ("3d8min3", "1,2,8", "d8=1 d8=2 d8=8", 14),
    ("4d10>7f1", "7,0,1,6", "d10=7 d10=10 d10=1 d10=6", 1),
    ("{d10!,d6!}kh", "7,6,6,1", "d10=7 d6=6, d6=6, d6=1", 13),
    ("{d6,d6+2}kl", "4,1", "d6=4, d6=1", 3),
    ("4dF+1", "-1,-1,0,1", "dF=- dF=- dF=0 dF=+", 0),
    ("4dF", "1,4,5,6", "d6=1 d6=4 d6=5 d6=6", 1),
    ("2d3", "2,5", "d6=2 d6=5", 4),
    ("d2", "4", "d6=4", 2),
    ("d66", "6,2", "d6=6, d6=2", 62),
    ("d100", "00,0", "d100=0 d10=10", 100),
    ("d100-5", "40,2", "d10=2, d100=40", 37),
    ("d100", "8,1", "d10=8, d10=1", 81),
    ("d100+d6", "7,3", "d100=0 d10=7 d6=3", 10),
    ("d%+d10", "45,10", "d100=40 d10=5, d10=10", 55),
    ("d6+2[cold] # Ray", "4", "d6=4", 6),
]


def asked_for(text, table=None):
    return (table or HouseTable()).send(StartAction(plain_action(text)))


@pytest.mark.parametrize(("text", "faces", "throws", "total"), ROLLS)
def test_the_tray_and_the_command_give_one_total(dicetray, text, faces, throws, total):
    table = asked_for(text)
    for throw in throws.split(", "):
        table.throw(throw).restart()
    assert table.confirm("score", "outcome") == (total, "rolled")
    assert dicetray("roll", text, faces, "--json").records[0]["total"] == total


@pytest.mark.parametrize(
    ("text", "typed", "total"),
    [
        ("4dF", "1,-1,1,0", 1),
        ("d66", "6 2", 62),
        ("d100+1", "58", 59),
        ("d6!", "6 6 3", 15),
        ("d8-d4", "3 1", 2),
        ("{d10!,d4!}kh", "3 4 1", 5),
    ],
)
def test_faces_are_typed_at_the_tray_as_for_the_command(text, typed, total):
    table = asked_for(text)
    assert table.send(DiceEntered(table.state.screen.revision, typed)).confirm("total") == (total,)


def test_the_command_rolls_when_it_is_given_no_faces(dicetray):
    (record,) = dicetray("roll", "3d4kh2+10[fire] # Burn", "--json").records
    assert (
        record["total"] == record["labels"]["fire"] == 10 + sum(die["value"] for die in record["dice"] if die["kept"])
    )
    assert record["reading"] == "Burn: 3d4 (keep the highest 2) plus 10 [fire]"


@pytest.mark.parametrize(
    ("text", "faces", "words"),
    [("2d6!", "6,1", "the faces end"), ("2d6", "1,2,3", "takes 2 of these 3"), ("d8+d4", "3,7", "face 2 is 7")],
)
def test_faces_that_do_not_fit_are_refused(refused, text, faces, words):
    assert words in refused("roll", text, faces)


def test_the_table_says_once_which_colour_is_the_tens():
    table = asked_for("d100").throw("d10=3:red d10=8:white")
    assert "Which is the tens?" in table.screen
    assert table.pick("white 8: 83").confirm("total") == (83,)
    assert asked_for("d100", table.restart()).throw("d10=5:red d10=1:white").confirm("total") == (15,)
    assert "Which is the tens?" in asked_for("d100", table).throw("d10=5:white d10=1:white").screen


@pytest.mark.parametrize("name", game_names())
def test_the_menu_of_every_game_takes_any_dice(name):
    table = table_for(load_game(name)).menu("Roll any dice").throw("d4=3 d20=17 d100=40 d10=5")
    assert table.confirm("score", "outcome") == (65, "rolled")


def test_a_games_own_plain_roll_is_the_same_one():
    assert Table(game("skirmish")).throw("d100=0 d10=10 d6=1").confirm("total", "outcome") == (101, "rolled")


def test_a_plain_roll_interrupts_a_check_and_survives_a_restart():
    table = asked_for("2d20kh1", Table(game()).throw("d6=3 d6=3 d10=5")).restart()
    assert "Throw 2d20" in table.screen
    assert table.roll("4 15").confirm("dice") == (
        [{"sides": 20, "value": 4, "kept": False}, {"sides": 20, "value": 15, "kept": True}],
    )
    assert table.throw("d8=1 d8=2").confirm("winner") == ("first",)


def test_a_secret_roll_takes_the_whole_notation():
    fact = Table().send(SecretRoll((Die(100, 30), Die(10, 4)), parse_notation("1d100+5"))).facts[-1]
    assert (fact.record["total"], fact.seen_by(TABLE)) == (39, None)


def test_a_secret_roll_for_one_player_is_told_to_nobody_else():
    event = SecretRoll((Die(20, 12),), parse_notation("d20+5 # Notice"), Viewer.player("ada"))
    fact = Table(game()).send(event).facts[-1]
    assert fact.summary_for(Viewer.player("ada")) == fact.summary_for(GM) == "Notice: 17 on 1d20+5 (12)"
    assert fact.seen_by(TABLE) is fact.seen_by(Viewer.player("brom")) is None


def test_a_secret_npcs_plain_roll_shows_only_its_dice():
    kind = load_game("d20")
    party = Party(npcs=(kind.sheet_kind(id="eel", name="Eel"),))
    scene = Scene(party, None, {NpcSettings.KEY: {"secret_npcs": True}})
    progress = play(plain_roll(scene, parse_notation("d8+37"), "Bite", scene.person("eel")), lambda step: (Die(8, 4),))
    assert progress.next.gm_summary == "Eel, Bite: 41 on 1d8+37 (4)"
    assert not re.search("37|41", str((progress.answered, replace(progress.next, gm_summary=""))))
