"""Two small games in Python: Summit has no fights, and Brawl adds them."""

from dataclasses import dataclass
from functools import partial

from rules.base import BaseGame
from rules.checks import check_shortcuts
from rules.dice import Pool
from rules.expressions import parse_expression, roll
from rules.offers import Offer, announce, plain_roll
from rules.party import Rank, Sheet
from rules.roster import Control, control
from rules.scene import Note, Person, Scene
from rules.simple import NoRulings, SimpleGame
from rules.steps import Asking, Outcome


@dataclass(frozen=True, kw_only=True)
class Climber(Sheet):
    grit: Rank = 0


@dataclass(frozen=True)
class Fatigue(Note):
    KEY = "fatigue"
    points: int = 0


SummitScene = Scene[Climber, NoRulings]


class Summit(SimpleGame[Climber, NoRulings]):
    name = "summit"
    about = "2d6 + Grit - Fatigue must reach 8"
    sheet_kind, hurts = Climber, Fatigue

    def quick_roll(self, scene: SummitScene) -> Asking[Outcome]:
        return plain_roll()

    def shortcut_offers(self, scene: SummitScene) -> list[Offer]:
        return check_shortcuts(scene, partial(climb, scene))

    def controls(self, scene: SummitScene, person: Person[Climber]) -> list[Control]:
        return [control(scene, person, Fatigue, "points", "Fatigue")]


def climb(scene: SummitScene, who: Person[Climber]) -> Asking[Outcome]:
    dice = yield from scene.throw(who, "climb", Pool(d6=2), title="Climb")
    fatigue = scene.read(Fatigue, who).points
    success = sum(die.value for die in dice) + who.sheet.grit - fatigue >= 8
    scene.write(Fatigue, who, points=fatigue + (not success))
    verb = "climbs" if success else "slips"
    return announce("climb", who.short, verb.upper(), f"{who.name} {verb}", who=who.id, success=success)


class Brawl(Summit, BaseGame[Climber, NoRulings]):
    name = "brawl"

    def rank(self, scene: SummitScene, person: Person[Climber]) -> tuple[int]:
        return (-person.sheet.grit,)

    def turn(self, scene: SummitScene, actor: Person[Climber]) -> Asking[Outcome]:
        target = yield from scene.aim(actor, self.others(scene, actor))
        damage = yield from roll(scene, actor, "damage", parse_expression("1d6"), "Attack")
        scene.write(Fatigue, target, points=scene.read(Fatigue, target).points + damage)
        summary = f"{actor.name} hits {target.name} for {damage}"
        return announce("attack", f"{actor.short} hits", f"-{damage}", summary, victim=target.id)
