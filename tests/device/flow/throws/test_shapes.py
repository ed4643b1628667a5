"""The d4, d12, d20 and percentile dice, thrown, entered and corrected by button."""

import pytest

from device.flow.events import PartStatus, StartAction
from rules.plain import plain_action
from tests.table import Table


@pytest.fixture
def any_roll():
    return Table().menu("Roll any dice")


def dice(table):
    return [(die["sides"], die["value"], die["source"]) for die in table.last["pools"][0]["dice"]]


def test_every_shape_is_kept_in_the_record(any_roll):
    any_roll.throw("d4=3 d12=11 d20=17 d100=0").confirm()
    assert dice(any_roll) == [(4, 3, "camera"), (12, 11, "camera"), (20, 17, "camera"), (100, 0, "camera")]


@pytest.mark.parametrize(("shape", "face", "value"), [(4, "3", 3), (12, "11", 11), (20, "10", 10), (100, "00", 0)])
def test_a_die_is_entered_by_shape_and_then_by_value(any_roll, shape, face, value):
    any_roll.send(PartStatus("camera", working=False)).press("ok").presses = 0
    any_roll.pick(f"Use d{shape}s", f"d{shape}: {face}")
    assert any_roll.presses <= 18
    any_roll.pick("Done").confirm()
    assert dice(any_roll) == [(shape, value, "entered")]


def test_a_d20_that_was_taken_for_a_d12_is_corrected(any_roll):
    any_roll.throw("d12=7?").pick("d20", "d20: 17").confirm()
    assert dice(any_roll) == [(20, 17, "corrected")]
    assert any_roll.last["pools"][0]["dice"][0]["read_as"] == {"sides": 12, "value": 7}


def test_a_sets_check_offers_only_its_own_shapes():
    table = Table().throw("d6=2?")
    with pytest.raises(AssertionError, match="no 'd20'"):
        table.turn_to("d20")
    assert table.turn_to("d10").view.headline == "d10"


def test_fudge_dice_keep_their_faces_and_one_in_doubt_is_corrected_to_another():
    table = Table().send(StartAction(plain_action("4dF"))).throw("dF=+ dF=+ dF=0 dF=-?").pick("d6: plus")
    assert table.restart().confirm("total") == (3,)
    assert [die["symbol"] for die in table.last["pools"][0]["dice"]] == ["plus", "plus", "blank", "plus"]


def test_a_symbol_in_a_pool_of_numbers_is_asked_about_and_never_counted():
    table = Table().throw("d6=3 d6=skull").throw("d8=1")
    assert table.view.ok == "accept"
    assert table.pick("d6: 3").confirm("first") == ({"size": 2, "value": 3},)
