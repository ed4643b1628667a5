"""The first release's demo scripts, with their made dice and their labels, still play to the same end."""

from pathlib import Path

import pytest

from tests.table import Table, game

SCRIPTS = Path(__file__).parent / "released_scripts"
KINDS = {
    "sets": "fight attack attack attack end",
    "roll-under": "fight attack power end",
    "skirmish": "fight attack attack end",
    "event-chart": "fight attack fled end",
    "declaration": "fight declare declare declare test test test surrendered end",
}


@pytest.mark.parametrize("name", KINDS)
def test_a_released_script_plays(name):
    table = Table(game(name))
    table.loaded_dice = [1]  # the ghoul's roll for the order

    def expect(words):
        assert words.casefold() in table.screen.casefold()

    steps = {"hold": table.hold, "press": table.press, "choose": table.pick, "throw": table.throw, "expect": expect}
    for line in (SCRIPTS / f"{name}.txt").read_text().splitlines():
        verb, _, rest = line.partition("#")[0].strip().partition(" ")
        if verb not in ("", "clear"):
            steps[verb](rest)
    assert [fact.kind for fact in table.facts] == KINDS[name].split()
