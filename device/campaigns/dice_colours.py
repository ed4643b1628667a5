"""Learns the colours of the dice that the tray is shown. The GM's are the tray's, and a player's the campaign's."""

import threading
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

from config.files.writing import write_atomically
from device.camera.pipeline import CameraPipeline
from device.flow.events import CampaignOpened, Event, PartyReloaded, ShownColoursChanged
from device.flow.model.colours import GM_OWNER, DiceColours
from device.flow.screens.dice_colours import dice_owners
from device.flow.state import State
from device.loop_interface import Loop
from device.storage.data_folder import CampaignFolder, DataFolder
from device.storage.json_file import json_bytes, read_json
from vision.reading.tint import SAME_TINT, Tint

_MAX_TINTS = 12  # for each owner
Shown = dict[str, tuple[Tint, ...]]  # by owner


def _read(path: Path) -> Shown:
    def parse(fields: dict[str, Any]) -> Shown:
        return {owner: tuple(Tint(*bytes(list(tint))) for tint in tints) for owner, tints in fields["shown"].items()}

    return read_json(path, parse) or {}


class ColourStore:
    def __init__(self, data: DataFolder, pipeline: CameraPipeline) -> None:
        self._data, self._pipeline, self._lock = data, pipeline, threading.Lock()

    def attach(self, loop: Loop) -> None:
        def update() -> Event | None:
            shown = self.shown(state := loop.state)
            return ShownColoursChanged(shown, state.screen.notice) if shown != state.status.colours.shown else None

        def on_event(state: State, event: Event) -> None:
            if isinstance(event, CampaignOpened | PartyReloaded):
                loop.background.submit(update)

        loop.listeners.append(on_event)

    def shown(self, state: State) -> Shown:
        """The colours in force. Those of a character who has left the party are not."""
        stored = _read(self._data.campaign(state.play.campaign).colours) | _read(self._data.gm_colours)
        return {owner: stored[owner] for owner in dice_owners(state) if owner in stored}

    def learn(self, owner: str, state: State) -> ShownColoursChanged:
        """Take every die on the floor as the owner's, unless someone else has that colour."""
        shown, names = self.shown(state), dice_owners(state)
        if self._pipeline.latest is None:
            return ShownColoursChanged(shown, "No camera")
        dice = self._pipeline.dice_on_floor()
        if not (tints := [die.tint for die in dice if die.tint][:_MAX_TINTS]):
            return ShownColoursChanged(shown, "No dice in the tray")
        owners_of = partial(DiceColours(shown=shown).owners, within=SAME_TINT)
        if rivals := [other for tint in tints for other in owners_of(tint) if other != owner]:
            return ShownColoursChanged(shown, f"Too alike: {names[rivals[0]]}")
        colour = Counter(die.colour for die in dice).most_common(1)[0][0]
        return self._save(owner, tints, state, f"{names[owner]}: {colour} dice")

    def forget(self, owner: str, state: State) -> ShownColoursChanged:
        return self._save(owner, [], state, "Colour forgotten")

    def _save(self, owner: str, tints: list[Tint], state: State, notice: str) -> ShownColoursChanged:
        path = self._data.gm_colours if owner == GM_OWNER else self._data.campaign(state.play.campaign).colours
        stored = DataFolder.gm_colours if owner == GM_OWNER else CampaignFolder.colours
        with self._lock:
            shown = {key: each for key, each in (_read(path) | {owner: tuple(tints)}).items() if each}
            write_atomically(path, json_bytes(stored, {"shown": shown}), make_folder=True)
        return ShownColoursChanged(self.shown(state), notice)
