"""Experience, awarded after a game and spent on the sheet."""

from collections.abc import Mapping

from rules.asking import assume_number, choose, choose_several
from rules.offers import announce
from rules.party import spelt_as
from rules.roll_under.sheets import (
    ATTRIBUTES,
    Growth,
    Hero,
    RollUnderScene,
    Trait,
    attribute,
    level,
    set_traits,
    skills,
    traits,
)
from rules.roll_under.sums import attribute_raise, skill_raise
from rules.scene import asks, names
from rules.steps import Asking, Outcome

_AWARDS = {"Role-play": 1, "Solving a problem": 1, "Moving the plot": 1, "Ending a plot": 2}


def award(scene: RollUnderScene) -> Asking[Outcome]:
    everyone = names(scene.characters)
    who = [scene.person(key) for key in (yield from choose_several("who", "Experience for", everyone, everyone))]
    points = sum(_AWARDS[reason] for reason in (yield from choose_several("why", "For what?", _AWARDS.keys())))
    for hero in who:
        scene.write(Growth, hero, experience=scene.read(Growth, hero).experience + points)
    summary = f"{points} experience for {', '.join(hero.name for hero in who) or 'nobody'}"
    return announce("experience", "Experience", f"+{points} XP", summary, points=points)


def affordable(scene: RollUnderScene, who: Hero) -> dict[str, tuple[str, int, int]]:
    """By the key of each raise: its name, the new rank and the price. A new skill is one that some sheet has."""
    everyones = (name for each in scene.anyone for name in each.sheet.skills)
    raises: dict[str, tuple[str, int, int]] = {}
    for name in (*skills(scene, who), *everyones):
        now = level(scene, who, name)
        raises.setdefault(f"skill/{name.casefold()}", (name, now + 1, skill_raise(now)))
    for name in ATTRIBUTES:
        now = attribute(scene, who, name)
        raises[f"attribute/{name.casefold()}"] = name, now + 1, attribute_raise(now)
    return {key: step for key, step in raises.items() if step[2] <= scene.read(Growth, who).experience}


def affordable_traits(scene: RollUnderScene, who: Hero) -> dict[str, tuple[str, int]]:
    """By key: the name and price of each ability to buy and each disability to buy off.

    An ability is one that some sheet lists, at the price on the buyer's own sheet if it is there.
    """
    listed: dict[str, tuple[str, Trait]] = {}
    for each in (*scene.anyone, who):
        listed |= {name.casefold(): (name, trait) for name, trait in each.sheet.abilities.items()}
    owned = traits(scene, who, "abilities")
    offers = {f"ability/{key}": (name, trait) for key, (name, trait) in listed.items() if not spelt_as(name, owned)}
    for name in traits(scene, who, "disabilities"):
        offers[f"disability/{name.casefold()}"] = name, who.sheet.disabilities.get(name, Trait(0))
    experience = scene.read(Growth, who).experience
    return {key: (name, abs(trait.price)) for key, (name, trait) in offers.items() if abs(trait.price) <= experience}


def can_spend(scene: RollUnderScene, who: Hero) -> bool:
    return bool(scene.read(Growth, who).experience and (affordable(scene, who) or affordable_traits(scene, who)))


def spend(scene: RollUnderScene, able: list[Hero]) -> Asking[Outcome]:
    who = yield from scene.pick("who", "Who spends?", able)
    raises, offers = affordable(scene, who), affordable_traits(scene, who)
    labels = {key: f"{name} {rank}: {price} XP" for key, (name, rank, price) in raises.items()}
    for key, (name, price) in offers.items():
        labels[key] = f"{name if key.startswith('ability/') else f'Lose {name}'}: {price} XP"
    experience = scene.read(Growth, who).experience
    key = yield from choose("raise", f"{experience} XP to spend", labels, **asks(who))
    bought, price = _raise(scene, who, key, raises) if key in raises else (yield from _buy(scene, who, key, offers))
    scene.write(Growth, who, experience=experience - price)
    headline = labels[key].rpartition(":")[0]
    return announce("growth", who.short, headline, f"{who.name} spends {price} XP on {bought}", who=who.id, price=price)


def _raise(scene: RollUnderScene, who: Hero, key: str, raises: Mapping[str, tuple[str, int, int]]) -> tuple[str, int]:
    (name, rank, price), growth = raises[key], scene.read(Growth, who)
    is_new = key.startswith("skill/") and not spelt_as(name, skills(scene, who))
    learnt = (*growth.learnt, name) if is_new else growth.learnt
    scene.write(Growth, who, raised={**growth.raised, key: rank}, learnt=learnt)
    return f"{name} {rank}", price


def _buy(scene: RollUnderScene, who: Hero, key: str, offers: Mapping[str, tuple[str, int]]) -> Asking[tuple[str, int]]:
    name, price = offers[key]
    price = yield from assume_number(f"price/{key}", "Price", 0, scene.read(Growth, who).experience, price)
    if key.startswith("ability/"):
        set_traits(scene, who, "abilities", [*traits(scene, who, "abilities"), name])
        return name, price
    set_traits(scene, who, "disabilities", [each for each in traits(scene, who, "disabilities") if each != name])
    return f"buying off {name}", price
