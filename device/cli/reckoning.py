"""Commands that only apply the rules."""

from dataclasses import asdict
from pathlib import Path

from config.places import settings_file
from device.cli.common import Commands, emit
from rules.dice import parse_faces, parse_pool
from rules.sets import contest, pools
from rules.sets import odds as exact
from rules.sets.rulings import Rulings


def rulings_in(config: Path | None) -> Rulings:
    if (path := settings_file(config)) is None:
        return Rulings()
    from config.settings import load_settings

    return load_settings(path).rules.rulings


def resolve(first: str, second: str, config: Path | None, as_json: bool) -> None:
    """The winner and the margin, when both sides keep their best set."""
    zero_is_best = rulings_in(config).zero_is_best
    verdict = contest.compare(
        *(contest.best_hand(parse_faces(faces), zero_is_best=zero_is_best) for faces in (first, second))
    )
    result = f"{verdict.winner.capitalize()} wins, margin {verdict.margin}." if verdict.winner else "Tie."
    emit(as_json, verdict.as_record(), " ".join([result, *contest.explain(verdict)]))


def pool(attribute: int, skill: int, pursuit: bool, positioning: int, as_json: bool) -> None:
    """Which dice a character picks up."""
    dice = pools.character_pool(attribute, skill, pursuit=pursuit, positioning=positioning)
    emit(as_json, asdict(dice), str(dice))


def odds(first: str, second: str, config: Path | None, as_json: bool) -> None:
    """The first pool's exact chances against the second."""
    result = exact.odds(parse_pool(first), parse_pool(second), zero_is_best=rulings_in(config).zero_is_best)
    chances = {name: float(chance) for name, chance in result._asdict().items()}
    emit(as_json, chances, ", ".join(f"{name} {chance:.1%}" for name, chance in chances.items()))


def add_to(commands: Commands) -> None:
    for command, what in ((resolve, "faces, such as 3,3,3,5; a 0 is a d10's ten"), (odds, "a pool, such as 2d6+3d8")):
        option = commands.add(command, "--config", "--json")
        option("first", help=what)
        option("second")

    option = commands.add(pool, "--json")
    option("--attribute", type=int, required=True, metavar="RANK")
    option("--skill", type=int, default=0, metavar="RANK")
    option("--pursuit", action="store_true", help="the task falls under a Pursuit")
    option("--positioning", type=int, default=0, metavar="POINTS", help="held against the target")
