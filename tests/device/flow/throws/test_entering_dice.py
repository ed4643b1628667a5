import pytest
from hypothesis import given
from hypothesis import strategies as st

from device.flow.events import DiceEntered, RefusedError, StaleError, StartAction, WithdrawAction
from device.flow.throws.typed_dice import as_pool
from rules.dice import ALL_SHAPES, Pool, faces_of
from rules.dice.faces import parse_faces
from rules.plain import plain_action
from tests.table import Table, game


def enter(table, text):
    return table.send(DiceEntered(table.state.screen.revision, text))


def asked_for(roll):
    return Table().send(StartAction(plain_action(roll)))


def dice_of(table):
    return " ".join(f"d{die['sides']}={die['value']}" for pool in table.last["pools"] for die in pool["dice"])


def test_a_remote_players_dice_are_typed_and_the_gm_throws():
    table = enter(Table(), "3 3 5 0").throw("d8=2 d8=7")
    assert table.confirm("winner", "margin") == ("first", 1)
    assert table.recorded(0) == ["3 entered", "3 entered", "5 entered", "10 entered"]
    assert table.recorded(1) == ["2 camera", "7 camera"]


@pytest.mark.parametrize(
    "text", ["3 3 5 v 2 7", " 3,3,5 VS. 2,7 ", "[3, 3, 5] / [2, 7]", "3d10: 3 3 5; 2d8 (2 + 7)", "d10 = 3 3 5 v d8 2 7"]
)
def test_both_sides_in_one_step_as_people_write_them(text):
    table = enter(Table(), text).press("ok")
    assert (dice_of(table), table.last["kind"]) == ("d10=3 d10=3 d10=5 d8=2 d8=7", "check")


@pytest.mark.parametrize(
    ("roll", "text", "dice"),
    [
        ("1d4+1d20", "3 2", "d4=3 d20=2"),
        ("1d4+1d20", "17 2", "d4=2 d20=17"),
        ("1d4+1d20", "d20=3 2", "d20=3 d4=2"),
        ("1d100", "47", "d100=40 d10=7"),
        ("1d100", "100", "d100=0 d10=10"),
        ("1d100", "00", "d100=0 d10=10"),
        ("1d100", "10 0", "d100=10 d10=10"),
        ("1d100", "7 00", "d100=0 d10=7"),
        ("1d100", "d100=40 d10=7", "d100=40 d10=7"),
    ],
)
def test_faces_find_the_dice_that_can_show_them(roll, text, dice):
    assert dice_of(enter(asked_for(roll), text).press("ok")) == dice


@given(st.lists(st.sampled_from([face for sides in ALL_SHAPES[:-1] for face in faces_of(sides)]), min_size=1))
def test_any_real_throw_fits_its_pool_in_any_order(dice):
    pool = Pool.of(die.sides for die in dice)
    read = as_pool(parse_faces(" ".join(str(die.value) for die in dice)), [pool], ALL_SHAPES)
    assert Pool.of(die.sides for die in read) == pool
    assert sorted(die.value for die in read) == sorted(die.value for die in dice)
    assert all(die.value <= die.sides for die in read)


@pytest.mark.parametrize(
    ("roll", "text", "complaint"),
    [
        ("2d6", "3 7", "2d6 cannot show 3 7"),
        ("2d6", "3 3 3", "that is 3 dice"),
        ("2d6", "three", "'three' is not a face"),
        ("2d6", "3 -1", "'minus' is not a face"),
        ("2d6", "2d6", "not 0"),
        ("2d6", "1 " * 101, "not 101"),
        ("2d6", "d7=3", "there is no d7"),
        ("2d6", "d6=0", "no d6 shows 0"),
        ("2d6", "3 3 v 4 4", "no pool for '4 4'"),
        ("2d6", "3 v 4", "lacks 1d6"),
        ("", "33", "shows 33"),
    ],
)
def test_a_slip_is_refused_and_enters_nothing(roll, text, complaint):
    table = asked_for(roll)
    with pytest.raises(RefusedError, match=complaint):
        enter(table, text)
    assert not table.state.action.has_dice


@pytest.mark.parametrize(
    ("roll", "text", "total"), [("1d8!", "8 8 2", 18), ("4d6r1k3", "1 2 4 6 3", 13), ("4dF", "+ + - 0", 1)]
)
def test_faces_beyond_the_pool_are_its_dice_thrown_again_and_signs_are_fudge_dice(roll, text, total):
    assert enter(asked_for(roll), text).confirm("total") == (total,)


def test_entered_dice_make_up_a_pool_and_replace_a_cocked_die():
    table = enter(asked_for("4d6").throw("d6=1 d6=2/"), "5")
    assert "2 more" in table.screen or "2d6" in table.screen
    assert enter(table, "6 6").restart().confirm("total") == (18,)
    assert table.recorded(0) == ["1 camera", "5 entered", "6 entered", "6 entered"]


def test_at_a_verdict_they_begin_the_next_check_and_one_back_takes_them_out():
    table = enter(Table(), "3 3 v 2 7")
    verdict = table.view
    assert len(enter(table, "4 4 v 1 1").state.position.waiting) == 1
    assert table.press("back").view == verdict


def test_in_a_fight_they_accept_the_choice_on_screen():
    table = Table(game()).fight("Thug").press("ok")
    enter(table, "1")
    assert [die.source for entry in table.state.action.entries.values() for die in entry.dice] == ["entered"]


def test_they_are_refused_for_an_old_screen_or_a_question():
    table = Table()
    with pytest.raises(StaleError):
        table.send(DiceEntered(table.state.screen.revision - 1, "3"))
    with pytest.raises(RefusedError, match="not asking for dice"):
        enter(table.throw("d6=3?"), "3")


def test_a_withdrawn_roll_leaves_no_trace_unless_dice_were_thrown():
    roll, other = plain_action("1d20"), plain_action("2d6")
    table = Table().throw("d6=3 d6=3")
    before = table.state.play
    assert table.send(StartAction(roll)).send(WithdrawAction(roll)).state.play == before
    table.send(StartAction(roll)).send(StartAction(other)).send(WithdrawAction(roll))
    assert table.throw("d6=1 d6=2").send(WithdrawAction(other)).confirm("total") == (3,)
    assert table.state.position == before.position
