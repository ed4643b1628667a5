"""Checks and opposed tests: two pools, a kept set each, and a verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.dice import MOST_DICE, Die, Pool
from rules.sets.contest import Hand, Set, compare, explain, sets_of
from rules.sets.rulings import Rulings
from rules.steps import Asking, Choose, KeepSet, Option, Outcome, Roller, SetNumber, ThrowPool, kept_key


def sets_in(dice: Sequence[Die], rulings: Rulings) -> tuple[Set, ...]:
    return sets_of((die.value for die in dice), zero_is_best=rulings.zero_is_best)


def keep(pool_key: str, who: str, sets: Sequence[Set], proposed: Set | None = None) -> Asking[Hand]:
    """The side keeps the proposed set, or else its best, unless it picks another."""
    options = tuple(Option(str(each), str(each)) for each in sets)
    kept: str = yield KeepSet(
        key=kept_key(pool_key), title="Keep", who=who, options=options, assumed=str(proposed or sets[0])
    )
    return Hand(next(each for each in sets if str(each) == kept), sum(each.size for each in sets))


@dataclass(frozen=True)
class Roll:
    key: str
    who: str
    dice: tuple[Die, ...]


def judge(kind: str, title: str, first: Roll, second: Roll, rulings: Rulings) -> Asking[Outcome]:
    ours = yield from keep(first.key, first.who, sets_in(first.dice, rulings))
    theirs = yield from keep(second.key, second.who, sets_in(second.dice, rulings))
    verdict = compare(ours, theirs)
    winner = {"first": first.who, "second": second.who, None: None}[verdict.winner]
    result = f"{winner} wins, margin {verdict.margin}" if winner else "Tie"
    return Outcome(
        kind=kind,
        title=title,
        headline=f"{winner} wins".upper() if winner else "TIE",
        lines=(f"margin {verdict.margin}" if winner else "stand, or reroll",),
        summary=f"{result} ({first.who} {verdict.first}, {second.who} {verdict.second})",
        why=explain(verdict),
        record=verdict.as_record(),
        reroll=winner is None,
        can_wait=True,
    )


def quick_check(players: Sequence[Option], rulings: Rulings) -> Asking[Outcome]:
    """Needs no set-up: the first throw is the player's, and the second says what kind of test it is."""
    options = (Option("", "Player"), *players)
    player: str = yield Choose(key="who", title="Whose roll", options=options, assumed="")
    name = next(option.label for option in options if option.id == player)
    difficulty: int = yield SetNumber(
        key="difficulty",
        title="Difficulty",
        lines=("0 is as many d8s as the GM throws",),
        low=0,
        high=MOST_DICE,
        assumed=0,
    )
    setting = f"Difficulty {difficulty or 'as thrown'}"
    first: tuple[Die, ...] = yield ThrowPool(
        key="first",
        title="Quick check",
        who=name,
        prompt="Throw",
        lines=(f"{name} first", setting),
        dial="difficulty",
        swappable=True,
    )
    second: tuple[Die, ...] = yield ThrowPool(
        key="second",
        title="Quick check",
        pool=Pool(d8=difficulty) if difficulty else None,
        prompt=f"GM: {difficulty}d8" if difficulty else "GM: throw",
        lines=(setting,),
        usual=8,
        roller=Roller.EITHER if difficulty else Roller.HAND,
        dial="difficulty",
        swappable=True,
    )
    is_check = bool(difficulty) or all(die.sides == 8 for die in second)
    kind, title, rival = ("check", "Check", "GM") if is_check else ("opposed", "Opposed test", "Rival")
    outcome = yield from judge(kind, title, Roll("first", name, first), Roll("second", rival, second), rulings)
    return replace(
        outcome, record={**outcome.record, "who": player or None, "difficulty": len(second) if is_check else None}
    )
