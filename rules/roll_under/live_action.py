"""The live-action option: bids and rock-paper-scissors in place of dice. The players show hands; the GM enters them."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from rules.asking import assume_number, choose, number
from rules.roll_under.sheets import Hero, RollUnderScene, attribute, level
from rules.roll_under.sums import AVERAGE, Result
from rules.scene import Addressee, asks
from rules.steps import Asking, Outcome, Seat

EASIEST = -5  # level of difficulty
_AVERAGE_TARGET = 12
_LEVEL = 4  # of difficulty; lacking the skill is one
_MAX_BID = 5
_CRITICAL_MARGIN = 10
_SIGNS = {"win": 1, "draw": 0, "loss": -1}


class Side(NamedTuple):
    who: Hero
    base: str  # the attribute
    skill: str


@dataclass(frozen=True)
class LiveTrial:
    """A test, or one side of a contest with the other side's total for its target."""

    target: int
    total: int
    bid: int
    hand: str
    wins_ties: bool = True

    @property
    def result(self) -> Result:
        margin = self.total - self.target
        success = margin > 0 or (margin == 0 and self.wins_ties)
        return Result(success, abs(margin), margin >= _CRITICAL_MARGIN, margin <= -_CRITICAL_MARGIN)

    def record(self) -> dict[str, Any]:
        return {**vars(self.result), "target": self.target, "total": self.total, "bid": self.bid, "hand": self.hand}

    def outcome(self, title: str, who: str, *, secret: bool = False) -> Outcome:
        figures = f"a {self.hand}" + ("" if secret else f": {self.total} v {self.target}")
        word = "critical failure" if self.result.fumble else self.result.word
        return Outcome(
            kind="test",
            title=title,
            headline=word.upper(),
            lines=(figures,),
            summary=f"{who}: {word} ({figures})",
            record=self.record(),
            success=self.result.success,
        )


def quick_test() -> Asking[Outcome]:
    score = yield from number("score", "Attribute + skill", 1, 200, AVERAGE, lines=("Hold OK for the menu",))
    trial = yield from attempt("test", {"who": Seat.PLAYER, "whose": ""}, score, "Difficulty", (f"Score {score}",))
    return trial.outcome("Test", Seat.PLAYER)


def attempt(
    key: str, bidder: Addressee, score: int, label: str, lines: tuple[str, ...], levels: int = 0
) -> Asking[LiveTrial]:
    """A test against the GM. The GM's difficulty, listed among the fixes as `label`, is added to `levels`."""
    levels += yield from assume_number(f"{key}.levels", label, EASIEST, 20)
    target, name = _AVERAGE_TARGET + _LEVEL * levels, bidder["who"]
    bid = yield from number(f"{key}.bid", f"{name} bids", 0, _MAX_BID, lines=(*lines, f"Target {target}"), **bidder)
    hand = yield from _show_hands(key, name, Seat.GM)
    return LiveTrial(target, score + _SIGNS[hand] * bid, bid, hand)


def contest(scene: RollUnderScene, key: str, first: Side, second: Side) -> Asking[LiveTrial]:
    """As the first side sees it. They need the higher total."""
    scores, bids = [], []
    for index, (who, base, skill) in enumerate((first, second)):
        rank = level(scene, who, skill)
        scores.append(attribute(scene, who, base) + rank - _LEVEL * bool(skill and not rank))
        lines = (
            f"{first.who.short} v {second.who.short}",
            (skill or base) + scene.unless_secret(who, f": {scores[-1]}"),
        )
        bids.append(
            (yield from number(f"{key}.bid/{index}", f"{who.short} bids", 0, _MAX_BID, lines=lines, **asks(who)))
        )
    hand = yield from _show_hands(key, first.who.short, second.who.short)
    sign = _SIGNS[hand]
    return LiveTrial(scores[1] - sign * bids[1], scores[0] + sign * bids[0], bids[0], hand, wins_ties=False)


def amount(scene: RollUnderScene, margin: int) -> int:
    """The damage or healing of a win."""
    mode, fixed = scene.rulings.live_damage, scene.rulings.live_fixed_damage
    return max(1, {"fixed": fixed, "difference": margin, "both": fixed + margin}[mode])


def _show_hands(key: str, first: str, second: str) -> Asking[str]:
    labels = {"win": f"{first} wins", "draw": "Draw", "loss": f"{second} wins"}
    return choose(f"{key}.hand", "Rock, paper, scissors", labels)
