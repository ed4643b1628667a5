"""The tray asks for a real d4, d12, d20 or percentile die, and accepts one made from d6, d8 and d10."""

import pytest

from tests.table import Table, game


def attack_with(dice):
    """A skirmish attack whose sum is the weapon's dice alone."""
    party = f"""
        [[character]]
        id = "ada"
        name = "Ada"
        hp = 9
        weapons = {{ Club = {{ kind = "blunt", dice = "{dice}" }} }}
        [[npc]]
        id = "ghoul"
        name = "Ghoul"
        hp = 9
    """
    table = Table(game("skirmish", party))
    table.loaded_dice = [1]
    return table.fight("Ghoul").roll("6").press("ok")


@pytest.mark.parametrize(
    ("dice", "asked"), [("d4", "1d4"), ("2d12", "2d12"), ("d20+2d6", "2d6+1d20"), ("d100", "1d10+1d100"), ("d3", "1d6")]
)
def test_the_screen_asks_for_the_real_dice_together(dice, asked):
    assert attack_with(dice).view.headline == f"Ada: {asked}"


@pytest.mark.parametrize(
    ("dice", "throws", "total"),
    [
        ("d4", "d4=3", 3),
        ("d4", "d8=3", 2),
        ("2d12", "d12=11 d12=2", 13),
        ("2d12", "d12=11, d12=2", 13),
        ("2d12", "d6=3, d6=4, d6=5, d6=1", 14),
        ("2d12", "d6=3, d6=4, d12=12", 21),
        ("d20", "d20=17", 17),
        ("d20", "d6=4 d10=10", 20),
        ("d20", "d10=7, d6=3", 7),
        ("2d6+d12", "d6=1 d6=2 d12=9", 12),
        ("2d6+d12", "d6=1 d6=2, d12=9", 12),
        ("2d6+d12", "d12=9, d6=1, d6=2", 12),
        ("2d6+d12", "d6=1, d6=2, d6=3, d6=6", 12),
        ("d8+d4", "d8=7, d8=7", 11),
        ("d8+d4+d12", "d8=7 d4=2, d6=1, d6=4", 16),
        ("d12+d3+d12", "d12=1 d12=2, d6=5", 6),
        ("d12+d3+d12", "d6=1, d6=1, d6=5, d6=2, d6=6", 12),
        ("d100", "d100=40 d10=10", 40),
        ("d100", "d100=0 d10=10", 100),
        ("d100", "d100=0, d10=7", 7),
        ("d100", "d10=7, d100=40", 47),
        ("d100", "d10=7, d10=4", 74),
    ],
)
def test_real_and_made_dice_in_any_handfuls(dice, throws, total):
    table = attack_with(dice)
    for throw in throws.split(", "):
        assert table.state.progress.next.whose == "ada"
        table.throw(throw).restart()
    assert table.roll("1").confirm("attack") == (total,)


def test_the_screen_says_how_to_do_without_the_die():
    table = attack_with("d12")
    assert "No d12? Throw 1d6" in table.screen
    assert "+6 if the 2nd is 4-6" in table.throw("d6=2").screen


def test_a_die_that_is_neither_the_real_nor_the_made_one_is_wrong():
    assert "wrong dice" in attack_with("d12").throw("d20=5").screen


def test_a_declaration_pool_may_have_other_shapes():
    party = '[[character]]\nid = "a"\nname = "A"\nother = "d6+d20"\n[[npc]]\nid = "b"\nname = "B"'
    table = Table(game("declaration", party)).fight("B").press("ok").pick("A", "[ ] Something", "Done").press("ok")
    assert "A rolled 2 17" in table.pick("Done").press("ok").throw("d6=2 d20=17").screen


@pytest.mark.parametrize(("dice", "total"), [("d20=17 d4=2", 19), ("d100=40 d10=10", 40), ("d100=0 d10=10", 100)])
def test_a_plain_roll_takes_any_real_dice(dice, total):
    assert Table(game("skirmish")).throw(dice).confirm("total") == (total,)
