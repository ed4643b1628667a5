"""Plain rolls as actions, which every game offers and none judges.

An action's name holds the whole request, so a roll that has been asked for survives a restart like any other action.
"""

import json
from dataclasses import replace
from typing import Any, NamedTuple

from rules.dice import RulesError
from rules.dice.notation import parse_dice_roll
from rules.offers import plain_roll
from rules.party import MAX_NAME_LENGTH, Party
from rules.scene import Scene
from rules.steps import Asking, Notes, Outcome

_PREFIX = "plain:"


class Request(NamedTuple):
    roll: str = ""  # empty for any dice
    label: str = ""
    id: str = ""  # comes back in the fact, for whoever asked


def plain_action(roll: str = "", label: str = "", request: str = "", *, foundry: bool = False) -> str:
    """The name of the action. Raises RulesError if `roll` cannot be read. `foundry` reads it in Foundry's dialect."""
    if len(label) > MAX_NAME_LENGTH or not label.isprintable():
        raise RulesError(f"a roll's label is one line of at most {MAX_NAME_LENGTH} characters")
    if roll:
        expression = parse_dice_roll(roll, foundry=foundry)
        roll, label = str(replace(expression, comment="")), label or expression.comment[:MAX_NAME_LENGTH]
        parse_dice_roll(roll)  # written out in full, it may be too long
    return _PREFIX + json.dumps(Request(roll, label, request))


def is_plain(action: str) -> bool:
    return action.startswith(_PREFIX)


def request_of(action: str) -> Request:
    return Request(*json.loads(action.removeprefix(_PREFIX)))


def begin_plain(action: str, notes: Notes) -> Asking[Outcome]:
    request, scene = request_of(action), Scene[Any, None](Party(), None, notes)
    outcome = yield from plain_roll(scene, parse_dice_roll(request.roll) if request.roll else None, request.label)
    return replace(outcome, record={**outcome.record, "request": request.id or None}, changes=scene.changes)
