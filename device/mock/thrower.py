"""Throws the dice that the mock tray is asking for."""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, repeat

from device.flow.screens.die_fairness import DieTest
from device.flow.throws.pools import option_at_cursor
from device.mock.dice import MockDie
from device.mock.rig import Rig
from rules.dice import Pool, face_values
from rules.steps import Choose, ThrowPool


class Thrower:
    def __init__(self, rig: Rig, seed: int | None) -> None:
        self._rig, self._rng = rig, random.Random(seed)
        self.last = ""

    def a_players_pool(self, usual: int = 10) -> Pool:
        if usual == 10:
            return Pool(d6=self._rng.randint(1, 3), d10=self._rng.randint(2, 4))
        return Pool.of([usual] * {6: 3, 8: self._rng.randint(3, 6)}.get(usual, 1))

    def _asked_for(self) -> Pool:
        state = self._rig.loop.state
        if isinstance(state.overlay, DieTest):
            return Pool.of([state.overlay.sides])
        step = state.progress.next
        if isinstance(step, Choose):  # a throw accepts the option on screen
            chosen = state.action.with_answer(step.key, option_at_cursor(step, state).id)
            step = chosen.progress(state.game, state.notes).next
        if not isinstance(step, ThrowPool):
            return self.a_players_pool()
        entry = state.action.entry(step.key)
        if step.pool:
            return entry.missing(step) or step.pool
        again = Pool.of(die.sides or step.default_shape for die in entry.dice if die.unsettled)
        pool = self.a_players_pool(step.default_shape)
        return again or (pool if set(pool.shapes) <= set(step.shapes) else Pool.of([step.default_shape] * len(pool)))

    def throw(
        self, pool: Pool | None = None, *, cocked: bool = False, logo: bool = False, colours: Sequence[str] = ()
    ) -> None:
        """`colours` go with the pool's shapes, in order. A die with none has its shape's."""
        first, *others = (
            MockDie(sides, self._rng.choice(face_values(sides)), colour=colour)
            for sides, colour in zip((pool or self._asked_for()).shapes, chain(colours, repeat("")), strict=False)
        )
        value = face_values(first.sides)[-1] if logo else first.value
        dice = [replace(first, cocked=cocked, logo=logo, value=value), *others]
        self._rig.clear()
        self._rig.throw(dice)
        self.last = "Thrown: " + " ".join(map(str, dice))
