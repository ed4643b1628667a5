"""Opposed tests by name: between any two, or in fewer presses between two characters."""

from dataclasses import replace
from itertools import combinations

from rules.asking import assume, choose
from rules.dice import Pool
from rules.party import spelt_as
from rules.scene import asks
from rules.sets import named
from rules.sets.named import PreparedRoll
from rules.sets.notes import Fighter, Recent, SetsScene
from rules.sets.positioning import bonus_text, points
from rules.sets.tasks import judge
from rules.steps import Asking, OddsRequest, Outcome

_KEYS = ("first", "second")


def between_any(scene: SetsScene) -> Asking[Outcome]:
    who = yield from scene.pick("who", "Who?", scene.anyone)
    name, skill = yield from named.ask_skill(scene, "first", who)
    rival = yield from scene.pick("rival", "Against whom?", [each for each in scene.anyone if each is not who])
    pool = yield from named.pool_for(scene, "first", who, skill, points(scene, who, rival))
    second = yield from named.prepare(scene, "second", rival, positioning=points(scene, rival, who))
    return (yield from _test(scene, PreparedRoll(who, name, skill, pool), second))


def between_characters(scene: SetsScene, able: list[Fighter]) -> Asking[Outcome]:
    """One list has every pair. Each Skill is assumed, and the dice of another Skill choose that one."""
    pairs = {f"{a.id}/{b.id}": (a, b) for a, b in combinations(able, 2)}
    labels = {key: f"{a.short} v {b.short}" for key, (a, b) in pairs.items()}
    attempts: list[PreparedRoll] = []
    for key, who in zip(_KEYS, pairs[(yield from choose("pair", "Opposed test", labels))], strict=True):
        pools = _known_pools(scene, who)
        likely = [
            *(each.name for each in attempts),
            *(n for by, n in scene.read(Recent).checks if by == who.id),
            *pools,
        ]
        default = next(own for name in likely if (own := spelt_as(name, pools)))
        name = yield from assume(f"{key}.skill", f"{who.short}: Skill", named.talents(who), default, **asks(who))
        attempt = yield from named.prepare(scene, key, who, name)
        # A smaller pool might be only the first handful of this one.
        others = {pool: name for name, pool in reversed(pools.items()) if not _is_within(pool, attempt.pool)}
        attempts.append(attempt._replace(other_skills=others))
    return (yield from _test(scene, *attempts))


def _known_pools(scene: SetsScene, who: Fighter) -> dict[str, Pool]:
    """By name, for each Skill whose Attribute is known, and each Attribute."""
    skills = {name: named.as_last_used(scene, who, name) for name in named.talents(who)}
    return {name: named.pool_of(scene, who, skill) for name, skill in skills.items() if skill.attribute}


def _is_within(part: Pool, whole: Pool) -> bool:
    return all(count <= whole.count(sides) for sides, count in part.counts.items())


def _test(scene: SetsScene, first: PreparedRoll, second: PreparedRoll) -> Asking[Outcome]:
    who, rival, rolls, skills = first.who, second.who, [], []
    secret, pool = scene.is_secret(who) or scene.is_secret(rival), first.pool
    for key, attempt, other in zip(_KEYS, (first, second), (rival, who), strict=True):
        odds = OddsRequest(named.odds_line, (pool, second.pool, scene.rulings.zero_is_best, who.short))
        roll, thrown = yield from named.throw_attempt(
            scene,
            key,
            attempt,
            title=f"{who.short} v {rival.short}",
            lines=(attempt.line + bonus_text(scene, attempt.who, other),),
            odds=None if secret else odds,
            dial=f"{key}.skill" if attempt.other_skills is not None else "",
        )
        pool = thrown.pool
        rolls.append(roll)
        skills.append(thrown.name)
    title = " v ".join(skills)
    outcome = yield from judge("opposed", title, rolls[0], rolls[1], scene.rulings)
    details = {"who": who.id, "skill": skills[0], "rival": rival.id, "rival_skill": skills[1]}
    return replace(outcome, summary=f"{title}: {outcome.summary}", record={**outcome.record, **details})
