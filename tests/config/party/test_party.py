import shutil

import pytest

from config.files.paths import example_party
from config.files.text import decode
from device.flow.events import Button
from rules.registry import GAMES

SETS = example_party("sets").read_text()


@pytest.mark.parametrize("name", GAMES)
def test_each_example_can_be_copied_and_checked(dicetray, refused, tmp_path, name):
    dicetray("example", tmp_path, "--system", name)
    assert dicetray("check", tmp_path / "party.toml", "--json").records[0]["game"] == name
    assert "[[character]]" in dicetray("check", tmp_path / "party.toml").out
    assert "this exists" in refused("example", tmp_path, "--system", name)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_party_as_people_save_it(understood, encoding):
    clean = SETS.replace("Brom", "Ярослав Zoë")
    messy = (
        clean.replace("\n", " \r\n").replace("name =", "Name=").replace('"sets"', '" Sets"').replace("[npc]", "[ NPC ]")
    )
    messy = messy.replace("version = 1", 'version = "1"')
    assert understood(messy, encoding=encoding) == understood(clean)


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ('name = "Brom"', 'nmae = "Brom"', "did you mean 'name'"),
        ("Strength = 6", "Strenght = 6", "did you mean 'Strength'"),
        ('skill = "Sword"', 'skill = "Swrod"', f"line {SETS[: SETS.index('Rapier')].count(chr(10)) + 1}: "),
        ('id = "brom"', 'id = "ADA"', "is taken"),
        ("Edge = 3, Insight = 3", "Edge = 3, Insight = 0", "Insight"),
        ('"Brom"', f'"{"B" * 65}"', "at most 64 letters"),
        ("version = 1", "version = 2", "newer than this dicetray"),
        ('game = "sets"', 'game = "skrimish"', "did you mean 'skirmish'"),
    ],
)
def test_a_mistake_in_a_party_is_named(refused, tmp_path, right, wrong, complaint):
    (path := tmp_path / "ours.toml").write_text(SETS.replace(right, wrong))
    assert "ours.toml, line " in (message := refused("check", path))
    assert complaint in message


def test_a_party_for_another_game_is_refused(refused):
    assert "this party is for skirmish" in refused("check", example_party("skirmish"), "--system", "sets")


def test_a_missing_key_is_blamed_on_its_own_sheet(refused, tmp_path):
    (path := tmp_path / "ours.toml").write_text(SETS.replace('name = "Brom"\n', ""))
    heading = SETS.split("\n").index('id = "brom"')
    assert f"line {heading}: character.name: missing" in refused("check", path)


def test_the_line_is_found_between_other_sheets_and_inside_a_list(refused, tmp_path):
    good, path = 'id = "{0}", name = "{0}", hp = 3', tmp_path / "ours.toml"
    path.write_text(f'game = "skirmish"\ncharacter = [\n{{{good.format("a")}}},\n{{{good.format("b")}, aim = -1}},\n]')
    assert "line 4: character.aim" in refused("check", path)
    sheets = [f"[[{kind}]]\n{good.format(key)}".replace(", ", "\n") for kind, key in (("npc", "a"), ("character", "b"))]
    path.write_text("\n".join(['game = "skirmish"', *sheets, sheets[0].replace("3", "0")]))
    assert "line 13: npc.hp" in refused("check", path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["# ½\n", "# €\n", "# Zoë ü\n", "# “x” – €\nab=1", "Name,Edge\nÆgir,3\n", ""])
def test_short_files_are_not_misread(tmp_path, text, encoding):
    file = decode(tmp_path, text.encode(encoding))
    assert (file.text, bool(file.warnings)) == (text, encoding == "cp1252" and bool(text))


def test_a_chart_s_numbers_as_a_spreadsheet_formats_them(understood, tmp_path):
    shutil.copytree(example_party("event-chart").parent, tmp_path, dirs_exist_ok=True)
    (tmp_path / "modifiers.csv").write_text("from,to,result\n\u22123,-1.0,-3.0\n0,99,\u22122\n", "utf-8")
    charts = understood(example_party("event-chart").read_text())["charts"]
    assert charts["modifiers"] == [[-3, -1, "-3"], [0, 99, "-2"]]


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ("7,10,2d6", "7 leaves a gap"),
        ("5,10,2d6", "5 overlaps"),
        ("6,10,2d7", "there is no d7"),
        ("6,10,lots", "expected dice or a number"),
    ],
)
def test_a_mistake_in_a_chart_is_named(refused, tmp_path, row, complaint):
    shutil.copytree(example_party("event-chart").parent, tmp_path, dirs_exist_ok=True)
    (chart := tmp_path / "event.csv").write_text(chart.read_text().replace("6,10,2d6", row))
    assert "event.csv, line 4" in (message := refused("check", tmp_path / "party.toml"))
    assert complaint in message


def test_a_broken_edit_during_play_keeps_the_last_good_party(rig, tmp_path):
    def save(text):
        (tmp_path / "data" / "party.toml").write_text(text)
        rig.wait(3)
        return [card.name for card in rig.loop.state.game.roster({})]

    assert save(SETS)[0] == "Ada Quill"
    assert (save(SETS.replace('"Ada Quill"', '"Ada'))[0], "Party file: error" in rig.words) == ("Ada Quill", True)
    rig.press(Button.UP)
    assert save(SETS.replace("Ada Quill", "Ada Ink"))[0] == "Ada Ink"
