"""Experience, awarded after a game and spent on the sheet."""

from rules.asking import choose, choose_several
from rules.base import announce
from rules.party import spelt_as
from rules.roll_under.sheets import ATTRIBUTES, Growth, Hero, Table, attribute, level, skills
from rules.roll_under.sums import attribute_raise, skill_raise
from rules.scene import names
from rules.steps import Asking, Outcome

_AWARDS = {"Role-play": 1, "Solving a problem": 1, "Moving the plot": 1, "Ending a plot": 2}


def award(table: Table) -> Asking[Outcome]:
    everyone = names(table.characters)
    who = [table.person(key) for key in (yield from choose_several("who", "Experience for", everyone, everyone))]
    points = sum(_AWARDS[reason] for reason in (yield from choose_several("why", "For what?", _AWARDS.keys())))
    for hero in who:
        table.write(Growth, hero, experience=table.read(Growth, hero).experience + points)
    summary = f"{points} experience for {', '.join(hero.short for hero in who) or 'nobody'}"
    return announce("experience", "Experience", f"+{points}", summary, points=points)


def affordable(table: Table, who: Hero) -> dict[str, tuple[str, int, int]]:
    """By the key of each raise: its name, the new rank and the price. A new skill is one that some sheet has."""
    everyones = (name for sheet in table.party.sheets.values() for name in sheet.skills)
    raises: dict[str, tuple[str, int, int]] = {}
    for name in (*skills(table, who), *everyones):
        now = level(table, who, name)
        raises.setdefault(f"skill/{name.casefold()}", (name, now + 1, skill_raise(now)))
    for name in ATTRIBUTES:
        now = attribute(table, who, name)
        raises[f"attribute/{name.casefold()}"] = name, now + 1, attribute_raise(now)
    return {key: step for key, step in raises.items() if step[2] <= table.read(Growth, who).experience}


def spend(table: Table, able: list[Hero]) -> Asking[Outcome]:
    who = yield from table.pick("who", "Who spends?", able)
    growth, raises = table.read(Growth, who), affordable(table, who)
    labels = {key: f"{name} {rank}: {price} XP" for key, (name, rank, price) in raises.items()}
    key = yield from choose("raise", f"{growth.experience} to spend", labels)
    name, rank, price = raises[key]
    new = key.startswith("skill/") and not spelt_as(name, skills(table, who))
    table.write(
        Growth,
        who,
        experience=growth.experience - price,
        raised={**growth.raised, key: rank},
        learnt=(*growth.learnt, *[name] * new),
    )
    return announce(
        "growth", who.short, f"{name} {rank}", f"{who.name} spends {price} on {name} {rank}", who=who.id, price=price
    )
