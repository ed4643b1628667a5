"""Commands on the files that people type."""

import json
from pathlib import Path
from typing import Annotated

import typer

from config.places import COMMENTED_SETTINGS, settings_file, usual_settings
from device.cli.common import Json

commands = typer.Typer()


@commands.command()
def check(
    file: Annotated[Path | None, typer.Argument(help="Without one, the settings in force.")] = None, as_json: Json = False
) -> None:
    """Validate a settings file, and print it as understood."""
    import tomlkit

    from config.settings import load_settings

    understood = load_settings(settings_file(file)).model_dump()
    print(json.dumps(understood) if as_json else tomlkit.dumps(understood).rstrip())


@commands.command()
def settings() -> None:
    """Print the commented settings file, to save and edit."""
    print(f"# Save this as {usual_settings()}, or name it with --config.")
    print(COMMENTED_SETTINGS.read_text(encoding="utf-8"), end="")
