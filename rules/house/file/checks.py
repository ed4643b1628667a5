"""Checks that a house game's rules make sense: possible faces, and exactly one outcome for every score."""

import math
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from itertools import combinations

from rules.dice import MAX_DICE, RulesError, shape_names
from rules.house.definition import Number, Variant
from rules.house.formulas import MAIN, SCORE, SPARE, TOP, Measure, Range, Span, Values, bounds, in_range, leaves
from rules.house.scoring import worth_of

_UNLIMITED = 10**6  # stands for the highest value of an exploding die
_COMPATIBLE = {("explode", "push"), ("explode", "subtract"), ("add", "subtract")}  # and `reroll` goes with any


class DefinitionError(RulesError):
    """`place` is the keys that lead to the mistake."""

    def __init__(self, message: str, *place: str | int) -> None:
        super().__init__(message)
        self.place = place


def check_faces(faces: Range, shapes: tuple[int, ...], *, explodes: bool = False) -> None:
    top = _UNLIMITED if explodes else max(shapes)
    for face in (end for span in faces for end in (span.low, span.high) if isinstance(end, int)):
        if not 1 <= face <= top:
            tip = ", and 10 for a d10's 0" if face == 0 and 10 in shapes else ""
            raise RulesError(f"a {shape_names(shapes, 'or')} has no {face}; use 1 to {max(shapes)}{tip}")


def check_rerolls(variant: Variant) -> None:
    rules = {key: rule for key, rule in variant.rerolls._asdict().items() if rule}
    for first, second in combinations(rules, 2):
        if first != "reroll" and (first, second) not in _COMPATIBLE:
            raise DefinitionError(f"cannot be used with {first}; remove one of them", second)
    for sides in variant.whole.shapes:
        faces = {
            key: {face for face in range(1, sides + 1) if rule.matches(sides, face, rule.group or MAIN, {})}
            for key, rule in rules.items()
            if sides in variant.shapes_in(rule.group)
        }
        for key in ("explode", "again"):
            if 2 * len(faces.get(key, ())) > sides:
                raise DefinitionError(f"a d{sides} would hardly ever stop; name at most half of its faces", key)
        for first, second in _COMPATIBLE:
            if both := faces.get(first, set()) & faces.get(second, set()):
                raise DefinitionError(f"a {min(both)} is already named by {first}; leave it out", second)


def check_explosion_counts(variant: Variant) -> None:
    """An exploded die shows its sum, which surprises a GM who meant it to earn another die."""
    if not (rule := variant.rerolls.explode):
        return
    remedy = "to earn one more die, write again = in place of explode ="
    shapes = variant.shapes_in(rule.group)
    counts = [
        each for each in variant.measures if each.kind == "count" and each.faces and set(leaves(each.faces)) <= {TOP}
    ]
    for count in (each for each in counts if rule.covers(each.group)):
        shown = [(sides, face) for sides in shapes for face in range(1, 2 * sides + 1)]
        matched = [(sides, face) for sides, face in shown if in_range(face, count.faces, {TOP: sides})]
        if matched and all(in_range(face, rule.faces, {TOP: sides}) and face <= sides for sides, face in matched):
            trouble = f"a die that explodes shows its sum, so no {matched[0][1]} would ever be counted"
            raise DefinitionError(f'{trouble}; count "{matched[0][1]} or more" instead, or {remedy}', "explode")
    ends = [end for each in counts for span in each.faces for end in (span.low, span.high) if isinstance(end, int)]
    if len(counts) == len(variant.measures) and max(ends, default=0) <= min(shapes):
        raise DefinitionError(f"adds to the same die, which changes no count here; {remedy}", "explode")


def check_named_faces(variant: Variant) -> None:
    """A named face stands for the first number that has its name, so rules about numbers would mislead."""
    for names in variant.faces.values():
        if len(set(names)) < len(names) and any(measure.compares_faces for measure in variant.measures):
            raise DefinitionError("repeats a name, so it makes no sets; count the faces by name instead", "faces")


def check_outcomes(variant: Variant, numbers: Mapping[str, Number]) -> None:
    """Tries every value of each number that the ranges use, with the other numbers at their defaults."""
    ranges = {name: outcome.range for name, outcome in variant.outcomes.items() if not outcome.negated}
    has_fallback = len(ranges) < len(variant.outcomes)
    scores = score_bounds(variant, numbers)
    if isinstance(variant.score, Measure) and variant.score.kind == "width" and not variant.compare:
        ranges = _with_width_of_one(ranges)
    used = tuple((name, numbers[name]) for name in numbers if name in leaves(tuple(ranges.values())))
    _check_ranges(tuple(ranges.items()), scores, used, has_fallback)


@lru_cache(maxsize=64)
def _check_ranges(
    ranges: tuple[tuple[str, Range], ...],
    scores: tuple[int, int],
    numbers: tuple[tuple[str, Number], ...],
    has_fallback: bool,
) -> None:
    """It tries every target, and a game's variants and rolls mostly share their outcomes."""
    for values in _settings(dict(numbers)):
        if ranges and (fault := _fault(dict(ranges), scores, values, has_fallback=has_fallback)):
            name, message = fault
            when = " and ".join(f"a {key} of {value}" for key, value in values.items())
            raise DefinitionError(f"with {when}, {message}" if when else message, "outcomes", name)


def _with_width_of_one(ranges: dict[str, Range]) -> dict[str, Range]:
    """No set is 1 wide, so an outcome for 0 may stand for 1 as well if none other does."""
    spans = [span for each in ranges.values() for span in each]
    if any(leaves(tuple(spans))) or in_range(1, tuple(spans), {}):
        return ranges
    return {name: (*each, Span(1, 1)) if in_range(0, each, {}) else each for name, each in ranges.items()}


def _settings(numbers: Mapping[str, Number]) -> Iterator[Values]:
    """The likeliest first, so that a message quotes a number that the GM would use."""
    likely: dict[str | Measure, int] = {
        name: min(max(10, number.low), number.high) if number.default is None else number.default
        for name, number in numbers.items()
    }
    yield likely
    for name, number in numbers.items():
        yield from ({**likely, name: value} for value in range(number.low, number.high + 1))


def _fault(
    ranges: Mapping[str, Range], scores: tuple[int, int], values: Values, *, has_fallback: bool
) -> tuple[str, str] | None:
    """The first gap or overlap, with the outcome to blame."""
    lowest, highest = scores
    ends = ((*span.ends(values), name) for name, spans in ranges.items() for span in spans)
    clipped = ((max(low, lowest), min(high, highest), name) for low, high, name in ends)
    covered, last = lowest - 1.0, next(iter(ranges))
    for low, high, name in [*sorted(each for each in clipped if each[0] <= each[1]), (highest + 1, math.inf, "")]:
        if low > covered + 1 and not has_fallback:
            gap = _describe(covered + 1, low - 1, scores)
            return name or last, f"a score of {gap} has no outcome; widen a range, or add an outcome for it"
        if low <= covered and name != last:
            shared = _describe(low, min(high, covered), scores)
            remedy = "narrow one of them, or move the one that should win to [special]"
            return name, f"a score of {shared} is both {last!r} and {name!r}; {remedy}"
        covered, last = max(covered, high), name
    return None


def _describe(low: float, high: float, scores: tuple[int, int]) -> str:
    if low == high:
        return f"{low:.0f}"
    if low == scores[0] or high == scores[1]:
        return f"{high:.0f} or less" if low == scores[0] else f"{low:.0f} or more"
    return f"{low:.0f} to {high:.0f}"


def score_bounds(variant: Variant, numbers: Mapping[str, Number]) -> tuple[int, int]:
    def of_leaf(leaf: str | Measure) -> tuple[int, int]:
        if isinstance(leaf, Measure):
            return _measure_bounds(variant, leaf)
        if leaf == SPARE:
            return 0, max(variant.whole.shapes)
        return own if leaf == SCORE else numbers.get(leaf, Number(0, 1, 0))[:2]

    low, high = (int(min(max(end, variant.limit[0]), variant.limit[1])) for end in bounds(variant.score, of_leaf))
    own = low, high
    if variant.compare:
        widest = max(high - low for low, high in map(partial(bounds, of_leaf=of_leaf), variant.compare))
        return -widest, widest
    return own


def _measure_bounds(variant: Variant, measure: Measure) -> tuple[int, int]:
    shapes = variant.shapes_in(measure.group)
    extra = variant.extras.get(measure.group)
    choice = extra.dice if extra else variant.dice if measure.group else variant.whole
    may_be_empty = bool(measure.group) and any(
        not each.fixed and (each is extra or (not extra and set(each.dice.shapes) & set(shapes)))
        for each in variant.extras.values()
    )
    may_be_empty |= measure.group == MAIN and not choice.pools and bool(variant.fixed_extras)
    fewest = 0 if may_be_empty else min(map(len, choice.pools), default=1)
    most = MAX_DICE if variant.rerolls.again else max(map(len, choice.pools), default=MAX_DICE)
    if measure.kind == "different":
        return min(fewest, 1), most if variant.rerolls.explode else min(most, max(shapes))
    if measure.kind in ("count", "width", "sets"):
        return 0, most // 2 if measure.kind == "sets" else most
    low, high = _die_bounds(variant, measure.group)
    if measure.kind == "height":
        return min(low, 0), max(high, *shapes)
    added = [fewest, most]
    if measure.kind != "total":
        added = [min(count, measure.size) for count in added] if isinstance(measure.size, int) else [0, most]
    return min(low * count for count in added), max(high * count for count in added)


def _die_bounds(variant: Variant, group: str) -> tuple[int, int]:
    """The least and the most that one die of the group is worth."""
    rerolls = variant.rerolls
    worths = [
        worth_of(variant, sides, value, each)
        for each in ([group] if group else [MAIN, *variant.extras])
        for sides in variant.shapes_in(each)
        for value in range(1 - sides * bool(rerolls.subtract), sides * (1 + bool(rerolls.add)) + 1)
    ]
    return min(worths), _UNLIMITED if rerolls.explode else max(worths)
