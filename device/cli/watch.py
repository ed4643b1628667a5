"""The command that runs the tray's throw detection on a file."""

from pathlib import Path

from device.cli.common import Commands, emit, number
from device.cli.vision import as_text, taught_reader
from vision.sighting import Delay, Revision, Sighting, Throw, Unaccounted


def watch(video: Path, die_px: float | None, data: Path | None, as_json: bool, changes: bool = False) -> None:
    """Run the tray's throw detection over a video, or over a clip that "That was wrong" saved."""
    from vision.tracking.clip import Clip, is_clip
    from vision.video import video_frames
    from vision.watcher import Watcher

    reader = taught_reader(data)
    watcher = Watcher(reader, die_px)
    if is_clip(video):
        clip = Clip(video)
        reader.lessons = reader.lessons if data else clip.lessons(reader)
        watcher = Watcher(reader, die_px or clip.die_px, clip.floor, clip.sizes)
    for index, frame in enumerate(video_frames(video)):
        for seen in watcher.observe(frame):
            if changes or isinstance(seen, Throw):
                text = f"{frame.time:.2f} s (frame {index}): {_described(seen)}"
                emit(as_json, {"frame": index, **seen.as_json()}, text)


def _described(seen: Sighting) -> str:
    match seen:
        case Throw():
            return as_text(seen.dice) + f", and {seen.escaped} beside the tray" * bool(seen.escaped)
        case Revision():
            parts = {
                f"now {as_text(seen.dice)}": seen.dice,
                f"no {as_text(seen.retracted)}": seen.retracted,
                f"{seen.escaped} beside the tray": seen.escaped,
            }
            return ", and ".join(text for text, holds in parts.items() if holds)
        case Unaccounted():
            return f"not seen thrown: {as_text(seen.dice)}"
        case Delay():
            return f"held back: {seen.reason}" if seen.reason else "nothing held back"


def add_to(commands: Commands) -> None:
    option = commands.add(watch, "--data", "--json")
    option("video", type=Path, metavar="VIDEO")
    option("--changes", action="store_true", help="also print later changes, questions, and what holds a throw back")
    option("--die-px", type=number(16, 5000, float), metavar="N", help="about how many pixels wide a die is")
