import re
from dataclasses import replace

import pytest

from config.document import Document
from config.errors import ConfigError
from config.files.paths import example_party
from config.house.registry import game_names
from config.party import read_party
from config.party.changes import with_sheet, without_sheet
from config.party.editing import edit_party
from rules.party import Party
from rules.sets.sheets import Skill

SETS = example_party("sets").read_text()


def party_in(text, game="sets"):
    return read_party(Document(example_party(game), text)).party


def edited(text, change, game="sets"):
    before = party_in(text, game)
    after = change(before)
    written = edit_party(text, before, after)
    assert (party_in(written, game).sheets, party_in(written, game).templates) == (after.sheets, after.templates)
    return written


def changing(key, **values):
    return lambda party: with_sheet(party, replace(party.sheets[key], **values), npc=key in party.templates)


def comments(text):
    return re.findall("#.*", text)


def test_raising_a_skill_changes_one_digit():
    skills = party_in(SETS).sheets["ada"].skills
    raised = skills | {"Bluff": Skill(2), "Dodge": Skill(3, "Edge")}
    expected = SETS.replace("Bluff = 1", "Bluff = 2").replace("Dodge = { rank = 1", "Dodge = { rank = 3")
    assert edited(SETS, changing("ada", skills=raised)) == expected


def test_a_value_that_grows_or_returns_to_its_default_keeps_its_comment():
    skills = party_in(SETS).sheets["ada"].skills | {"Bluff": Skill(1, "Charm"), 'Herb "lore"': Skill(1)}
    text = edited(edited(SETS, changing("ada", skills=skills, short="AQ")), changing("thug", count=1, skills={}))
    assert comments(text) == comments(SETS)


def test_a_new_character_goes_above_the_comment_that_introduces_the_npcs():
    text = edited(SETS, lambda party: with_sheet(party, replace(party.sheets["brom"], id="dov"), npc=False))
    assert text.index('"cyra"') < text.index('"dov"') < text.index("# NPCs are")


def test_a_removed_sheet_takes_only_its_own_comments():
    text = SETS.replace('[[character]]\nid = "cyra"', '# Joined at Yule\n[[character]]\nid = "cyra"')
    assert "# Joined at Yule" in edited(text, lambda party: without_sheet(party, "brom"))
    without_cyra = edited(text, lambda party: without_sheet(party, "cyra"))
    assert ("# Joined at Yule" in without_cyra, "# NPCs are" in without_cyra) == (False, True)


def test_a_character_becomes_an_npc():
    assert comments(edited(SETS, lambda party: with_sheet(party, party.sheets["ada"], npc=True))) == comments(SETS)


def test_keys_keep_their_spelling():
    text = SETS.replace("name =", "NAME =").replace("[[npc]]", "[[ NPC ]] # foe")
    assert edited(text, changing("thug", name="Tough")) == text.replace('"Thug"', '"Tough"')


@pytest.mark.parametrize("game", [name for name in game_names() if example_party(name).exists()])
def test_any_example_sheet_can_be_added_or_turned_into_any_other(game):
    text = example_party(game).read_text()
    sheets = party_in(text, game).sheets
    for source in sheets.values():
        edited(text, lambda party, source=source: with_sheet(party, replace(source, id="new"), npc=False), game)
        for key in sheets:
            edited(text, changing(key, **vars(replace(source, id=key))), game)


def test_sheets_written_as_a_list_are_left_to_the_text_editor():
    text = 'game = "skirmish"\ncharacter = [{id = "a", name = "A", hp = 3}]'
    with pytest.raises(ConfigError, match="edit the file as text"):
        edit_party(text, party_in(text, "skirmish"), Party())
