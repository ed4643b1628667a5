"""What a tray is started from, whatever its hardware."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from config.settings import Settings
from device.facts import Fact
from device.journal.writing import Journal
from device.tray import Hardware, Tray
from rules.sets.game import SetsGame


@dataclass(frozen=True)
class Setup:
    settings: Settings
    data: Path

    def start(self, hardware: Hardware, on_fact: Callable[[Fact], None]) -> Tray:
        game = SetsGame(self.settings.rules.rulings, [f"Player {seat}" for seat in range(1, 7)])
        return Tray(game, Journal(self.data, game.name), hardware, self.settings.buttons, on_fact)
