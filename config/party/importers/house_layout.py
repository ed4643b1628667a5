"""Reads the columns of a house game's sheet, also under the headings that initiative trackers give them."""

import re
from typing import Any

from config.files.spreadsheet import Spreadsheet, whole_number
from config.files.toml_file import normalize_key
from config.party.importers.columns import IGNORE, Column, RowCells, filled_cells
from config.party.importers.field_layout import FieldLayout
from rules.game import GameKind
from rules.house.kind import HouseKind
from rules.party import spelt_as

_INITIATIVE = "Initiative"
_OTHER_NAMES = {"hp": "hp|health|hit_?points", "ac": "ac|armou?r(_?class)?"}
_INITIATIVE_BONUS = r"init(iative)?_?(bonus|mod(ifier)?)"
_MAX_LIKELY_BONUS = 10
_ABILITY = r"str(ength)?|dex(terity)?|con(stitution)?|int(elligence)?|wis(dom)?|cha(risma)?"
_NO_ROLL = r"speed|cr|challenge(_rating)?|passive_.*|proficiency.*|.*_dc|group|round|(current|temp(orary)?)_.*|hit_dice"


def layout_for(game: GameKind) -> FieldLayout:
    return HouseLayout(game) if isinstance(game, HouseKind) else FieldLayout(game)


class HouseLayout(FieldLayout):
    def __init__(self, game: HouseKind) -> None:
        super().__init__(game)
        self._names = {"track": game.track_names, "number": game.number_names}
        self._is_d20 = game.definition.default.dice.pools == ((20,),)

    def recognise(self, sheet: Spreadsheet, key: str) -> Column | None:
        heading, cells = sheet.headings[key], filled_cells(sheet, key)
        numbers = [whole_number(cell) for cell in cells if not cell.startswith("+")]
        highest = max(filter(None, numbers), default=0)
        for role, names in self._names.items():
            for name in names:
                plain = _OTHER_NAMES.get(normalize_key(name), re.escape(normalize_key(name)))
                full = rf"max(imum)?_?({plain})|({plain})_?\(?max(imum)?\)?"
                if re.fullmatch(plain, key) and any(re.fullmatch(full, other) for other in sheet.headings):
                    return Column(heading, IGNORE, reason="a sheet has the full level, and the journal the rest")
                # Armour may be a suit's name, and Attacks a list of them.
                if re.fullmatch(f"{plain}|{full}", key) and not (
                    key.startswith(("armo", "attacks")) and None in numbers
                ):
                    return Column(heading, role, entry=name)
        if re.fullmatch(_INITIATIVE_BONUS, key):
            return Column(heading, "roll", entry=_INITIATIVE)
        if re.fullmatch("init(iative)?", key):
            has_bonus = any(re.fullmatch(_INITIATIVE_BONUS, other) for other in sheet.headings)
            if has_bonus or (self._is_d20 and highest > _MAX_LIKELY_BONUS):
                return Column(heading, IGNORE, reason="it is one fight's result, and the tray rolls for each")
            return Column(heading, "roll", entry=_INITIATIVE)
        if self._is_d20 and re.fullmatch(_ABILITY, key) and highest >= _MAX_LIKELY_BONUS:
            return Column(heading, IGNORE, reason="it holds scores, and a roll needs a modifier such as +2")
        return Column(heading, IGNORE) if re.fullmatch(_NO_ROLL, key) else None

    def guess(self, sheet: Spreadsheet, key: str, earlier: list[Column]) -> Column:
        """The game's file names its tracks and numbers, so any other column can only be an attack or a roll."""
        has_effect = any(re.search(r"(?i)\b(damage|heal)\b", cell) for cell in filled_cells(sheet, key))
        return self.first_that_fits(sheet, key, ["attacks"] * has_effect + ["rolls"])

    def read(self, cells: RowCells, known: dict[str, Any]) -> dict[str, Any]:
        """In a d20 game, a bare bonus to initiative is written out, as `d20+3`."""
        values = super().read(cells, known)
        name = spelt_as(_INITIATIVE, values["rolls"])
        if self._is_d20 and name and (bonus := whole_number(str(values["rolls"][name]))) is not None:
            values["rolls"][name] = f"d20{bonus:+}"
        return values
