"""Reads rows straight from the pages of a SQLite file that SQLite itself refuses.

SQLite's own `.recover` is not available from Python. The layout is that of sqlite.org/fileformat2.html.
"""

import struct
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO, TypeAlias

Value: TypeAlias = int | bytes | None
_PAGE = 4096  # SQLite's default, which every journal has; the header that says so may be the damaged part
_TABLE_LEAF = 13
_WAL_HEADER, _FRAME_HEADER = 32, 24
_MAX_LOCAL, _MIN_LOCAL = _PAGE - 35, (_PAGE - 12) * 32 // 255 - 23  # of a row's bytes, on its own page
_MAX_ROW = 10_000_000
_INTEGER_WIDTHS = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}


class _Pages:
    """A database's pages, with the committed ones of its write-ahead log in place of the older versions."""

    def __init__(self, main: BinaryIO | None, wal: BinaryIO | None) -> None:
        self.places: dict[int, tuple[BinaryIO, int]] = {}
        if main:
            starts = range(0, main.seek(0, 2), _PAGE)
            self.places = {number: (main, start) for number, start in enumerate(starts, 1)}
        if wal:
            salt, uncommitted = _read(wal, 16, 8), {}
            for start in range(_WAL_HEADER, wal.seek(0, 2) - _PAGE, _FRAME_HEADER + _PAGE):
                number, commits, frame_salt = struct.unpack(">II8s", _read(wal, start, 16))
                if frame_salt == salt:
                    uncommitted[number] = wal, start + _FRAME_HEADER
                    if commits:
                        self.places.update(uncommitted)
                        uncommitted = {}

    def __getitem__(self, number: int) -> bytes:
        return _read(*self.places[number], _PAGE)


def _read(file: BinaryIO, start: int, size: int) -> bytes:
    """Zeros where the file is too short, or the card has a bad sector."""
    try:
        file.seek(start)
        return file.read(size).ljust(size, b"\0")
    except OSError:
        return bytes(size)


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """Returns the number, and where it ends."""
    value = 0
    for end in range(at + 1, at + 9):
        value = value << 7 | data[end - 1] & 0x7F
        if data[end - 1] < 0x80:
            return value, end
    raise ValueError("a number is too large")


def _payload(pages: _Pages, page: bytes, at: int) -> bytes:
    size, at = _varint(page, at)
    _, at = _varint(page, at)  # the rowid
    if size > _MAX_ROW:
        raise ValueError("a row is too large")
    if size <= _MAX_LOCAL:
        return page[at : at + size]
    local = _MIN_LOCAL + (size - _MIN_LOCAL) % (_PAGE - 4)
    local = local if local <= _MAX_LOCAL else _MIN_LOCAL
    payload, following = bytearray(page[at : at + local]), page[at + local : at + local + 4]
    while len(payload) < size:
        overflow = pages[int.from_bytes(following)]
        following = overflow[:4]
        payload += overflow[4:]
    return bytes(payload[:size])


def _values(payload: bytes) -> Iterator[Value]:
    header_end, at = _varint(payload, 0)
    start = header_end
    while at < header_end:
        kind, at = _varint(payload, at)
        width = (kind - 12) // 2 if kind >= 12 else 8 if kind == 7 else _INTEGER_WIDTHS.get(kind, 0)
        data, start = payload[start : start + width], start + width
        if kind >= 12:
            yield data
        else:  # a float comes out as None, since no column that is salvaged holds one
            yield int.from_bytes(data, signed=True) if kind in _INTEGER_WIDTHS else {8: 0, 9: 1}.get(kind)


def raw_rows(path: Path) -> Iterator[tuple[Value, ...]]:
    """Every row that can be parsed, of any table, with text as bytes. A row may come more than once."""
    with ExitStack() as stack:
        files = (path, Path(f"{path}-wal"))
        pages = _Pages(*(stack.enter_context(each.open("rb", 0)) if each.exists() else None for each in files))
        for page in (pages[number] for number in sorted(pages.places)):
            cells = int.from_bytes(page[3:5]) if page[0] == _TABLE_LEAF else 0
            for pointer in range(8, min(8 + 2 * cells, _PAGE), 2):
                with suppress(LookupError, ValueError):
                    yield tuple(_values(_payload(pages, page, int.from_bytes(page[pointer : pointer + 2]))))
