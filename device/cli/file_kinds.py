"""Tells the kinds of TOML file apart by their keys, without loading what reads them."""

from difflib import get_close_matches

from config.files.toml_file import TomlFile, normalize_key

_PARTY_KEYS = ("game", "character", "characters", "npc", "npcs", "charts")


def is_house_game(file: TomlFile) -> bool:
    return file.get("dice") is not None or file.get("score") is not None


def is_party(file: TomlFile) -> bool:
    """False for a settings file. Misspelt keys count too."""
    keys = list(map(normalize_key, file.data))
    if any(key in _PARTY_KEYS for key in keys):
        return True
    from config.settings import Settings

    known = (*_PARTY_KEYS, *Settings.model_fields)
    return any(near in _PARTY_KEYS for key in keys for near in get_close_matches(key, known, 1))
