"""A fact's dice as the rolls of a Foundry chat message, in the JSON that `Roll.fromJSON` takes."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from device.flow.facts import Fact
from rules.dice import RulesError
from rules.dice.expression import write
from rules.dice.notation import parse_notation

_Dice = Sequence[Mapping[str, Any]]  # each has `sides` and `value`, and perhaps `kept` and `symbol`


def chat_rolls(fact: Fact) -> list[dict[str, Any]]:
    """Foundry shows each as "formula = total", so a result that no formula gives has no roll, only its summary."""
    record = fact.record
    if record.get("expression") and {"dice", "total"} <= record.keys():
        try:
            return [_roll(record["dice"], write(parse_notation(record["expression"]), foundry=True), record["total"])]
        except RulesError:
            return []
    pools = [[vars(die) for die in pool.dice] for pool in fact.pools if pool.dice]
    if "score" in record or any(die["sides"] == 100 or die.get("symbol") for dice in pools for die in dice):
        return []
    return [_roll(sorted(dice, key=lambda die: die["sides"])) for dice in pools]


def _roll(dice: _Dice, formula: str = "", total: int | None = None) -> dict[str, Any]:
    groups = [list(alike) for _, alike in groupby(dice, lambda die: (die["sides"], bool(die.get("symbol"))))]
    plus = {"class": "OperatorTerm", "evaluated": True, "operator": "+"}
    return {
        "class": "Roll",
        "evaluated": True,
        "formula": formula or " + ".join(f"{len(group)}d{group[0]['sides']}" for group in groups),
        "terms": [term for group in groups for term in (plus, _term(group))][1:],
        "total": sum(die["value"] for die in dice) if total is None else total,
    }


def _term(dice: _Dice) -> dict[str, Any]:
    results = [
        {"result": die["value"], "active": die.get("kept", True), "discarded": not die.get("kept", True)}
        for die in dice
    ]
    kind = {"class": "FateDie", "faces": 3} if dice[0].get("symbol") else {"class": "Die", "faces": dice[0]["sides"]}
    return {**kind, "evaluated": True, "number": len(results), "results": results}
