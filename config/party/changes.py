"""A party with sheets added, replaced or taken out."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rules.party import Party, Sheet


def with_sheets(party: Party[Any], characters: Sequence[Sheet] = (), npcs: Sequence[Sheet] = ()) -> Party[Any]:
    """Adds the sheets, or replaces those with their ids."""

    def merged(old: Sequence[Sheet], new: Sequence[Sheet], moved: Sequence[Sheet]) -> tuple[Sheet, ...]:
        gone = {sheet.id for sheet in moved}
        return tuple({sheet.id: sheet for sheet in (*old, *new) if sheet.id not in gone}.values())

    return replace(
        party, characters=merged(party.characters, characters, npcs), npcs=merged(party.npcs, npcs, characters)
    )


def with_sheet(party: Party[Any], sheet: Sheet, *, npc: bool) -> Party[Any]:
    return with_sheets(party, npcs=[sheet]) if npc else with_sheets(party, [sheet])


def without_sheet(party: Party[Any], key: str) -> Party[Any]:
    characters, npcs = (tuple(each for each in some if each.id != key) for some in (party.characters, party.npcs))
    return replace(party, characters=characters, npcs=npcs)
