import shlex

import pytest

from tests.rules.house.manual import COMMANDS, FILES
from tests.rules.house.table import fight_in, sheet

EXAMPLES = [
    ("resolve --system under.toml --modifier -2 4,4,4", "Failure: 12 v 12, triple."),
    ("resolve --system ladder.toml --modifier 2 --target 1 6,5,3,4", "Succeed with style: 2+2 = 4 v 1."),
    ("resolve --system grim.toml --target 55 33", "Critical: 33 v 55, degrees: 2."),
    ("odds --system night.toml 6d10", "failure 11.8%, success 84.0%, exceptional 4.2%; average score 2.0"),
    ("resolve --system torch.toml --target 10 4,15", "Success: 4 v 10."),
    ("odds --system torch.toml --target 10 --variant bane 2d20", "success 25.0%, failure 75.0%; average score 13.8"),
    ("resolve --system momentum.toml --target 12 --set difficulty=3 1,12", "Success: 3."),
    ("resolve --system skulls.toml skull,crown,shield,2", "Hit: 4, shields: 1."),
]


@pytest.fixture(autouse=True)
def _the_manuals_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / f"{name}.toml").write_text(text)


@pytest.mark.parametrize(("command", "printed"), [*COMMANDS, *EXAMPLES])
def test_each_command_prints_what_the_manual_shows(dicetray, command, printed):
    result = dicetray(*shlex.split(command))
    assert (result.status, result.out.strip()) == (0, printed), result.err


def test_the_example_party_is_good(dicetray):
    assert dicetray("check", "party.toml").status == 0


def test_a_game_with_its_own_track_chain_and_fight_takes_under_40_lines():
    assert len(FILES["duel"].splitlines()) < 40
    figures = "tracks = { Grit = 10 }", "numbers = { Guard = 8 }", 'attacks = { Sabre = "2d6+1 damage d4+1" }'
    party = sheet("character", "Ada", *figures, 'rolls = { Speed = "2d6+1" }') + sheet("npc", "Rogue", *figures)
    table = fight_in("duel", "ada", "rogue", party=party, initiative=("3 3", "3 3"))
    assert table.throw("d6=3 d6=4 d4=3").roll("2").confirm("damage") == (4,)
    assert (table.tracks("rogue#1"), table.conditions("rogue#1")) == ({"Grit": 6, "Dread": 1}, ["Rattled"])
    assert table.roll("4 4").confirm("outcome", "score") == ("miss", 7)
    assert table.conditions("rogue#1") == []
