"""Scripts: things done at a mock tray, one a line. A whole script is checked before any of it is played."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias, TypeVar

from config.files.text import read_text
from device.errors import TrayError
from device.flow.events import Button, StartAction
from device.flow.screens.router import screen_of
from device.mock.dice import MockDie, parse_die
from device.mock.rig import PARTS, Rig
from device.mock.tray_scene import SIDES
from rules.dice import MAX_DICE, RulesError
from rules.fight import arrivals
from rules.fight.rounds import NAMED_FIGHT
from rules.party import suggestion
from vision.errors import VisionError
from vision.pictures import check_file

_LONGEST_LIST = 300
_VIDEOS = {".avi", ".m4v", ".mjpeg", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".webm", ".wmv", ".zip"}
_COMMENT = re.compile(r"""("[^"]*"|'[^']*'(?!\w))|(?:^|\s)#(.*)""")

T = TypeVar("T")
StepFunction: TypeAlias = Callable[[Rig], None]


class UnmetError(Exception):
    """The screen did not say what the script expected."""


@dataclass(frozen=True)
class Line:
    number: int
    place: str
    text: str
    comment: str
    run: StepFunction

    def play(self, rig: Rig) -> None:
        try:
            self.run(rig)
        except (RulesError, TrayError, VisionError) as error:
            raise TrayError(f"{self.place}: {error}") from None
        except UnmetError as error:
            raise UnmetError(f"{self.place}: {error}") from None


def load_script(path: Path) -> list[Line]:
    lines = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        comment = next((match for match in _COMMENT.finditer(line) if not match[1]), None)
        if text := line[: comment.start() if comment else None].strip():
            verb, *rest = text.split(maxsplit=1)
            try:
                run = _parse_step(verb.lower(), _unquoted("".join(rest)), path.parent)
            except (TrayError, VisionError) as error:
                raise TrayError(f"{path}, line {number}: {error}") from None
            lines.append(Line(number, f"{path}, line {number}", text, comment[2].strip() if comment else "", run))
    if not lines:
        raise TrayError(f"{path}: the script has no steps; write one a line, such as 'throw d6=3 d8=5'")
    return lines


def _parse_step(verb: str, rest: str, folder: Path) -> StepFunction:
    bare: dict[str, StepFunction] = {
        "clear": Rig.clear,
        "restart": Rig.restart,
        "bump": lambda rig: rig.film(rig.felt.bump()),
        "push": lambda rig: rig.film(rig.felt.push()),
        "sort": lambda rig: rig.film(rig.felt.sort()),
        "point": lambda rig: rig.film(rig.felt.point()),
        "pick": lambda rig: rig.film(rig.felt.clear(only_cocked=True)),
    }
    with_words: dict[str, Callable[[], StepFunction]] = {
        "throw": lambda: _throw(rest, folder),
        "film": lambda: _bound(Rig.film_video, _file(rest, folder)),
        "fight": lambda: _bound(_fight, rest.replace(",", " ").split()),
        "knock": lambda: _bound(lambda rig, dice: rig.throw(dice, knock=1), _dice(rest)),
        "late": lambda: _late(*_dice_and_side(rest)),
        "tip": lambda: _bound(lambda rig, value: rig.film(rig.felt.turn_over(value)), _value(rest)),
        "flip": lambda: _bound(lambda rig, value: rig.film(rig.felt.turn_over(value, by_hand=True)), _value(rest)),
        "show": lambda: _bound(lambda rig, dice: rig.film(rig.felt.show(dice)), _dice(rest)),
        "place": lambda: _bound(lambda rig, dice: rig.film(rig.felt.place(dice)), _dice(rest)),
        "take": lambda: _bound(lambda rig, dice: rig.film(rig.felt.take(dice)), _dice(rest)),
        "press": lambda: _bound(Rig.press, _button(rest)),
        "hold": lambda: _bound(lambda rig, button: rig.press(button, hold=True), _button(rest)),
        "remote": lambda: _remote(rest),
        "choose": lambda: _bound(_choose, rest),
        "wait": lambda: _bound(Rig.wait, _number(rest, "seconds", 86_400)),
        "hover": lambda: _bound(lambda rig, seconds: rig.film(rig.felt.hover(seconds)), _number(rest, "seconds", 60)),
        "light": lambda: _bound(
            lambda rig, level: rig.film(rig.felt.relight(level)), _number(rest, "times the usual light", 2)
        ),
        "expect": lambda: _bound(_expect, rest),
        "unplug": lambda: _bound(lambda rig, part: rig.plug(part, plugged=False), _one_of(rest, "part", PARTS)),
        "plug": lambda: _bound(lambda rig, part: rig.plug(part, plugged=True), _one_of(rest, "part", PARTS)),
    }
    _one_of(verb, "step", (*with_words, *bare))
    if (verb in bare) == bool(rest):
        raise TrayError(
            f"'{verb}' takes nothing after it; remove {rest!r}" if rest else f"'{verb}' what? Finish the line"
        )
    return bare.get(verb) or with_words[verb]()


def _bound(do: Callable[[Rig, T], None], what: T) -> StepFunction:
    return lambda rig: do(rig, what)


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] in "\"'\u201c" and text[-1] in "\"'\u201d" else text


def _one_of(word: str, kind: str, known: tuple[str, ...]) -> str:
    if word.lower() not in known:
        raise TrayError(f"there is no {kind} {word[:40]!r}; {suggestion(word, known)}")
    return word.lower()


def _button(word: str) -> Button:
    return Button(_one_of(word, "button", tuple(button.value for button in Button)))


def _number(word: str, unit: str, most: int) -> float:
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", word) or float(word) > most:
        raise TrayError(f"{word!r} is not a number of {unit}; use 0 to {most}, such as 0.5")
    return float(word)


def _value(word: str) -> int:
    if not re.fullmatch(r"[0-9]{1,2}", word):
        raise TrayError(f"{word!r} is not a face; write the number that the die ends on, such as 4")
    return int(word)


def _dice(words: str) -> list[MockDie]:
    dice = [parse_die(word) for word in re.sub(r"\s*=\s*", "=", words).replace(",", " ").split()]
    if not 1 <= len(dice) <= MAX_DICE:
        raise TrayError(f"{len(dice)} dice in one throw; use 1 to {MAX_DICE}")
    return dice


def _dice_and_side(words: str) -> tuple[list[MockDie], str | None]:
    dice, *side = re.split(r"\s+from\s+", words, maxsplit=1, flags=re.IGNORECASE)
    return _dice(dice), _one_of(side[0], "side", tuple(SIDES)) if side else None


def _late(dice: list[MockDie], side: str | None) -> StepFunction:
    return lambda rig: rig.film(rig.felt.throw(dice, side=side))


def _throw(what: str, folder: Path) -> StepFunction:
    if re.match(r"d([0-9]+|f)\s*(=|$)", what, re.IGNORECASE) and "." not in what:
        dice, side = _dice_and_side(what)
        return lambda rig: rig.throw(dice, side=side)
    path = _file(what, folder)
    return _bound(Rig.throw_video if path.suffix.lower() in _VIDEOS else Rig.throw_photo, path)


def _file(name: str, folder: Path) -> Path:
    check_file(path := folder / name.replace("\\", "/"))
    return path


def _remote(words: str) -> StepFunction:
    *how, name = words.lower().split()
    hold, button = bool(how) and _one_of(" ".join(how), "way to press", ("press", "hold")) == "hold", _button(name)
    return lambda rig: rig.press(button, hold=hold, remote=True)


def _fight(rig: Rig, sheets: list[str]) -> None:
    state = rig.loop.state
    if not state.play.allows(NAMED_FIGHT):
        raise TrayError("no fight can start now; it needs a game with fights, a party, and no other fight going on")
    rig.loop.post(StartAction(NAMED_FIGHT, answers=arrivals.named(state.game.party, sheets)))
    rig.wait(0)


def _choose(rig: Rig, words: str) -> None:
    """DOWN until the line under the cursor, or else the headline, starts with these words; then OK."""
    for _ in range(_LONGEST_LIST):
        view = screen_of(rig.loop.state).view
        if (view.choices[view.cursor] if view.choices else view.headline).casefold().startswith(words.casefold()):
            return rig.press(Button.OK)
        rig.press(Button.DOWN)
    raise UnmetError(f"there is no {words!r} to choose; the screen says {rig.words!r}")


def _expect(rig: Rig, words: str) -> None:
    """Whole words, in that order, in any case: `margin 1` is not met by `margin 12`."""
    if not re.search(rf"(?<!\w){re.escape(' '.join(words.split()))}(?!\w)", rig.words, re.IGNORECASE):
        raise UnmetError(f"expected {words!r}, but the screen says {rig.words!r}")
