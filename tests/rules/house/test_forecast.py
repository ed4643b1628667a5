"""The odds of attacks, chains and the games that have them, against icepool."""

import icepool
import pytest
from icepool import d

from rules.house.odds import outcomes
from rules.house.odds.forecast import forecast
from tests.rules.house.manual import game_called
from tests.rules.house.table import fight_in, table_for
from tests.rules.house.test_odds import chances, expected, odds_of


@pytest.fixture
def odds(dicetray):
    return lambda game, *words: dicetray("odds", "--json", "--system", game, *words).records[0]


@pytest.mark.parametrize(
    ("attack", "die", "bonus"),
    [("d20+5", d(20), d(1) - 1), ("d20+5 advantage", d(20).highest(2), d(1) - 1), ("d20+d4+5", d(20), d(4))],
)
def test_a_d20_attack(odds, attack, die, bonus):
    hits = icepool.map(lambda n, b: "critical" if n == 20 else "hit" if n > 1 and n + b >= 10 else "miss", die, bonus)
    record = odds("d20", f"{attack} damage d8+3", "--target", "15")
    assert record["outcomes"] == expected(hits)
    damage = hits.map({"miss": 0, "hit": d(8) + 3, "critical": 2 @ d(8) + 3})
    assert record["damage"] == pytest.approx(float(damage.mean()))


def test_known_figures(odds):
    record = odds("d20", "d20+5 damage d8+3", "--target", "15")
    assert (record["success"], record["damage"]) == pytest.approx((11 / 20, 4.35))
    assert list(chances("degrees", "+7 target 18").values()) == [1 / 20, 9 / 20, 9 / 20, 1 / 20]
    assert odds("volley", "10d6 hit 3 wound 4 save 5")["average"] == pytest.approx(20 / 9)
    assert odds("any", "4d6kh3")["average"] == pytest.approx(float(d(6).highest(4, 3).mean()))


@pytest.mark.parametrize("target", [-5, 8, 18, 27, 28, 37, 38])
def test_degrees(target):
    def degree(face):
        step = sum(face + 7 >= target + edge for edge in (-9, 0, 10)) + (face == 20) - (face == 1)
        return ("critical failure", "failure", "success", "critical success")[max(0, min(3, step))]

    assert chances("degrees", f"+{7 - min(0, target - 1)} target {max(1, target)}") == expected(d(20).map(degree))


def level(number, skill):
    return 4 if number == 1 else sum(number <= part for part in (skill, skill // 2, skill // 5))


@pytest.mark.parametrize(("text", "pick", "tens"), [("bonus", min, 2), ("penalty", max, 2), ("3d100 bonus", min, 3)])
def test_bonus_and_penalty_dice(text, pick, tens):
    number = icepool.map(lambda u, *ts: pick(10 * t + u or 100 for t in ts), *[d(10) - 1] * (tens + 1))
    result = odds_of("percentile", f"{text} target 45")
    assert (result.success, result.average) == pytest.approx((float((number <= 45).mean()), float(number.mean())))


def shown_odds(table):
    return forecast(*table.state.progress.next.odds.arguments)


def test_a_blow_against_a_dodge():
    lands = icepool.map(lambda ours, theirs: level(ours, 40) > level(theirs, 25), d(100), d(100))
    result = shown_odds(fight_in("percentile", "brom", "lurker"))
    assert (result.hits, result.damage) == pytest.approx((float(lands.mean()), float(lands.mean()) * 3.5))


def test_a_wild_attack():
    def exploding(sides):
        return d(sides).explode(depth=14)

    score = icepool.highest(exploding(10), exploding(6))
    plain = float((exploding(8) + exploding(6)).mean())
    damage = float((score >= 6).mean()) * plain + float((score >= 10).mean() * exploding(6).mean())
    assert shown_odds(fight_in("wild", "brom", "captain")).damage == pytest.approx(damage, abs=1e-6)


def test_resistance_is_in_the_average_damage():
    table = fight_in("d20", "cyra", "drake", initiative=(15, 5))
    damage = d(20).map(lambda n: 2 @ d(10) // 2 if n == 20 else d(10) // 2 if n >= 9 else 0)
    assert shown_odds(table).damage == pytest.approx(float(damage.mean()))


def test_fudge_and_symbol_dice():
    total = 4 @ icepool.Die([-1, 0, 1]) + 2
    names = total.map(lambda n: "fail" if n < 1 else "tie" if n == 1 else "succeed" if n < 4 else "succeed with style")
    assert chances("fudge", "4dF+2 target 1") == expected(names)
    assert odds_of("skulls", "5d6").average == pytest.approx(float((5 @ icepool.Die([1, 1, 1, 0, 0, 2])).mean()))


def test_two_huge_pools_are_refused_before_any_counting(refused, tmp_path, monkeypatch):
    (path := tmp_path / "ours.toml").write_text('dice = "any"\n[against]')
    monkeypatch.setattr(outcomes, "distribution", None)
    assert "use fewer dice" in refused("odds", "--system", path, "50d100", "50d100")


def test_the_luck_of_a_repeated_roll_is_counted_once(monkeypatch):
    fact = table_for("wild").press("up " * 9).throw("d8=3 d6=2").press("ok").last
    first = game_called("wild").luck_by_pool(fact)
    monkeypatch.setattr(outcomes, "distribution", None)
    assert first
    assert game_called("wild").luck_by_pool(fact) == first
