"""What the tray needs of a game."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from rules.dice import Die
from rules.steps import Asking, Notes, Option, Outcome


class Game(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def rulings(self) -> Mapping[str, Any]:
        """The house rules in force, which are recorded with each fact."""

    def usual_action(self, notes: Notes) -> str:
        """The action that the tray waits in."""

    def other_actions(self, notes: Notes) -> Sequence[Option]:
        """Those that the menu offers now."""

    def begin(self, action: str, notes: Notes) -> Asking[Outcome]: ...

    def group(self, dice: Sequence[Die]) -> tuple[str, ...]:
        """A pool as this game's players see it, best part first."""
