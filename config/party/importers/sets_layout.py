"""Reads the columns of a sets character: Attributes, Pursuits, Skills and weapons, as groups write them."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from config.files.spreadsheet import Spreadsheet, whole_number
from config.files.toml_file import normalize_key
from config.party.importers.columns import EMPTY_CELLS, IGNORE, NO, Column, RowCells, updated
from rules.party import spelt_as
from rules.sets.sheets import RULED_ATTRIBUTES

_MAX_LIKELY_RANK = 20
_DEFAULT_COMBAT_ATTRIBUTE = "Edge"
_RANGED_WEAPON = r".*(bow|sling|pistol|musket|rifle|gun)"
_WEAPONS_BY_SKILL = {"sword": "rapier|sabre|saber|cutlass|scimitar", "archery": ".*bow", "knife": "dagger|dirk"}
_ABBREVIATIONS = {name[:3].casefold(): name for name in RULED_ATTRIBUTES}
_EXAMPLES = {"skills": "Sword 2 (Edge)", "weapons": "Rapier (DR 3), or Bow 2 (piercing, ranged)"}
_COMMON_SKILLS = {
    *("archery", "athletics", "axe", "bluff", "bow", "brawl", "climb", "club", "dagger", "dodge", "hammer", "knife"),
    *("lockpicking", "notice", "parry", "ride", "sneak", "spear", "stealth", "swim", "sword", "track", "unarmed"),
}


class SetsLayout:
    roles: Mapping[str, str] = {
        "attribute": "an Attribute",
        "skill": "a Skill",
        "pursuits": "Pursuits",
        "skills": "a list of Skills",
        "weapons": "weapons",
        "rating": "the weapon's DR",
    }
    single_roles: Collection[str] = ("rating",)
    headings: Mapping[str, str] = {
        "rating": "dr|damage_rating|weapon_dr",
        "pursuits": "pursuit.*",
        "skills": r"skills|skill_?\d*",
        "weapons": r"weapons?_?\d*",
        "attribute": "|".join([*map(normalize_key, RULED_ATTRIBUTES), *_ABBREVIATIONS]),
    }

    def recognise(self, sheet: Spreadsheet, key: str) -> Column | None:
        return None

    def guess(self, sheet: Spreadsheet, key: str, earlier: list[Column]) -> Column:
        heading = sheet.headings[key]
        bracketed = re.search(r"\((.+)\)$", heading)  # as in `Sword (Edge)`
        attribute = bracketed[1] if bracketed and normalize_key(bracketed[1]) in sheet.headings else ""
        if re.fullmatch(r"skill[_:].+|.+_\(?skill\)?", key):
            return Column(heading, "skill", attribute)
        numbers = [number for row in sheet.rows if (number := whole_number(row.cells[key])) is not None]
        if not numbers or max(numbers) > _MAX_LIKELY_RANK:
            return Column(heading, IGNORE)
        # Every character has every Attribute but only some of the Skills, which are listed together.
        characters = [row.cells for row in sheet.rows if row.cells.get("npc", "").casefold() in ("", *NO)]
        has_gaps = any(cells[key] in (*EMPTY_CELLS, "0") for cells in characters if _has_numbers(cells))
        follows_skill = any(each.role == "attribute" for each in earlier) and earlier[-1].role == "skill"
        is_skill = has_gaps or follows_skill or attribute or key in _COMMON_SKILLS
        return Column(heading, "skill" if is_skill else "attribute", attribute)

    def read(self, cells: RowCells, known: dict[str, Any]) -> dict[str, Any]:
        pursuits = cells.items("pursuits") or known.get("pursuits", ())
        attributes = {_in_full(column.name): rank for column, rank in _ranks(cells, "attribute")}
        skills = _skills(cells, pursuits, known.get("skills", {}))
        weapons = _weapons(cells, skills, known.get("weapons", {}))
        _default_combat_attributes(cells, skills, weapons)
        return updated(known, {"attributes": attributes}) | {"pursuits": pursuits, "skills": skills, "weapons": weapons}


def _in_full(attribute: str) -> str:
    return _ABBREVIATIONS.get(attribute.casefold(), attribute)


def _has_numbers(cells: Mapping[str, str]) -> bool:
    return any(whole_number(cell) is not None for cell in cells.values())


def _ranks(cells: RowCells, role: str) -> Iterator[tuple[Column, int]]:
    for column, cell in cells.filled(role):
        if (rank := whole_number(cell)) is None:
            cells.errors.append(f"{column.heading}: {cell!r} will not do; write a whole number")
        yield column, 1 if rank is None else rank  # a stand-in, so that it is not also reported as missing


def _entries(cells: RowCells, role: str, default: int | None = None) -> Iterator[tuple[str, int, list[str]]]:
    """Name, number and other words, from `Bow 2 (ranged)`, `Bow (2, ranged)` or `Bow (DR 2)`."""
    for entry in cells.items(role):
        match = re.fullmatch(r"([^()]+?)(?:[ :=]+(?i:DR[ :]*)?\+?([0-9]{1,4}))? ?(?:\((.*)\))?", entry)
        name, number, bracketed = match.groups("") if match else ("", "", "")
        words = [word.strip() for word in re.split("[,;/]", bracketed) if word.strip()]
        numbers = {word: found[1] for word in words if (found := re.fullmatch(r"(?i:DR)?[ :=+]*([0-9]{1,4})", word))}
        digits = number or next(iter(numbers.values()), "")
        rank = int(digits) if digits else default
        if name and rank is not None:
            yield name, rank, [word for word in words if word not in numbers]
        else:
            cells.errors.append(f"{role}: cannot read {entry!r}; write it like {_EXAMPLES[role]}")


def _skills(cells: RowCells, pursuits: Collection[str], known: dict[str, Any]) -> dict[str, Any]:
    skills: dict[str, dict[str, Any]] = {
        column.name: {"rank": rank, **({"attribute": _in_full(column.attribute)} if column.attribute else {})}
        for column, rank in _ranks(cells, "skill")
        if rank or spelt_as(column.name, known)
    }
    for name, rank, words in _entries(cells, "skills"):
        links = {"pursuit" if spelt_as(word, pursuits) else "attribute": _in_full(word) for word in words}
        skills[name] = {"rank": rank, **links}
    return updated(known, skills)


def _weapons(cells: RowCells, skills: Mapping[str, Any], known: dict[str, Any]) -> dict[str, Any]:
    weapons: dict[str, dict[str, Any]] = {}
    for name, rating, words in _entries(cells, "weapons", next((rank for _, rank in _ranks(cells, "rating")), None)):
        weapon = weapons[name] = {"rating": rating}
        for word in words:
            if word.casefold() == "ranged":
                weapon["ranged"] = True
            else:
                weapon["skill" if spelt_as(word, skills) else "category"] = word
        if spelt_as(name, known):
            continue
        if not words and re.fullmatch(_RANGED_WEAPON, name.casefold()):
            weapon["ranged"] = True
            cells.guesses.append(f"{name} is taken to be a ranged weapon")
        if "skill" not in weapon and not spelt_as(name, skills):
            weapon["skill"] = skill = next((each for each in skills if _is_skill_for(each, name)), "")
            owner = cells.text("name")
            cells.guesses.append(
                f"{name} is taken to use the Skill {skill}" if skill else f"{owner} has no Skill for {name}"
            )
    return updated(known, weapons)


def _is_skill_for(skill: str, weapon: str) -> bool:
    skill, weapon = skill.casefold(), weapon.casefold()
    return weapon.endswith(skill) or bool(re.fullmatch(_WEAPONS_BY_SKILL.get(skill, "(?!)"), weapon))


def _default_combat_attributes(cells: RowCells, skills: dict[str, Any], weapons: dict[str, Any]) -> None:
    """A combat Skill must name its Attribute, and few spreadsheets do."""
    combat = ["Dodge", "Parry", *(weapon.get("skill") or name for name, weapon in weapons.items())]
    for name, skill in skills.items():
        if spelt_as(name, combat) and not skill.get("attribute"):
            skill["attribute"] = _DEFAULT_COMBAT_ATTRIBUTE
            cells.guesses.append(f"{name} names no Attribute, so in a fight it uses {_DEFAULT_COMBAT_ATTRIBUTE}")
