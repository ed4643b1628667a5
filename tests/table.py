"""A table for the flow alone: no camera, threads or disk, so that a whole evening takes milliseconds."""

import random
import re

from device import resume
from device.facts import fold
from device.flow.events import Announce, Button, NotSaved, Press, Roll, Rolled, Save, Saved
from device.flow.machine import advance
from device.flow.pages import page_of
from device.journal.reading import Stored
from device.oled.drawing import draw
from rules.dice import Die
from rules.sets.game import SetsGame
from rules.sets.rulings import Rulings
from vision.sighting import SeenDie, Throw


def seen(words):
    """`d8=3`; `d8=3?` is in doubt, `d8=3/` cocked, `d8=3|` cut by the frame, and `other` any other die."""
    dice = []
    for index, word in enumerate(words.split()):
        sides, value = map(int, re.findall(r"\d+", word)) if word[0] == "d" else (None, None)
        x, y = 140 + index * 263 % 700, 90 + index * 157 % 360
        dice.append(SeenDie(sides, value, x, y, 52, 0.6 if "?" in word else 0.99, "/" in word, "|" in word))
    return tuple(dice)


class Table:
    def __init__(self, game=None):
        self.game = game or SetsGame(Rulings(), ["Ada", "Brom"])
        self.facts, self.presses, self.disk_works = [], 0, True
        self.loaded_dice = []  # what the tray will roll next
        self._chance, self._journal, self._bookmark = random.Random(0), [], None
        self.restart()

    def restart(self):
        notes, standing = {}, []
        for fact in self._journal:
            notes = fold(notes, fact)
            standing = standing[:-1] if fact.undoes else [*standing, fact]
        self.state = resume.resume(self.game, Stored(notes, len(self._journal), tuple(standing), self._bookmark))
        return self

    def send(self, event):
        self.state, effects = advance(self.state, event)
        for effect in effects:
            match effect:
                case Announce(fact):
                    self.facts.append(fact)
                case Roll(pool):
                    faces = (
                        self.loaded_dice.pop(0) if self.loaded_dice else self._chance.randint(1, n) for n in pool.shapes
                    )
                    self.send(Rolled(tuple(map(Die, pool.shapes, faces))))
                case Save(facts, bookmark) if self.disk_works:
                    self._journal += [fact for fact in facts if fact.number > len(self._journal)]
                    self._bookmark = resume.as_text(bookmark)
                    self.send(Saved(facts[-1].number if facts else 0))
                case Save():
                    self.send(NotSaved("the disk is full"))
        return self

    def throw(self, dice, knocked=""):
        return self.send(Throw(seen(dice), 960, 540, seen(knocked)))

    def press(self, buttons, held=False):
        for button in buttons.split():
            self.presses += 1
            self.send(Press(Button(button), self.state.screen, held))
        return self

    def hold(self, button):
        return self.press(button, held=True)

    def turn_to(self, text):
        """UP or DOWN, whichever is nearer, until the line under the cursor, the headline or the title starts so."""

        def shows(state):
            view = page_of(state).view
            return any(
                line.startswith(text)
                for line in ([view.choices[view.cursor]] if view.choices else [view.headline, view.title])
            )

        ways = {"down": self.state, "up": self.state}
        for count in range(110):
            for way, state in ways.items():
                if shows(state):
                    return self.press(f"{way} " * count)
                ways[way] = advance(state, Press(Button(way), state.screen))[0]
        raise AssertionError(f"no {text!r} on {self.view}")

    def pick(self, *texts):
        for text in texts:
            self.turn_to(text).press("ok")
        return self

    @property
    def view(self):
        return page_of(self.state).view

    @property
    def screen(self):
        """The words that the OLED really has room for."""
        return " ".join(draw(self.view).words)

    @property
    def last(self):
        return self.facts[-1].as_json()

    def recorded(self, pool):
        """The dice of one pool of the last fact, as `3 camera`."""
        return [f"{die['value']} {die['source']}" for die in self.last["pools"][pool]["dice"]]
