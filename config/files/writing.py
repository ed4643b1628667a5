"""Changes one file, or several, whole or not at all, wherever the power is cut.

Each new file is first written beside its target, and flushed. For one file, a rename then ends the change. For several,
a list of them is written next, and from that moment the change counts as made: if it is cut short,
`finish_pending_change` completes it from that list.
"""

import json
import os
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeAlias

from config.errors import ConfigError

PENDING_CHANGE = ".pending-change.json"
_RETRIES, _RETRY_SECONDS = 20, 0.1
_lock = threading.RLock()


class Restricted(NamedTuple):
    """Content with its own permissions, such as 0o600 for a secret."""

    data: bytes
    mode: int


# A path is a finished file on the same disk, which is moved into place. None deletes.
Content: TypeAlias = bytes | Restricted | Path | None
Changes: TypeAlias = Mapping[Path, Content]


def write_atomically(path: Path, data: bytes, mode: int = 0o644, *, make_folder: bool = False) -> None:
    path = path.resolve()  # a link stays a link
    part = path.with_name(f".{path.name}.part")
    try:
        if make_folder:
            _make_folder(path.parent)
        _write(part, data, mode)
        _retrying(lambda: part.replace(path))
    except OSError as error:
        with suppress(OSError):
            part.unlink()
        raise _not_saved(path, error) from None
    _flush_folder(path.parent)


def move_into_place(finished: Path, target: Path) -> None:
    """As `write_atomically`, for a file that is already written. Raises OSError."""
    with finished.open("rb+") as file:
        os.fsync(file.fileno())
    _retrying(lambda: finished.replace(target))
    _flush_folder(target.parent)


def write_together(folder: Path, changes: Changes) -> None:
    """Makes the changes in order, and any folders that they need.

    The list is kept in `folder`. Whoever reads these files at start-up calls `finish_pending_change(folder)` first.
    """
    folder = folder.resolve()
    targets = {path if content is None else path.resolve(): content for path, content in changes.items()}
    steps = [(path, content is not None) for path, content in targets.items() if content is not None or path.exists()]
    if not steps:
        return
    with _lock:
        finish_pending_change(folder)
        try:
            for path, content in targets.items():
                _stage(path, content)
            names = [
                (str(each.relative_to(folder) if each.is_relative_to(folder) else each), new) for each, new in steps
            ]
            write_atomically(folder / PENDING_CHANGE, json.dumps(names).encode(), make_folder=True)
            path = steps[0][0]
            _apply(*steps[0])  # if even this is refused, as for an open file on Windows, nothing has changed
        except (OSError, ConfigError) as error:
            for leftover in (folder / PENDING_CHANGE, *map(_staged, targets)):
                with suppress(OSError):
                    leftover.unlink()
            raise _not_saved(path, error) if isinstance(error, OSError) else error from None
        finish_pending_change(folder)


def write_changed(folder: Path, changes: Changes) -> None:
    """As `write_together`, leaving out each file that has that content already."""

    def content(path: Path) -> bytes | None:
        with suppress(OSError):
            return path.read_bytes()
        return None

    write_together(folder, {path: new for path, new in changes.items() if new != content(path)})


def finish_pending_change(folder: Path) -> None:
    """Safe to repeat, and to interrupt."""
    pending = folder / PENDING_CHANGE
    with _lock:
        try:
            steps = [(folder / name, new) for name, new in json.loads(pending.read_bytes())]
        except (OSError, ValueError, TypeError):
            return
        try:
            for step in steps:
                _apply(*step)
            for parent in {path.parent for path, _ in steps}:
                _flush_folder(parent)
            pending.unlink(missing_ok=True)
        except OSError as error:
            place = error.filename2 or error.filename
            raise ConfigError(f"{place}: a change is unfinished ({error.strerror}); mend that, and restart") from None
        _flush_folder(folder)


def _staged(path: Path) -> Path:
    return path.with_name(f".{path.name}.new")


def _stage(path: Path, content: Content) -> None:
    if content is None:
        return
    _make_folder(path.parent)
    if isinstance(content, Path):
        move_into_place(content, _staged(path))
    else:
        _write(_staged(path), *(content if isinstance(content, Restricted) else Restricted(content, 0o644)))
        _flush_folder(path.parent)


def _apply(path: Path, new: bool) -> None:
    with suppress(FileNotFoundError):  # done already
        _retrying(lambda: _staged(path).replace(path) if new else path.unlink())


def _write(path: Path, data: bytes, mode: int) -> None:
    path.unlink(missing_ok=True)  # a leftover would keep its permissions
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _make_folder(folder: Path) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        _flush_folder(folder.parent)


def _flush_folder(folder: Path) -> None:
    """Until then a power cut can undo a rename. Windows cannot open a folder, and does not need to."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _retrying(change: Callable[[], object]) -> None:
    """Windows refuses to replace a file while anything reads it, which is seldom for long."""
    for _ in range(_RETRIES if os.name == "nt" else 0):
        with suppress(PermissionError):
            change()
            return
        time.sleep(_RETRY_SECONDS)
    change()


def _not_saved(path: Path, error: OSError) -> ConfigError:
    return ConfigError(f"{path}: not saved ({error.strerror}); check the disk and the permissions")
