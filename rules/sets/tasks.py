"""Two pools, a kept set each, and a verdict: the parts of every check, and the quick check itself."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.asking import assume, assume_number
from rules.dice import MAX_DICE, Die, Pool
from rules.scene import names
from rules.sets.contest import Hand, Set, compare, explain, sets_of
from rules.sets.notes import SetsScene
from rules.sets.rulings import Rulings
from rules.steps import Asking, KeepSet, Option, Outcome, Roller, Seat, ThrowPool, kept_key

_SEATS = {f"Player {seat}": f"Player {seat}" for seat in range(1, 7)}


def sets_in(dice: Sequence[Die], rulings: Rulings) -> tuple[Set, ...]:
    return sets_of((die.value for die in dice), zero_is_best=rulings.zero_is_best)


@dataclass(frozen=True)
class ThrownPool:
    key: str
    dice: tuple[Die, ...]
    who: str = Seat.GM  # for the OLED
    whose: str = ""
    name: str = ""  # for the record, if it is not `who`

    @property
    def full_name(self) -> str:
        return self.name or self.who


def keep(roll: ThrownPool, rulings: Rulings, proposed: Set | None = None) -> Asking[Hand]:
    """The side keeps the proposed set, or else its best, unless it picks another."""
    sets = {str(each): each for each in sets_in(roll.dice, rulings)}
    kept: str = yield KeepSet(
        key=kept_key(roll.key),
        title=f"{roll.who}'s set",
        who=roll.who,
        whose=roll.whose,
        options=tuple(Option(label, label) for label in sets),
        assumed=str(proposed or next(iter(sets))),
    )
    return Hand(sets[kept], len(roll.dice))


def judge(kind: str, title: str, first: ThrownPool, second: ThrownPool, rulings: Rulings) -> Asking[Outcome]:
    ours = yield from keep(first, rulings)
    theirs = yield from keep(second, rulings)
    verdict = compare(ours, theirs)
    winner = {"first": first, "second": second, None: None}[verdict.winner]
    result = f"{winner.full_name} wins, margin {verdict.margin}" if winner else "Tie"
    return Outcome(
        kind=kind,
        title=title,
        headline=f"{winner.who} wins".upper() if winner else "TIE",
        lines=(f"margin {verdict.margin}" if winner else "let stand, or reroll",),
        summary=f"{result} ({first.full_name} {verdict.first}, {second.full_name} {verdict.second})",
        why=explain(verdict),
        record=verdict.as_record(),
        success=verdict.winner == "first" if winner else None,
        reroll=winner is None,
        can_wait=True,
    )


def ask_difficulty(default: int = 0) -> Asking[int]:
    return assume_number("difficulty", "Difficulty", 0, MAX_DICE, default, lines=("0 is as many d8s as the GM throws",))


def throw_difficulty(title: str, difficulty: int, *, swappable: bool = False) -> Asking[ThrownPool]:
    dice: tuple[Die, ...] = yield ThrowPool(
        key="second",
        title=title,
        pool=Pool(d8=difficulty) if difficulty else None,
        prompt=f"GM: {difficulty}d8" if difficulty else "GM: throw",
        lines=(f"Difficulty {difficulty}" if difficulty else "One d8 per difficulty",),
        default_shape=8,
        roller=Roller.EITHER if difficulty else Roller.HAND,
        dial="difficulty",
        swappable=swappable,
    )
    return ThrownPool("second", dice)


def quick_check(scene: SetsScene) -> Asking[Outcome]:
    """Needs no set-up: the first throw is the player's, and the second says what kind of test it is."""
    people = names(scene.present) or _SEATS
    player = yield from assume("who", "Whose roll", {"": Seat.PLAYER, **people})
    short, name = _names_of(scene, player or Seat.PLAYER)
    difficulty = yield from ask_difficulty()
    dice: tuple[Die, ...] = yield ThrowPool(
        key="first",
        title="Quick check",
        who=short,
        whose=player,
        prompt="Throw",
        default_shape=10,
        lines=(f"{short} throws first,", f"at difficulty {difficulty}" if difficulty else "then the GM"),
        dial="difficulty",
        swappable=True,
    )
    first = ThrownPool("first", dice, short, player, name)
    second = yield from throw_difficulty("Quick check", difficulty, swappable=True)
    if difficulty or all(die.sides == 8 for die in second.dice):
        outcome = yield from judge("check", "Check", first, second, scene.rulings)
        return replace(outcome, record={**outcome.record, "who": player or None, "difficulty": len(second.dice)})
    others = {key: label for key, label in people.items() if key != player}
    rival = yield from assume("rival", "Who is the rival", {"": "Rival", **others})
    short, name = _names_of(scene, rival or "Rival")
    outcome = yield from judge(
        "opposed", "Opposed test", first, ThrownPool("second", second.dice, short, rival, name), scene.rulings
    )
    details = {"who": player or None, "difficulty": None, "rival": rival or None}
    return replace(outcome, record={**outcome.record, **details}, throwers={"second": (rival, name)})


def _names_of(scene: SetsScene, key: str) -> tuple[str, str]:
    """The short name and the full one. A seat at the table is its own name."""
    person = scene.find(key)
    return (person.short, person.name) if person else (key, key)
