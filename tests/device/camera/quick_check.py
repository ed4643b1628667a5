"""A quick check to throw on the mock felt, and what one press confirms of it."""

from device.flow.events import Button
from device.mock.dice import parse_die

PLAYER, GM = "d6=3 d6=3 d10=5", "d8=2:yellow d8=7:yellow"
RIGHT = [[3, 3, 5], [2, 7]]


def dice(words):
    return [parse_die(word) for word in words.split()]


def pools(fact):
    return [sorted(die["value"] for die in pool["dice"]) for pool in fact["pools"]]


def confirmed(rig):
    rig.press(Button.OK)
    return [pools(fact.as_json()) for fact in rig.facts]
