"""A declaration character, and what a round keeps track of."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, TypeAlias

from rules.declaration.rulings import Rulings
from rules.dice import ALL_SHAPES, RulesError
from rules.dice.notation import parse_pool
from rules.party import Between, Rank, Sheet, SheetError
from rules.scene import FighterState, Note, Person, Scene

MAX_DISTANCE = 9999
DEFEND, MOVE, TALK, OTHER = "defend", "move", "talk", "other"
Reach = Annotated[int, Between(0, MAX_DISTANCE)]


@dataclass(frozen=True)
class Weapon:
    range: Reach = 1
    preferred: Reach = 1
    dr: Rank = 0


@dataclass(frozen=True, kw_only=True)
class Character(Sheet):
    attack: str = "3d6"
    defence: str = "3d6"
    other: str = "3d6"
    weapons: Mapping[str, Weapon] = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        for key in ("attack", "defence", "other"):
            try:
                parse_pool(getattr(self, key), ALL_SHAPES)
            except RulesError as error:
                raise SheetError(str(error), key) from None
        for name, weapon in self.weapons.items():
            if weapon.preferred > weapon.range:
                raise SheetError(
                    f"is beyond the weapon's range; use {weapon.range} or less", "weapons", name, "preferred"
                )

    @property
    def arms(self) -> Mapping[str, Weapon]:
        return self.weapons or {"Unarmed": Weapon()}


@dataclass(frozen=True)
class Hurts(Note):
    KEY = "hurts"
    injury: int = 0
    stress: int = 0


@dataclass(frozen=True)
class Footing(Note):
    """What the GM tells the tray of the map, and what lasts from one round to the next."""

    KEY = "fight/footing"
    restrained: bool = False
    sight: int = 3  # of their enemies, from 0 for blind
    distances: Mapping[str, int] = field(default_factory=dict)  # by the other's id; 1 if not given
    targets: tuple[str, ...] = ()  # as last declared
    failed_against: tuple[str, ...] = ()  # last round
    last_place: int = 0  # in last round's order of declaring; 0 if they took no part
    last_actions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Plan(Note):
    """This round's declaration. An action is `attack/ID`, `defend`, `move`, `talk` or `other`."""

    KEY = "fight/plan"
    place: int = 0  # in the order of declaring, from 1
    actions: tuple[str, ...] = ()
    results: tuple[bool, ...] = ()  # of those rolled so far
    waiting: tuple[tuple[str, int, int], ...] = ()  # blows on them that wait for their defence: whose, Injury, Stress
    failed_against: tuple[str, ...] = ()
    faces: Mapping[str, str] = field(default_factory=dict)  # by action, for the GM to compare with an enemy's

    @property
    def to_roll(self) -> tuple[str, ...]:
        return self.actions[len(self.results) :]


DeclarationScene: TypeAlias = Scene[Character, Rulings]
Fighter: TypeAlias = Person[Character]


def attack_on(target: Fighter) -> str:
    """The action."""
    return f"attack/{target.id}"


def weapon_of(scene: DeclarationScene, who: Fighter) -> Weapon:
    return who.sheet.arms.get(scene.read(FighterState, who).weapon) or next(iter(who.sheet.arms.values()))


def distance(scene: DeclarationScene, a: Fighter, b: Fighter) -> int:
    return scene.read(Footing, a).distances.get(b.id, 1)


def in_range(scene: DeclarationScene, who: Fighter, target: Fighter) -> bool:
    return distance(scene, who, target) <= weapon_of(scene, who).range


def set_distance(scene: DeclarationScene, a: Fighter, b: Fighter, apart: int) -> None:
    for one, other in ((a, b), (b, a)):
        scene.write(Footing, one, distances={**scene.read(Footing, one).distances, other.id: apart})


def adjustment(scene: DeclarationScene, who: Fighter, enemy: Fighter) -> int:
    """Inside either's preferred range, the gap between the weapons' DRs is for the shorter and against the longer."""
    ours, theirs = weapon_of(scene, who), weapon_of(scene, enemy)
    if distance(scene, who, enemy) >= max(ours.preferred, theirs.preferred):
        return 0
    shorter = (ours.preferred, ours.range, ours.dr) < (theirs.preferred, theirs.range, theirs.dr)
    return abs(ours.dr - theirs.dr) * (1 if shorter else -1)
