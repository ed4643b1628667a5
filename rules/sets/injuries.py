"""Injuries, Impairments and Bleeding: the GM gives them with a wound, and a table suggests which."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rules.asking import assume, assume_number
from rules.party import MAX_NAME_LENGTH, Rank
from rules.sets.notes import MAX_ENTRIES, Fighter, Hurts, SetsScene
from rules.sets.wounds import Wound
from rules.steps import Asking

_MAX_BLEEDING = 999
_SEVERITIES = [str(wound) for wound in Wound]


@dataclass(frozen=True)
class Injury:
    """A row of the table. The party file's `[injuries]` holds a group's own, by name."""

    wound: Literal["superficial", "disabling", "maiming", "killing"]
    category: tuple[str, ...] = ()  # of weapon; none means any
    impairment: str = ""
    bleeding: Rank = 0
    where: Literal["anywhere", "body", "arm", "leg"] = "anywhere"


_BLUNT, _SHARP, _POINTED = ("bludgeoning", "blunt"), ("slicing", "slashing", "cutting"), ("piercing", "stabbing")
_DEFAULT_TABLE = {
    "Bruising": Injury("superficial", _BLUNT, "Sore"),
    "Concussion": Injury("disabling", _BLUNT, "Dazed -1", where="body"),
    "Sprain": Injury("disabling", _BLUNT, "In pain -1"),
    "Broken bone": Injury("maiming", _BLUNT, "Crippled -2"),
    "Split skull": Injury("killing", _BLUNT, "Blinded -3", 1, "body"),
    "Cut": Injury("superficial", _SHARP, "Sore", 1),
    "Gash": Injury("disabling", _SHARP, "In pain -1", 2),
    "Cut tendon": Injury("maiming", _SHARP, "Crippled -2", 2),
    "Lost finger": Injury("maiming", _SHARP, "In pain -1", 2, "arm"),
    "Cut artery": Injury("killing", _SHARP, "Faint -3", 4),
    "Puncture": Injury("superficial", _POINTED, "Sore", 1),
    "Deep stab": Injury("disabling", _POINTED, "In pain -1", 1),
    "Pierced lung": Injury("maiming", _POINTED, "Winded -2", 2, "body"),
    "Torn muscle": Injury("maiming", _POINTED, "Crippled -2", 2),
    "Run through": Injury("killing", _POINTED, "Faint -3", 3, "body"),
    "Graze": Injury("superficial", impairment="Sore"),
    "Flesh wound": Injury("disabling", impairment="In pain -1", bleeding=1),
    "Lamed": Injury("disabling", impairment="Limping", where="leg"),
    "Mangled": Injury("maiming", impairment="Crippled -2", bleeding=2),
    "Grave wound": Injury("killing", impairment="Faint -3", bleeding=3),
}


class Effects(NamedTuple):
    """What the GM has added to a wound."""

    injury: str = ""
    impairment: str = ""
    bleeding: int = 0


def table_of(scene: SetsScene) -> Mapping[str, Injury]:
    table: Mapping[str, Injury] = scene.party.tables.get("injuries") or _DEFAULT_TABLE
    return table


def impairments(scene: SetsScene) -> tuple[str, ...]:
    return tuple(dict.fromkeys(row.impairment for row in table_of(scene).values() if row.impairment))


def ranked(table: Mapping[str, Injury], wound: Wound, category: str, limb: str = "") -> list[str]:
    """Every name in the table, the most fitting first."""

    def misfit(name: str) -> tuple[int, ...]:
        row = table[name]
        own_category = category.casefold() in map(str.casefold, row.category)
        worse_by = _SEVERITIES.index(row.wound) - _SEVERITIES.index(str(wound))
        wrong_place = row.where != "anywhere" and row.where not in (limb or "body")
        return bool(row.category) and not own_category, wrong_place, abs(worse_by), worse_by > 0, not own_category

    return sorted(table, key=misfit)


def step_key(victim: Fighter, wound: Wound) -> str:
    """If a corrected die changes the wound or its victim, the choice of Injury lapses."""
    return f"injury/{victim.id}/{wound}"


def give(scene: SetsScene, victim: Fighter, wound: Wound, category: str, limb: str) -> Asking[Effects]:
    """Nothing is given unasked. An Injury brings its Impairment and Bleeding, which the GM can change."""
    table, key = table_of(scene), step_key(victim, wound)
    labels = {
        name: ", ".join(filter(None, (name, table[name].impairment))) for name in ranked(table, wound, category, limb)
    }
    lines = (f"{victim.short}: {wound} wound",)
    name = yield from assume(key, "Injury", {**labels, "": "No Injury"}, start=next(iter(labels)), lines=lines)
    row = table.get(name, Injury("superficial"))
    labels = {"": "No Impairment", **{each: each for each in impairments(scene)}}
    impairment = yield from assume(f"{key}/{name}.impairment", "Impairment", labels, row.impairment, lines=lines)
    bleeding = yield from assume_number(f"{key}/{name}.bleeding", "Bleeding added", 0, 100, row.bleeding, lines=lines)

    effects = Effects(f"{name}, {limb}"[:MAX_NAME_LENGTH] if name and limb else name, impairment, bleeding)
    hurts = scene.read(Hurts, victim)
    scene.write(
        Hurts,
        victim,
        injuries=_adding(hurts.injuries, effects.injury),
        impairments=_adding(hurts.impairments, impairment),
        bleeding=min(_MAX_BLEEDING, hurts.bleeding + bleeding),
    )
    return effects


def _adding(entries: tuple[str, ...], entry: str) -> tuple[str, ...]:
    return (*entries, entry)[-MAX_ENTRIES:] if entry else entries
