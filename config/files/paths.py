"""Default locations of the tray's files."""

import os
from pathlib import Path

import platformdirs

COMMENTED_SETTINGS = Path(__file__).parents[1] / "settings.toml"


def default_settings_path() -> Path:
    return Path(
        os.environ.get("DICETRAY_CONFIG")
        or platformdirs.user_config_path("dicetray", appauthor=False) / "settings.toml"
    )


def settings_file(named: Path | None) -> Path | None:
    """None where the defaults apply."""
    return named or (default_settings_path() if default_settings_path().exists() else None)


def default_data_dir() -> Path:
    return Path(os.environ.get("DICETRAY_DATA") or platformdirs.user_data_path("dicetray", appauthor=False))


def example_party(game: str) -> Path:
    return Path(__file__).parents[1] / "examples" / game / "party.toml"
