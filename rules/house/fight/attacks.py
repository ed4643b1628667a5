"""One use of an attack on a sheet: a blow, an effect that its targets save against, or healing."""

from collections.abc import Sequence
from dataclasses import replace

from rules.asking import assume, choose_several
from rules.fight import conditions
from rules.house import wording
from rules.house.definition import ATTACK, Definition
from rules.house.effects import CRITICAL, EARLIER_ATTACKS, HEALING, Change, Deal
from rules.house.formulas import TARGET
from rules.house.play.chain import Chain
from rules.house.play.context import Context
from rules.house.play.figures import HousePerson
from rules.house.play.report import Blow
from rules.house.play.verdict import Verdict
from rules.house.rolls.named import Aim, Attack, parse_attack, rules_named
from rules.house.rolls.preparing import roll_from, sheet_text
from rules.house.scoring import as_values
from rules.scene import FighterState, asks, names
from rules.steps import Asking, DiceRow, Outcome
from rules.throwing import first_pool

VICTIM = "victim"  # the key of the step that says who is attacked
HIT, MISS = "hit", "miss"
PLAIN_DAMAGE = Deal(theirs=False, halves=2, double_dice=False, exploding=False, plus=None)
_SOMEONE_ELSE = "/else"  # no id has a slash


class AttackAction:
    """`people` are all who could be its targets, and `earlier` counts the actor's attacks so far in this turn."""

    def __init__(self, chain: Chain, actor: HousePerson, name: str, people: Sequence[HousePerson], earlier: int = 0):
        self._chain, self._scene, self._actor, self._name, self._people = chain, chain.scene, actor, name, people
        self._attack: Attack = parse_attack(chain.game, actor.sheet.attacks[name])
        self._given = as_values({**dict.fromkeys(self._attack.words, 1), EARLIER_ATTACKS: earlier})
        self.told: list[Verdict] = []  # the rolls that its outcome tells of
        self.victims: list[HousePerson] = []

    def play(self) -> Asking[Outcome]:
        return {Aim.SAVE: self._against_saves, Aim.HEAL: self._heal}.get(self._attack.aim, self._strike)()

    def _context(self, victim: HousePerson) -> Context:
        return Context(self._actor, victim, self._given, damage=(self._attack.damage, None))

    def _foes(self) -> list[HousePerson]:
        """Those who are still up."""
        figures = self._chain.figures
        return [each for each in self._people if each.foe != self._actor.foe and not figures(each).is_down]

    def _aim(self, likely: Sequence[HousePerson], default: HousePerson, title: str) -> Asking[HousePerson]:
        """UP and DOWN turn through the likely ones, and the rest are one list further."""
        others = [each for each in self._people if each not in likely]
        labels = names(likely) | ({_SOMEONE_ELSE: "Someone else"} if others else {})
        key = yield from assume(VICTIM, title, labels, default.id, sticky=True, **asks(self._actor))
        self._chain.dial = VICTIM if len(labels) > 1 else ""
        if key == _SOMEONE_ELSE:
            key = (yield from self._scene.pick(f"{VICTIM}/else", title, others, **asks(self._actor))).id
        self.victims = [self._scene.person(key)]
        return self.victims[0]

    def _strike(self) -> Asking[Outcome]:
        scene, chain, actor, attack = self._scene, self._chain, self._actor, self._attack
        likely = self._foes() or [each for each in self._people if each is not actor] or [actor]
        last = scene.find(scene.read(FighterState, actor).target)
        victim = yield from self._aim(likely, last if last in likely else scene.default_target(actor, likely), "Target")
        if scene.round:
            scene.write(FighterState, actor, target=victim.id, **({"weapon": self._name} if attack.roll else {}))
        title = f"{actor.short} attacks {victim.short}"
        if attack.aim is Aim.SURE:
            yield from chain.deal(PLAIN_DAMAGE, self._context(victim))
        else:
            rules = chain.game.rolls[ATTACK]
            roll = roll_from(rules, attack.roll)
            self.told.append(
                (yield from chain.roll(rules, roll, self._context(victim), self._name, title, is_first=True))
            )
        blows = self._blows_on(victim)
        self._inflict(victim, lands=bool(blows))
        return self._strike_outcome(title, victim, blows)

    def _blows_on(self, victim: HousePerson) -> list[Blow]:
        return [blow for blow in self._chain.report.blows if blow.victim is victim]

    def _inflict(self, victim: HousePerson, *, lands: bool) -> None:
        if lands and self._attack.inflicts:
            self._chain.report.watch(victim)
            conditions.give(self._scene, victim, self._attack.inflicts)

    def _strike_outcome(self, title: str, victim: HousePerson, blows: Sequence[Blow]) -> Outcome:
        actor, report, verdict = self._actor, self._chain.report, next(iter(self.told), None)
        result = MISS if not blows else CRITICAL if verdict and report.is_critical(actor) else HIT
        shown = sum(map(report.shown_damage, blows))
        damage = f"{shown} damage" if any(blow.rolled for blow in blows) else ""
        how = ", ".join(verdict.details(verdict.target_name)) if verdict else ""
        degree = verdict.result.outcome if verdict and verdict.result.outcome not in (HIT, MISS, CRITICAL) else ""
        verb = {MISS: "misses", HIT: "hits", CRITICAL: "critically hits"}[result]
        detail = ", ".join(filter(None, (degree, how)))
        summary = f"{actor.name} {verb} {victim.name} with {self._name}{f' for {damage}' * bool(damage)}"
        back = sum(map(report.shown_damage, self._blows_on(actor))) if victim is not actor else 0
        headline = ": ".join(filter(None, ("crit" if result == CRITICAL else result, damage)))
        headline = f"hit back: {back} damage" if back and not blows else headline
        faces = tuple(face for blow in blows if blow.rolled for face in blow.rolled.faces(kept=True))
        row = next(iter(verdict.rows()), DiceRow("", (), ())) if verdict else DiceRow("", (), ())
        spare = first_pool(self._attack.damage) if self._attack.damage and not blows else None
        return Outcome(
            kind="attack",
            title=title,
            headline=headline.upper(),
            lines=(
                f"{self._name} {verdict.score_text(verdict.target_name)}" if verdict else self._name,
                *[f"{actor.short} takes {back} damage"] * bool(back and blows),
            ),
            summary=summary + f" ({detail})" * bool(detail) + f", and takes {back} damage" * bool(back),
            record={
                **(verdict.record() if verdict else {}),
                **self._record(result, blows),
                "degree": verdict.result.outcome if verdict else None,
            },
            success=bool(blows),
            good=victim.foe if blows else actor.foe,
            rows=(row._replace(others=row.others + faces),) if row.counted or faces else (),
            dial=self._chain.dial,
            spare=(spare,) if spare else (),
        )

    def _record(self, result: str, blows: Sequence[Blow]) -> dict[str, object]:
        return {
            "who": self._actor.id,
            "victim": self.victims[0].id if self.victims else None,
            "weapon": self._name,
            "outcome": result,
            "success": result != MISS,
            "critical": result == CRITICAL,
            "damage": sum(blow.damage for blow in blows),
        }

    def _against_saves(self) -> Asking[Outcome]:
        scene, chain, actor, attack = self._scene, self._chain, self._actor, self._attack
        foes, rules = self._foes(), rules_named(chain.game, attack.roll)
        assert rules
        labels = names([*foes, *self._people])
        chosen = yield from choose_several("victims", f"{self._name}: at whom?", labels, names(foes), **asks(actor))
        self.victims = [scene.person(key) for key in chosen]
        if attack.damage and chosen:
            yield from chain.throw_amount(actor, attack.damage, f"{actor.short}: {self._name}")
        for victim in self.victims:
            roll = roll_from(rules, sheet_text(victim.sheet.rolls, attack.roll))
            numbers = {**roll.numbers, **({} if attack.target is None else {TARGET: attack.target})}
            roll, label = roll._replace(numbers=numbers, stake=attack.stake), wording.capitalised(attack.roll)
            title = f"{victim.short} v {self._name}"
            self.told.append((yield from chain.roll(rules, roll, self._context(victim).swapped(), label, title)))
            self._inflict(victim, lands=self.told[-1].success is False)
        return self._saves_outcome()

    def _saves_outcome(self) -> Outcome:
        actor, report, parts, results = self._actor, self._chain.report, [], []
        for victim, verdict in zip(self.victims, self.told, strict=True):
            blows = self._blows_on(victim)
            taken = f", {sum(map(report.shown_damage, blows))} damage" * any(blow.rolled for blow in blows)
            parts.append(f"{victim.name} {verdict.result.outcome} ({verdict.score_text()}){taken}")
            results.append({**verdict.record(), "damage": sum(blow.damage for blow in blows)})
        failed = sum(verdict.success is False for verdict in self.told)
        blows = [blow for victim in self.victims for blow in self._blows_on(victim)]
        verb = "fails" if failed else "succeeds"
        lands = bool(failed or any(blow.damage for blow in blows))
        rolled = next((blow.rolled for blow in blows if blow.rolled), None)
        return Outcome(
            kind="attack",
            title=f"{actor.short}: {self._name}",
            headline=f"{self.victims[0].short} {verb}".upper()
            if len(self.told) == 1
            else f"{failed} OF {len(self.told)} FAIL",
            lines=(f"{rolled.total} damage thrown",) if rolled else (),
            summary=f"{actor.name} uses {self._name}: {'; '.join(parts) or 'nobody is caught'}",
            record={**self._record(HIT if lands else MISS, blows), "results": results},
            success=lands,
            good=lands != actor.foe,
        )

    def _heal(self) -> Asking[Outcome]:
        chain, actor, attack = self._chain, self._actor, self._attack
        assert attack.damage
        friends = [each for each in self._people if each.foe == actor.foe] or [actor]
        neediest = max(friends, key=lambda each: _need(chain, each))
        patient = yield from self._aim(friends, neediest, "Patient")
        title = f"{actor.short} heals {patient.short}"
        rolled = yield from chain.throw_amount(actor, attack.damage, title, HEALING)
        for track, part in rolled.by_label.items():
            yield from chain.heal(patient, part, track)
        self._inflict(patient, lands=True)
        amount = f"{max(0, rolled.total)} {_healed_track(chain.game, next(iter(rolled.by_label)))}".strip()
        outcome = Outcome(
            kind="heal",
            title=title,
            headline=f"HEALS {amount}".upper(),
            summary=f"{actor.name} heals {patient.name} by {amount} with {self._name}",
            record={"who": actor.id, "patient": patient.id, "weapon": self._name, "healing": max(0, rolled.total)},
            good=not patient.foe,
            dial=chain.dial,
        )
        return replace(outcome, rows=(DiceRow("", rolled.faces(kept=True), ()),) if rolled.dice else ())


def _healed_track(game: Definition, label: str) -> str:
    """The name of the track that the label names, or else of the first that the game's healing changes."""
    changed = (each.places[0] for each, _ in (game.fight.healing if game.fight else ()) if isinstance(each, Change))
    return next((game.sheet.tracks[key].name for key in (label, *changed) if key in game.sheet.tracks), "")


def _need(chain: Chain, person: HousePerson) -> tuple[int, int]:
    """Whoever is down comes first, and then whoever has lost most, unless that is a secret."""
    figures = chain.figures(person)
    return figures.is_down, 0 if chain.scene.is_secret(person) else figures.lost()
