"""The manual's example games, as they are now and as the first release's manual had them."""

from pathlib import Path

import pytest

from rules.offers import plain_roll
from rules.party import Party, Sheet
from rules.simple import NoRulings, SimpleGame
from tests.table import Table

SOURCES = {
    "manual": (Path(__file__).parents[2] / "docs" / "games" / "examples" / "summit.py").read_text(),
    "released": Path(__file__).with_name("released_games.txt").read_text(),
}


@pytest.fixture(params=SOURCES)
def example(request):
    names = {"__name__": __name__}
    exec(SOURCES[request.param], names)
    climber = names["Climber"]
    party = Party((climber(id="mo", name="Mo Longstride", grit=1),), (climber(id="yeti", name="Yeti"),))
    return lambda name: Table(names[name](party, NoRulings()))


def test_the_smallest_game_plays_and_offers_no_fight():
    class Smallest(SimpleGame):
        name = about = "smallest"

        def quick_roll(self, scene):
            return plain_roll()

    table = Table(Smallest(Party((Sheet(id="mo", name="Mo"),)), NoRulings()))
    assert table.throw("d6=2 d6=5").confirm("total") == (7,)
    assert table.game.other_actions(table.state.notes) == []


def test_the_manuals_game_without_fights(example):
    table = example("Summit")
    assert table.option("Mo").roll("3 3").confirm("summary") == ("Mo Longstride slips",)
    assert table.restart().level("mo", "points") == 1
    assert "Start a fight" not in table.hold("ok").view.choices
    assert table.pick("Rest the party").press("ok").level("mo", "points") == 0
    assert table.option("Mo").roll("3 4").confirm("success") == (True,)


def test_the_manuals_game_with_fights(example):
    table = example("Brawl").fight("Yeti").press("ok").roll("4").press("ok").roll("2")
    assert table.state.progress.next.good is False
    assert (table.press("ok").level("yeti#1", "points"), table.level("mo", "points")) == (4, 2)
