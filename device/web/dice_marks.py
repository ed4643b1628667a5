"""The dice of the action in progress as JSON, each with its place in a picture of the tray."""

from collections.abc import Sequence
from typing import Any

from device.flow.model.action import pools_of
from device.flow.model.pool_entry import Need, allowed_shapes
from device.flow.model.tray_die import TrayDie, place_of
from device.flow.screens.corrections import CorrectDie
from device.flow.screens.router import screen_of
from device.flow.state import State
from rules.steps import ThrowPool
from vision.arrays import Picture
from vision.sighting import SeenDie


def die_in_question(state: State) -> dict[str, Any] | None:
    """The die whose face the screen is asking for."""
    step = state.progress.next
    if isinstance(state.overlay, CorrectDie):
        return {"pool": state.overlay.key, "index": state.overlay.index}
    if state.overlay or not isinstance(step, ThrowPool):
        return None
    entry = state.action.entry(step.key)
    if entry.need(step) is not Need.READING:
        return None
    return {"pool": step.key, "index": entry.in_doubt(step)}


def _counted_ids(state: State) -> set[int]:
    """A die that the GM has taken out or dropped is not among these."""
    play, position = state.play, state.position
    others = [each.action for each in play.held] + [each.action for each in play.confirmed]
    actions = (position.action, *position.waiting, *position.interrupted, *filter(None, others))
    throws = (*(each.throw for each in play.queued), *(throw for each in play.held for throw in each.throws))
    return {die.id for action in actions for die in action.dice} | {die.id for throw in throws for die in throw.dice}


class Marks:
    """A die has a mark only if it is among `in_picture`, so none is left where a die has gone."""

    def __init__(self, state: State, picture: Picture | None, in_picture: Sequence[SeenDie]) -> None:
        self._in_picture = {die.id: die for die in in_picture}
        self._height, self._width = (1, 1) if picture is None else picture.shape[:2]
        self._asked_places = [(mark.x, mark.y) for mark in screen_of(state).view.marks if mark.asked]
        pools = ((step, state.action.entry(step.key).dice) for step in pools_of(state.projected_progress))
        self._pools = [(step, dice) for step, dice in pools if dice]
        self._counted = _counted_ids(state)

    @property
    def picture_size(self) -> dict[str, int]:
        return {"width": self._width, "height": self._height}

    def pools(self) -> list[dict[str, Any]]:
        return [
            {
                "key": step.key,
                "who": step.who,
                "shapes": allowed_shapes(step),
                "symbols": step.face_names,
                "dice": [self._die(die) for die in dice],
            }
            for step, dice in self._pools
        ]

    def others(self) -> list[dict[str, Any]]:
        """The dice in the picture that count for another action, or wait for one."""
        in_pools = {die.id for _, dice in self._pools for die in dice}
        return [
            {
                "sides": die.sides,
                "value": die.value,
                "symbol": die.symbol,
                "query": None if die.sure else "doubt",
                "mark": self._mark(die),
            }
            for die in self._in_picture.values()
            if die.id in self._counted - in_pools
        ]

    def _mark(self, die: SeenDie) -> dict[str, Any]:
        return {"place": place_of(die, self._width, self._height), "size": die.size / max(self._width, self._height)}

    def _die(self, die: TrayDie) -> dict[str, Any]:
        seen = self._in_picture.get(die.id) if die.id else None
        return {
            "sides": die.sides,
            "value": die.face.value if die.face else None,
            "symbol": die.face.symbol or None if die.face else None,
            "colour": die.colour or None,
            "source": die.source,
            "query": die.query,
            "asked": die.place in self._asked_places,
            "crop": die.crop,
            "mark": self._mark(seen) if seen else None,
        }
