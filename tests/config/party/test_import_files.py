"""Imports from the files that groups already have. Every character and monster here is made up."""

import json
import tomllib
from pathlib import Path

import pytest
from openpyxl import Workbook

from config.document import Document
from config.errors import ConfigError
from config.house.registry import load_game
from config.party import read_party
from config.party.importers import import_file
from rules.party import MAX_NPCS, Party


def imported(data, game="d20", existing=None, **options):
    data = data if isinstance(data, bytes) else (data if isinstance(data, str) else json.dumps(data)).encode()
    return import_file(load_game(game), Path("ours"), data, existing or Party(), **options)


def workbook(tmp_path, **tabs):
    book = Workbook()
    book.remove(book.active)
    for title, rows in tabs.items():
        tab = book.create_sheet(title)
        for row in rows:
            tab.append(row)
    book.save(path := tmp_path / "ours.xlsx")
    return path


def damage(dice, kind, **more):
    return {"damage_dice": dice, "damage_type": {"name": kind}, **more}


def save(ability, number, success="none"):
    return {"dc_type": {"name": ability}, "dc_value": number, "success_type": success}


def choice(*options):
    return {"choose": 1, "from": {"options": list(options)}}


def monster(name="Mire Hound", **more):
    scores = {"strength": 15, "dexterity": 13, "constitution": 10, "intelligence": 3, "wisdom": 12, "charisma": 6}
    return {"name": name, "hit_points": 21, "armor_class": [{"type": "natural", "value": 13}], **scores, **more}


BUILD = {
    "name": "Pell",
    "level": 4,
    "abilities": {"str": 16, "dex": 14, "con": 12, "int": 8, "wis": 10, "cha": 10, "breakdown": {}},
    "attributes": {"ancestryhp": 8, "classhp": 10, "bonushp": 2, "bonushpPerLevel": 1},
    "proficiencies": {"perception": 4, "fortitude": 4, "reflex": 2, "will": 2, "athletics": 4, "arcana": 0},
    "lores": [["Barge", 2]],
    "acTotal": {"acTotal": 21},
    "armor": [{"worn": True, "res": "resilient"}],
    "weapons": [
        {"name": "Boat hook", "die": "d8", "str": "striking", "damageType": "P", "attack": 12, "damageBonus": 3}
        | {"extraDamage": ["1d6 Cold", "1d6 Precision"]},
        {"name": "Oar", "die": "d6", "str": ""},
    ],
}


def test_a_workbook_reads_as_its_csv_does(dicetray, understood, tmp_path):
    rows = [
        ["Our party"],
        [],
        ["Name", "Strength", "Edge", "Insight", "NPC"],
        ["Zoë", 4, 5.0, "4"],
        ["Rat", 1, 2, 1, True],
    ]
    path = workbook(tmp_path, Notes=[["Bring snacks"]], Party=rows)
    expected = understood("Name,Strength,Edge,Insight,NPC\nZoë,4,5,4,\nRat,1,2,1,yes\n", "ours.csv")
    assert dicetray("check", path, "--json").records[0] == expected


def test_each_tab_of_a_workbook_is_imported_by_itself(tmp_path):
    data = workbook(tmp_path, Heroes=[["Name", "HP"], ["Pell", 9]], Monsters=[["Name", "HP"], ["Eel", 3]]).read_bytes()
    first, second = imported(data), imported(data, tab="monsters")
    assert ([sheet.name for sheet in first.characters], first.unused) == (
        ["Pell"],
        ["the tab 'Monsters': import it by itself"],
    )
    assert [sheet.name for sheet in second.npcs] == ["Eel"]
    with pytest.raises(ConfigError, match="did you mean 'Monsters'"):
        imported(data, tab="Monster")


def test_a_formula_that_was_never_worked_out_is_not_taken_for_an_empty_cell(tmp_path):
    data = workbook(tmp_path, Party=[["Name", "HP"], ["Pell", "=4+5"]]).read_bytes()
    assert imported(data).errors[0].startswith("line 2: a formula has no result")


@pytest.mark.parametrize("data", [b"PK\x03\x04 cut short", b"\xd0\xcf\x11\xe0 old"])
def test_a_workbook_that_cannot_be_read_says_how_to_save_it(data):
    with pytest.raises(ConfigError, match=r"save it as \.xlsx"):
        imported(data)


def test_a_trackers_headings():
    result = imported(
        "name,current_hp,health,armor_class,initiative,initiative_bonus,STR,team,group\n"
        "Pell,5,22,16,19,2,16,Party,Group 1\nEel,3,3,11,4,-1,8,Enemies,Group 2\n"
    )
    (pell,), (eel,) = result.characters, result.npcs
    assert (pell.tracks, pell.numbers, pell.rolls) == ({"HP": 22}, {"AC": 16}, {"Initiative": "d20+2"})
    assert eel.rolls == {"Initiative": "d20-1"}
    assert [each.partition(":")[0] for each in result.unused] == ["the column 'initiative'", "the column 'STR'"]


def test_attacks_in_a_spreadsheet():
    (pell,) = imported(
        'Name,HP,Max HP,Hook,Attacks\nPell,5,22,d20+4 damage d8+2,"Sling: d20+1 damage (d4+1)*2"\n'
    ).sheets
    assert (pell.tracks, pell.attacks) == ({"HP": 22}, {"Hook": "d20+4 damage d8+2", "Sling": "d20+1 damage (d4+1)*2"})


def test_hidden_and_ally_columns_are_kept():
    result = imported("Name,HP,NPC,Hidden,Ally\nPell,9,,,\nSpy,5,yes,yes,\nGuide,6,,,x\nMole,4,,TRUE,no\n")
    assert [(npc.name, npc.hidden, npc.ally) for npc in result.npcs] == [
        ("Spy", True, False),
        ("Guide", False, True),
        ("Mole", True, False),
    ]


def test_an_import_shows_a_hidden_npc_only_if_it_says_so():
    party = imported("Name,HP,Hidden\nSpy,5,yes\n").party
    (spy,) = imported("Name,HP,NPC,Hidden\nSpy,7,,\n", existing=party).npcs
    assert (spy.hidden, spy.tracks) == (True, {"HP": 7})
    assert "only an NPC can be hidden" in imported("Name,NPC\nSpy,no\n", existing=party).errors[0]
    assert imported("Name,Hidden\nSpy,no\n", existing=party).warnings == ["Spy will no longer be hidden"]


@pytest.mark.parametrize(
    "rows",
    [
        'Pell,9,"the bold\nOdo,7,slow\n',
        'Pell,9,"the bold\nOdo,7,"slow, sure"\n',
        'Pell,9,"the bold\nOdo,7,stands 6\'2"\nIda,8,\n',
        'Pell,9,"the bold',
        'Pell,9,"the bold\n' + "Odo,7,slow\n" * 20_000,
    ],
    ids=["to the end", "to a quoted cell", "to an inch mark", "in the last row", "in a long file"],
)
def test_a_quote_that_is_not_closed_drops_no_row(rows):
    with pytest.raises(ConfigError, match=r'line 2: a quote \("\) is opened and not closed'):
        imported(f"Name,HP,Notes\n{rows}")


def test_a_cell_may_have_several_lines_and_quotes():
    result = imported('Name,HP,Notes\nPell,9,"bold,\nand ""lucky"""\nOdo,7,"Slow" Odo\n')
    assert ([sheet.name for sheet in result.sheets], result.errors) == (["Pell", "Odo"], [])


@pytest.mark.parametrize(
    "text",
    [
        "Here it is:\n```csv\nName,Prowl\nPell,2d6\n```\nHave fun, all\n",
        "~~~\nName,Prowl\nPell,2d6\n~~~ ,\n",
        "| Name | Prowl |\n|:---|---:|\n| Pell | 2d6 |\n",
    ],
)
def test_markdown_round_a_house_games_table_is_no_character(text):
    result = imported(text, "action")
    assert ([(sheet.name, sheet.rolls) for sheet in result.sheets], result.errors) == ([("Pell", {"Prowl": "2d6"})], [])


def test_a_monster_becomes_a_template(dicetray, tmp_path):
    hound = monster(
        armor_class=[{"type": "natural", "value": 13}, {"type": "armor", "value": 15}, {"type": "spell", "value": 17}],
        proficiencies=[
            {"value": 4, "proficiency": {"name": "Saving Throw: CON"}},
            {"value": 5, "proficiency": {"name": "Skill: Stealth"}},
        ],
        damage_resistances=["cold", "slashing from rusty blades"],
        special_abilities=[{"name": "Bog Walker"}],
        actions=[
            {
                "name": "Multiattack",
                "actions": [{"action_name": "Snap", "count": 2}, {"action_name": "Howl", "count": 1}],
            },
            {"name": "Snaps", "attack_bonus": 4, "damage": [damage("1d8+2", "Piercing"), damage("1d4", "Acid")]},
            {
                "name": "Pole",
                "attack_bonus": 0,
                "damage": [choice(damage("1", "Cold"), damage("1d6", "Cold", notes="Swung"))],
            },
            {
                "name": "Spine",
                "attack_bonus": 3,
                "damage": [damage("1d4", "Piercing"), damage("2d6", "Poison", dc=save("CON", 11))],
            },
            {"name": "Howl", "dc": save("WIS", 12)},
            {"name": "Stare", "dc": {"dc_value": "varies"}},
            {
                "name": "Belches",
                "options": choice({"name": "Fumes", "dc": save("DEX", 12, "half"), "damage": [damage("3d6", "Fire")]}),
            },
            {"name": "Gnaw", "attack_bonus": 2, "damage": [damage("1d7", "Piercing")]},
        ],
    )
    (path := tmp_path / "beasts.json").write_text(json.dumps([hound]))
    result = dicetray("import", path, "--system", "d20")
    (sheet,) = tomllib.loads(result.out)["npc"]
    assert (sheet["tracks"], sheet["numbers"], sheet["resists"]) == ({"HP": 21}, {"AC": 15}, ["cold"])
    rolls = {"Initiative": "d20+1", "Constitution save": "d20+4", "Intelligence save": "d20-4", "Stealth": "d20+5"}
    assert rolls.items() <= sheet["rolls"].items()
    assert sheet["attacks"] == {
        "Snaps": "d20+4 damage 1d8+2[piercing]+1d4[acid]",
        "Pole": "d20 damage 1[cold]",
        "Pole (swung)": "d20 damage 1d6[cold]",
        "Spine": "d20+3 damage 1d4[piercing]",
        "Fumes": "Dexterity save 12 half damage 3d6[fire]",
    }
    assert sheet["multiattack"] == ["Snaps", "Snaps"]
    for unused in ("AC 17", "Spine's 2d6[poison]", "Howl", "Stare", "Gnaw", "rusty blades", "Bog Walker"):
        assert unused in result.err


def test_damage_that_the_prose_makes_conditional_is_listed_and_not_added():
    parts = [damage("1d6", "Piercing"), damage("1d4", "Cold"), damage("1d12", "Acid")]
    prose = "It deals 3 (1d6) plus 2 (1d4) of cold. An hour later it deals 6 (1d12) of acid."
    result = imported(monster(actions=[{"name": "Nip", "desc": prose, "attack_bonus": 1, "damage": parts}]))
    assert result.npcs[0].attacks == {"Nip": "d20+1 damage 1d6[piercing]+1d4[cold]"}
    assert result.unused == ["Mire Hound: Nip's 1d12[acid]"]


def test_a_monster_that_cannot_be_read_is_listed_and_the_rest_come_in():
    result = imported([monster("Eel", armor_class=None), monster(), monster(), 7])
    assert [sheet.name for sheet in result.npcs] == ["Mire Hound"]
    assert [each.partition(":")[0] for each in result.unused] == ["Eel", "Mire Hound", "entry 4"]


def test_a_second_import_updates_templates_and_never_replaces_a_character():
    party = imported("Name,HP,Hidden\nEel,9,\nMire Hound,1,yes\n").party
    after = imported([monster("Eel"), monster()], existing=party).merged_into(party)
    assert [(sheet.id, sheet.hidden, sheet.tracks["HP"]) for sheet in after.sheets.values()] == [
        ("eel", False, 9),
        ("mire-hound", True, 21),
        ("eel-2", False, 21),
    ]


def test_a_pathbuilder_character():
    result = imported({"success": True, "build": BUILD}, "degrees")
    (pell,) = result.characters
    assert (pell.tracks, pell.numbers) == ({"HP": 8 + 2 + 4 * (10 + 1 + 1)}, {"AC": 21})
    rolls = {
        "Initiative": "d20+8",
        "Fortitude save": "d20+10",
        "Athletics": "d20+11",
        "Arcana": "d20-1",
        "Barge Lore": "d20+5",
    }
    assert rolls.items() <= pell.rolls.items()
    assert pell.attacks == {"Boat hook": "d20+12 damage 2d8+3[piercing]+1d6[cold]"}
    assert "Boat hook's 1d6 Precision; Oar, for which the file gives no attack" in result.unused[0]


@pytest.mark.parametrize(
    ("data", "game", "words"),
    [
        ([monster()], "sets", "import it for d20"),
        ({"build": BUILD}, "d20", "import it for degrees"),
        ({"results": [{"name": "Eel", "url": "/eel"}]}, "d20", "nobody with hit points"),
        ({"build": 3}, "d20", "nobody with hit points"),
        ('[{"name": "Eel",\n', "d20", "line 2: not JSON"),
        ([{"hit_points": 1}] * (MAX_NPCS + 1), "d20", "at most 2000"),
    ],
)
def test_json_that_is_of_no_use_is_refused(data, game, words):
    with pytest.raises(ConfigError, match=words):
        imported(data, game)


def test_the_largest_bestiary_is_written_and_read_back(tmp_path):
    result = imported([{"name": f'Eel "{number}"', "hit_points": 3, "armor_class": 11} for number in range(MAX_NPCS)])
    party = read_party(Document(tmp_path / "party.toml", result.as_toml())).party
    assert party == result.party
    assert imported(monster(), existing=party).errors == ["that makes 2001 NPCs; keep at most 2000"]
