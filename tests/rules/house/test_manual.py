import pytest

from tests.rules.house.manual import COMMANDS, FILES, GAMES


@pytest.fixture(autouse=True)
def _the_manuals_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / f"{name}.toml").write_text(text)


@pytest.mark.parametrize(("command", "printed"), COMMANDS)
def test_each_command_prints_what_the_manual_shows(dicetray, command, printed):
    result = dicetray(*command.split())
    assert (result.status, result.out.strip()) == (0, printed), result.err


def test_every_example_game_is_tried():
    assert GAMES
    assert {f"{name}.toml" for name in GAMES} == {command.split()[2] for command, _ in COMMANDS}


def test_the_example_party_is_good(dicetray):
    assert dicetray("check", "party.toml").status == 0
