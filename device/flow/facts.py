"""What the GM has confirmed. The flow makes facts, and the journal keeps them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from rules.privacy import GM_ONLY, gm_summary, is_concealed
from rules.steps import Notes
from rules.viewer import GM, TABLE, Viewer

UNDO = "undo"
DIE_TEST = "die test"
SECRET = "secret"  # a roll for the GM alone; it changes nothing, so there is nothing in it to undo
REPLACES = "replaces"  # the key, in a record, of the undone fact that was redone or reopened to make it
_FIELD_TYPES = {"number": int, "kind": str, "summary": str, "pools": list} | dict.fromkeys(
    ("record", "rulings", "changes", "before"), dict
)
_POOL_KEYS, _DIE_KEYS = {"key", "who", "id", "dice"}, {"sides", "value", "source"}


@dataclass(frozen=True)
class Fact:
    number: int  # from 1 in each campaign: a Pi's clock cannot be trusted to put facts in order
    kind: str
    summary: str
    record: Mapping[str, Any] = field(default_factory=dict)
    pools: Sequence[Mapping[str, Any]] = ()
    rulings: Mapping[str, Any] = field(default_factory=dict)
    changes: Notes = field(default_factory=dict)
    before: Notes = field(default_factory=dict)  # what `changes` replaced, which an undo puts back
    undoes: int | None = None

    @property
    def audience(self) -> Viewer:
        return GM if self.kind == SECRET or is_concealed(self.record) else TABLE

    @property
    def crops(self) -> list[str]:
        """The names of the pictures of dice whose faces the GM has checked."""
        return [die["crop"] for pool in self.pools for die in pool["dice"] if "crop" in die]

    def summary_for(self, viewer: Viewer) -> str:
        return gm_summary(self.summary, self.record) if viewer == GM else self.summary

    def as_stored(self) -> dict[str, Any]:
        return dict(vars(self))

    @classmethod
    def from_stored(cls, stored: Any) -> "Fact":
        """Raises ValueError unless it is a whole fact."""
        try:
            if all(isinstance(stored[name], kind) for name, kind in _FIELD_TYPES.items()) and all(
                pool.keys() >= _POOL_KEYS and all(die.keys() >= _DIE_KEYS for die in pool["dice"])
                for pool in stored["pools"]
            ):
                return cls(**stored)
        except (AttributeError, KeyError, TypeError):
            pass
        raise ValueError("a fact is not whole")

    def as_json(self) -> dict[str, Any]:
        """The published form, with the game's own keys at the top."""
        details = {"pools": self.pools, "rulings": self.rulings, "changes": self.changes, "undoes": self.undoes}
        return {"number": self.number, "kind": self.kind, "summary": self.summary, **self.record, **details}

    def undone(self, number: int) -> "Fact":
        """The undo of a fact that was for the GM alone is as private as that fact."""
        mark = self.record.get(GM_ONLY)
        record = {GM_ONLY: {**mark, "summary": f"Undid: {mark['summary']}"}} if mark else {}
        summary = f"Undid: {self.summary}"
        return Fact(number, UNDO, summary, record, changes=self.before, before=self.changes, undoes=self.number)


def fold(notes: Notes, fact: Fact) -> Notes:
    """The table after one more fact. It never calls the rules, so no change to them can rewrite a campaign."""
    return {key: value for key, value in {**notes, **fact.changes}.items() if value is not None}
