"""Saves against spells and poisons, and the later rolls that wear them down. Each runs its own course."""

from dataclasses import replace

from rules.asking import assume_number, choose, number
from rules.event_chart.attack import rating_dice, roll_rating
from rules.event_chart.sheets import EventChartScene, Fighter, Hurts, Poison, set_poisons, set_spells
from rules.offers import announce
from rules.steps import Asking, Outcome
from rules.totals import Attempt


def _resist(scene: EventChartScene, kind: str, who: Fighter, name: str, strength: int) -> Asking[Outcome]:
    """Roll the rating called `name` against a spell or a poison. The record's `left` is what remains of it."""
    rating = who.sheet.ratings(scene.party.charts["modifiers"])[name]
    attempt = Attempt.to_reach("save", rating_dice(scene, rating), strength)
    odds = attempt.odds("Shakes it off", secret=scene.is_secret(who))
    line = name + scene.unless_secret(who, f" v {strength}")
    rolled = yield from roll_rating(scene, who, "save", rating, "Save", line, odds=odds, alone=True)
    left = max(0, strength - rolled)
    rest = scene.unless_secret(who, f"{left} is left", "some is left") if left else "none is left"
    headline = scene.unless_secret(who, f"{left} LEFT", "HOLDS") if left else "SHAKEN OFF"
    summary = f"{who.name} rolls {rolled} against the {kind}: {rest}"
    record = {"who": who.id, "left": left, "success": not left, "attempts": [attempt.record(not left)]}
    return announce(kind, who.short, headline, summary, **record)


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
    set_spells(scene, who, [*scene.read(Hurts, who).spells, outcome.record["left"]])
    summary = f"{caster.name} casts {power}; {outcome.summary}"
    record = {**outcome.record, "caster": caster.id, "power": power}
    return replace(outcome, title=f"{caster.short} casts {power}", summary=summary, record=record)


def react(scene: EventChartScene, bespelled: list[Fighter]) -> Asking[Outcome]:
    who = yield from scene.pick("who", "Who reacts?", bespelled)
    spells = scene.read(Hurts, who).spells
    labels = {str(i): f"Spell {i + 1}" + scene.unless_secret(who, f": {left} left") for i, left in enumerate(spells)}
    index = int((yield from choose("which", "Which spell?", labels)))
    outcome = yield from _resist(scene, "spell", who, "Reaction", spells[index])
    spells[index] = outcome.record["left"]
    set_spells(scene, who, spells)
    return outcome


def poison(scene: EventChartScene) -> Asking[Outcome]:
    who = yield from scene.pick("who", "Who is poisoned?", scene.present)
    name = yield from choose("kind", "Poison", ("Ingested poison", "Neurotoxin"))
    strength = yield from number("strength", "Its strength", 1, 9999, 50)
    level = yield from number("level", "Its level", 0, 20, 1, lines=("Each gives a further save",))
    poisons = [*scene.read(Hurts, who).poisons, Poison(strength, level + 1, name)]
    return (yield from _save_against_poison(scene, who, poisons, len(poisons) - 1))


def save_again(scene: EventChartScene, poisoned: list[Fighter]) -> Asking[Outcome]:
    who = yield from scene.pick("again", "Who saves?", poisoned)
    poisons = scene.read(Hurts, who).poisons
    labels = {
        str(index): f"{index + 1}: {each.save}" + scene.unless_secret(who, f" {each.left}")
        for index, each in enumerate(poisons)
        if each.saves
    }
    index = int((yield from choose("which", "Which poison?", labels)))
    return (yield from _save_against_poison(scene, who, poisons, index))


def _save_against_poison(scene: EventChartScene, who: Fighter, poisons: list[Poison], index: int) -> Asking[Outcome]:
    before = poisons[index]
    outcome = yield from _resist(scene, "poison", who, before.save, before.left)
    poisons[index] = Poison(outcome.record["left"], before.saves - 1, before.save)
    set_poisons(scene, who, poisons)
    return outcome


def any_rating(scene: EventChartScene) -> Asking[Outcome]:
    who = yield from scene.pick("who", "Who rolls?", scene.anyone)
    rating = yield from number("rating", "Rating", 1, 9999, 50)
    total = yield from roll_rating(scene, who, "roll", rating, "Roll", "Any rating", alone=True)
    summary = f"{who.name} rolls {total} on rating {rating}"
    return announce("roll", who.short, str(total), summary, who=who.id, total=total)
