"""An attack, its defence, and any chain of counters."""

from dataclasses import asdict, dataclass, replace

from rules.asking import assume, choose
from rules.dice import Pool, percent
from rules.party import spelt_as
from rules.scene import FighterState, asks
from rules.sets.contest import Hand, Set, compare, explain
from rules.sets.exchange import Blow, Defence, best_defence, defend, take
from rules.sets.named import PreparedRoll, assume_pursuit, pool_for, pool_of, throw_attempt
from rules.sets.notes import ARMS, LEGS, Fighter, Hurts, SetsScene, Stance
from rules.sets.odds import odds_against, set_odds
from rules.sets.positioning import bonus_text, points
from rules.sets.sheets import Skill
from rules.sets.tasks import keep, sets_in
from rules.sets.wounding import count_hits, land_hit, miss, with_opening
from rules.steps import Asking, OddsRequest, Outcome

_LABELS = {Defence.PARRY: "Parry", Defence.DODGE: "Dodge", Defence.SACRIFICE: "Sacrifice", Defence.NONE: "No defence"}


@dataclass(frozen=True)
class Strike:
    """An attack or a counter that its target has yet to answer."""

    striker: Fighter
    weapon: str
    target: Fighter
    hand: Hand
    counter: int = 0  # the margin, if it is a counter
    depth: int = 0  # in the chain
    beaten: Set | None = None  # the set that it parried, if it is a counter

    @property
    def key(self) -> str:
        return f"defence/{self.depth}/{self.target.id}"

    @property
    def counter_title(self) -> str:
        return f"{self.striker.short} counters {self.target.short}"

    @property
    def dial(self) -> str:
        """The key of the step that UP and DOWN change while the defence's dice are awaited."""
        return f"{self.key}.switch" if self.counter else f"{self.key}.how"


def in_a_fight(scene: SetsScene, skill: Skill) -> Skill:
    return skill if scene.rulings.pursuits_in_fights else replace(skill, pursuit="")


def versus(scene: SetsScene, who: Fighter, verb: str, other: Fighter) -> str:
    return f"{verb} {other.short}{bonus_text(scene, who, other)}"


def _with_last_pursuit(scene: SetsScene, who: Fighter, name: str, skill: Skill) -> Skill:
    pursuit = scene.read(Stance, who).pursuits.get(name, skill.pursuit)
    return in_a_fight(scene, replace(skill, pursuit=spelt_as(pursuit, who.sheet.pursuits) or ""))


def prepare_roll(
    scene: SetsScene, key: str, who: Fighter, name: str, skill: Skill, against: Fighter
) -> Asking[PreparedRoll]:
    """The pool for the weapon or defence `name`. A Pursuit that is claimed for it holds for the fight."""
    skill, allowed = _with_last_pursuit(scene, who, name, skill), scene.rulings.pursuits_in_fights
    if allowed:
        pursuit = yield from assume_pursuit(f"{key}.{name}.pursuit", who.short, who, skill.pursuit)
        if pursuit != skill.pursuit:
            scene.write(Stance, who, pursuits={**scene.read(Stance, who).pursuits, name: pursuit})
            skill = replace(skill, pursuit=pursuit)
    pool = yield from pool_for(scene, key, who, skill, points(scene, who, against))
    return PreparedRoll(who, name, skill, pool, allowed)


def attack(scene: SetsScene, title: str, actor: Fighter, weapon: str, target: Fighter) -> Asking[Outcome]:
    attempt = yield from prepare_roll(scene, "attack", actor, weapon, actor.sheet.skill_with(weapon), target)
    lines = (versus(scene, actor, "attacks", target), ", ".join(filter(None, (weapon, attempt.skill.pursuit))))
    chances = _attack_odds(scene, attempt, target)
    roll, thrown = yield from throw_attempt(
        scene, "attack", attempt, title=title, lines=lines, odds=chances, dial="target"
    )
    hand = yield from keep(roll, scene.rulings)

    strike, why, chain = Strike(actor, weapon, target, hand), [], []
    while True:
        defence = yield from _choose_defence(scene, strike)
        answer = (yield from _roll_defence(scene, title, strike, defence)) if defence.rolled else None
        blow = defend(strike.hand, defence, answer.hand) if answer else take(strike.hand, defence, strike.counter)
        why += [*(explain(compare(strike.hand, answer.hand)) if answer else ()), _reason(defence, blow)]
        chain.append(
            {
                "who": strike.target.id,
                "defence": defence.value,
                "set": answer and asdict(answer.hand.kept),
                **asdict(blow),
            }
        )
        if not (answer and blow.counter):
            break
        strike = replace(answer, counter=blow.counter)

    striker, struck = strike.striker, strike.target
    if blow.hit:
        on_limb = defence is Defence.SACRIFICE
        outcome = yield from land_hit(
            scene, striker, strike.weapon, struck, blow.hit, on_limb=on_limb, clean=blow.clean
        )
        outcome = replace(outcome, success=struck is target)
    else:
        stopped = "dodged" if defence is Defence.DODGE else "parried"
        headline = f"{struck.short} {stopped}".upper()
        outcome = miss(f"{actor.short} attacks {target.short}", headline, f"{struck.name} {stopped}")
    if strike.counter:
        outcome = replace(outcome, title=strike.counter_title)
    counters = f", {strike.depth} counter{'s' * (strike.depth > 1)}" if strike.depth else ""
    opening = f"{actor.name} attacks {target.name}{counters}"
    return with_opening(
        outcome,
        opening,
        tuple(why),
        target=target.id,
        weapon=weapon,
        pursuit=thrown.skill.pursuit or None,
        attack=asdict(hand.kept),
        clean=blow.clean,
        chain=chain,
    )


def _defences(scene: SetsScene, who: Fighter) -> tuple[list[Defence], Defence]:
    """The defences that their limbs allow, and the default among them."""
    limbs = set(scene.read(Hurts, who).limbs)
    needs = {Defence.PARRY: limbs & set(ARMS), Defence.DODGE: limbs & set(LEGS), Defence.SACRIFICE: limbs}
    able = [defence for defence in Defence if needs.get(defence, True)]
    default = scene.read(FighterState, who).defence or (Defence.PARRY if _melee_weapons(who)[1:] else Defence.DODGE)
    return able, Defence(default) if default in able else able[0]


def _choose_defence(scene: SetsScene, strike: Strike) -> Asking[Defence]:
    who = strike.target
    able, default = _defences(scene, who)
    if not strike.counter:
        labels = {defence.value: _LABELS[defence] for defence in able}
        choice = Defence(
            (yield from assume(f"{strike.key}.how", "Defence", labels, default.value, **asks(who), inline=True))
        )
        if choice.rolled:  # a Sacrifice or no defence is not remembered as the default
            scene.write(FighterState, who, defence=choice.value)
        return choice
    margin, whole = strike.counter, strike.hand.kept.size
    stakes = {
        Defence.PARRY: f"Parry, risk {count_hits(whole)}",
        Defence.DODGE: f"Dodge, risk {count_hits(2 * whole)}",
        Defence.SACRIFICE: f"Take {margin} on a limb",
        Defence.NONE: f"Take {margin}, no defence",
    }
    lines = (
        f"{strike.striker.short}'s {strike.hand.kept} beat {strike.beaten}",
        f"Take {count_hits(margin)} or defend",
    )
    labels = {defence.value: stakes[defence] for defence in able}
    choice = Defence(
        (yield from choose(f"{strike.key}.how", strike.counter_title, labels, lines=lines, start=default, **asks(who)))
    )
    if not choice.rolled:
        return choice
    # UP and DOWN can still switch before the throw. The footer names a dial by its title, so it needs a short one.
    labels = {defence.value: _LABELS[defence] for defence in able if defence.rolled}
    return Defence((yield from assume(strike.dial, "Defence", labels, choice.value, **asks(who))))


def _melee_weapons(who: Fighter) -> list[str]:
    return [name for name, weapon in who.sheet.arms.items() if not weapon.ranged] or list(who.sheet.arms)


def _weapon_in_hand(scene: SetsScene, who: Fighter) -> str:
    weapons, last = _melee_weapons(who), scene.read(FighterState, who).weapon
    return last if last in weapons else weapons[0]


def _defence_skill(who: Fighter, defence: Defence, weapon: str) -> Skill:
    untrained = who.sheet.skill_with(weapon) if defence is Defence.PARRY else Skill(0, "Edge")
    return who.sheet.skill(defence.value) or untrained


def _roll_defence(scene: SetsScene, title: str, strike: Strike, defence: Defence) -> Asking[Strike]:
    """Return the defender's set as a Strike, in case it turns out to be a counter."""
    who, weapon, label = strike.target, "", _LABELS[defence]
    if defence is Defence.PARRY:
        in_hand = _weapon_in_hand(scene, who)
        weapon = yield from assume(
            f"{strike.key}.weapon", f"{who.short}'s weapon", _melee_weapons(who), in_hand, **asks(who)
        )
    attempt = yield from prepare_roll(
        scene, strike.key, who, label, _defence_skill(who, defence, weapon), strike.striker
    )
    chances = OddsRequest(_defence_odds_line, (attempt.pool, strike.hand.kept, defence, scene.rulings.zero_is_best))
    roll, _ = yield from throw_attempt(
        scene,
        strike.key,
        attempt,
        title=title,
        lines=(versus(scene, who, "parries" if defence is Defence.PARRY else "dodges", strike.striker),),
        odds=None if scene.is_secret(who) else chances,
        dial=strike.dial,
    )
    hand = yield from keep(roll, scene.rulings, best_defence(strike.hand, defence, sets_in(roll.dice, scene.rulings)))
    return Strike(who, weapon, strike.striker, hand, depth=strike.depth + 1, beaten=strike.hand.kept)


def _attack_odds(scene: SetsScene, attempt: PreparedRoll, target: Fighter) -> OddsRequest | None:
    """Against the defence that the tray will propose."""
    _, defence = _defences(scene, target)
    if not defence.rolled or scene.is_secret(attempt.who) or scene.is_secret(target):
        return None
    skill = _defence_skill(target, defence, _weapon_in_hand(scene, target))
    skill = _with_last_pursuit(scene, target, _LABELS[defence], skill)
    pool = pool_of(scene, target, skill, points(scene, target, attempt.who))
    return OddsRequest(_attack_odds_line, (attempt.pool, pool, defence, scene.rulings.zero_is_best))


def _attack_odds_line(attack: Pool, against: Pool, defence: Defence, zero_is_best: bool) -> str:
    return f"{percent(set_odds(attack, against, zero_is_best=zero_is_best).win)} to beat a {_LABELS[defence]}"


def _defence_odds_line(pool: Pool, incoming: Set, defence: Defence, zero_is_best: bool) -> str:
    chances = odds_against(pool, incoming, zero_is_best=zero_is_best)
    counter = f", {percent(chances.win)} to counter" if defence is Defence.PARRY else ""
    return f"{percent(1 - chances.lose)} safe{counter}"


def _reason(defence: Defence, blow: Blow) -> str:
    if blow.counter:
        return f"A Parry that wins by {blow.counter} is a counter."
    if not blow.hit:
        return "Only a positive margin for the attacker hits."
    if blow.clean:
        return (
            f"{'The margin is the whole set' if defence.rolled else 'No defence'}: a Clean Hit, doubled to {blow.hit}."
        )
    return {
        Defence.PARRY: f"A failed Parry takes the whole set, {blow.hit}.",
        Defence.DODGE: f"A failed Dodge takes the margin, {blow.hit}.",
        Defence.SACRIFICE: f"The limb takes {blow.hit}, at worst Maiming.",
        Defence.NONE: f"The counter lands for its margin, {blow.hit}.",
    }[defence]
