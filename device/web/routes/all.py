"""Registers every group of routes."""

from device.web.router import Api
from device.web.routes import (
    backup,
    camera,
    camera_source,
    campaigns,
    clips,
    description,
    dice_colours,
    discord,
    entry,
    facts,
    fights,
    foundry,
    game,
    history,
    lessons,
    party,
    phones,
    player,
    players,
    report,
    rolls,
    settings,
)
from device.web.stream import Broadcast

_GAME = (campaigns, entry, fights, history, party, rolls)
_TRAY = (backup, camera, camera_source, clips, description, dice_colours, discord, lessons, phones, report, settings)


def add_routes(api: Api, broadcast: Broadcast) -> None:
    for streaming in (game, facts, foundry, player, players):
        streaming.add_routes(api, broadcast)
    for module in (*_GAME, *_TRAY):
        module.add_routes(api)
