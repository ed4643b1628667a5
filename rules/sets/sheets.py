"""A character of the sets game, as the party file gives them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated

from rules.party import Between, Rank, Sheet, SheetError, check_reference, spelt_as, suggestion

RULED_ATTRIBUTES = ("Strength", "Edge", "Insight")
UNARMED = "Unarmed"


@dataclass(frozen=True)
class Skill:
    rank: Rank
    attribute: str = ""
    pursuit: str = ""


@dataclass(frozen=True)
class Weapon:
    rating: Rank
    skill: str = ""  # without one, the Skill of the weapon's own name, if there is one
    category: str = ""
    ranged: bool = False


@dataclass(frozen=True, kw_only=True)
class Character(Sheet):
    attributes: Mapping[str, Annotated[int, Between(0, 100)]]
    pursuits: tuple[str, ...] = ()
    skills: Mapping[str, Skill] = field(default_factory=dict)
    weapons: Mapping[str, Weapon] = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in RULED_ATTRIBUTES:
            if spelt_as(name, self.attributes) is None:
                for other in self.attributes:
                    if (remedy := suggestion(other, [name])).startswith("did"):
                        raise SheetError(f"there is no {name}; {remedy}", "attributes", other)
                raise SheetError(f"there is no {name}, which fights need; add it", "attributes")
        for name, rank in self.attributes.items():
            if rank == 0 and name.casefold() != "edge":
                raise SheetError("0 is too low; only Edge may be 0, so use 1 or more", "attributes", name)
        if len(self.pursuits) > 2:
            raise SheetError(f"{len(self.pursuits)} are too many; keep two", "pursuits")
        for name, skill in self.skills.items():
            check_reference(skill.attribute, self.attributes, "Attribute", "skills", name, "attribute")
            check_reference(skill.pursuit, self.pursuits, "Pursuit", "skills", name, "pursuit")
        for name, weapon in self.weapons.items():
            check_reference(weapon.skill, self.skills, "Skill", "weapons", name, "skill")
        for name in ("Dodge", "Parry", *(weapon.skill or name for name, weapon in self.weapons.items())):
            if (spelt := spelt_as(name, self.skills)) and not self.skills[spelt].attribute:
                raise SheetError("a combat Skill needs an Attribute, such as Edge", "skills", spelt)

    def attribute(self, name: str) -> int:
        return self.attributes[spelt_as(name, self.attributes) or name]

    @property
    def arms(self) -> dict[str, Weapon]:
        """Their weapons, with Unarmed added."""
        fists = {} if spelt_as(UNARMED, self.weapons) else {UNARMED: Weapon(1, category="bludgeoning")}
        return {**self.weapons, **fists}

    def skill(self, name: str) -> Skill | None:
        return self.skills.get(spelt_as(name, self.skills) or name)

    def skill_with(self, weapon: str) -> Skill:
        skill = self.skill(self.arms[weapon].skill or weapon)
        return skill if skill and skill.attribute else Skill(0, "Edge" if self.arms[weapon].ranged else "Strength")
