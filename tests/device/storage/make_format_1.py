"""Makes format_1.tar.xz. Run it with release 0.1 (commit 87502af), whose modules it imports: FOLDER SAVES_PER_GAME.

Each campaign is a random evening that stops in the middle of an action. `expected.json` has what that release showed
there, and how the action went on.
"""

import json
import random
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from config.house_games import game_names
from device.flow.web_actions import taps_of

from config.settings import Settings
from device.app import LaunchOptions
from device.flow.effects import Roll
from device.flow.events import Button, Press, SecretRoll, SheetEdit, StartAction, Tap
from device.flow.machine import advance
from device.mock.rig import Rig
from rules.dice import Die, face_values
from rules.registry import GAMES
from rules.steps import Outcome, ThrowPool
from vision.sighting import SeenDie, Throw

USUAL_DICE = {"d20": [20], "percentile": [100, 10], "hunger": [10] * 3, "action": [6] * 2, "moves": [6] * 2}


def some_dice(state, rng):
    step = state.progress.next
    shapes = step.pool.shapes if step.pool else USUAL_DICE.get(state.game.name, [step.shapes[0]] * 2)
    return [(sides, rng.choice(face_values(sides))) for sides in shapes]


def throw(dice):
    return Throw(
        tuple(SeenDie(*die, 90 + 70 * (n % 11), 90 + 70 * (n // 11), 52, 0.99) for n, die in enumerate(dice)), 960, 540
    )


def random_event(state, rng):
    step, luck = state.progress.next, rng.random()
    offers = [each.id for each in state.game.other_actions(state.notes) if each.id not in ("end", "forget")]
    if state.overlay:
        return Press(Button.OK, state.screen.number)
    if state.action == state.fresh_action():
        if "fight" in offers and luck < 0.6:
            return StartAction("fight")
        if offers and luck < 0.5:
            return StartAction(rng.choice([each for each in offers if each in ("spell", "poison")] * 3 + offers))
        if luck > 0.96:
            return SecretRoll((Die(20, rng.randint(1, 20)),))
        if luck > 0.9 and state.play.undoable:
            return Press(Button.BACK, state.screen.number, held=True)
        gauges = [(card, each) for card in state.game.roster(state.notes) for each in card.gauges]
        if luck > 0.84 and (numbers := [pair for pair in gauges if type(pair[1].level) is int]):
            card, gauge = rng.choice(numbers)
            return SheetEdit(card.id, gauge.key, min(gauge.high, gauge.level + 1), gauge.level)
    if isinstance(step, ThrowPool) and not state.action.entry(step.key).dice:
        return throw(some_dice(state, rng))
    taps = [index for index, tap in enumerate(taps_of(state)) if tap.place == "choice"]
    if taps and not isinstance(step, Outcome) and luck < 0.5:
        return Tap(state.screen.revision, rng.choice(taps))
    return Press(Button.OK, state.screen.number)


def levels(state):
    return {card.id: {each.key: each.level for each in card.gauges} for card in state.game.roster(state.notes)}


def the_rest(state, rng):
    """The throws and answers that end the action, and the fact. None if it takes more than those."""
    moves = []
    for _ in range(15):
        step = state.progress.next
        if isinstance(step, ThrowPool):
            if state.action.entry(step.key).dice or state.tray_must_roll:
                return None
            moves.append({"key": step.key, "dice": some_dice(state, rng)})
            state, effects = advance(state, throw(moves[-1]["dice"]))
        else:
            count = state.play.fact_count
            state, effects = advance(state, Press(Button.OK, state.screen.number))
            if state.play.fact_count > count:
                fact = state.status.unsaved[-1].as_json()
                return {"moves": moves, "fact": fact, "levels": levels(state)} if isinstance(step, Outcome) else None
            if isinstance(step, Outcome) or step.key not in state.action.answers:
                return None
            moves.append({"key": step.key, "answer": state.action.answers[step.key]})
        if state.overlay or any(isinstance(effect, Roll) for effect in effects):
            return None
    return None


def command(*words):
    return subprocess.run([sys.executable, "-m", "device", *words], capture_output=True, text=True, check=True).stdout


def evening(data, name, game):
    rng, facts = random.Random(name), 16 if game in GAMES else 4
    with closing(Rig(LaunchOptions(Settings(), data, None, name, game, offer_example=True), 1)) as rig:
        for turn in range(3000):
            state = rig.loop.state
            ready = state.play.fact_count >= facts and state.action.has_dice and not state.overlay
            if ready and rng.random() < 0.5 and (rest := the_rest(state, rng)):
                return {"game": game, "levels": levels(state), "undos": len(state.play.undoable), "then": rest}
            rig.loop.post(random_event(state, rng))
            rig.wait(0)
            if turn % 60 == 59:
                rig.loop.state = rig.loop.state.at(type(state.position)(rig.loop.state.fresh_action()))
    raise AssertionError(name)


def main(folder, saves):
    data, expected = folder / "data", {}
    for game in game_names():
        for number in range(saves if game in GAMES else 1 + saves // 4):
            name = f"{game} {number + 1}" if expected else "main"
            expected[name] = evening(data, name, game)
            lines = command("history", "--data", data, "--campaign", name, "--json").splitlines()
            expected[name]["history"] = [json.loads(line) for line in lines]
    command("backup", folder / "backup", "--data", data)
    (folder / "expected.json").write_text(json.dumps(expected))
    shutil.make_archive(folder, "xztar", folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
