"""How well the reader does on a folder of labelled photos."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from config.files.labels import Label, LabelledPhoto
from device.bench.metrics import Metric
from vision.pictures import load_photo
from vision.reader import Reader
from vision.sighting import SeenDie

_REACH = 0.6  # how far off a label, in die widths, a die may be found
_ORDINARY = ("d6 pips", "d6 numerals", "d8", "d10")
_REST_OF_BAG = ("d4", "d12", "d20", "d100")
_GROUPS = {"ordinary": _ORDINARY, "bag": _REST_OF_BAG}
_NO_NUMBER = ("symbols", "cocked")  # anything but a sure face is right for these
_FIGURES = {"right": "right", "sure": "sure", "silent": "missed, or sure and wrong", "cocked": "called cocked"}


def _kind(label: Label) -> str:
    if label.symbol or label.hard == "symbols":
        return "hard"
    if label.value is None:
        return "other"
    return "hard" if label.hard else f"d{label.sides}" if label.sides != 6 else _ORDINARY[not label.pips]


def paired(labels: Sequence[Label], dice: Sequence[SeenDie]) -> list[SeenDie | None]:
    """For each label, its die. The closest pairs are made first."""
    found: list[SeenDie | None] = [None] * len(labels)
    gaps = [
        (math.dist((a.x, a.y), (die.x, die.y)) / a.size, index, die) for index, a in enumerate(labels) for die in dice
    ]
    for gap, index, die in sorted(gaps, key=lambda each: each[0]):
        if gap < _REACH and found[index] is None and die not in found:
            found[index] = die
    return found


def _right(label: Label, die: SeenDie) -> bool:
    if label.symbol:
        return die.symbol == label.symbol
    if label.hard in _NO_NUMBER:
        return not die.sure
    if label.value is None:
        return die.sides in (None, label.sides)
    return die.face == (label.sides, label.value)


def _tally(label: Label, die: SeenDie | None) -> Counter[str]:
    if die is None:
        return Counter(dice=1, silent=1)
    right = _right(label, die)
    return Counter(dice=1, right=right, sure=die.sure, silent=die.sure and not right, cocked=die.cocked)


def score(labels: Iterable[LabelledPhoto], reader: Reader) -> Iterator[Metric]:
    kinds, named, photos = defaultdict[str, Counter[str]](Counter), Counter[str](), Counter[str]()
    for labelled in labels:
        photo = load_photo(labelled.image)
        dice = photo.at_full_size(reader.read(photo.picture))
        found, ordinary = paired(labelled.dice, dice), Counter[str]()
        for label, die in zip(labelled.dice, found, strict=True):
            kind, tally = _kind(label), _tally(label, die)
            for group in (kind, *(name for name, members in _GROUPS.items() if kind in members)):
                kinds[group].update(tally)
            if kind in _ORDINARY:
                ordinary.update(tally)
            if label.symbol:
                named.update(symbols=1, right_symbols=die is not None and die.symbol == label.symbol)
            if label.colour and die:
                named.update(colours=1, right_colours=die.colour == label.colour)
        phantoms = [die for die in dice if die not in found]
        if labelled.cluttered:
            photos.update(cluttered=1, sure_phantoms=sum(die.sure for die in phantoms))
        else:
            photos.update(plain=1, phantoms=len(phantoms))
        if ordinary["dice"] >= 3:
            whole = ordinary["right"] == ordinary["dice"] and not phantoms
            photos.update(throws=1, right=whole, unasked=whole and ordinary["sure"] == ordinary["dice"])
    for kind in ("ordinary", *_ORDINARY, "bag", *_REST_OF_BAG, "hard", "other"):
        if count := kinds[kind]["dice"]:
            for key, words in _FIGURES.items():
                yield Metric(f"{kind} {key}", f"Of {count} {kind} dice: {words}", 100 * kinds[kind][key] / count, "%")
    for key, words in (("symbols", "named faces"), ("colours", "colours")):
        if count := named[key]:
            yield Metric(f"{key} right", f"Of {count} {words}: right", 100 * named[f"right_{key}"] / count, "%")
    if throws := photos["throws"]:
        for key, words in (("right", "all ordinary dice right"), ("unasked", "right with no question")):
            yield Metric(f"throws {key}", f"Of {throws} throws: {words}", 100 * photos[key] / throws, "%")
    if plain := photos["plain"]:
        about = f"Phantom dice in 100 uncluttered photos (of {plain})"
        yield Metric("phantoms", about, 100 * photos["phantoms"] / plain, "")
    if cluttered := photos["cluttered"]:
        about = f"Sure phantom dice in 100 cluttered photos (of {cluttered})"
        yield Metric("sure phantoms", about, 100 * photos["sure_phantoms"] / cluttered, "")
