"""Random answers to random actions, with no screen between, so that every option of every game is reached."""

import json
import random
import re

import pytest

from rules.dice import Die, face_values
from rules.registry import GAMES
from rules.steps import Choose, ChooseSeveral, ColouredDie, KeepSet, SetNumber, ThrowPool, play
from tests.table import game

OPTIONS = [
    {"tougher": True, "objects": True, "martial_arts": "add"},
    {"combined_roll": True, "awesome_strikes": True},
    {"live_action": True, "tougher": True, "live_damage": "both"},
]


def random_answer(rng, step):
    if getattr(step, "assumed", None) is not None and rng.random() < 0.85:
        return None
    match step:
        case Choose() | KeepSet():
            return rng.choice(step.options).id
        case ChooseSeveral() if step.shortcuts and rng.random() < 0.5:
            return (rng.choice(step.shortcuts).id,)
        case ChooseSeveral():
            return tuple(option.id for option in step.options if rng.random() < 0.6)
        case SetNumber():
            return rng.randint(step.low, min(step.high, step.low + 2))
        case ThrowPool():
            shapes = rng.choice([step.pool, *step.alternatives]).shapes if step.pool else step.shapes
            dice = [Die(sides, rng.choice(face_values(sides))) for sides in shapes]
            return tuple(map(ColouredDie, dice) if step.coloured else dice)


@pytest.mark.parametrize(("name", "rulings"), [*((name, {}) for name in GAMES), *(("roll-under", o) for o in OPTIONS)])
def test_every_action_ends_has_unique_keys_and_names_nobody_who_is_hidden(name, rulings):
    rng, playing, notes = random.Random(0), game(name, **rulings), {}
    for _ in range(100):
        others = [option.id for option in playing.other_actions(notes)]
        action = rng.choice(others) if others and rng.random() < 0.3 else playing.default_action(notes)
        action = "fight" if "fight" in others and rng.random() < 0.3 else action
        progress = play(playing.begin(action, notes), lambda step: random_answer(rng, step))
        outcome, keys = progress.next, [step.key for step, _ in progress.answered]
        assert len(set(keys)) == len(keys)

        before = {entry.name for entry in playing.roster(notes) if entry.hidden}
        notes = json.loads(json.dumps({key: note for key, note in {**notes, **outcome.changes}.items() if note}))
        still_hidden = {entry.name for entry in playing.roster(notes) if entry.hidden} & before
        assert not [name for name in still_hidden if re.search(rf"{name}\b", outcome.summary)], outcome.summary

        pools = [
            {"key": step.key, "aside": step.aside, "dice": [getattr(die, "die", die).as_json() for die in dice]}
            for step, dice in progress.answered
            if isinstance(step, ThrowPool)
        ]
        fact = json.loads(
            json.dumps({"kind": outcome.kind, "pools": pools, "rulings": playing.house_rules, **outcome.record})
        )
        luck = playing.luck_by_pool(fact)
        assert set(luck) <= set(keys)
        assert all(0 <= chance <= 1 for chance, _ in luck.values())
