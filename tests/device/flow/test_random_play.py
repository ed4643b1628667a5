"""Random presses, taps, throws and restarts, in every game."""

import json
import random
from contextlib import suppress

import pytest

from config.house.registry import SHIPPED
from device.flow.events import Correction, PartStatus, PartyReloaded, RefusedError, SecretRoll, StartAction, Tap, Tick
from device.flow.facts import fold
from device.flow.screens.web_actions import taps_of
from device.web.serializers import table_view
from rules.base import BaseGame
from rules.dice import SHAPES, Die, face_values
from rules.plain import plain_action
from rules.registry import GAMES
from rules.steps import Outcome, ThrowPool
from tests.rules.house import manual, test_other_games
from tests.rules.house.table import HouseTable, house_game
from tests.table import Table, game

OPTIONS = {"tougher": True, "objects": True, "martial_arts": "extreme", "awesome_strikes": True}
OWN_GAMES = {  # between them, they use the words that no shipped game does
    **{name: manual.FILES[name] for name in ("night", "duality", "prime")},
    **{name: test_other_games.GAMES[name] for name in ("roll-and-keep", "boons", "wild-die", "up-and-down")},
}


def some_dice(rng, table):
    step = table.state.progress.next
    asked = isinstance(step, ThrowPool) and step.pool and rng.random() < 0.85
    shapes = step.pool.shapes if asked else rng.choices(getattr(step, "shapes", SHAPES), k=rng.randint(1, 5))
    words = [f"d{sides}={rng.choice(face_values(sides))}" for sides in shapes]
    words[0] = rng.choice([words[0]] * 20 + [words[0] + mishap for mishap in "?/|"] + ["other"])
    if isinstance(table, HouseTable):
        words = [word + rng.choice(["", ":red", *[":white"] * 6]) for word in words]
    return " ".join(words)


def amend(rng, table):
    if cards := [card for card in table.game.roster(table.state.notes) if card.gauges]:
        card = rng.choice(cards)
        gauge = rng.choice(card.gauges)
        level = {bool: not gauge.level, int: rng.randint(0, 12), tuple: gauge.suggestions[:2]}[type(gauge.level)]
        table.set(card.id, **{gauge.key: level})


def one_move(rng, table):
    revision, waiting = table.state.screen.revision, isinstance(table.state.progress.next, ThrowPool)
    moves = [
        (60 if waiting and not table.state.overlay else 4, lambda: table.throw(some_dice(rng, table))),
        (1, lambda: table.throw(some_dice(rng, table), knocked="d6=2")),
        (30, lambda: table.press("ok")),
        (14, lambda: turn_or_go_back(rng.choice(["up", "down", "down", "back"]), table)),
        (4, lambda: table.hold(rng.choice(["ok", "back"]))),
        (10, lambda: table.send(Tap(revision, rng.randrange(len(taps_of(table.state)))))),
        (1, lambda: table.send(Correction(revision, rng.choice(["first", "attack"]), 0, Die(8, 2)))),
        (1, lambda: table.send(rng.choice([Tick(), SecretRoll((Die(6, 1),)), PartyReloaded(table.game)]))),
        (1, lambda: table.send(StartAction(plain_action(rng.choice(["", "2d20kh1+5", "2d4!-d4", "d100"]))))),
        (1, lambda: table.send(PartStatus("camera", working=rng.random() < 0.5))),
        (2, lambda: amend(rng, table)),
        (2, lambda: survives_a_restart(table)),
    ]
    with suppress(RefusedError):
        rng.choices([move for _, move in moves], [weight for weight, _ in moves])[0]()


def turn_or_go_back(button, table):
    """UP and DOWN must then do what they did, and not another thing."""
    before, on_verdict = table.view, isinstance(table.state.progress.next, Outcome)
    after = table.press(button).view
    if button != "back" and before.turn and not before.up_only:
        assert after.turn == before.turn or (on_verdict and table.state.screen.cursor) or before.turn == "more"


def survives_a_restart(table):
    before = table.state
    after = table.restart().state.play
    assert (after.position, after.queued, after.held) == (before.position, before.play.queued, before.play.held)
    assert after.fact_count == before.play.fact_count
    assert json.dumps(table.state.notes, sort_keys=True) == json.dumps(before.notes, sort_keys=True)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("name", GAMES)
def test_random_play_never_crashes_or_sticks(name, seed):
    rng, table = random.Random(seed), Table(game(name, **OPTIONS if name == "roll-under" and seed % 2 else {}))
    if seed % 3 and isinstance(table.game, BaseGame):
        table.menu("Start a fight")
    play_at_random(rng, table, 400)


@pytest.mark.parametrize("name", SHIPPED)
def test_random_play_of_a_house_game(name):
    play_at_random(random.Random(name), HouseTable(house_game(name, party=True)), 120)


@pytest.mark.parametrize("name", OWN_GAMES)
def test_random_play_of_a_groups_own_game(name):
    play_at_random(random.Random(name), HouseTable(house_game(manual.game_from(OWN_GAMES[name]))), 120)


def play_at_random(rng, table, moves):
    for _ in range(moves):
        one_move(rng, table)
        assert table.screen
        assert table.view.ok or table.view.back, "a screen with no way out"
        json.dumps(table_view(table.state))
    assert [fact.number for fact in table.facts] == list(range(1, table.state.play.fact_count + 1))
    assert table.facts

    while table.state.play.undoable:
        table.hold("back").press("ok")
    notes = {}
    for fact in table.facts:
        notes = fold(notes, fact)
    assert notes == table.state.notes == {}, "undoing everything leaves a clean table"
