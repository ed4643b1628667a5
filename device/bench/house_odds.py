"""How long a house game's odds take."""

from functools import partial

from config.house.registry import load_definition
from device.bench.metrics import Metric, cpu_milliseconds
from rules.house.odds.outcomes import odds
from rules.house.rolls.parsing import parse_roll

_LARGEST_ROLLS = {  # 20 dice, in each shipped game that takes so many
    "any": "20d20",
    "action": "20d6",
    "d20": "20d12",
    "hunger": "20d10 hunger 5 target 10",
    "push": "20d6",
    "hits": "20d6",
    "matches": "20d10",
    "wild": "d4",
}


def measure() -> Metric:
    times = []
    for name, text in _LARGEST_ROLLS.items():
        definition = load_definition(name)
        assert definition
        roll = parse_roll(definition, text)
        numbers = {**definition.default_numbers, **roll.numbers}
        times.append(cpu_milliseconds(partial(odds, definition, roll.variant, numbers, roll.dice)))
    return Metric("house_odds", "Exact odds for 20 dice, in the slowest house game", max(times), most=200)
