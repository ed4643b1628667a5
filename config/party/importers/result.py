"""What an import makes of a file, for the GM to look over before anything is saved."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from config.files.toml_text import dumps
from config.party import VERSION
from config.party.changes import with_sheets
from config.party.importers.columns import Column
from config.party.sheets import as_written
from rules.party import Party, Sheet
from rules.sets.notes import Hurts


@dataclass
class Import:
    """The sheets are complete only if there are no errors."""

    game: str
    characters: list[Sheet] = field(default_factory=list)
    npcs: list[Sheet] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    guesses: list[str] = field(default_factory=list)  # what the file left open, and how it was settled
    unused: list[str] = field(default_factory=list)  # what the file has and the tray cannot use
    errors: list[str] = field(default_factory=list)
    # Of a spreadsheet:
    roles: dict[str, str] = field(default_factory=dict)  # that a column may have, each with its description
    columns: list[Column] = field(default_factory=list)
    samples: dict[str, str] = field(default_factory=dict)  # the first filled cell, by heading
    tabs: list[str] = field(default_factory=list)  # of a workbook, the imported one first

    @property
    def sheets(self) -> list[Sheet]:
        return self.characters + self.npcs

    @property
    def party(self) -> Party[Any]:
        return Party(tuple(self.characters), tuple(self.npcs))

    def meaning_of(self, column: Column) -> str:
        entry = f" ({column.entry})" * bool(column.entry)
        return self.roles[column.role] + entry + f" on {column.attribute}" * bool(column.attribute)

    def as_toml(self) -> str:
        sections = {"character": self.characters, "npc": self.npcs}
        tables = {name: list(map(as_written, sheets)) for name, sheets in sections.items() if sheets}
        return dumps({"version": VERSION, "game": self.game, **tables})

    def merged_into(self, party: Party[Any]) -> Party[Any]:
        """Sheets with the same id are replaced, and the rest of `party` stays."""
        return with_sheets(party, self.characters, self.npcs)


def wound_warnings(notes: Iterable[str], before: Party[Any] | None, after: Iterable[Sheet]) -> list[str]:
    """For each wounded character whose id no imported sheet has. `notes` are the keys of the journal's notes."""
    wounded = {note.partition("/")[2] for note in notes if note.startswith(f"{Hurts.KEY}/")}
    names = {sheet.id: sheet.name for sheet in before.characters} if before else {each: each for each in wounded}
    return [
        f"{names[each]} has wounds under the id {each!r}, which no row has; if a row is theirs, give it that Id"
        for each in sorted((wounded & names.keys()) - {sheet.id for sheet in after})
        if "#" not in each  # an NPC in a fight
    ]
