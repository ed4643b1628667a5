"""Two evenings that differ only in hidden things look the same to everyone but the GM."""

import json
import random
from contextlib import closing, suppress
from dataclasses import asdict, replace

import pytest

from config.document import Document
from config.files.paths import example_party
from config.house.registry import load_game
from config.party import read_party_for
from device.flow.events import RefusedError, SecretRoll, StartAction, Tap
from device.flow.screens.web_actions import taps_of
from device.history import recap
from device.history.public_fact import public_fact
from device.history.stats_cache import StatsCache
from device.integrations.discord.messages import post_text
from device.storage.journal.writer import Journal
from device.web.serializers import table_view
from rules.dice import SHAPES, Die, face_values
from rules.offers import announce
from rules.plain import plain_action
from rules.privacy import conceal, public_record
from rules.registry import game_named
from rules.steps import Outcome, ThrowPool
from rules.viewer import GM, TABLE, Viewer
from tests.device.flow.players.phone import Phone
from tests.table import Table, game

# For each game: an NPC that the table sees, and how its figures differ between the two evenings.
FIGURES = {
    "sets": ("Thug", {"Edge = 3, Insight = 2 }": "Edge = 3, Insight = 2, Charm = 4 }"}),
    "roll-under": ("Bandit", {"{ Health = 8 }": "{ Health = 9 }", "skills = { Club = 1 }": "skills = { Club = 2 }"}),
    "skirmish": ("Ghoul", {"hp = 10\nspeed = 2": "hp = 13\nspeed = 2"}),
    "event-chart": ("Boar", {"Fortitude = 12\nAgility = 8": "Fortitude = 14\nAgility = 8"}),
    "declaration": ("Raider", {}),  # its figures are the dice that it throws
    "d20": ("Goblin", {"HP = 9 }": "HP = 12 }", "AC = 13 }": "AC = 14 }", "d20+4 damage d6+1": "d20+5 damage d6+1"}),
}
AVOIDED = ("Show NPC figures", "The tray")  # the first ends the secrecy, and the second has nothing of the game


class Evening:
    """`side` is 0 or 1, and picks one of two versions of each hidden thing."""

    def __init__(self, name, side):
        (npc, figures), text = FIGURES[name], example_party(name).read_text()
        for first, second in figures.items():
            assert text.count(first) == 1
            text = text.replace(first, (first, second)[side])
        kind = load_game(name)
        party = read_party_for(kind, Document(example_party(name), text)).party
        shown = next(sheet for sheet in party.npcs if sheet.name == npc)
        name, count = (("Assassin", 1), ("Wyrm of the Deep", 3))[side]
        hidden = replace(shown, id=name[:4].lower(), name=name, short="", count=count, hidden=True)
        self.side, self.table = side, Table(kind(replace(party, npcs=(*party.npcs, hidden)), kind.rulings_kind()))
        self.player, *self.others = (sheet.id for sheet in party.characters)
        self.table.menu("Hide NPC figures", "")
        self.floor = self.table.state.play.undoable
        self.npc = npc

    def move(self, seed):
        rng, table = random.Random(seed), self.table
        table._rng.seed(seed)
        moves = {self.throw: 50 if isinstance(table.state.progress.next, ThrowPool) else 2, self.press: 25}
        moves |= {self.tap: 14, self.roll_privately: 2, self.edit: 3, self.reveal: 2}
        before = table.state, len(table.facts), list(table._journal)
        with suppress(RefusedError):
            rng.choices(list(moves), list(moves.values()))[0](rng)
        new = table.facts[before[1] :]
        if any(fact.kind == "reveal" for fact in new) or table.state.play.undoable[:1] != self.floor:
            table.state, table._journal = before[0], before[2]  # the secrets would be out, so the GM thinks again
            del table.facts[before[1] :]
            table.press("back")

    def throw(self, rng):
        step = self.table.state.progress.next
        pool = getattr(step, "pool", None)
        if pool and self.table.state.action.audience != TABLE and not self.table.state.overlay:
            rng.seed(rng.random() + self.side)
        shapes = pool.shapes if pool else rng.choices(SHAPES, k=3)
        self.table.throw(" ".join(f"d{sides}={rng.choice(face_values(sides))}" for sides in shapes))

    def press(self, rng):
        self.table.press(rng.choice(["ok"] * 6 + ["down", "up", "back"]))

    def tap(self, rng):
        if self.table.state.action.name == "reveal":
            return self.press(rng)  # the GM's taps rightly differ here
        taps = [index for index, tap in enumerate(taps_of(self.table.state)) if tap.action.label not in AVOIDED]
        return self.table.send(Tap(self.table.state.screen.revision, rng.choice(taps)))

    def roll_privately(self, rng):
        self.table.send(SecretRoll((Die(6, 1 + self.side),)))
        roll, label = (("1d20+2", "Ambush"), ("1d20+7", "Poison"))[self.side]
        audience = rng.choice([GM, *map(Viewer.player, self.others)])
        self.table.send(StartAction(plain_action(roll, label), audience=audience))

    def edit(self, rng):
        roster = self.table.game.roster(self.table.state.notes)
        gauges = [(entry, gauge) for entry in roster if entry.secret for gauge in entry.gauges]
        if numbers := [(entry, gauge) for entry, gauge in gauges if type(gauge.level) is int][:1]:
            [(entry, gauge)] = numbers
            self.table.set(entry.id, **{gauge.key: 3 + self.side})

    def reveal(self, rng):
        self.table.send(StartAction("reveal"))

    def course(self):
        """What the table may learn from a secret figure: which dice are asked for, and who wins, falls or acts."""
        state = self.table.state
        now = state.progress.next
        told = (now.success, public_record(now.record)) if isinstance(now, Outcome) else getattr(now, "pool", now.key)
        roster = [(each.id, each.state) for each in state.game.roster(state.notes) if not each.hidden]
        return (told if state.audience == TABLE and state.action.name != "reveal" else None), roster

    def on_show(self):
        state = self.table.state
        views = [table_view(state), Phone(self.table, self.player).view]
        return asdict(self.table.view), [view | {"revision": 0} for view in views]

    def on_record(self, folder, count):
        facts, playing = self.table.facts[:count], self.table.game
        public = [each for fact in facts if (each := public_fact(fact, playing))]
        with closing(Journal(folder)) as journal:
            journal.commit("main", playing.name, facts, "")
        characters = {sheet.id for sheet in playing.party.characters}
        return (
            [(asdict(fact), post_text(fact, "main")) for fact in public],
            StatsCache(folder, "main").figures(TABLE, characters),
            list(recap.markdown(folder, "main", playing, None))[2:],  # after the date
        )


def compare(name, seed, folder, moves=40):
    """Returns how many moves were played before a secret figure rightly changed the evening's course."""
    one, other = evenings = Evening(name, 0), Evening(name, 1)
    if seed % 3:
        for each in evenings:
            each.table.fight(each.npc, 2, roller="The GM" if seed % 2 else "The tray")
    facts = played = 0
    while played < moves and one.course() == other.course():
        assert one.on_show() == other.on_show(), f"move {played}"
        facts, played = len(one.table.facts), played + 1
        for each in evenings:
            each.move(f"{seed} {played}")
    assert one.on_record(folder / "one", facts) == other.on_record(folder / "other", facts)
    return played


@pytest.mark.parametrize("name", FIGURES)
def test_hidden_things_change_no_open_output(name, tmp_path):
    assert sum(compare(name, seed, tmp_path / str(seed)) for seed in (2, 3)) > 40


def test_a_concealed_verdict_is_shown_to_the_gm_alone():
    class Omens(game_named("sets")):
        def quick_roll(self, scene):
            yield ThrowPool(key="omen", title="Roll")
            return conceal(announce("omen", "Omen", "TRAITOR", "Brom is the traitor"))

    table = Table(Omens(game().party, Omens.rulings_kind())).throw("d6=3")
    for _ in ("waiting", "confirmed", "asked about", "undone"):
        shown = json.dumps([table.screen, table_view(table.state), Phone(table, "brom").view])
        assert "traitor" not in shown.lower()
        table.hold("back") if table.facts and not table.state.overlay else table.press("ok")
    assert [fact.summary_for(GM) for fact in table.facts] == ["Brom is the traitor", "Undid: Brom is the traitor"]
    assert [public_fact(fact) for fact in table.facts] == [None, None]
