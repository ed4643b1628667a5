"""One check for the whole party: each character throws, and then the GM throws one difficulty for all."""

from collections.abc import Sequence
from dataclasses import replace

from rules.asking import assume, choose
from rules.checks import GroupResult, assume_group, choose_group_skill, group_outcome
from rules.party import spelt_as
from rules.sets import named
from rules.sets.contest import Hand, Verdict, compare, explain
from rules.sets.notes import Fighter, SetsScene
from rules.sets.sheets import Skill
from rules.sets.tasks import ThrownPool, ask_difficulty, sets_in, throw_difficulty
from rules.steps import Asking, Outcome, kept_key


def group_check(scene: SetsScene, able: Sequence[Fighter]) -> Asking[Outcome]:
    name = yield from choose_group_skill("skill", "Everyone rolls", [n for p in able for n in named.talents(p)])
    attribute = yield from _ask_attribute(scene, able, name)
    people = yield from assume_group(scene, able)
    difficulty = yield from ask_difficulty()
    hands: dict[Fighter, Hand] = {}
    for who in people:
        key = f"group/{who.id}"
        attempt = yield from _prepare(scene, key, who, name, attribute)
        shown = named.check_options(scene, attempt, difficulty)
        shown["title"] = f"Everyone: {len(hands) + 1} of {len(people)}"
        roll, _ = yield from named.throw_attempt(scene, key, attempt, **shown)
        hands[who] = yield from _keep(scene, roll)
    second = yield from throw_difficulty(name, difficulty)
    against = yield from _keep(scene, second)
    verdicts = {who: compare(hand, against) for who, hand in hands.items()}
    why = tuple(f"{who.short}: {' '.join(explain(verdict))}" for who, verdict in verdicts.items())
    results = [_result(who, verdict) for who, verdict in verdicts.items()]
    outcome = group_outcome(name, results, why, attribute=attribute, difficulty=len(second.dice))
    return replace(outcome, title=f"{name} v GM's {against.kept}")


def _ask_attribute(scene: SetsScene, people: Sequence[Fighter], name: str) -> Asking[str]:
    """The GM names one Attribute for all. The first sheet that has the Skill suggests it."""
    skilled = [named.as_last_used(scene, who, own) for who in people if (own := spelt_as(name, who.sheet.skills))]
    if not skilled:
        return name
    attributes = dict.fromkeys(each for who in people for each in who.sheet.attributes).keys()
    asked = (f"attribute/{name}", f"{name}: Attribute", attributes)
    default = next((skill.attribute for skill in skilled if skill.attribute), "")
    return (yield from assume(*asked, default) if default else choose(*asked))


def _prepare(scene: SetsScene, key: str, who: Fighter, name: str, attribute: str) -> Asking[named.PreparedRoll]:
    """Someone without the Skill rolls the Attribute alone. For someone without the Attribute, the GM picks another."""
    own_name = spelt_as(name, named.talents(who))
    last = named.as_last_used(scene, who, own_name) if own_name else Skill(0)
    attribute = spelt_as(attribute, who.sheet.attributes) or (
        yield from choose(f"{key}.attribute", f"{who.short} has no {attribute}", who.sheet.attributes.keys())
    )
    pursuit = yield from named.assume_pursuit(f"{key}.pursuit", who.short, who, last.pursuit)
    skill = Skill(last.rank, attribute, pursuit)
    if own_name and not last.attribute:
        named.remember(scene, who, own_name, skill)
    return named.PreparedRoll(who, name, skill, (yield from named.pool_for(scene, key, who, skill)))


def _keep(scene: SetsScene, roll: ThrownPool) -> Asking[Hand]:
    """A plain choice, not a KeepSet, because the verdict previews the sets of only two sides."""
    sets = {str(each): each for each in sets_in(roll.dice, scene.rulings)}
    kept = yield from assume(kept_key(roll.key), f"{roll.who}'s set", sets.keys(), who=roll.who, whose=roll.whose)
    return Hand(sets[kept], len(roll.dice))


def _result(who: Fighter, verdict: Verdict) -> GroupResult:
    margin = verdict.margin
    mark, words = {
        "first": (f"by {margin}", f"wins by {margin}"),
        "second": (f"by {margin}", f"loses by {margin}"),
        None: ("tie", "ties"),
    }[verdict.winner]
    return GroupResult(who, verdict.winner == "first", mark, words, verdict.as_record())
