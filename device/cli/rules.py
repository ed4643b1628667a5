"""Commands that only apply the rules."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from config.files.paths import settings_file
from device.cli.common import Commands, emit, number
from device.errors import TrayError
from rules.dice import RulesError, faces_of
from rules.sets import contest, exchange, pools, wounds
from rules.sets.rulings import Rulings

if TYPE_CHECKING:
    from device.cli.house import HouseCommand


def rulings_in(config: Path | None) -> Rulings:
    if (path := settings_file(config)) is None:
        return Rulings()
    from config.settings import load_settings

    rulings: Rulings = load_settings(path).rulings("sets")
    return rulings


def _faces(text: str) -> tuple[int, ...]:
    """For the games in which a die's shape does not matter, and no face is above ten."""
    from rules.dice.faces import parse_faces

    dice = [(face, face.on(face.sides or 10)) for face in parse_faces(text)]
    if bad := next((face for face, die in dice if not die or die.symbol or die.sides > 10 or face.tags), None):
        raise RulesError(f"{str(bad)!r} in {text!r} is not a face; use 1 to 10, or 0 for a d10's ten")
    return tuple(die.value for _, die in dice if die)


def roll(roll: str, faces: list[str], as_json: bool) -> None:
    """Score a roll such as 4d6kh3, and say it back in words. Without FACES, the tray rolls."""
    import random

    from rules.dice.faces import parse_faces
    from rules.dice.notation import parse_dice_roll
    from rules.dice.reading import in_words
    from rules.dice.scoring import roll_with, score_faces

    expression = parse_dice_roll(roll)
    if faces:
        rolled = score_faces(expression, parse_faces(" ".join(faces)))
    else:
        rolled = roll_with(expression, lambda sides: random.choice(faces_of(sides)))
    labelled = {label: total for label, total in rolled.by_label.items() if label}
    record = {
        "total": rolled.total,
        "reading": in_words(expression),
        "expression": str(expression),
        "dice": [die.as_json() for die in rolled.dice],
        "labels": labelled,
    }
    parts = "".join(f"; {label} {total}" for label, total in labelled.items())
    emit(as_json, record, f"{rolled.total} on {record['reading']}. Dice: {rolled.text}{parts}")


def _roll_under(faces: str, target: int, as_json: bool) -> None:
    from rules.roll_under.sums import judge

    if max(dice := _faces(faces)) > 6:
        raise TrayError(f"{faces!r} has a face over 6; roll-under is played with d6s")
    result = judge(target, dice)
    emit(as_json, asdict(result), f"{result.word.capitalize()}, by {result.by}.")


def _house_command(system: str | None, house_options: Mapping[str, Any]) -> "HouseCommand | None":
    """None for the two Python games that these commands serve."""
    modifier, settings, variant, pushed = (house_options[key] for key in ("modifier", "set", "variant", "pushed"))
    if system in (None, "sets", "roll-under"):
        if modifier is not None or settings or variant or pushed:
            raise TrayError("--modifier, --set, --variant and --pushed are for house games; add --system GAME")
        return None
    from device.cli.house import HouseCommand

    numbers = {"target": house_options["target"], "modifier": modifier}
    return HouseCommand(str(system), numbers, settings, variant, pushed)


def resolve(
    first: str, second: str | None, system: str | None, config: Path | None, as_json: bool, **options: Any
) -> None:
    """Judge a throw. In the sets game: the winner and the margin, when both sides keep their best set."""
    if house := _house_command(system, options):
        return house.resolve(first, second, as_json)
    target = options["target"]
    if system == "roll-under":
        if target is None or second is not None:
            raise TrayError("roll-under takes one throw and a target, such as: --target 13 4,4,4")
        return _roll_under(first, target, as_json)
    if second is None or target is not None:
        raise TrayError("the sets game takes two throws and no target, such as: 3,3,3,5 2,2,7,8")
    zero_is_best = rulings_in(config).zero_is_best
    verdict = contest.compare(
        *(contest.best_hand(_faces(faces), zero_is_best=zero_is_best) for faces in (first, second))
    )
    result = f"{verdict.winner.capitalize()} wins, margin {verdict.margin}." if verdict.winner else "Tie."
    emit(as_json, verdict.as_record(), " ".join([result, *contest.explain(verdict)]))


def pool(attribute: int, skill: int, pursuit: bool, positioning: int, as_json: bool) -> None:
    """Which dice a character picks up."""
    dice = pools.character_pool(attribute, skill, pursuit=pursuit, positioning=positioning)
    emit(as_json, {f"d{sides}": count for sides, count in dice.counts.items()}, str(dice))


def odds(
    first: str, second: str | None, system: str | None, config: Path | None, as_json: bool, **options: Any
) -> None:
    """The exact chance of each outcome. In the sets game: of the first pool against the second."""
    if house := _house_command(system, options):
        return house.odds(first, second, as_json)
    if system == "roll-under":
        raise TrayError("odds are for the sets game and house games; roll-under shows its own in play")
    if second is None or options["target"] is not None:
        raise TrayError("the sets game takes two pools and no target, such as: 2d6+3d8 4d8")
    from rules.dice.notation import parse_pool
    from rules.sets import odds as exact

    result = exact.odds(parse_pool(first), parse_pool(second), zero_is_best=rulings_in(config).zero_is_best)
    chances = {name: float(chance) for name, chance in result._asdict().items()}
    emit(as_json, chances, ", ".join(f"{name} {chance:.1%}" for name, chance in chances.items()))


def attack(
    faces: str,
    defence: str,
    against: str | None,
    rating: int,
    strength: int,
    trauma: int,
    config: Path | None,
    as_json: bool,
) -> None:
    """One attack against one defence, which keeps the set that serves it best."""
    how, zero_is_best = exchange.Defence(defence), rulings_in(config).zero_is_best
    if how.rolled != (against is not None):
        raise TrayError(
            f"a {how} is rolled; add --against FACES" if how.rolled else f"{how} has no roll; leave out --against"
        )
    hand, held = contest.best_hand(_faces(faces), zero_is_best=zero_is_best), None
    if against is not None:
        sets = contest.sets_of(dice := _faces(against), zero_is_best=zero_is_best)
        held = contest.Hand(exchange.best_defence(hand, how, sets), len(dice))
    blow = exchange.defend(hand, how, held) if held else exchange.take(hand, how)
    harm = wounds.harm(blow.hit * rating, trauma, strength, sacrifice=how is exchange.Defence.SACRIFICE)
    record = {
        "attack": asdict(hand.kept),
        "defence": held and asdict(held.kept),
        **asdict(blow),
        "damage": blow.hit * rating,
        "wound": harm.wound and str(harm.wound),
        "trauma": harm.trauma,
        "dead": harm.dead,
    }
    hit = f"{'Clean Hit' if blow.clean else 'hit'} of {blow.hit}, damage {record['damage']}, {harm.wound or 'no'} wound"
    result = f"counter of {blow.counter}" if blow.counter else hit if blow.hit else "nobody is hurt"
    answer = f"{how} with {held.kept}" if held else "no defence" if how is exchange.Defence.NONE else how
    emit(as_json, record, f"{hand.kept} against {answer}: {result}. Trauma {harm.trauma}{', dead' * harm.dead}.")


def systems(as_json: bool) -> None:
    """List the games."""
    from config.house.registry import game_summaries

    for name, about in game_summaries().items():
        emit(as_json, {"name": name, "about": about}, f"{name:12} {about}")


def _add_house_options(option: Callable[..., object]) -> None:
    option("--target", type=number(-999, 999), metavar="N", help="for a house game, or roll-under's attribute + skill")
    option("--modifier", type=number(-999, 999), metavar="N", help="for a house game")
    option("--variant", metavar="NAME", help="a house game's other kind of roll, such as disadvantage")
    option("--set", action="append", default=[], metavar="NAME=N", help="one of a house game's own [numbers]")
    option("--pushed", action="store_true", help="the roll is pushed, in a house game that allows it")


def add_to(commands: Commands) -> None:
    faces = "faces, such as 3,3,3,5; a 0 is a d10's ten"
    option = commands.add(roll, "--json")
    option("roll", metavar="ROLL", help="such as 2d20kh1+5, 4d6r1k3, 10d10>=8 or 4dF")
    option("faces", nargs="*", metavar="FACES", help="group by group: its first throw, then each die thrown again")

    option = commands.add(resolve, "--system", "--config", "--json")
    option("first", help=faces)
    option("second", nargs="?", help="the other side's faces, or a house game's extra dice")
    _add_house_options(option)

    option = commands.add(odds, "--system", "--config", "--json")
    option("first", help="a pool, such as 2d6+3d8")
    option("second", nargs="?", help="the other side's pool, or a house game's extra dice")
    _add_house_options(option)

    option = commands.add(attack, "--config", "--json")
    option("faces", help=faces)
    option("--defence", type=str.lower, choices=[each.value for each in exchange.Defence], default="none")
    option("--against", metavar="FACES", help="the defender's throw")
    option("--rating", type=number(0, 100), required=True, metavar="N", help="the weapon's Damage Rating")
    option("--strength", type=number(0, 100), required=True, metavar="N", help="the defender's")
    option("--trauma", type=number(0, 999), default=0, metavar="N", help="the defender's, beforehand")
    commands.add(systems, "--json")

    option = commands.add(pool, "--json")
    option("--attribute", type=int, required=True, metavar="RANK")
    option("--skill", type=int, default=0, metavar="RANK")
    option("--pursuit", action="store_true", help="the task falls under a Pursuit")
    option("--positioning", type=int, default=0, metavar="POINTS", help="held against the target")
