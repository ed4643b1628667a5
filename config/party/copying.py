"""A party with its charts, as files to write somewhere else."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit

from config.files.paths import example_party
from config.files.text import read_text
from config.files.toml_file import TomlFile, find_key, normalize_key
from config.files.writing import write_atomically
from config.party import VERSION


def chart_paths(party: TomlFile) -> dict[str, Path]:
    """By the chart's name. Whatever else is under [charts] is left for the party's own check to report."""
    charts = party.get("charts")
    written = charts.items() if isinstance(charts, dict) else ()
    return {
        normalize_key(name): party.path.parent / path.replace("\\", "/")
        for name, path in written
        if isinstance(path, str) and normalize_key(name).isidentifier()
    }


def chart_copies(party: TomlFile, folder: Path) -> dict[Path, bytes]:
    return {folder / f"{name}.csv": read_text(path).encode() for name, path in chart_paths(party).items()}


def with_chart_paths(party: TomlFile, paths: Mapping[str, str]) -> str:
    """The party's text, with these paths under [charts]."""
    if not paths:
        return party.text
    edited: Any = tomlkit.parse(party.text)
    if not isinstance(edited.get(key := find_key(edited, "charts") or "charts"), dict):
        edited[key] = {}
    for name, path in paths.items():
        edited[key][find_key(edited[key], name) or name] = path
    return tomlkit.dumps(edited)


def party_files(party: TomlFile, target: Path) -> dict[Path, bytes]:
    """The party as the file `target`, with its charts beside it."""
    text = with_chart_paths(party, {name: f"{name}.csv" for name in chart_paths(party)})
    return chart_copies(party, target.parent) | {target: text.encode()}


def with_chart(party: TomlFile, name: str, chart: str) -> dict[Path, bytes]:
    """The chart beside the party file, and the party with the chart listed."""
    text = with_chart_paths(party, {name: f"{name}.csv"})
    return {party.path.with_name(f"{name}.csv"): chart.encode(), party.path: text.encode()}


def start_party(game: str, folder: Path) -> str:
    """The text of a party with nobody in it. A game that needs charts gets the example's, copied into `folder`."""
    example, text = example_party(game), tomlkit.dumps({"version": VERSION, "game": game})
    if not example.exists() or not (charts := chart_copies(TomlFile(example), folder)):
        return text
    write_missing(charts)
    text += "\n# These are the example's charts. Put your group's in their place.\n"
    return text + tomlkit.dumps({"charts": {path.stem: path.name for path in charts}})


def write_missing(files: Mapping[Path, bytes]) -> None:
    for path, data in files.items():
        if not path.exists():
            write_atomically(path, data, make_folder=True)
