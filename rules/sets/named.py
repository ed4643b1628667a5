"""Checks by named characters: the tray knows their pools, and so their odds."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple, Unpack

from rules.asking import ThrowDisplay, assume, assume_number, choose
from rules.checks import choose_skill
from rules.dice import MAX_DICE, Die, Pool, percent
from rules.party import spelt_as
from rules.scene import asks
from rules.sets.notes import Fighter, Habits, Hurts, Recent, SetsScene
from rules.sets.odds import odds
from rules.sets.pools import character_pool
from rules.sets.sheets import Skill
from rules.sets.tasks import ThrownPool, ask_difficulty, judge, throw_difficulty
from rules.steps import Asking, Choose, OddsRequest, Option, Outcome

_AVERAGE_DIFFICULTY = 4
_MAX_RECENT = 12


class PreparedRoll(NamedTuple):
    who: Fighter
    name: str  # of the Skill, or of an Attribute used alone
    skill: Skill
    pool: Pool
    pursuits_count: bool = True
    other_skills: Mapping[Pool, str] | None = None  # throwing one of these pools chooses its Skill instead

    @property
    def line(self) -> str:
        return ", ".join(filter(None, dict.fromkeys((self.name, self.skill.attribute, self.skill.pursuit))))


def pool_of(scene: SetsScene, who: Fighter, skill: Skill, positioning: int = 0, extra: int = 0) -> Pool:
    """The pool after Impairments, with `extra` dice added or removed."""
    size = who.sheet.attribute(skill.attribute) + positioning + extra - scene.read(Hurts, who).dice_lost
    return character_pool(max(1, min(size, MAX_DICE)), skill.rank, pursuit=bool(skill.pursuit))


def pool_for(scene: SetsScene, key: str, who: Fighter, skill: Skill, positioning: int = 0) -> Asking[Pool]:
    """Like `pool_of`. The GM may add or remove dice for this one roll."""
    extra = yield from assume_number(f"{key}.extra", f"{who.short}: +/- dice", -20, 20)
    return pool_of(scene, who, skill, positioning, extra)


def talents(who: Fighter) -> list[str]:
    """Their Skills and then their Attributes, in the sheet's order."""
    return list(dict.fromkeys([*who.sheet.skills, *who.sheet.attributes]))


def as_last_used(scene: SetsScene, who: Fighter, name: str) -> Skill:
    """A Skill or an Attribute, with the Attribute and Pursuit of its last check. The Attribute may be unknown."""
    sheet = who.sheet
    skill = sheet.skills.get(name, Skill(0, name))
    attribute, pursuit = scene.read(Habits, who).skills.get(name, (skill.attribute, skill.pursuit))
    known = spelt_as(attribute, sheet.attributes) or spelt_as(skill.attribute, sheet.attributes)
    return Skill(skill.rank, known or "", spelt_as(pursuit, sheet.pursuits) or "")


def remember(scene: SetsScene, who: Fighter, name: str, skill: Skill) -> None:
    scene.write(Habits, who, skills={**scene.read(Habits, who).skills, name: (skill.attribute, skill.pursuit)})


def assume_pursuit(key: str, title: str, who: Fighter, default: str) -> Asking[str]:
    pursuits = {"": "No Pursuit", **{each: each for each in who.sheet.pursuits}}
    return assume(key, f"{title}: Pursuit", pursuits, spelt_as(default, pursuits) or "")


def ask_skill(scene: SetsScene, key: str, who: Fighter, name: str = "") -> Asking[tuple[str, Skill]]:
    if not name:
        labels = {each: each for each in talents(who)}
        name = yield from choose_skill(f"{key}.skill", labels, len(who.sheet.skills), who)
    skill, place = as_last_used(scene, who, name), f"{key}.{who.id}.{name}"
    attribute = skill.attribute
    if name in who.sheet.skills:
        asked = (f"{place}.attribute", f"{name}: Attribute", who.sheet.attributes.keys())
        attribute = yield from assume(*asked, attribute) if attribute else choose(*asked)
    skill = Skill(skill.rank, attribute, (yield from assume_pursuit(f"{place}.pursuit", name, who, skill.pursuit)))
    remember(scene, who, name, skill)
    return name, skill


def prepare(
    scene: SetsScene, key: str, who: Fighter, name: str = "", positioning: int = 0, *, pursuits_count: bool = True
) -> Asking[PreparedRoll]:
    name, skill = yield from ask_skill(scene, key, who, name)
    skill = skill if pursuits_count else replace(skill, pursuit="")
    return PreparedRoll(who, name, skill, (yield from pool_for(scene, key, who, skill, positioning)), pursuits_count)


def throw_attempt(
    scene: SetsScene, key: str, attempt: PreparedRoll, **how: Unpack[ThrowDisplay]
) -> Asking[tuple[ThrownPool, PreparedRoll]]:
    """Return the dice, and the roll that they turned out to be. D8s in place of the d10s ask for a Pursuit."""
    who, pool, others = attempt.who, attempt.pool, attempt.other_skills or {}
    as_pursuit = (Pool(d6=pool.d6, d8=pool.d10),) if pool.d10 and who.sheet.pursuits and attempt.pursuits_count else ()
    dice: tuple[Die, ...] = yield from scene.throw(who, key, pool, alternatives=(*as_pursuit, *others), **how)
    thrown = Pool.of(die.sides for die in dice)
    if thrown in others:
        attempt = PreparedRoll(who, others[thrown], as_last_used(scene, who, others[thrown]), thrown)
    elif thrown in as_pursuit:
        pursuit = yield Choose(
            key=f"{key}.as-pursuit",
            title=f"{who.short} threw d8s",
            lines=("As which Pursuit?", "BACK to throw d10s"),
            options=tuple(Option(each, each) for each in who.sheet.pursuits),
            **asks(who),
        )
        attempt = attempt._replace(skill=replace(attempt.skill, pursuit=pursuit), pool=thrown)
    return ThrownPool(key, dice, **asks(who), name=who.name), attempt


def odds_line(first: Pool, second: Pool, zero_is_best: bool, who: str) -> str:
    chance = percent(odds(first, second, zero_is_best=zero_is_best).win)
    return f"{chance} that {who} wins" if who else f"{chance} to beat {second}"


def check_options(scene: SetsScene, attempt: PreparedRoll, difficulty: int) -> ThrowDisplay:
    """What the screen shows while it waits for a throw against a difficulty."""
    against = Pool(d8=difficulty or _AVERAGE_DIFFICULTY)
    chances = OddsRequest(odds_line, (attempt.pool, against, scene.rulings.zero_is_best, ""))
    return {
        "title": "Check",
        "lines": (attempt.line, f"Difficulty {difficulty}" if difficulty else "Then the GM throws d8s"),
        "odds": None if scene.is_secret(attempt.who) else chances,
        "dial": "difficulty",
    }


def against_difficulty(
    scene: SetsScene, attempt: PreparedRoll, default: int = 0, **how: Unpack[ThrowDisplay]
) -> Asking[Outcome]:
    difficulty = yield from ask_difficulty(default)
    shown: ThrowDisplay = {**check_options(scene, attempt, difficulty), **how}
    first, thrown = yield from throw_attempt(scene, "first", attempt, **shown)
    second = yield from throw_difficulty(attempt.name, difficulty)
    outcome = yield from judge("check", attempt.name, first, second, scene.rulings)
    details = {
        "who": attempt.who.id,
        "skill": attempt.name,
        "attribute": attempt.skill.attribute,
        "pursuit": thrown.skill.pursuit or None,
        "difficulty": len(second.dice),
    }
    return replace(outcome, summary=f"{attempt.name}: {outcome.summary}", record={**outcome.record, **details})


def recent_checks(scene: SetsScene) -> list[tuple[Fighter, str]]:
    """The latest checks that the party file still allows, newest first."""
    known = [(scene.person(key), name) for key, name in scene.read(Recent).checks if key in scene.party.sheets]
    return [(who, name) for who, name in known if name in talents(who) and not scene.is_hidden(who)]


def check(scene: SetsScene, who: Fighter | None = None, name: str = "") -> Asking[Outcome]:
    who = who or (yield from scene.pick("who", "Who?", scene.anyone))
    if not name:
        # Each line shows its pool, so the player can throw without an OK.
        skills = {each: as_last_used(scene, who, each) for each in talents(who)}
        labels = {each: f"{each} {pool_of(scene, who, s)}" if s.attribute else each for each, s in skills.items()}
        name = yield from choose_skill("first.skill", labels, len(who.sheet.skills), who)
    attempt = yield from prepare(scene, "first", who, name)
    made = dict.fromkeys([(who.id, attempt.name), *scene.read(Recent).checks])
    scene.write(Recent, checks=tuple(made)[:_MAX_RECENT])
    return (yield from against_difficulty(scene, attempt))
