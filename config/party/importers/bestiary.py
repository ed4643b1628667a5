"""Reads a monster as the 5e API describes it, into a sheet of the d20 game.

Only its figures are read. Whatever it can do that is told in prose alone is listed as unused.
"""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import AliasPath, Field, ValidationError

from config.files.spreadsheet import whole_number
from config.party.importers.draft import Draft, Entry, ability_modifier, d20_roll, damage_roll
from rules.party import spelt_as

_ABILITIES = {
    name[:3].casefold(): name
    for name in ("Strength", "Dexterity", "Constitution", "Intelligence", "Wisdom", "Charisma")
}
_DAMAGE_LISTS = {
    "damage_resistances": ("resists", "resistance"),
    "damage_vulnerabilities": ("vulnerable", "vulnerability"),
    "damage_immunities": ("immune", "immunity"),
}
_MAX_ATTACKS_A_TURN = 10


def _options_of(*path: str) -> Any:
    """The API gives a choice as {"from": {"options": [...]}}."""
    return Field((), validation_alias=AliasPath(*path, "from", "options"))


class _Named(Entry):
    name: str = ""


class _Save(Entry):
    ability: str = Field(validation_alias=AliasPath("dc_type", "name"))
    dc_value: int
    success_type: str = "none"


class _Damage(Entry):
    damage_dice: str = ""
    damage_bonus: int = 0  # in older files
    damage_type: _Named = _Named()
    dc: _Save | None = None
    notes: str = ""
    options: tuple["_Damage", ...] = _options_of()

    def __str__(self) -> str:
        return damage_roll(self.damage_dice, self.damage_bonus, self.damage_type.name)


class _Repeat(Entry):
    action_name: str = ""
    count: str = "1"
    items: tuple["_Repeat", ...] = ()


class _Action(Entry):
    name: str = ""
    desc: str = ""
    attack_bonus: int | None = None
    dc: _Save | None = None
    damage: tuple[_Damage, ...] = ()
    usage: dict[str, Any] = Field(default_factory=dict)
    options: tuple["_Action", ...] = _options_of("options")
    attacks: tuple["_Action", ...] = ()
    actions: tuple[_Repeat, ...] = ()
    action_options: tuple[_Repeat, ...] = _options_of("action_options")


class _Armour(Entry):
    type: str = ""
    value: int


class _Proficiency(Entry):
    value: int
    name: str = ""  # in older files
    proficiency: _Named = _Named()


class _Monster(Entry):
    name: str
    hit_points: int
    armor_class: int | list[_Armour]
    strength: int | None = None
    dexterity: int | None = None
    constitution: int | None = None
    intelligence: int | None = None
    wisdom: int | None = None
    charisma: int | None = None
    proficiencies: tuple[_Proficiency, ...] = ()
    damage_resistances: tuple[str, ...] = ()
    damage_vulnerabilities: tuple[str, ...] = ()
    damage_immunities: tuple[str, ...] = ()
    condition_immunities: tuple[_Named, ...] = ()
    actions: tuple[Any, ...] = ()  # read one by one, so that an odd one costs only itself
    special_abilities: tuple[_Named, ...] = ()
    legendary_actions: tuple[_Named, ...] = ()
    reactions: tuple[_Named, ...] = ()


def read_monster(data: Any) -> Draft:
    """Raises pydantic's ValidationError if it is no monster."""
    monster, unused = _Monster.model_validate(data), list[str]()
    values: dict[str, Any] = {
        "name": monster.name,
        "tracks": {"HP": monster.hit_points},
        "numbers": _armour_class(monster.armor_class, unused),
        "rolls": _rolls(monster),
        "attacks": {},
    }
    actions = list(_readable(monster.actions, unused))
    for action in actions:
        if not (action.actions or action.action_options):
            for each in action.options or action.attacks or [action]:
                values["attacks"] |= dict(_attacks(each, unused))
        if action.usage and any(each.name in values["attacks"] for each in (action, *action.options, *action.attacks)):
            unused.append(f"how often {action.name} can be used")
    values["multiattack"] = _multiattack(actions, values["attacks"], unused)
    for source, (key, noun) in _DAMAGE_LISTS.items():
        kinds = [kind.casefold() for kind in getattr(monster, source)]
        values[key] = [kind for kind in kinds if kind.isalpha()]
        unused += [f"{noun} to {kind}" for kind in kinds if not kind.isalpha()]
    for noun, entries in (
        ("traits", monster.special_abilities),
        ("reactions", monster.reactions),
        ("legendary actions", monster.legendary_actions),
        ("immunity to conditions", monster.condition_immunities),
    ):
        unused += [f"{noun} ({', '.join(each.name for each in entries)})"] * bool(entries)
    return Draft(values, unused)


def _readable(actions: tuple[Any, ...], unused: list[str]) -> Iterator[_Action]:
    for number, action in enumerate(actions, 1):
        try:
            yield _Action.model_validate(action)
        except ValidationError:
            name = action.get("name") if isinstance(action, dict) else None
            unused.append(f"{name or f'action {number}'}, which cannot be read")


def _armour_class(given: int | list[_Armour], unused: list[str]) -> dict[str, int]:
    """With all that it wears, and without a spell or a condition."""
    if isinstance(given, int):
        return {"AC": given}
    worn = [each for each in given if each.type not in ("spell", "condition")] or given
    best = max(worn, key=lambda each: each.value, default=None)
    unused += [f"AC {each.value} ({each.type})" for each in given if each is not best]
    return {"AC": best.value} if best else {}


def _rolls(monster: _Monster) -> dict[str, str]:
    scores = {name: getattr(monster, name.casefold()) for name in _ABILITIES.values()}
    modifiers = {"Initiative": ability_modifier(monster.dexterity)} if monster.dexterity is not None else {}
    modifiers |= {f"{name} save": ability_modifier(score) for name, score in scores.items() if score is not None}
    for each in monster.proficiencies:
        kind, _, name = (each.proficiency.name or each.name).rpartition(": ")
        is_save = kind.casefold() == "saving throw"
        modifiers[f"{_ABILITIES.get(name.casefold(), name)} save" if is_save else name] = each.value
    return {name: d20_roll(modifier) for name, modifier in modifiers.items()}


def _attacks(action: _Action, unused: list[str]) -> Iterator[tuple[str, str]]:
    """One, or with a choice of damage one for each, of which the first has the action's own name."""
    parts = [part for number, part in enumerate(action.damage) if _is_certain(action, part, first=not number)]
    save = action.dc
    if action.attack_bonus is not None:
        opening = d20_roll(action.attack_bonus)
        unused += [f"{action.name}'s save"] * bool(save or any(part.dc for part in action.damage))
        unused += [f"what {action.name} does on a hit"] * (not parts)
    elif save and parts and save.success_type in ("half", "none") and save.ability.casefold() in _ABILITIES:
        opening = f"{_ABILITIES[save.ability.casefold()]} save {save.dc_value}" + " half" * (
            save.success_type == "half"
        )
    else:
        unused.append(action.name)
        return
    unused += [f"{action.name}'s {part}" for part in action.damage if part not in parts and part.damage_dice]

    def written(damage: list[_Damage]) -> str:
        return f"{opening} damage {'+'.join(map(str, damage))}" if damage else opening

    defaults = [(part.options or [part])[0] for part in parts]
    yield action.name, written(defaults)
    for index, part in enumerate(parts):
        for option in part.options[1:]:
            same_type = option.damage_type == defaults[index].damage_type
            name = option.notes or (option.damage_dice if same_type else option.damage_type.name)
            yield f"{action.name} ({name.casefold()})", written([*defaults[:index], option, *defaults[index + 1 :]])


def _is_certain(action: _Action, part: _Damage, *, first: bool) -> bool:
    """The file also lists damage that comes only after a save, or later. Its prose has `plus` before all other."""
    if not (part.damage_dice or part.options) or (part.dc and action.attack_bonus is not None):
        return False
    prose, dice = "".join(action.desc.split()), re.escape(f"({''.join(part.damage_dice.split())})")
    return first or not re.search(dice, prose) or bool(re.search(rf"(plus|and)[0-9]+{dice}", prose))


def _multiattack(actions: list[_Action], attacks: dict[str, str], unused: list[str]) -> list[str]:
    """The names of a turn's attacks, in order."""
    action = next((each for each in actions if each.actions or each.action_options), None)
    if action is None:
        return []
    unused += [f"{action.name} in any but its first form"] * bool(action.action_options[1:])
    names: list[str] = []
    for repeat in action.actions or action.action_options[0].items or action.action_options[:1]:
        wanted = repeat.action_name
        alike = [name for name in attacks if re.fullmatch(rf"{re.escape(wanted.removesuffix('s'))}s?( \(.*)?", name)]
        name = spelt_as(wanted, attacks) or (alike[0] if alike else None)
        if name and (times := whole_number(repeat.count)) and times <= _MAX_ATTACKS_A_TURN - len(names):
            names += [name] * times
        else:
            unused.append(f"{wanted} in {action.name}")
    return names if names[1:] else []
