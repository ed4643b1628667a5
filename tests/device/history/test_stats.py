from contextlib import closing
from dataclasses import replace
from itertools import cycle, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from config.house.registry import load_game
from device.flow.facts import Fact, RecordedDie, RecordedPool
from device.history.stats import Totals
from device.history.stats_cache import StatsCache
from device.storage.journal.writer import Journal
from rules.dice.fairness import Fairness
from rules.party import Party
from rules.simple import NoRulings
from rules.steps import ThrowPool
from rules.viewer import GM, TABLE
from tests.table import Table, game


@given(
    st.sampled_from([4, 6, 8, 10, 12, 20]).flatmap(
        lambda sides: st.lists(st.integers(1, 60), min_size=sides, max_size=sides)
    )
)
def test_chi_squared_agrees_with_scipy(counts):
    ours, theirs = Fairness(tuple(counts)), chisquare(counts)
    assert (ours.chi_squared, ours.p) == pytest.approx((theirs.statistic, theirs.pvalue), rel=1e-6, abs=1e-300)


def stats(table, viewer=GM):
    totals = Totals()
    for fact in table.facts:
        if fact.undoes:
            totals.add(table.facts[fact.undoes - 1], type(table.game), -1)
        totals.add(fact, type(table.game))
    return totals.as_json(viewer, {sheet.id for sheet in table.game.party.characters})


def test_dice_that_the_tray_rolled_and_checks_that_were_undone_are_left_out():
    table = Table().press("up").throw("d6=2 d6=2 d6=4?").press("up ok ok ok")
    table.throw("d10=1").throw("d8=1").press("ok").hold("back").press("ok")
    figures = stats(table)
    assert [(shape["sides"], shape["counts"]) for shape in figures["shapes"]] == [(6, (0, 2, 0, 0, 1, 0))]
    assert figures["camera"] == {"read": 3, "corrected": 1, "entered": 0}


def test_luck_is_wins_against_the_exact_odds():
    table = Table(game())
    for _ in range(16):
        table.throw("d6=1").throw("d8=8").pick("Whose roll", "Brom").press("ok")
    brom, gm = stats(table)["players"]
    assert (brom["name"], gm["luck"]) == ("Brom", None)
    assert brom["luck"] == {"rolls": 16, "won": 16, "expected": 16 * 27 / 48, "verdict": "lucky"}


@pytest.mark.parametrize(
    ("faces", "verdict"),
    [
        ("123456" * 4, "too few throws to tell"),
        ("123456" * 5, "no sign of bias"),
        ("123456" * 3 + "6" * 20, "probably unfair"),
    ],
)
def test_testing_one_die(faces, verdict):
    table = Table().menu("The tray", "Test a die", "A d6").throw("d6=1 d6=1")
    for face in faces:
        table.throw(f"d6={face}")
    [test] = stats(table.press("ok"))["tests"]
    assert (sum(test["counts"]), test["verdict"]) == (len(faces), verdict)


def test_the_command_draws_a_chart(play, dicetray, tmp_path):
    play("throw d6=3 d6=3 d6=1\nthrow d8=2\npress ok", "--data", tmp_path)
    assert f"   3 {'#' * 30} 2\n" in dicetray("stats", "--data", tmp_path).out


def test_both_players_of_an_opposed_test_have_luck():
    table = Table().throw("d6=6 d6=6").throw("d6=1 d10=2").press("ok")
    first, second = (player["luck"] for player in stats(table)["players"])
    assert (first["won"], second["won"]) == (1, 0)
    assert 0.5 < first["expected"] + second["expected"] < 1  # the rest is a draw


def test_attacker_and_defender_have_luck_in_a_fight():
    table = Table(game()).fight("Thug", without=("Brom", "Cyra"))
    for face in islice(cycle((1, 2, 2, 5, 6)), 40):
        step = table.state.progress.next
        if isinstance(step, ThrowPool) and not any(fact.kind == "attack" for fact in table.facts):
            table.roll(f"{face} " * len(step.pool))
        elif not isinstance(step, ThrowPool):
            table.press("ok")
    assert {player["id"]: player["luck"]["rolls"] for player in stats(table)["players"]} == {"ada": 1, "thug": 1}


def test_open_luck_gives_away_no_secret_figure():
    def luck(viewer):
        return {player["id"]: player["luck"] and player["luck"]["rolls"] for player in stats(table, viewer)["players"]}

    table = (
        Table(game()).menu("Hide NPC figures", "").throw("d6=1").throw("d8=8").pick("Whose roll", "Brom").press("ok")
    )
    table.fight("Thug", without=("Brom", "Cyra")).press("ok").roll("2 2 2 5 7", "4 4 6").press("ok")
    assert luck(GM) == {"brom": 1, "GM": None, "ada": 1, "thug": 1}
    assert luck(TABLE) == {"brom": 1, "GM": None, "ada": None, "thug": None}
    table.menu("End the fight", "").menu("Show NPC figures", "")
    assert luck(TABLE)["thug"] is None


def test_every_shape_and_a_house_games_outcomes_are_counted(tmp_path):
    def roll(number, outcome, *dice):
        dice = tuple(RecordedDie(sides, value, "camera") for sides, value in dice)
        return Fact(number, "roll", "", {"outcome": outcome}, (RecordedPool("Ada", dice, "k", "ada"),))

    facts = [roll(1, "hit", (4, 4), (12, 1), (20, 20)), roll(2, "hit", (100, 0)), roll(3, "miss", (100, 90))]
    with closing(Journal(tmp_path)) as journal:
        journal.commit("main", "d20", facts, "")
    [ada] = StatsCache(tmp_path, "main").figures(GM)["players"]
    seen = {s["sides"]: [face for face, n in zip(s["faces"], s["counts"], strict=True) if n] for s in ada["shapes"]}
    assert seen == {4: [4], 12: [1], 20: [20], 100: [0, 90]}
    assert ada["outcomes"] == {"hit": 2, "miss": 1}


def test_a_house_game_has_luck(dicetray, tmp_path):
    table = Table(load_game("moves")(Party(), NoRulings())).throw("d6=6 d6=5").press("ok")
    with closing(Journal(tmp_path)) as journal:
        journal.commit("main", "moves", table.facts, "")
    [player] = StatsCache(tmp_path, "main").figures(GM)["players"]
    assert (player["luck"]["won"], player["luck"]["expected"]) == (1, pytest.approx(21 / 36))
    assert f"Outcomes: {table.last['outcome']} 1" in dicetray("stats", "--data", tmp_path).out


def test_kept_totals_follow_new_facts_undos_restarts_and_a_different_journal(tmp_path, monkeypatch):
    [check] = Table().throw("d6=3 d6=3").throw("d8=2").press("ok").facts
    facts = [replace(check, number=number) for number in range(1, 301)]

    def threes(cache):
        return cache.figures(GM)["shapes"][0]["counts"][2]

    with closing(Journal(tmp_path)) as journal:
        journal.commit("main", "sets", facts, "")
        assert threes(StatsCache(tmp_path, "main", writes=True)) == 600
        journal.commit("main", "sets", [facts[7].undone(301)], "")
    counted, add = [], Totals.add
    monkeypatch.setattr(Totals, "add", lambda self, fact, *rest: (counted.append(fact.number), add(self, fact, *rest)))
    assert (threes(cache := StatsCache(tmp_path, "main")), counted) == (598, [8, 301])
    for file in tmp_path.glob("journal.*"):
        file.unlink()
    with closing(Journal(tmp_path)) as journal:
        journal.commit("main", "sets", facts[:5], "")
    assert threes(cache) == 10
