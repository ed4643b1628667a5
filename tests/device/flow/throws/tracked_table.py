"""A table whose dice are followed as the camera follows them."""

import math
from dataclasses import replace
from itertools import count

from tests.table import Table, seen
from vision.reading.tint import Tint
from vision.sighting import Revision, Throw, Unaccounted

TINTS = {
    "white": Tint(230, 225, 210),
    "red": Tint(170, 25, 30),
    "crimson": Tint(160, 25, 45),
    "blue": Tint(30, 60, 160),
    "yellow": Tint(230, 190, 40),
    "green": Tint(40, 110, 70),
}
FLOOR = TINTS["green"]
NEAR, FAR = math.pi / 2, -math.pi / 2  # two sides of the tray


class TrackedTable(Table):
    """Its dice have ids and colours, as in `d8=3:red`, and stay in the tray until they are taken."""

    def __init__(self, game=None):
        super().__init__(game)
        self.lying, self._taken, self._ids = [], [], count(1)

    def dice(self, words, side=None):
        colours = [word.partition(":")[2] or "white" for word in words.split()]
        return tuple(
            replace(die, id=next(self._ids), colour=colour, tint=TINTS[colour], came_from=side)
            for die, colour in zip(seen(words), colours, strict=True)
        )

    def in_flight(self, dice, pause=30.0, side=None, escaped=0):
        """The throw of these words or dice, which then lie in the tray. The flow has not been told."""
        dice = self.dice(dice, side) if isinstance(dice, str) else dice
        lying = frozenset(die.id for die in self.lying)
        throw = Throw(dice, 960, 540, pause=pause, taken=tuple(self._taken), lying=lying, escaped=escaped, floor=FLOOR)
        self.lying, self._taken = [*self.lying, *dice], []
        return throw

    def toss(self, *args, **how):
        return self.send(self.in_flight(*args, **how))

    def appear(self, words):
        """Dice that the camera did not see arrive."""
        self.lying += (dice := self.dice(words))
        return self.send(Unaccounted(dice, 960, 540))

    def take(self, *values):
        """With no values, every die."""
        self._taken += [die for die in self.lying if die.value in values or not values]
        self.lying = [die for die in self.lying if die not in self._taken]
        return self

    def tip(self, value):
        return self.send(Revision((replace(self.lying[-1], value=value),), 960, 540))

    def confirmed_pools(self):
        return [[die["value"] for die in pool["dice"]] for pool in self.confirm("pools")[0]]
