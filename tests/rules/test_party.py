from rules.party import MAX_SHORT_NAME_LENGTH, Party, Sheet


def shorts(*names, hidden=()):
    sheets = (Sheet(id=name.casefold().replace(" ", "-"), name=name, hidden=name in hidden) for name in names)
    party = Party(npcs=tuple(sheets))
    return [party.shorts[sheet.id] for sheet in party.npcs]


def test_a_name_that_fits_stays_whole_in_a_bestiary():
    assert shorts("Eel", "Eel Queen", "Eel Queen Mother") == ["Eel", "Eel Q", "Mother"]


def test_names_with_every_word_in_common_with_another_still_fit():
    found = shorts(*(f"{age} {colour} Serpent" for age in ("Young", "Elder") for colour in ("Grey", "Pale")))
    assert (found[0], len(set(found))) == ("Yo Gr Se", 4)
    assert max(map(len, found)) <= MAX_SHORT_NAME_LENGTH


def test_a_hidden_sheet_changes_nobody_elses_short_name():
    assert shorts("Captain Moor", "Captain Lisle", hidden=["Captain Lisle"]) == [*shorts("Captain Moor"), "Lisle"]
