"""The sets system as the tray plays it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from rules.dice import Die
from rules.sets.rulings import Rulings
from rules.sets.tasks import quick_check, sets_in
from rules.steps import Asking, Notes, Option, Outcome


class SetsGame:
    name = "sets"

    def __init__(self, rulings: Rulings, players: Sequence[str]) -> None:
        self._rulings = rulings
        self._players = [Option(player, player) for player in players]

    @property
    def rulings(self) -> Mapping[str, Any]:
        return asdict(self._rulings)

    def usual_action(self, notes: Notes) -> str:
        return "quick"

    def other_actions(self, notes: Notes) -> Sequence[Option]:
        return ()

    def begin(self, action: str, notes: Notes) -> Asking[Outcome]:
        return quick_check(self._players, self._rulings)

    def group(self, dice: Sequence[Die]) -> tuple[str, ...]:
        return tuple(map(str, sets_in(dice, self._rulings)))
