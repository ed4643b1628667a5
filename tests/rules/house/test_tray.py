"""House games on the whole mock tray: rendered dice, the real reader, the buttons and the journal."""

import pytest

from config.files.paths import example_party
from config.house.registry import SHIPPED
from device.cli.run import DEMO_SCRIPTS
from tests.rules.house.manual import FILES

RECORDED = {
    "any": [(32, "rolled"), (45, "rolled")],
    "action": [(5, "partial"), (6, "critical"), (3, "failure"), (4, "resisted")],
    "moves": [(10, "success")],
    "d20": [(17, "success"), (16, "hit"), (24, "critical"), (17, "hit")],
    "percentile": [(22, "hard"), (100, "fumble"), (35, "hit")],
    "hunger": [(5, "messy critical"), (4, "failure")],
    "push": [(1, "success")],
    "hits": [(1, "success with glitch"), (2, "success")],
    "matches": [("2x8", "success")],
    "wild": [(11, "raise"), (1, "critical failure"), (9, "hit")],
    "degrees": [(26, "critical"), (14, "miss")],
    "fudge": [(4, "succeed with style")],
    "duality": [(16, "success"), (9, "failure")],
    "vow": [(6, "weak hit")],
    "prime": [(12, "success")],
    "volley": [(1, "rolled")],
}
A_FIVE = "throw d6=5 d6=2\npress ok"


@pytest.mark.parametrize("name", SHIPPED)
def test_each_game_is_played_through_the_camera_and_buttons(play, name):
    facts = play((DEMO_SCRIPTS / f"{name}.txt").read_text(), "--system", name, "--party", example_party(name))
    assert [(fact["score"], fact["outcome"]) for fact in facts if "score" in fact] == RECORDED[name]


def test_a_campaign_outlives_its_file_and_its_history_never_changes(play, dicetray, tmp_path):
    campaign = "--data", tmp_path / "data", "--campaign", "ours"
    (path := tmp_path / "heist.toml").write_text(FILES["heist"])
    play(A_FIVE, *campaign, "--system", path)
    path.write_text(FILES["heist"].replace("partial", "mixed"))
    play(A_FIVE, *campaign)
    play(A_FIVE, *campaign, "--system", path)
    path.unlink()
    play(A_FIVE, *campaign, "--system", path)
    history = dicetray("history", "--json", *campaign).records
    assert [fact["outcome"] for fact in history] == ["partial", "partial", "mixed", "mixed"]


def test_a_change_that_breaks_the_file_does_not_stop_the_campaign(play, tmp_path, caplog):
    campaign = "--data", tmp_path / "data", "--campaign", "ours", "--system", tmp_path / "heist.toml"
    campaign[-1].write_text(FILES["heist"])
    play("expect throw", *campaign)
    campaign[-1].write_text(FILES["heist"].replace("4 to 5", "5"))
    assert [fact["outcome"] for fact in play(A_FIVE, *campaign)] == ["partial"]
    assert "a score of 4 has no outcome" in caplog.text


def test_luck_is_worked_out_from_the_games_odds(play, dicetray, tmp_path):
    play(A_FIVE, "--data", tmp_path, "--system", "action")
    [luck] = [
        each["luck"] for record in dicetray("stats", "--json", "--data", tmp_path).records for each in record["players"]
    ]
    assert (luck["won"], luck["expected"]) == (1, pytest.approx(3 / 4, abs=0.01))
