import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from config.document import Document
from config.files.paths import example_party
from config.house.registry import load_game
from config.party import read_party
from config.party.importers import import_file
from rules.event_chart.sheets import ATTRIBUTES

EXAMPLE = example_party("sets").with_suffix(".csv")
AS_KEPT = """\
The Lantern Company,,,,,,,,,,,,,,
Character,Player,Strength,Edge,Insight,Lore,XP,Gold,Pursuit 1,Pursuit 2,Sword,Dodge,Haggle,Weapon,Notes
Ines,Pat,4,5,4,2,12,3,Fencing,Rowing,2,1,1,Rapier (DR 3),owes 5 gold
Odo,Sam,5,3,4,5,9,4,Preaching,,,2,3,"Staff (DR 2), Longbow (DR 4)",
"""
PLAIN = "Name,Strength,Edge,Insight\n"


@pytest.fixture
def spreadsheet(tmp_path):
    def write(text, encoding="utf-8"):
        (path := tmp_path / "ours.csv").write_bytes(text.encode(encoding))
        return path

    return write


def test_a_spreadsheet_as_people_keep_it(dicetray, spreadsheet):
    result = dicetray("check", spreadsheet(AS_KEPT), "--json")
    ines, odo = result.records[0]["character"]
    assert ines["attributes"] == {"Strength": 4, "Edge": 5, "Insight": 4, "Lore": 2}
    assert (ines["pursuits"], odo["pursuits"]) == (["Fencing", "Rowing"], ["Preaching"])
    assert {name: skill["rank"] for name, skill in odo["skills"].items()} == {"Dodge": 2, "Haggle": 3}
    assert (ines["weapons"]["Rapier"]["rating"], ines["weapons"]["Rapier"]["skill"]) == (3, "Sword")
    assert [(each["rating"], each["ranged"]) for each in odo["weapons"].values()] == [(2, False), (4, True)]
    for said in ("Player, XP, Gold, Notes: left out", "Sword, Dodge, Haggle: a Skill", "Dodge names no Attribute"):
        assert said in result.err


def test_the_gm_says_what_a_column_holds(dicetray, refused, spreadsheet):
    choices = ("--column", "lore=skill", "--column", "Sword=skill:Strength", "--column", "Haggle=ignore")
    ines = dicetray("check", spreadsheet(AS_KEPT), "--json", *choices).records[0]["character"][0]
    assert {name: skill["attribute"] for name, skill in ines["skills"].items()} == {
        "Lore": "",
        "Sword": "Strength",
        "Dodge": "Edge",
    }
    assert "did you mean 'Sword'" in refused("import", spreadsheet(AS_KEPT), "--column", "Swrd=skill")
    assert "did you mean 'skill'" in refused("import", spreadsheet(AS_KEPT), "--column", "Sword=skil")


def test_every_error_is_reported_at_once(refused, spreadsheet, tmp_path):
    text = "Name,Strength,Edge,Insight,Weapon,Skils\nA,six,1,1,Rapier,x\nB,1,1,1,,,,7\nA,1,1,,,\nD,1,1,,,\n"
    message = refused("import", spreadsheet(text), "-o", tmp_path / "party.toml")
    for error in (
        "line 1: the column 'Skils' is unknown",
        "line 2: Strength: 'six'",
        "line 2: weapons: cannot read 'Rapier'",
        "line 3: more cells",
        "line 4: 'A' is here twice",
        "lines 4, 5: Attributes: there is no Insight",
    ):
        assert error in message
    assert not (tmp_path / "party.toml").exists()


def test_names_that_differ_only_in_marks_are_different_people(understood):
    party = understood(PLAIN + "".join(f"{name},1,1,1\n" for name in ("राम", "रीमा", "A.B", "A B", "🐺")), "a.csv")
    assert [sheet["id"] for sheet in party["character"]] == ["राम", "रीमा", "a-b", "a-b-2", "sheet"]


def test_a_guessed_encoding_is_mentioned(dicetray, spreadsheet):
    assert "save it as UTF-8" in dicetray("import", spreadsheet(f"{PLAIN}Иван,1,1,1", "cp1251")).err
    assert "UTF-8" not in dicetray("import", spreadsheet(f"{PLAIN}Иван,1,1,1")).err


def test_a_spreadsheet_as_people_save_it(understood):
    rows = "Name,Strength,Edge,Insight,Skills\nZoë,4,5,4,Climb 2\n"
    messy = "Our party;;;;\r\n;;;;\r\n NAME ;Strength;Edge;Insight;skills\r\n;;;;\r\nZoë ;4;5,0;4;Climb: 2\r\n"
    assert understood(messy, "b.csv", "cp1252") == understood(rows, "a.csv")


def test_the_fence_round_a_table_from_a_chat_is_no_character(understood):
    rows = f"{PLAIN}Ines,4,5,4\n"
    assert understood(f"```csv\n{rows}```\n", "b.csv") == understood(rows, "a.csv")


def test_an_imported_spreadsheet_is_a_party_file(dicetray, understood):
    party = understood(dicetray("import", EXAMPLE).out)
    assert [sheet["name"] for sheet in party["npc"]] == ["Thug"]
    assert party["character"][0]["skills"]["Sword"] == {"rank": 2, "attribute": "Edge", "pursuit": "Duelling"}


def test_an_import_that_would_lose_wounds_says_so(dicetray, play, tmp_path):
    shutil.copytree(EXAMPLE.parent, data := tmp_path / "data")
    assert "wounds" not in dicetray("import", EXAMPLE, "--data", data).err
    play("hold ok\nchoose Change a sheet\nchoose Ada\nchoose Trauma\npress up\npress ok\npress ok", "--data", data)
    assert "Ada Quill has wounds under the id 'ada'" in dicetray("import", EXAMPLE, "--data", data).err


def test_a_second_import_keeps_what_the_spreadsheet_does_not_give():
    party = read_party(Document(example_party("sets"))).party
    data = b"Name,STR,sword,Weapon\nada quill,6,4,Rapier (DR 4)\n"
    before, (after,) = party.sheets["ada"], import_file(load_game("sets"), Path("ours.csv"), data, party).sheets
    assert after == replace(
        before,
        name="ada quill",
        attributes=before.attributes | {"Strength": 6},
        skills=before.skills | {"Sword": replace(before.skills["Sword"], rank=4)},
        weapons=before.weapons | {"Rapier": replace(before.weapons["Rapier"], rating=4)},
    )


@pytest.mark.parametrize(
    ("game", "columns", "cells", "expected"),
    [
        ("action", "Prowl,Rolls", '3,"Hunt: 2d6, Sway 1"', {"rolls": {"Prowl": "3", "Hunt": "2d6", "Sway": "1"}}),
        (
            "d20",
            "AC,Sword,Stealth,Damage",
            "15,d20+5,+3,2d6",
            {"rolls": {"Sword": "d20+5", "Stealth": "+3", "Damage": "2d6"}},
        ),
        ("percentile", "Spot Hidden", "45%", {"rolls": {"Spot Hidden": "45%"}}),
        (
            "skirmish",
            "Hit Points,Aim,Gun,Weapon",
            '12.0,4,2,"Pistol (gun, 1d8, ammunition 2)"',
            {
                "hp": 12,
                "aim": 4,
                "skills": {"Gun": 2},
                "weapons": {"Pistol": {"kind": "gun", "dice": "1d8", "range": 1, "ammunition": 2}},
            },
        ),
        (
            "roll-under",
            "Agility,Armor,Climb",
            "13,1,2",
            {
                "attributes": {"Agility": 13},
                "armour": 1,
                "skills": {"Climb": {"level": 2, "attribute": "", "specialties": []}},
            },
        ),
        (
            "declaration",
            "Defense,Weapon",
            "4d6,Spear (DR 4)",
            {"defence": "4d6", "weapons": {"Spear": {"range": 1, "preferred": 1, "dr": 4}}},
        ),
        ("event-chart", ",".join(ATTRIBUTES), "9," * 9 + "9", {"attributes": dict.fromkeys(ATTRIBUTES, 9)}),
    ],
)
def test_a_spreadsheet_for_another_game(dicetray, spreadsheet, game, columns, cells, expected):
    path = spreadsheet(f"Character,Class,Gold,{columns}\nInes,Thief,7,{cells}\n")
    result = dicetray("check", path, "--system", game, "--json")
    assert result.status == 0, result.err
    assert {key: result.records[0]["character"][0][key] for key in expected} == expected
    assert re.search("Class, Gold.*: left out", result.err)


def test_a_bad_cell_in_another_game_is_named_with_its_line(refused, spreadsheet):
    message = refused("import", spreadsheet("Name,Prowl,Rolls\nA,2,Hunt\nB,lots,\n"), "--system", "action")
    assert "line 2: rolls: cannot read 'Hunt'; write it like NAME: VALUE | line 3: Rolls, Prowl: " in message
