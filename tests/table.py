"""A table for the flow alone: no camera, threads or disk, so that a whole evening takes milliseconds."""

import random
import re
from functools import cache

from config.document import Document
from config.files.paths import example_party
from config.party import read_party
from device.campaigns import resume
from device.flow.effects import FactCommitted, Roll, Save
from device.flow.events import Button, DiceRolled, NotSaved, OddsComputed, Press, Saved, SheetEdit, StartAction
from device.flow.facts import SECRET, fold
from device.flow.machine import advance
from device.flow.screens.router import screen_of
from device.oled.drawing import draw
from device.storage.journal.queries import Stored
from device.storage.journal.schema import from_body, to_body
from rules.dice import Die, face_values
from rules.dice.faces import parse_die
from rules.fight import arrivals
from rules.fight.rounds import NAMED_FIGHT
from rules.party import Party
from rules.registry import game_named
from rules.steps import OddsRequest
from vision.sighting import SeenDie, Throw


@cache
def _party(name, text):
    return read_party(Document(example_party(name), text), name).party


def game(name="sets", party=None, **rulings):
    """With its example party, or with the one in the text `party`."""
    kind = game_named(name)
    return kind(_party(name, party), kind.rulings_kind(**rulings))


def seen(words):
    """`d8=3`; `d8=3?` is in doubt, `d8=3/` cocked, `d8=3|` cut by the frame, and `other` any other die."""
    dice = []
    for index, word in enumerate(words.split()):
        face = parse_die(re.sub(r"[?/|]|:.*", "", word))[0] if word[0] == "d" else Die(None, None)
        x, y = 140 + index * 263 % 700, 90 + index * 157 % 360
        value, confidence = None if face.symbol else face.value, 0.6 if "?" in word else 0.99
        dice.append(
            SeenDie(face.sides, value, x, y, 52, confidence, "/" in word, "|" in word, symbol=face.symbol or None)
        )
    return tuple(dice)


class Table:
    def __init__(self, game=None):
        self.game = game or game_named("sets")(Party(), game_named("sets").rulings_kind())
        self.facts, self.presses, self.disk_works = [], 0, True
        self.loaded_dice = []  # what the tray will roll next
        self._rng, self._journal, self._resume_point = random.Random(0), [], None
        self.restart()

    def restart(self):
        notes, standing = {}, []
        for fact in self._journal:
            notes = fold(notes, fact)
            standing = standing[:-1] if fact.undoes else [*standing, *[fact] * (fact.kind != SECRET)]
        self.state = resume.resume(
            "main", self.game, Stored(notes, len(self._journal), tuple(standing), self._resume_point)
        )
        return self

    def send(self, event):
        queue = [event]
        while queue:
            self.state, effects = advance(self.state, queue.pop(0))
            queue += filter(None, map(self._carry_out, effects))
        return self

    def _carry_out(self, effect):
        match effect:
            case FactCommitted(fact):
                self.facts.append(fact)
            case OddsRequest(function, arguments):
                return OddsComputed(effect, function(*arguments))
            case Roll(pool):
                loaded = self.loaded_dice
                return DiceRolled(
                    tuple(Die(n, loaded.pop(0) if loaded else self._rng.choice(face_values(n))) for n in pool.shapes)
                )
            case Save(facts=facts, resume_point=point) if self.disk_works:
                self._journal += [from_body(to_body(fact)) for fact in facts if fact.number > len(self._journal)]
                self._resume_point = resume.as_text(point)
                return Saved(facts[-1].number if facts else 0)
            case Save():
                return NotSaved("the disk is full")
        return None

    def throw(self, dice, knocked=""):
        return self.send(Throw(seen(dice), 960, 540, seen(knocked)))

    def roll(self, *throws):
        """Each is the faces of the very dice that the tray asks for, the smaller shapes first."""
        for faces in throws:
            shapes = self.state.progress.next.pool.shapes
            self.throw(" ".join(f"d{sides}={face}" for sides, face in zip(shapes, faces.split(), strict=True)))
        return self

    def press(self, buttons, held=False):
        for button in buttons.split():
            self.presses += 1
            self.send(Press(Button(button), self.state.screen.number, held))
        return self

    def hold(self, button):
        return self.press(button, held=True)

    def turn_to(self, text):
        """UP or DOWN, whichever is nearer, until the line under the cursor, the headline or the title starts so."""

        def shows(state):
            view = screen_of(state).view
            return any(
                line.startswith(text)
                for line in ([view.choices[view.cursor]] if view.choices else [view.headline, view.title])
            )

        ways = {"down": self.state, "up": self.state}
        for count in range(110):
            for way, state in ways.items():
                if shows(state):
                    return self.press(f"{way} " * count)
                ways[way] = advance(state, Press(Button(way), state.screen.number))[0]
        raise AssertionError(f"no {text!r} on {self.view}")

    def pick(self, *texts):
        for text in texts:
            self.turn_to(text).press("ok")
        return self

    def menu(self, *texts):
        return self.hold("ok").pick(*texts)

    def option(self, *texts):
        """From a screen that waits for dice."""
        return (
            self.press("ok") if getattr(screen_of(self.state).ok, "role", "") == "options" else self.menu("Options")
        ).pick(*texts)

    def fight(self, npc, count=1, *, without=(), roller="The GM"):
        """Up to the point where the order is rolled for, or is to be confirmed."""
        self.menu("Start a fight", *(f"[x] {name}" for name in without), "Done", npc)
        return self.pick(str(count), "No more", roller)

    def named_fight(self, words):
        """As the script step `fight` starts one."""
        return self.send(StartAction(NAMED_FIGHT, arrivals.named(self.game.party, words.split())))

    def level(self, person, gauge):
        [card] = [card for card in self.game.roster(self.state.notes) if card.id == person]
        return {each.key: each.level for each in card.gauges}[gauge]

    def set(self, person, **levels):
        for gauge, level in levels.items():
            self.send(SheetEdit(person, gauge, level, self.level(person, gauge)))
        return self

    @property
    def order(self):
        return [card.id for card in self.game.roster(self.state.notes) if not card.state]

    @property
    def acting(self):
        return next((card.id for card in self.game.roster(self.state.notes) if card.acting), None)

    @property
    def view(self):
        return screen_of(self.state).view

    @property
    def screen(self):
        """The words that the OLED really has room for."""
        return " ".join(draw(self.view).words)

    @property
    def last(self):
        return self.facts[-1].as_json()

    def confirm(self, *keys):
        """Presses OK, and gives those keys of the fact."""
        before = len(self.facts)
        assert len(self.press("ok").facts) == before + 1, self.view
        return tuple(self.last[key] for key in keys)

    def recorded(self, pool):
        """The dice of one pool of the last fact, as `3 camera`."""
        return [f"{die['value']} {die['source']}" for die in self.last["pools"][pool]["dice"]]
