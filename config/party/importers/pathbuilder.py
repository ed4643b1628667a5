"""Reads a character that Pathbuilder 2e has exported, into a sheet of the degrees game."""

import re
from typing import Any

from pydantic import AliasPath, Field

from config.party.importers.draft import Draft, Entry, ability_modifier, d20_roll, damage_roll

_SAVES = {"fortitude": "con", "reflex": "dex", "will": "wis"}
_SKILLS_BY_ABILITY = {
    "str": ("athletics",),
    "dex": ("acrobatics", "stealth", "thievery"),
    "int": ("arcana", "crafting", "occultism", "society"),
    "wis": ("perception", "medicine", "nature", "religion", "survival"),
    "cha": ("deception", "diplomacy", "intimidation", "performance"),
}
_DAMAGE_TYPES = {"B": "bludgeoning", "P": "piercing", "S": "slashing"}


class _Weapon(Entry):
    name: str
    die: str = ""
    attack: int | None = None  # older exports lack it
    striking: str = Field("", alias="str")
    damage_type: str = Field("", alias="damageType")
    damage_bonus: int = Field(0, alias="damageBonus")
    extra_damage: tuple[str, ...] = Field((), alias="extraDamage")
    increased_dice: bool = Field(default=False, alias="increasedDice")


class _Armour(Entry):
    worn: bool = False
    resilient: str = Field("", alias="res")


class _HitPoints(Entry):
    ancestry: int = Field(alias="ancestryhp")
    each_level: int = Field(alias="classhp")
    bonus: int = Field(0, alias="bonushp")
    bonus_each_level: int = Field(0, alias="bonushpPerLevel")


class _Build(Entry):
    name: str
    level: int
    scores: dict[str, Any] = Field(alias="abilities")
    hit_points: _HitPoints = Field(alias="attributes")
    armour_class: int | None = Field(None, validation_alias=AliasPath("acTotal", "acTotal"))
    proficiencies: dict[str, int | None] = Field(default_factory=dict)
    lores: tuple[tuple[str, int], ...] = ()
    weapons: tuple[_Weapon, ...] = ()
    armor: tuple[_Armour, ...] = ()
    resistances: tuple[Any, ...] = ()
    mods: dict[str, Any] = Field(default_factory=dict)
    feats: tuple[Any, ...] = ()
    spells: tuple[Any, ...] = Field((), alias="spellCasters")
    pets: tuple[Any, ...] = ()


class _Scores(Entry):
    str_: int = Field(alias="str")
    dex: int
    con: int
    int_: int = Field(alias="int")
    wis: int
    cha: int


def read_character(data: Any) -> Draft:
    """Raises pydantic's ValidationError if it is no character."""
    build, unused = _Build.model_validate(data), list[str]()
    scores = _Scores.model_validate(build.scores).model_dump(by_alias=True)
    modifiers, points = {name: ability_modifier(score) for name, score in scores.items()}, build.hit_points

    def check(proficiency: int | None, ability: str, item: int = 0) -> str:
        """The level is added only to what the character is trained in."""
        return d20_roll(modifiers[ability] + item + (build.level + proficiency if proficiency else 0))

    resilient = max((_grade(armour.resilient) for armour in build.armor if armour.worn), default=0)
    rolls = {"Initiative": check(build.proficiencies.get("perception"), "wis")}
    for save, ability in _SAVES.items():
        rolls[f"{save.title()} save"] = check(build.proficiencies.get(save), ability, resilient)
    skills = sorted((skill, ability) for ability, each in _SKILLS_BY_ABILITY.items() for skill in each)
    rolls |= {skill.title(): check(build.proficiencies.get(skill), ability) for skill, ability in skills}
    rolls |= {f"{name.removesuffix(' Lore')} Lore": check(proficiency, "int") for name, proficiency in build.lores}
    each_level = points.each_level + points.bonus_each_level + modifiers["con"]
    values = {
        "name": build.name,
        "tracks": {"HP": points.ancestry + points.bonus + build.level * each_level},
        "numbers": {} if build.armour_class is None else {"AC": build.armour_class},
        "rolls": rolls,
        "attacks": _attacks(build.weapons, unused),
    }
    unused += ["its AC, which the file does not give"] * (build.armour_class is None)
    unused += [f"resistance to {each}" for each in build.resistances]
    unused += [f"bonuses to {', '.join(build.mods)}"] * bool(build.mods)
    unused += [name for name in ("feats", "spells", "pets") if getattr(build, name)]
    return Draft(values, unused)


def _grade(rune: str) -> int:
    """Of a striking or a resilient rune: 0 for none, and 1 to 3."""
    return 3 if "major" in rune.casefold() else 2 if "greater" in rune.casefold() else int(bool(rune))


def _attacks(weapons: tuple[_Weapon, ...], unused: list[str]) -> dict[str, str]:
    attacks: dict[str, str] = {}
    for weapon in weapons:
        if weapon.attack is None or not weapon.die:
            unused.append(
                f"{weapon.name}, for which the file gives no attack; export it again from a newer Pathbuilder"
            )
            continue
        kind = _DAMAGE_TYPES.get(weapon.damage_type, weapon.damage_type)
        parts = [damage_roll(f"{1 + _grade(weapon.striking)}{weapon.die}", weapon.damage_bonus, kind)]
        for extra in weapon.extra_damage:
            match = re.fullmatch(r"\+?([0-9]+(?:d[0-9]+)?) (\w+)", extra)
            if match and match[2].casefold() not in ("precision", "persistent", "splash", "bleed"):
                parts.append(damage_roll(match[1], 0, match[2]))
            else:
                unused.append(f"{weapon.name}'s {extra}")
        unused += [f"{weapon.name}'s larger die: check its damage"] * weapon.increased_dice
        written = f"{d20_roll(weapon.attack)} damage {'+'.join(parts)}"
        if attacks.setdefault(weapon.name, written) != written:
            attacks[f"{weapon.name} {len(attacks) + 1}"] = written
    unused += ["which weapons are agile, which the file does not say: add agile before their damage"] * bool(attacks)
    return attacks
