"""Plain rolls, which every game offers."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from config.house.registry import game_names, load_game
from device.flow.events import StartAction
from rules.dice import ALL_SHAPES, RulesError
from rules.house.plain import PlainRoll, Term, parse_plain, plain_action
from tests.rules.house.table import house_game
from tests.table import Table, game


def asked_for(text, table=None):
    return (table or Table()).send(StartAction(plain_action(text)))


@pytest.mark.parametrize(
    ("text", "throws", "total"),
    [
        ("2d20kh1+5", ["4 15"], 20),
        ("2D20 KL1 - 1", ["4 15"], 3),
        ("4d6kh3", ["1 5 3 3"], 11),
        ("4d6dl1", ["1 5 3 3"], 11),
        ("d20-d4", ["3 12"], 9),
        ("d6-d6", ["2", "5"], -3),
        ("d100", ["10 0"], 100),
        ("d%+d10", ["5 40", "10"], 55),
        ("2d6!+1", ["6 2", "6", "1"], 16),
    ],
)
def test_the_tray_asks_for_the_dice_and_adds_them(text, throws, total):
    assert asked_for(text).roll(*throws).confirm("score", "outcome") == (total, "rolled")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("2d7", "there is no d7"),
        ("5", "write it like 2d6+1"),
        ("2d6 3", "write it like 2d6+1"),
        ("2d6*2", "write it like 2d6+1"),
        ("2d6kh3", "keeps 3 of 2"),
        ("0d6", "at least one"),
        ("51d100", "at most 100"),
        ("d6+" * 11 + "1", "at most 10 groups"),
        ("d6+9999+1", "add at most 9999"),
        ("d6" + "+1" * 100, "200 characters"),
    ],
)
def test_what_is_no_roll_is_refused(text, words):
    with pytest.raises(RulesError) as refusal:
        parse_plain(text)
    assert words in str(refusal.value)


TERMS = st.integers(1, 9).flatmap(
    lambda dice: st.builds(
        Term,
        st.sampled_from([1, -1]),
        st.just(dice),
        st.sampled_from(ALL_SHAPES),
        st.integers(1 - dice, dice).filter(bool),
        st.booleans(),
    )
)


@given(st.builds(PlainRoll, st.lists(TERMS, min_size=1, max_size=3).map(tuple), st.integers(-99, 99)))
def test_a_roll_reads_back_as_it_is_written(roll):
    assert parse_plain(str(roll)) == roll


def test_the_longest_roll_can_still_be_played():
    text = "+".join(["10d20!k"] * 10) + "-9999"
    assert asked_for(text).roll(*["1 " * 10] * 10).confirm("score") == (-9989,)


@pytest.mark.parametrize("name", game_names())
def test_the_menu_of_every_game_takes_any_dice(name):
    table = Table(house_game(load_game(name))).menu("Roll any dice").throw("d4=3 d20=17 d100=40 d10=5")
    assert table.confirm("score", "outcome") == (65, "rolled")


def test_a_plain_roll_interrupts_a_check_and_survives_a_restart():
    table = asked_for("2d20kh1", Table(game()).throw("d6=3 d6=3 d10=5")).restart()
    assert "Throw 2d20" in table.screen
    assert table.roll("4 15").confirm("dice") == (
        [{"sides": 20, "value": 15, "kept": True}, {"sides": 20, "value": 4, "kept": False}],
    )
    assert table.throw("d8=1 d8=2").confirm("winner") == ("first",)
