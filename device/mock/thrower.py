"""Throws the dice that the mock tray is asking for."""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, repeat

from device.errors import TrayError
from device.flow.actions.commit import confirm
from device.flow.screens.die_fairness import DieTest
from device.flow.state import State
from device.flow.throws.typed import AwaitedPool, awaited_pools
from device.mock.dice import MockDie
from device.mock.rig import Rig
from rules.dice import SHAPES, Pool, face_values
from rules.steps import Outcome, ThrowPool

_Hand = list[tuple[int, str]]  # the shape and colour of each die; without a colour it has its shape's


class MockThrower:
    def __init__(self, rig: Rig, seed: int | None) -> None:
        self._rig, self._rng = rig, random.Random(seed)
        self.last = ""

    def a_players_pool(self) -> Pool:
        """Such as a player of the game in play would start a roll with."""
        state = self._rig.loop.state
        fresh = state.at(replace(state.position, action=state.fresh_action()))
        return Pool.of(sides for sides, _ in self._asked_for(next(awaited_pools(fresh), None)))

    def throw(
        self,
        pool: Pool | None = None,
        *,
        cocked: bool = False,
        logo: bool = False,
        colours: Sequence[str] = (),
        colour: str = "",
    ) -> None:
        """`colours` go with the pool's shapes, in order. `colour` is for each die that has none and needs none."""
        state = self._rig.loop.state
        awaited = _awaited(state)
        hand = [(state.overlay.sides, "")] if isinstance(state.overlay, DieTest) else self._asked_for(awaited)
        is_as_asked = pool is None or pool == Pool.of(sides for sides, _ in hand)
        if pool and (any(colours) or not is_as_asked):
            hand = list(zip(pool.shapes, chain(colours, repeat("")), strict=False))
        names = awaited.step.face_names if awaited and is_as_asked else ()
        first, *others = (self._rolled(sides, each or colour, names) for sides, each in hand)
        value = face_values(first.sides)[-1] if logo else first.value
        dice = [replace(first, cocked=cocked, logo=logo, value=value), *others]
        if not (awaited and is_as_asked and self._pick_up(awaited.step)):
            self._rig.clear()
        self._rig.throw(dice)
        self.last = "Thrown: " + " ".join(map(str, dice))

    def _rolled(self, sides: int, colour: str, names: Sequence[str]) -> MockDie:
        if names and sides == 6:
            return MockDie(sides, 0, colour=colour, symbol=self._rng.choice(names))
        return MockDie(sides, self._rng.choice(face_values(sides)), colour=colour)

    def _pick_up(self, step: ThrowPool) -> bool:
        """Take out the dice that the step has thrown again, as for a push, if they are on the felt."""
        if not step.rethrown:
            return False
        there = [MockDie(face.sides, face.value) for face in step.rethrown]
        try:
            self._rig.film(self._rig.felt.take(there))
        except TrayError:  # they were in a photo, or misread
            return False
        return True

    def _asked_for(self, awaited: AwaitedPool | None) -> _Hand:
        if awaited is None:
            return [(6, "")]
        step, entry = awaited.step, awaited.action.entry(awaited.step.key)
        if step.pool:
            pool = self._rng.choice(awaited.pools or [step.pool]) if step.free_choice else step.pool
            return entry.to_pick_up(step) or [(sides, "") for sides in pool.shapes]
        again = [(die.sides or step.default_shape, die.colour) for die in entry.dice if die.unsettled]
        return again or [(step.default_shape, "")] * entry.owed or self._open_pool(step)

    def _open_pool(self, step: ThrowPool) -> _Hand:
        """A handful of the small shapes, or one of the others. A player who may mix a few shapes does."""
        count = self._rng.randint(3, 5) if step.default_shape in SHAPES else 1
        mixed = [min(step.shapes)] if set(step.shapes) <= set(SHAPES) and not step.asks_gm else []
        return [*((sides, "") for sides in mixed + [step.default_shape] * count), *step.colours]


def _awaited(state: State) -> AwaitedPool | None:
    """Where a throw would go: now, or else once the verdict on screen is confirmed."""
    state = state.close_overlays() if state.overlay else state
    if (found := next(awaited_pools(state), None)) or not isinstance(end := state.progress.next, Outcome):
        step = state.projected_progress.next
        return found or (AwaitedPool(state.action, step) if isinstance(step, ThrowPool) else None)
    return next(awaited_pools(confirm(end, state)), None)
