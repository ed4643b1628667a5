"""Commands on the journal."""

from pathlib import Path

from config.places import usual_data
from device.cli.common import Commands, emit
from device.errors import TrayError


def history(data: Path | None, as_json: bool) -> None:
    """Print the confirmed facts, oldest first. Works while a tray is running."""
    from device.journal import reading
    from device.journal.schema import USUAL_CAMPAIGN

    if data and not data.is_dir():
        raise TrayError(f"{data}: no such folder; give the --data that the tray ran with")
    with reading.browsing(data or usual_data()) as database:
        for fact, time, undone in reading.history(database, USUAL_CAMPAIGN) if database else ():
            emit(
                as_json,
                {**fact.as_json(), "time": time, "undone": undone},
                f"{fact.number}. {fact.summary}{' [undone]' * undone}",
            )


def add_to(commands: Commands) -> None:
    commands.add(history, "--data", "--json")
