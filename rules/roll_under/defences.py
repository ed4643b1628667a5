"""What a character can fight with, and the ways in which they can defend."""

from typing import NamedTuple

from rules.asking import assume
from rules.party import spelt_as
from rules.roll_under.sheets import UNARMED, Growth, Hero, RollUnderScene, Weapon, level, skills
from rules.scene import FighterState, asks
from rules.steps import Asking

_BRAWLING_SKILLS = (UNARMED, "Brawling", "Brawl", "Martial arts")
_NO_DEFENCE = "No defence"


class Defence(NamedTuple):
    label: str
    skill: str
    word: str  # for a blow that it stops
    weapon: str = ""  # what takes the blow, with the Objects option
    ready: bool = True  # false for a weapon that is not in hand, which is used only if the GM picks it


_DODGE = Defence("Dodge", "Dodge", "dodged")


def is_unarmed(weapon: str) -> bool:
    return weapon.casefold() == UNARMED.casefold()


def _is_shield(name: str) -> bool:
    return "shield" in name.casefold()


def weapon_named(who: Hero, name: str) -> Weapon:
    """A shield that the sheet has only as a skill is an ordinary weapon."""
    return who.sheet.arms.get(name, Weapon())


def is_broken(scene: RollUnderScene, who: Hero, weapon: str) -> bool:
    return scene.read(Growth, who).wear.get(weapon, 0) >= weapon_named(who, weapon).hit_points


def unbroken_weapons(scene: RollUnderScene, who: Hero) -> list[str]:
    return [name for name in who.sheet.arms if is_unarmed(name) or not is_broken(scene, who, name)]


def skill_with(scene: RollUnderScene, who: Hero, weapon: str) -> str:
    if named := weapon_named(who, weapon).skill:
        return named
    if not is_unarmed(weapon):
        return weapon
    best = max(_BRAWLING_SKILLS, key=lambda skill: level(scene, who, skill))
    return spelt_as(best, skills(scene, who)) or best


def _defences(scene: RollUnderScene, who: Hero) -> dict[str, Defence]:
    """By option id. The first is the most skilled of those that are ready."""
    weapons = unbroken_weapons(scene, who)
    in_hand = scene.read(FighterState, who).weapon
    in_hand = in_hand if in_hand in weapons else weapons[0]
    used = [skill_with(scene, who, name) for name in who.sheet.arms]
    shields = [name for name in skills(scene, who) if _is_shield(name) and not spelt_as(name, used)]
    ways = {"Dodge": _DODGE}
    for name in dict.fromkeys([in_hand, *weapons, *(name for name in shields if not is_broken(scene, who, name))]):
        skill = skill_with(scene, who, name)
        if is_unarmed(name):
            ways["brawl"] = Defence(skill, skill, "blocked")
        elif name == in_hand:
            ways["Parry"] = Defence(f"Parry: {name}", skill, "parried", name)
        else:
            ways[f"with/{name}"] = Defence(name, skill, "parried", name, _is_shield(name) or _is_shield(skill))
    return dict(sorted(ways.items(), key=lambda way: (not way[1].ready, -level(scene, who, way[1].skill))))


def choose_defence(
    scene: RollUnderScene, who: Hero, *, dodge_only: bool = False, inline: bool = True
) -> Asking[Defence | None]:
    """Their best, until another is picked; that is then remembered for the fight. None is no defence."""
    if who.sheet.hit_points:
        return None
    ways = {"Dodge": _DODGE} if dodge_only else _defences(scene, who)
    labels = {key: way.label for key, way in ways.items()} | {_NO_DEFENCE: _NO_DEFENCE}
    default = scene.read(FighterState, who).defence
    default = default if default in ways else next(iter(ways))
    key = yield from assume(
        f"defence/{who.id}.how", f"Defence: {who.short}", labels, default, inline=inline, **asks(who)
    )
    if key not in (default, _NO_DEFENCE):
        scene.write(FighterState, who, defence=key)
    return ways.get(key)
