"""Commands on the files that people type."""

import json
from pathlib import Path

from config.places import COMMENTED_SETTINGS, settings_file, usual_settings
from device.cli.common import Commands


def check(file: Path | None, as_json: bool) -> None:
    """Validate a settings file, and print it as understood."""
    import tomlkit

    from config.settings import load_settings

    understood = load_settings(settings_file(file)).model_dump()
    print(json.dumps(understood) if as_json else tomlkit.dumps(understood).rstrip())


def settings() -> None:
    """Print the commented settings file, to save and edit."""
    print(f"# Save this as {usual_settings()}, or name it with --config.")
    print(COMMENTED_SETTINGS.read_text(encoding="utf-8"), end="")


def add_to(commands: Commands) -> None:
    commands.add(check, "--json")(
        "file", nargs="?", type=Path, metavar="FILE", help="without one, the settings in force"
    )
    commands.add(settings)
