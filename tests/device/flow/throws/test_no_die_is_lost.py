"""Random throws, with every mix of clues: each die ends up in exactly one place, or the screen says why not."""

import random
from collections import Counter

import pytest

from rules.dice import face_values
from rules.steps import ThrowPool
from tests.device.flow.screens import d20_fight
from tests.device.flow.throws.tracked_table import FAR, NEAR, TrackedTable
from tests.rules.house.table import house_game
from tests.table import game

TABLES = {
    "checks": TrackedTable,
    "fight": lambda: TrackedTable(game()).fight("Thug", 3).press("ok"),
    "d20 fight": d20_fight,
    "hits": lambda: TrackedTable(house_game("hits")),
    "push": lambda: TrackedTable(house_game("push")),
}


def places(state):
    """How often each die's id is in a pool, a question or the queue."""
    position = state.position
    entries = [entry for action in (position.action, *position.waiting) for entry in action.entries.values()]
    throws = [each.throw for each in state.play.queued] + [entry.reroll.throw for entry in entries if entry.reroll]
    return Counter(die.id for holder in (*entries, *throws) for die in holder.dice if die.id)


def handful(rng, table):
    step = table.state.projected_progress.next
    shapes = [rng.choice((6, 8, 8, 10))] * rng.randint(1, 3)
    if isinstance(step, ThrowPool) and rng.random() < 0.6:
        shapes = step.pool.shapes if step.pool else [step.default_shape] * len(shapes)
    colour = rng.choice(("white", "red", "blue"))
    words = " ".join(f"d{sides}={rng.choice(face_values(sides))}:{colour}" for sides in shapes)
    return table.dice(words, rng.choice((NEAR, FAR, None)))


def play(rng, table, moves):
    for _ in range(moves):
        if (move := rng.random()) < 0.4:
            table.press("ok")
            if table.state.overlay:
                table.press("back")
        elif move < 0.55:
            table.take()
        else:
            dice = handful(rng, table) + (handful(rng, table) if move > 0.9 else ())
            before = places(table.state)
            table.toss(dice, rng.choice((0, 0.3, 1, 4, 10)), escaped=int(rng.random() < 0.05))
            after, notice = places(table.state), table.state.screen.notice
            assert set(after.values()) <= {1}
            assert after.keys() >= before.keys() or notice == "Dice retaken"
            assert after.keys() >= {die.id for die in dice} or notice == "No dice needed"
            assert table.screen


@pytest.mark.parametrize("name", TABLES)
def test_no_die_is_lost_or_counted_twice(name):
    play(random.Random(name), TABLES[name](), 150)
