"""Players tap at random while the GM plays at random."""

import json
import random
from contextlib import suppress

import pytest

from device.flow.events import RefusedError
from device.flow.model.player_events import PlayerPhoto, PlayerProposal, PlayerTap, RequestAnswered
from rules.registry import GAMES
from tests.device.flow.players.phone import Phone
from tests.device.flow.test_random_play import one_move, some_dice
from tests.rules.house.table import table_for
from tests.table import Table, game, seen
from vision.sighting import Throw


def players_move(rng, phone):
    table, view = phone.table, json.loads(json.dumps(phone.view))
    if view["my_throw"] and rng.random() < 0.5:
        dice = " ".join(word.partition(":")[0] for word in some_dice(rng, table).split())
        photo = PlayerPhoto(phone.character, view["revision"], Throw(seen(dice), 960, 540, source="photo"), "f00d")
        return table.send(photo) if rng.random() < 0.5 else phone.type(dice)
    if rng.random() < 0.15 and (gauges := view["sheet"]["gauges"]):
        key = rng.choice(gauges)["key"]
        level = rng.choice([True, 0, 3, ("Winded",)])
        was = next(gauge["level"] for gauge in phone.view["sheet"]["gauges"] if gauge["key"] == key)
        return table.send(PlayerProposal(phone.character, key, level, was))
    choices = sum(tap["place"] == "choice" for tap in view["taps"])
    return table.send(PlayerTap(phone.character, view["revision"], rng.randrange(choices or len(view["taps"]) + 1)))


def play(name, seed, moves):
    rng, table = random.Random(seed), Table(game(name)) if name in GAMES else table_for(name, party=True)
    phones = [Phone(table, sheet.id) for sheet in table.game.party.characters]
    if seed % 2 and table.state.play.allows("fight"):
        table.menu("Start a fight")
    for _ in range(moves):
        before = table.state.play.fact_count, table.state.notes
        with suppress(RefusedError):
            players_move(rng, rng.choice(phones))
        assert (table.state.play.fact_count, table.state.notes) == before, "only the GM confirms"
        if (requests := table.state.status.seats.requests) and rng.random() < 0.1:
            table.send(RequestAnswered(rng.choice(requests).number, accepted=rng.random() < 0.5))
        one_move(rng, table)
        assert table.screen


@pytest.mark.parametrize("name", [*GAMES, "d20"])
def test_no_phone_changes_the_record_or_breaks_play(name):
    play(name, 1, 60)
