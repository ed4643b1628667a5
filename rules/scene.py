"""The game state as one action sees it: the people, their stored notes, and the changes that the action makes.

Each replay of an action gets a new Scene, so writing to it has no effect until the outcome is confirmed.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, TypedDict, TypeVar, Unpack

from rules.asking import ChooseOptions, ThrowOptions, assume, choose
from rules.dice import Die, Pool
from rules.party import MAX_SHORT_NAME_LENGTH, Party, S
from rules.steps import Asking, Notes, Roller, ThrowPool
from rules.viewer import GM, TABLE, Viewer

R = TypeVar("R")
_MAX_LABEL_LENGTH = 20
_MAX_LISTED_TEMPLATES = 20


@dataclass(frozen=True)
class Note:
    """A record of game state. KEY and the field names are stored. Keys that start with `fight` end with the fight."""

    KEY: ClassVar[str]


N = TypeVar("N", bound=Note)


@dataclass(frozen=True)
class NpcSettings(Note):
    """The GM's preferences for NPCs."""

    KEY = "customs"
    tray_rolls_npcs: bool = True
    secret_npcs: bool = False


@dataclass(frozen=True)
class Fight(Note):
    KEY = "fight"
    round: int = 0  # 0 outside a fight
    turns: int = 0
    fighters: tuple[str, ...] = ()  # an NPC is its template's id and a number: thug#2
    hidden: tuple[str, ...] = ()  # those of `fighters` that the GM has hidden


@dataclass(frozen=True)
class Revealed(Note):
    """Where play differs from the party file about which templates are hidden."""

    KEY = "revealed"
    templates: tuple[str, ...] = ()  # hidden by the file, and since revealed
    hidden: tuple[str, ...] = ()  # hidden in play


@dataclass(frozen=True)
class RecentNpcs(Note):
    """The templates that were last brought into fights, newest first."""

    KEY = "recent-npcs"
    templates: tuple[str, ...] = ()


@dataclass(frozen=True)
class FighterState(Note):
    """One fighter's state in the fight, and the choices that the tray remembers for them."""

    KEY = "fight/standing"
    left: str = ""  # how they left the fight, such as "fled"
    done: bool = False  # for this round
    target: str = ""
    weapon: str = ""
    defence: str = ""
    rolloff: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Person(Generic[S]):
    id: str
    name: str
    short: str
    sheet: S
    npc: bool
    masked: bool = False  # being revealed, but not yet confirmed: only `name` is real

    @property
    def label(self) -> str:
        """For a list: the full name if it fits a line of the OLED, or else the short one."""
        return self.name if len(self.name) <= _MAX_LABEL_LENGTH and not self.masked else self.short

    @property
    def is_template(self) -> bool:
        return self.npc and self.id == self.sheet.id

    @property
    def foe(self) -> bool:
        return self.npc and not self.sheet.ally


class Addressee(TypedDict):
    who: str
    whose: str


def asks(person: Person[Any]) -> Addressee:
    """Keyword arguments that address a step to a person: `choose(key, title, labels, **asks(person))`."""
    return {"who": person.short, "whose": person.id}


def _lists_to_tuples(value: Any) -> Any:
    return tuple(map(_lists_to_tuples, value)) if isinstance(value, list) else value


class Scene(Generic[S, R]):
    def __init__(self, party: Party[S], rulings: R, notes: Notes, viewer: Viewer = TABLE) -> None:
        """Text is worded for `viewer`. For the GM, no figure is secret."""
        self.party, self.rulings, self._notes, self._viewer = party, rulings, notes, viewer
        self._written: dict[str, Any] = {}
        self._read: dict[str, Any] = {}
        self._people: dict[str, Person[S]] = {}
        self._includes_hidden = False

    def read(self, kind: type[N], person: Person[S] | None = None) -> N:
        key = f"{kind.KEY}/{person.id}" if person else kind.KEY
        if key not in self._read:
            stored = self._written.get(key, self._notes.get(key)) or {}
            self._read[key] = kind(**{name: _lists_to_tuples(value) for name, value in stored.items()})
        note: N = self._read[key]
        return note

    def write(self, kind: type[N], person: Person[S] | None = None, /, **values: Any) -> None:
        key = f"{kind.KEY}/{person.id}" if person else kind.KEY
        note, blank = replace(self.read(kind, person), **values), vars(kind())
        self._read[key] = note
        self._written[key] = {name: value for name, value in vars(note).items() if value != blank[name]} or None

    def reset(self, kind: type[N], person: Person[S] | None = None) -> None:
        """Reset a note to its defaults."""
        self.write(kind, person, **vars(kind()))

    def lasting_notes(self, person_id: str) -> dict[str, Any]:
        """The notes on a person that are not part of a fight, such as wounds, by KEY."""
        suffix, notes = f"/{person_id}", {**self._notes, **self._written}
        return {
            key.removesuffix(suffix): note
            for key, note in notes.items()
            if note and key.endswith(suffix) and not key.startswith("fight")
        }

    def restore_notes(self, person_id: str, notes: Mapping[str, Any]) -> None:
        """The reverse of `lasting_notes`."""
        self._written |= {f"{key}/{person_id}": note for key, note in notes.items()}
        self._read.clear()

    def end_fight(self) -> None:
        """Delete the fight's notes, and all notes on its NPCs."""
        self._written |= {key: None for key in (*self._notes, *self._written) if key.startswith("fight") or "#" in key}
        self._read.clear()

    @property
    def changes(self) -> Notes:
        return {key: value for key, value in self._written.items() if value != self._notes.get(key)}

    def person(self, key: str) -> Person[S]:
        if key not in self._people:
            template, _, number = key.partition("#")
            sheet, short = self.party.sheets[template], self.party.shorts[template]
            name = sheet.name
            if number and (number != "1" or f"{template}#2" in self.read(Fight).fighters):
                name, short = f"{name} {number}", f"{short[: MAX_SHORT_NAME_LENGTH - len(number) - 1]} {number}"
            self._people[key] = Person(key, name, short, sheet, bool(number) or key in self.party.templates)
        return self._people[key]

    def find(self, key: object) -> Person[S] | None:
        """The person with this id, if it is one."""
        return self.person(key) if isinstance(key, str) and key.partition("#")[0] in self.party.sheets else None

    @property
    def round(self) -> int:
        return self.read(Fight).round

    @property
    def characters(self) -> list[Person[S]]:
        return [self.person(sheet.id) for sheet in self.party.characters]

    @property
    def fighters(self) -> list[Person[S]]:
        """Everyone in the fight, except the hidden and those whose sheet is no longer in the party file."""
        return [person for person in self._all_fighters if self._includes_hidden or not self.is_hidden(person)]

    @property
    def _all_fighters(self) -> list[Person[S]]:
        return [person for key in self.read(Fight).fighters if (person := self.find(key))]

    @contextmanager
    def including_hidden(self) -> Iterator[None]:
        """Within this, `fighters` has the hidden too. For bookkeeping that shows nothing, such as a new round."""
        self._includes_hidden = True
        try:
            yield
        finally:
            self._includes_hidden = False

    @property
    def templates(self) -> list[Person[S]]:
        """The NPC templates that are not hidden. Of a bestiary, only the chosen and the recent ones."""
        party, hidden = self.party, {npc.id for npc in self.hidden if npc.is_template}
        if len(party.npcs) - len(hidden) <= _MAX_LISTED_TEMPLATES:
            keys = [sheet.id for sheet in party.npcs]
        else:
            keys = [*(sheet.id for sheet in party.chosen), *self.read(RecentNpcs).templates]
        return [self.person(key) for key in dict.fromkeys(keys) if key in party.templates and key not in hidden]

    @property
    def hidden(self) -> list[Person[S]]:
        """Hidden fighters, and then hidden templates."""
        fighters = [person for person in self._all_fighters if self.is_hidden(person)]
        keys = dict.fromkeys([*(sheet.id for sheet in self.party.hidden_npcs), *self.read(Revealed).hidden])
        keys |= dict.fromkeys(person.sheet.id for person in fighters)
        return [*fighters, *(npc for key in keys if (npc := self.find(key)) and self.is_hidden(npc))]

    @property
    def present(self) -> list[Person[S]]:
        """The characters in the party's order, and then the fight's NPCs. Every list of names keeps this order."""
        return [*self.characters, *(person for person in self.fighters if person.npc)]

    @property
    def anyone(self) -> list[Person[S]]:
        """Those present, and the NPC templates."""
        return [*self.present, *self.templates]

    def ids_of(self, template: str) -> list[str]:
        """The ids of a template's fighters."""
        return [key for key in self.read(Fight).fighters if key.startswith(f"{template}#")]

    def new_fighter_ids(self, template: str, count: int, coming: Sequence[str] = ()) -> list[str]:
        """`coming` holds the ids of others who are about to join."""
        taken = len(self.ids_of(template)) + sum(key.startswith(f"{template}#") for key in coming)
        return [f"{template}#{taken + number}" for number in range(1, count + 1)]

    def is_hidden(self, person: Person[S]) -> bool:
        """A hidden template hides its fighters. Hiding all its fighters hides the template."""
        if not person.npc:
            return False
        template, revealed, hidden = person.sheet.id, self.read(Revealed), self.read(Fight).hidden
        if template in revealed.hidden or (person.sheet.hidden and template not in revealed.templates):
            return True
        keys = self.ids_of(template) if hidden and person.is_template else [person.id]
        return bool(keys) and all(key in hidden for key in keys)

    def mask(self, key: str) -> Person[S]:
        """Keep this person's name and figures off the screen for the rest of the action."""
        self._people[key] = replace(self.person(key), short="Hidden", masked=True)
        return self._people[key]

    def is_secret(self, person: Person[S]) -> bool:
        """Whether the figures on this person's sheet are for the GM alone."""
        if not person.npc or self._viewer == GM:
            return False
        return self.read(NpcSettings).secret_npcs or person.masked or self.is_hidden(person)

    def unless_secret(self, person: Person[S], text: str, otherwise: str = "") -> str:
        """Return `text`, which reveals a figure from a sheet, or `otherwise` if that sheet is secret."""
        return otherwise if self.is_secret(person) else text

    def pick(
        self, key: str, title: str, people: Sequence[Person[S]], **how: Unpack[ChooseOptions]
    ) -> Asking[Person[S]]:
        return self.person((yield from choose(key, title, names(people), **how)))

    def aim(self, actor: Person[S], people: Sequence[Person[S]]) -> Asking[Person[S]]:
        """Assume the last target if it is still there, or else `default_target`. It holds once dice are thrown."""
        labels = names(sorted(people, key=lambda person: person.foe == actor.foe))
        last = self.read(FighterState, actor).target
        default = last if last in labels else self.default_target(actor, people).id
        target = yield from assume("target", "Target", labels, default, sticky=True, **asks(actor))
        self.write(FighterState, actor, target=target)
        return self.person(target)

    def default_target(self, actor: Person[S], people: Sequence[Person[S]]) -> Person[S]:
        """Spreads a side's attacks evenly over those of `people` who are its enemies."""
        enemies = [person for person in people if person.foe != actor.foe] or people
        side = [person for person in self.fighters if person.foe == actor.foe]
        return enemies[(side.index(actor) if actor in side else 0) % len(enemies)]

    def arm(self, person: Person[S], weapons: Sequence[str], key: str = "weapon") -> Asking[str]:
        last = self.read(FighterState, person).weapon
        weapon = yield from assume(key, f"{person.short}'s weapon", weapons, last, inline=True, **asks(person))
        self.write(FighterState, person, weapon=weapon)
        return weapon

    def roller(self, person: Person[S]) -> Roller:
        if not person.npc:
            return Roller.HAND
        return Roller.TRAY if self.round and self.read(NpcSettings).tray_rolls_npcs else Roller.EITHER

    def throw(self, person: Person[S], key: str, pool: Pool, **how: Unpack[ThrowOptions]) -> Asking[tuple[Die, ...]]:
        how.setdefault("prompt", f"{person.short}: {pool}")
        how.setdefault("default_shape", max(pool.shapes))
        how.setdefault("roller", self.roller(person))
        dice: tuple[Die, ...] = yield ThrowPool(key=key, pool=pool, **asks(person), **how)
        return dice


def names(people: Sequence[Person[S]]) -> dict[str, str]:
    """Labels by id."""
    return {person.id: person.label for person in people}
