"""Commands that only apply the rules."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from config.places import settings_file
from device.cli.common import Config, Json, emit
from rules.dice import parse_faces, parse_pool
from rules.sets import contest, pools
from rules.sets import odds as exact
from rules.sets.rulings import Rulings

commands = typer.Typer()
Faces = Annotated[str, typer.Argument(help="Faces, such as 3,3,3,5. A 0 is a d10's ten.")]
Dice = Annotated[str, typer.Argument(help="A pool, such as 2d6+3d8.")]


def rulings_in(config: Path | None) -> Rulings:
    if (path := settings_file(config)) is None:
        return Rulings()
    from config.settings import load_settings

    return load_settings(path).rules.rulings


@commands.command()
def resolve(first: Faces, second: Faces, config: Config = None, as_json: Json = False) -> None:
    """The winner and the margin, when both sides keep their best set."""
    zero_is_best = rulings_in(config).zero_is_best
    verdict = contest.compare(*(contest.best_hand(parse_faces(faces), zero_is_best=zero_is_best) for faces in (first, second)))
    result = f"{verdict.winner.capitalize()} wins, margin {verdict.margin}." if verdict.winner else "Tie."
    emit(as_json, verdict.as_record(), " ".join([result, *contest.explain(verdict)]))


@commands.command()
def pool(
    attribute: Annotated[int, typer.Option(help="Rank in the Attribute.")],
    skill: Annotated[int, typer.Option(help="Rank in the Skill.")] = 0,
    pursuit: Annotated[bool, typer.Option("--pursuit", help="The task falls under a Pursuit.")] = False,
    positioning: Annotated[int, typer.Option(help="Points held against the target.")] = 0,
    as_json: Json = False,
) -> None:
    """Which dice a character picks up."""
    dice = pools.character_pool(attribute, skill, pursuit=pursuit, positioning=positioning)
    emit(as_json, asdict(dice), str(dice))


@commands.command()
def odds(first: Dice, second: Dice, config: Config = None, as_json: Json = False) -> None:
    """The first pool's exact chances against the second."""
    result = exact.odds(parse_pool(first), parse_pool(second), zero_is_best=rulings_in(config).zero_is_best)
    chances = {name: float(chance) for name, chance in result._asdict().items()}
    emit(as_json, chances, ", ".join(f"{name} {chance:.1%}" for name, chance in chances.items()))
