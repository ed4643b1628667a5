"""A skirmish character, and the sums that their sheet gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Annotated, Literal, TypeAlias

from rules.dice.expression import FUDGE, Dice, Expression
from rules.expressions import check_expression, parse_expression
from rules.party import Amount, Between, Rank, Sheet, SheetError, check_reference, spelt_as
from rules.scene import Note, Person, Scene
from rules.skirmish.rulings import Rulings

SKILLS = ("hand", "blade", "blunt", "gun")
HAND = "Hand"
_ATTACK = {
    "hand": ("speed", "strength", "clarity"),
    "blade": ("speed", "strength", "clarity"),
    "blunt": ("speed", "agility", "strength"),
    "gun": ("sight", "clarity", "aim"),
}
_DEFENCE = {
    "hand": ("speed", "agility", "sight"),
    "blade": ("speed", "agility", "strength"),
    "blunt": ("speed", "agility", "strength"),
}


@dataclass(frozen=True)
class Weapon:
    kind: Literal["hand", "blade", "blunt", "gun"]
    dice: str = "1d6"
    range: Annotated[int, Between(1, 999)] = 1
    ammunition: Amount = 0


@dataclass(frozen=True, kw_only=True)
class Character(Sheet):
    hp: Annotated[int, Between(1, 999)]  # at level 1
    speed: Rank = 0
    strength: Rank = 0
    agility: Rank = 0
    clarity: Rank = 0
    sight: Rank = 0
    aim: Rank = 0
    experience: Annotated[int, Between(0, 10**9)] = 0  # before the campaign began
    skills: Mapping[str, Rank] = field(default_factory=dict)
    weapons: Mapping[str, Weapon] = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in self.skills:
            check_reference(name, SKILLS, "skill", "skills", name)
        for name, weapon in self.weapons.items():
            check_expression(weapon.dice, "weapons", name, "dice")
            if weapon.kind == "gun" and not weapon.ammunition:
                raise SheetError("a gun needs ammunition, such as 6", "weapons", name)

    @property
    def arms(self) -> dict[str, Weapon]:
        return {**self.weapons, HAND: Weapon("hand")}

    @property
    def guns(self) -> dict[str, Weapon]:
        return {name: weapon for name, weapon in self.weapons.items() if weapon.kind == "gun"}


@dataclass(frozen=True)
class Hurts(Note):
    KEY = "hurts"
    lost: int = 0
    dead: bool = False


@dataclass(frozen=True)
class Career(Note):
    KEY = "career"
    earned: int = 0
    trained: tuple[str, ...] = ()  # a skill for each point spent


@dataclass(frozen=True)
class Kit(Note):
    KEY = "fight/kit"
    fired: Mapping[str, int] = field(default_factory=dict)  # by gun, since it was loaded


SkirmishScene: TypeAlias = Scene[Character, Rulings]
Soldier: TypeAlias = Person[Character]


def level_at(experience: int) -> int:
    """Level 2 comes at 50, and each level needs twice the last."""
    return 1 + (experience // 50).bit_length()


def skill_points(level: int) -> int:
    """Level 2 and each odd level after it give one."""
    return (level + 1) // 2 if level > 1 else 0


def level_of(scene: SkirmishScene, who: Soldier) -> int:
    return level_at(who.sheet.experience + scene.read(Career, who).earned)


def points_to_spend(scene: SkirmishScene, who: Soldier) -> int:
    gained = skill_points(level_of(scene, who)) - skill_points(level_at(who.sheet.experience))
    return gained - len(scene.read(Career, who).trained)


def full_hp(scene: SkirmishScene, who: Soldier) -> int:
    return who.sheet.hp + level_of(scene, who) - 1


def hp(scene: SkirmishScene, who: Soldier) -> int:
    return max(0, full_hp(scene, who) - scene.read(Hurts, who).lost)


def shots(scene: SkirmishScene, who: Soldier, gun: str) -> int:
    """Those left in the gun."""
    return max(0, who.sheet.guns[gun].ammunition - scene.read(Kit, who).fired.get(gun, 0))


def set_shots(scene: SkirmishScene, who: Soldier, gun: str, left: int) -> None:
    scene.write(Kit, who, fired={**scene.read(Kit, who).fired, gun: who.sheet.guns[gun].ammunition - left})


def skill(scene: SkirmishScene, who: Soldier, name: str) -> int:
    written = who.sheet.skills.get(spelt_as(name, who.sheet.skills) or name, 0)
    return written + scene.read(Career, who).trained.count(name)


def attack_sum(scene: SkirmishScene, who: Soldier, weapon: Weapon) -> Expression:
    name = scene.rulings.blade_attack_skill if weapon.kind == "blade" else weapon.kind
    return _sum(scene, who, _ATTACK[weapon.kind], name, weapon)


def defence_sum(scene: SkirmishScene, who: Soldier, weapon: Weapon, against: Weapon) -> Expression:
    """The defender's own weapon picks the row. A gun on either side leaves only the hand's."""
    weapon = Weapon("hand") if "gun" in (weapon.kind, against.kind) else weapon
    return _sum(scene, who, _DEFENCE[weapon.kind], weapon.kind, weapon)


def _sum(
    scene: SkirmishScene, who: Soldier, attributes: tuple[str, ...], skill_name: str, weapon: Weapon
) -> Expression:
    level, dice = level_of(scene, who), parse_expression(weapon.dice)
    least = 20 if level >= 20 else 10 if level >= 10 else 0
    plus = sum(getattr(who.sheet, name) for name in attributes) + skill(scene, who, skill_name)
    return dice.with_dice(partial(_at_least, least)) + Expression.of(plus=plus)


def _at_least(sides: int, dice: Dice) -> Dice:
    """A rule for throwing again names a face, so such dice keep their shape."""
    if dice.sides == FUDGE or dice.explode or dice.reroll:
        return dice
    return replace(dice, sides=max(dice.sides, sides))
