"""Saves against spells and poisons, and the later rolls that wear them down. Each runs its own course."""

from collections.abc import Iterable
from dataclasses import replace

from rules.asking import assume_number, choose, number
from rules.event_chart.attack import rating_dice, roll_rating
from rules.event_chart.sheets import Affliction, EventChartScene, Fighter, afflictions, next_number, set_affliction
from rules.offers import announce
from rules.scene import asks
from rules.steps import Asking, Outcome
from rules.totals import Attempt


def _resist(scene: EventChartScene, kind: str, who: Fighter, name: str, strength: int) -> Asking[Outcome]:
    """Roll the rating called `name` against a spell or a poison. The record's `left` is what remains of it."""
    rating = who.sheet.ratings(scene.party.charts["modifiers"])[name]
    attempt = Attempt.to_reach("save", rating_dice(scene, rating), strength)
    odds = attempt.odds("shake it off", secret=scene.is_secret(who))
    line = name + scene.unless_secret(who, f": needs {strength}")
    rolled = yield from roll_rating(scene, who, "save", rating, "Save", line, odds=odds, alone=True)
    left = max(0, strength - rolled)
    rest = scene.unless_secret(who, f"{left} is left", "some is left") if left else "none is left"
    headline = scene.unless_secret(who, f"{kind}: {left} left".upper(), "HOLDS") if left else "SHAKEN OFF"
    summary = f"{who.name} rolls {rolled} against the {kind}: {rest}"
    record = {"who": who.id, "left": left, "success": not left, "attempts": [attempt.record(not left)]}
    return announce(kind, f"{who.short} resists a {kind}", headline, summary, **record)


def spell(scene: EventChartScene) -> Asking[Outcome]:
    casters = sorted(scene.anyone, key=lambda who: not who.sheet.spellpower)
    caster = yield from scene.pick("caster", "Who casts?", casters)
    who = yield from scene.pick("who", "On whom?", scene.present)
    rating = caster.sheet.spellpower
    if not rating:
        rating = yield from number("power", "Spellpower", 1, 9999, 50)
    elif not scene.is_secret(caster):
        rating = yield from assume_number("power", "Spellpower", 1, 9999, rating)
    line = f"Spellpower at {who.short}"
    power = max(0, (yield from roll_rating(scene, caster, "cast", rating, "Spell", line, alone=True)))
    outcome = yield from _resist(scene, "spell", who, "Resistance", power)
    set_affliction(scene, who, "spells", Affliction(next_number(scene, who, "spells"), outcome.record["left"]))
    summary = f"{caster.name} casts {power}; {outcome.summary}"
    record = {**outcome.record, "caster": caster.id, "power": power}
    return replace(outcome, title=f"{caster.short} casts on {who.short}", summary=summary, record=record)


def react(scene: EventChartScene, bespelled: list[Fighter]) -> Asking[Outcome]:
    who = yield from scene.pick("who", "Who reacts?", bespelled)
    spell = yield from _choose(scene, who, "Spell", afflictions(scene, who, "spells").values())
    outcome = yield from _resist(scene, "spell", who, "Reaction", spell.left)
    set_affliction(scene, who, "spells", spell._replace(left=outcome.record["left"]))
    return outcome


def poison(scene: EventChartScene) -> Asking[Outcome]:
    who = yield from scene.pick("who", "Who is poisoned?", scene.present)
    name = yield from choose("kind", "Poison", ("Ingested poison", "Neurotoxin"))
    strength = yield from number("strength", "Poison's strength", 1, 9999, 50)
    level = yield from number("level", "Poison's level", 0, 20, 1, lines=("Each gives a further save",))
    dose = Affliction(next_number(scene, who, "poisons"), strength, level + 1, name)
    return (yield from _save_against_poison(scene, who, dose))


def can_save_again(scene: EventChartScene, who: Fighter) -> list[Affliction]:
    return [each for each in afflictions(scene, who, "poisons").values() if each.saves]


def save_again(scene: EventChartScene, poisoned: list[Fighter]) -> Asking[Outcome]:
    who = yield from scene.pick("again", "Who saves?", poisoned)
    dose = yield from _choose(scene, who, "Poison", can_save_again(scene, who))
    return (yield from _save_against_poison(scene, who, dose))


def _choose(scene: EventChartScene, who: Fighter, label: str, among: Iterable[Affliction]) -> Asking[Affliction]:
    by_id = {f"number/{each.number}": each for each in among}
    labels = {
        key: f"{label} {each.number}" + scene.unless_secret(who, f": {each.left} left") for key, each in by_id.items()
    }
    return by_id[(yield from choose("which", f"Which {label.lower()}?", labels, **asks(who)))]


def _save_against_poison(scene: EventChartScene, who: Fighter, dose: Affliction) -> Asking[Outcome]:
    outcome = yield from _resist(scene, "poison", who, dose.save, dose.left)
    set_affliction(scene, who, "poisons", dose._replace(left=outcome.record["left"], saves=dose.saves - 1))
    return outcome


def any_rating(scene: EventChartScene) -> Asking[Outcome]:
    who = yield from scene.pick("who", "Who rolls?", scene.anyone)
    rating = yield from number("rating", "Rating", 1, 9999, 50)
    total = yield from roll_rating(scene, who, "roll", rating, "Roll", "Any rating", alone=True)
    summary = f"{who.name} rolls {total} on rating {rating}"
    return announce("roll", who.short, str(total), summary, who=who.id, total=total)
