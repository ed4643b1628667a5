import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.dice import Pool, RulesError
from rules.dice.notation import parse_pool
from rules.sets.contest import Hand, Set, best_hand, compare, sets_of
from rules.sets.pools import character_pool

throws = st.lists(st.integers(1, 10), min_size=1, max_size=12)


@pytest.mark.parametrize(
    ("winner", "loser", "margin"),
    [((3, 3), (2, 2), 1), ((3, 3), (2, 3), 1), ((3, 3), (2, 4), 3), ((3, 3), (2, 5), 3), ((3, 3), (3, 4), 3)],
)
def test_the_margin_table(winner, loser, margin):
    verdict = compare(Hand(Set(*winner), 5), Hand(Set(*loser), 5))
    assert (verdict.winner, verdict.margin) == ("first", margin)


def test_of_identical_sets_fewer_dice_win_by_nothing():
    verdict = compare(best_hand([4, 4, 1, 2, 3]), best_hand([4, 4, 9]))
    assert (verdict.winner, verdict.margin) == ("second", 0)


def test_identical_sets_from_as_many_dice_tie():
    verdict = compare(best_hand([4, 4, 1]), best_hand([4, 4, 9]))
    assert (verdict.winner, verdict.margin) == (None, 0)


def test_the_largest_set_is_proposed_and_the_lowest_among_equals():
    assert sets_of([7, 7, 1, 5, 5]) == (Set(2, 5), Set(2, 7), Set(1, 1))


def test_a_house_rule_makes_the_zero_the_best_face():
    assert sets_of([10, 1])[0] == Set(1, 1)
    assert sets_of([10, 1], zero_is_best=True)[0] == Set(1, 0)


@given(throws, throws)
def test_changing_seats_changes_only_who_is_first(ours, theirs):
    there, back = compare(best_hand(ours), best_hand(theirs)), compare(best_hand(theirs), best_hand(ours))
    assert {there.winner, back.winner} in ({None}, {"first", "second"})
    assert there.margin == back.margin
    assert 0 <= there.margin <= max(there.first.size, there.second.size)


@given(throws)
def test_every_die_is_in_one_set(faces):
    assert sorted(each.value for each in sets_of(faces) for _ in range(each.size)) == sorted(faces)


@pytest.mark.parametrize(
    ("ranks", "pool"),
    [
        ({"attribute": 5, "skill": 2}, "2d6+3d10"),
        ({"attribute": 5, "skill": 2, "pursuit": True}, "2d6+3d8"),
        ({"attribute": 3, "skill": 5}, "3d6"),
        ({"attribute": 3, "skill": 5, "positioning": 1}, "4d6"),
        ({"attribute": 2, "extra": -4}, "1d10"),
    ],
)
def test_a_characters_pool(ranks, pool):
    assert str(character_pool(**ranks)) == pool


def test_pools_and_faces_as_people_write_them():
    assert parse_pool(" 2D6 + d8+2d8 ") == Pool(d6=2, d8=3)


@pytest.mark.parametrize("pool", ["", "3", "2d7", "0d6", "101d8", "60d6+60d8", "-1d6", "2d6+"])
def test_impossible_pools_are_refused(pool):
    with pytest.raises(RulesError):
        parse_pool(pool)
