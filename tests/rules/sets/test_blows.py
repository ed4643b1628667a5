import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.sets.contest import Hand, Set, best_hand, sets_of
from rules.sets.exchange import Blow, Defence, best_defence, defend, take
from rules.sets.wounds import Wound, harm

THREE_THREES = Hand(Set(3, 3), 5)
faces = st.lists(st.integers(1, 10), min_size=1, max_size=9)


@pytest.mark.parametrize(
    ("defence", "kept", "blow"),
    [
        (Defence.DODGE, Set(2, 2), Blow(1)),
        (Defence.DODGE, Set(2, 5), Blow(6, clean=True)),
        (Defence.DODGE, Set(4, 9), Blow()),
        (Defence.PARRY, Set(2, 2), Blow(3)),
        (Defence.PARRY, Set(2, 5), Blow(3)),
        (Defence.PARRY, Set(4, 9), Blow(counter=1)),
        (Defence.PARRY, Set(3, 1), Blow(counter=3)),
        (Defence.PARRY, Set(3, 3), Blow()),
    ],
)
def test_rolled_defences(defence, kept, blow):
    assert defend(THREE_THREES, defence, Hand(kept, 6)) == blow


def test_no_defence_is_a_clean_hit_and_a_sacrifice_is_not():
    assert (take(THREE_THREES, Defence.NONE), take(THREE_THREES, Defence.SACRIFICE)) == (Blow(6, clean=True), Blow(3))


@pytest.mark.parametrize("defence", [Defence.NONE, Defence.SACRIFICE])
def test_a_counter_lands_for_its_margin(defence):
    assert take(THREE_THREES, defence, counter=1) == Blow(1)


def test_the_best_defence_is_often_not_the_largest_set():
    kept = best_defence(THREE_THREES, Defence.DODGE, sets_of([5, 5, 1]))
    assert (kept, defend(THREE_THREES, Defence.DODGE, Hand(kept, 3))) == (Set(1, 1), Blow(2))


@given(faces, faces, st.sampled_from([Defence.DODGE, Defence.PARRY]))
def test_no_other_set_would_take_less(attack, held, defence):
    hand, sets = best_hand(attack), sets_of(held)
    hits = {kept: defend(hand, defence, Hand(kept, len(held))).hit for kept in sets}
    assert hits[best_defence(hand, defence, sets)] == min(hits.values())


@pytest.mark.parametrize(
    ("damage", "wound"),
    [(0, None), (1, "superficial"), (13, "superficial"), (14, "disabling"), (24, "maiming"), (34, "killing")],
)
def test_a_total_on_a_threshold_takes_the_worse_wound(damage, wound):
    result = harm(damage, trauma=0, strength=4).wound
    assert (result and str(result)) == wound


def test_trauma_kills_at_30_plus_strength():
    assert (harm(1, 25, 4).dead, harm(1, 26, 4).dead) == (False, True)


@given(st.integers(1, 200), st.integers(0, 30), st.integers(1, 10))
def test_a_sacrifice_is_never_fatal(damage, trauma, strength):
    result = harm(damage, trauma, strength, sacrifice=True)
    assert result.wound is not Wound.KILLING
    assert not result.dead
    assert trauma <= result.trauma <= 29 + strength
