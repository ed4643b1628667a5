"""A house game before it has a party: it checks sheets, and weighs recorded facts."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar

from rules.charts import ChartKind
from rules.dice import RulesError
from rules.dice.distribution import NoOddsError
from rules.dice.expression import Expression
from rules.dice.notation import parse_notation
from rules.house.definition import ATTACK, Definition
from rules.house.effects import ATTACKS, DOWN, THEIR, Change
from rules.house.formulas import MODIFIER, TARGET, leaves
from rules.house.odds.outcomes import Plan, odds
from rules.house.pools import PoolDie
from rules.house.rolls.named import named_roll, parse_attack
from rules.house.sheets import HouseSheet
from rules.party import Party, SheetError, check_reference, spelt_as
from rules.recap import Importance, default_importance
from rules.simple import Luck, NoRulings

if TYPE_CHECKING:
    from rules.house.game import HouseGame

MAX_ENTRIES = 100  # under each key of a sheet
_CLOSE = 0.8  # how alike a name must be to one of the game's to be taken for a slip


@dataclass(frozen=True, eq=False)
class HouseKind:
    """It implements `rules.game.GameKind`. A shipped game only ever gains rules, so its old rolls keep their odds."""

    definition: Definition
    is_shipped: bool = False
    sheet_kind: ClassVar[type[Any]] = HouseSheet
    rulings_kind: ClassVar[type[Any]] = NoRulings
    charts: ClassVar[Mapping[str, ChartKind]] = {}
    tables: ClassVar[Mapping[str, type[Any]]] = {}

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def about(self) -> str:
        return self.definition.about

    @property
    def track_names(self) -> tuple[str, ...]:
        return tuple(track.name for track in self.definition.sheet.tracks.values() if not track.shared)

    @property
    def number_names(self) -> tuple[str, ...]:
        numbers = self.definition.sheet.numbers
        return *numbers.values(), *[ATTACKS.capitalize()] * bool(self.definition.fight and ATTACKS not in numbers)

    def __call__(self, party: Party[HouseSheet], rulings: NoRulings) -> "HouseGame":
        from rules.house.game import HouseGame  # noqa: PLC0415 (`check` must start quickly)

        return HouseGame(self.definition, party)

    def check_sheet(self, sheet: HouseSheet) -> str:
        game, plain = self.definition, []
        for key in ("tracks", "numbers", "rolls", "attacks", "multiattack"):
            if (count := len(getattr(sheet, key))) > MAX_ENTRIES:
                raise SheetError(f"has {count} {key}; use at most {MAX_ENTRIES}", key)
        _refuse_slips("tracks", sheet.tracks, self.track_names, self.number_names, "numbers")
        _refuse_slips("numbers", sheet.numbers, self.number_names, self.track_names, "tracks")
        if game.fight and game.fight.order_roll and (name := spelt_as(game.fight.order_roll, sheet.numbers)):
            raise SheetError("is a roll; move it under rolls", "numbers", name)
        for name, text in sheet.rolls.items():
            with _at("rolls", name):
                plain += [name] * isinstance(named_roll(game, name, text), Expression)
        if sheet.attacks and not game.fight:
            raise SheetError(f"{game.name} has no fights; put these under rolls", "attacks")
        for name, text in sheet.attacks.items():
            with _at("attacks", name):
                parse_attack(game, text)
        for name in sheet.multiattack:
            check_reference(name, sheet.attacks, "attack", "multiattack")
        remarks = {"plain rolls, with no outcome": plain, "for fights it lacks": self._lacks(sheet)}
        return "; ".join(f"{words}: {', '.join(names)}" for words, names in remarks.items() if names)

    def _lacks(self, sheet: HouseSheet) -> list[str]:
        """Of a sheet that is meant to fight: the figures that decide its place, if it is hit, and when it falls."""
        game = self.definition
        if not game.fight or not (sheet.attacks or sheet.tracks or sheet.numbers):
            return []
        aimed_at = (
            each.amount for each, _ in game.rolls[ATTACK].before if isinstance(each, Change) and TARGET in each.places
        )
        used = {str(leaf).removeprefix(THEIR) for leaf in leaves((*aimed_at, game.fight.order_number))}
        needed = [name for key, name in game.sheet.numbers.items() if key in used]
        needed += [t.name for key, t in game.sheet.tracks.items() if t.full is None and key in leaves(game.fight.down)]
        return [name for name in needed if not spelt_as(name, (*sheet.tracks, *sheet.numbers))]

    def importance(self, fact: Mapping[str, Any]) -> Importance:
        if fact["kind"] == "order":
            return Importance.HOUSEKEEPING
        return max(default_importance(fact), Importance.NOTABLE if fact.get(DOWN) else Importance.HOUSEKEEPING)

    def luck_by_pool(self, fact: Mapping[str, Any]) -> Mapping[str, Luck]:
        """Nothing for a fact that was made under other rules than the present ones."""
        if not self.is_shipped and fact["rulings"].get("rules") != self.definition.digest:
            return {}
        rolls = (each for each in (fact, *fact.get("chain", ()), *fact.get("results", ())) if "throw" in each)
        return {roll["throw"].get("key", "first"): luck for roll in rolls if (luck := self._luck(roll))}

    def _luck(self, roll: Mapping[str, Any]) -> Luck | None:
        throw = roll["throw"]
        rules = self.definition.rolls.get(throw.get("rules", ""), self.definition)
        if (succeeded := rules.succeeds(throw["outcome"])) is None:
            return None
        numbers = {**roll["numbers"], MODIFIER: roll[MODIFIER]} | (
            {} if roll[TARGET] is None else {TARGET: roll[TARGET]}
        )
        first, second = (tuple(sorted(PoolDie(*die) for die in pool)) for pool in throw["pools"])
        bonus = parse_notation(throw["bonus"]) if "bonus" in throw else None
        chance = _chance(Plan(rules, rules.variants[roll["variant"]], tuple(numbers.items()), first, bonus), second)
        return None if chance is None else (chance, succeeded)


@lru_cache(maxsize=4096)
def _chance(plan: Plan, second: tuple[PoolDie, ...]) -> float | None:
    """A campaign makes the same few rolls again and again."""
    try:
        return odds(plan.rules, plan.variant, dict(plan.numbers), plan.dice, second, bonus=plan.bonus).success
    except NoOddsError:
        return None


@contextmanager
def _at(*place: str) -> Iterator[None]:
    try:
        yield
    except RulesError as error:
        raise SheetError(str(error), *place) from None


def _refuse_slips(
    key: str, own: Mapping[str, int], known: tuple[str, ...], others: tuple[str, ...], other_key: str
) -> None:
    """A sheet may have tracks and numbers of its own, but a misspelt or misplaced one would be silently unused."""
    missing = {name.casefold(): name for name in known if not spelt_as(name, own)}
    for name in (name for name in own if not spelt_as(name, known)):
        if spelt_as(name, others):
            raise SheetError(f"is one of the game's {other_key}; move it there", key, name)
        if close := get_close_matches(name.casefold(), missing, 1, _CLOSE):
            raise SheetError(f"is not one of the game's {key}; did you mean {missing[close[0]]!r}?", key, name)
