"""Puts a party, or the charts that its game needs, into a campaign's folder."""

from pathlib import Path
from typing import Any

import tomlkit

from config.document import Document
from config.files.paths import example_party
from config.files.text import read_text, write_atomically
from config.files.toml_file import find_key, normalize_key
from config.party import VERSION


def copy_party(source: Path, target: Path) -> None:
    """`source` is a valid party. Its charts are put beside `target`."""
    document = Document(source)
    text, charts = document.text, _copy_charts(document, target.parent)
    if charts != document.get("charts", {}):
        edited = tomlkit.parse(text)
        edited[find_key(edited, "charts") or "charts"].update(charts)
        text = tomlkit.dumps(edited)
    write_atomically(target, text.encode(), make_folder=True)


def start_party(game: str, folder: Path) -> str:
    """The text of a party with nobody in it. A game that needs charts gets the example's, copied into `folder`."""
    example = example_party(game)
    charts = _copy_charts(Document(example), folder) if example.exists() else {}
    text = tomlkit.dumps({"version": VERSION, "game": game})
    if charts:
        text += "\n# These are the example's charts. Put your group's in their place.\n" + tomlkit.dumps(
            {"charts": charts}
        )
    return text


def with_chart(party: Document, name: str, chart: str) -> str:
    """Writes the chart beside the party file, and returns the party's text with the chart listed."""
    write_atomically(party.path.with_name(f"{name}.csv"), chart.encode(), make_folder=True)
    edited: Any = tomlkit.parse(party.text)
    if not isinstance(edited.get(key := find_key(edited, "charts") or "charts"), dict):
        edited[key] = {}
    edited[key][find_key(edited[key], name) or name] = f"{name}.csv"
    return tomlkit.dumps(edited)


def _copy_charts(party: Document, folder: Path) -> dict[str, str]:
    """Returns the copies' file names, by chart. A file that is already there is kept."""
    copies = {}
    for name, written in party.get("charts", {}).items():
        copies[name] = f"{normalize_key(name)}.csv"
        if not (copy := folder / copies[name]).exists():
            write_atomically(copy, read_text(party.path.parent / written.replace("\\", "/")).encode(), make_folder=True)
    return copies
