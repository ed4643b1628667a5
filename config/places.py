"""Where the tray's files are when nobody says."""

from pathlib import Path

import platformdirs

COMMENTED_SETTINGS = Path(__file__).parent / "settings.toml"


def usual_settings() -> Path:
    return platformdirs.user_config_path("dicetray", appauthor=False) / "settings.toml"


def settings_file(named: Path | None) -> Path | None:
    """None where the defaults apply."""
    return named or (usual_settings() if usual_settings().exists() else None)


def usual_data() -> Path:
    return platformdirs.user_data_path("dicetray", appauthor=False)
