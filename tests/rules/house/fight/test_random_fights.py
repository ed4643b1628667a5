"""Random answers to random actions in every house game, and what must hold whatever they are."""

import json
import random
from dataclasses import replace

import pytest

from config.house.registry import SHIPPED
from rules.party import Party
from rules.privacy import public_record, roster_for
from rules.simple import NoRulings
from rules.steps import ThrowPool, play
from rules.viewer import TABLE
from tests.rules.house.manual import game_called
from tests.rules.house.table import HouseTable, fight_in, house_game
from tests.rules.test_random_actions import random_answer

FIGHTING = ("d20", "degrees", "percentile", "wild")


def random_action(rng, game, notes):
    others = [option.id for option in game.other_actions(notes) if option.id not in ("end", "fight/named")]
    if "fight" in others and rng.random() < 0.5:
        return "fight"
    return rng.choice(others) if others and rng.random() < 0.3 else game.default_action(notes)


def folded(notes, outcome):
    return json.loads(json.dumps({key: note for key, note in {**notes, **outcome.changes}.items() if note}))


@pytest.mark.parametrize("name", SHIPPED)
def test_random_play_keeps_tracks_within_bounds(name):
    play_at_random(random.Random(0), name, 60 if name in FIGHTING else 15)


def play_at_random(rng, name, actions):
    game, notes = house_game(name, party=True), {}
    for _ in range(actions):
        progress = play(game.begin(random_action(rng, game, notes), notes), lambda step: random_answer(rng, step))
        pools = [step.key for step, _ in progress.answered if isinstance(step, ThrowPool)]
        assert len(set(pools)) == len(pools)
        notes = folded(notes, progress.next)
        for entry in game.roster(notes):
            assert all(0 <= gauge.level <= gauge.high for gauge in entry.gauges if type(gauge.level) is int)
        for key in (key for key in notes if key.startswith(("house/wounds/", "house/levels/"))):
            sheet = game.party.sheets[key.split("/")[2].partition("#")[0]]
            full = {name.casefold(): level for name, level in sheet.tracks.items()}
            assert all(abs(offset) <= full.get(track, 999) for track, offset in notes[key]["offsets"].items())
        fact = json.loads(json.dumps({"rulings": game.house_rules, **progress.next.record}))
        luck = game_called(name).luck_by_pool(fact)
        assert set(luck) <= set(pools)
        assert all(0 <= chance <= 1 + 1e-9 for chance, _ in luck.values())


def test_the_table_sees_the_same_whatever_a_secret_npcs_figures_are():
    def evening(hp, ac, plus, resists):
        party = house_game("d20", party=True).party
        figures = {"tracks": {"HP": hp}, "numbers": {"AC": ac}, "resists": resists}
        rolls = {"Initiative": f"d20+{plus}", "Dexterity save": f"d20+{plus}"}
        goblin = replace(party.sheets["goblin"], **figures, rolls=rolls, attacks={"Knife": f"d20+{plus} damage d6"})
        table = Watched(game_called("d20")(Party(party.characters, (goblin,)), NoRulings()))
        table.menu("Hide NPC figures").press("ok").fight("Goblin", without=["Ada", "Brom", "Dov"])
        table.roll("20", "1").press("ok").throw("d20=19 d10=6").press("ok").throw("d20=18 d6=2").press("ok")
        table.option("Blaze", "Done").roll("1 2 3", "2").press("ok").throw("d20=2").press("ok").throw("d20=2").press(
            "ok"
        )
        table.menu("Roll by name", "Goblin", "Initiative").roll("7").press("ok")
        facts = [(fact.summary, public_record(fact.record)) for fact in table.facts]
        return table.seen, facts, roster_for(TABLE, table.game.roster(table.state.notes))

    class Watched(HouseTable):
        def restart(self):
            self.seen = []
            return super().restart()

        def send(self, event):
            self.seen.append(replace(super().send(event).view, gm_lines=()))
            return self

    assert evening(50, 12, 1, ()) == evening(70, 15, 4, ("fire",))


def test_a_press_looks_at_no_more_of_2000_templates_than_of_10():
    class CountedSheets(tuple):
        def __iter__(self):
            walks.append(len(self))
            return super().__iter__()

    party, walks = house_game("d20", party=True).party, []
    goblin = party.sheets["goblin"]
    npcs = CountedSheets(replace(goblin, id=f"m{n}", name=f"Beast {n:04}", chosen=n == 7) for n in range(2000))
    table = HouseTable(game_called("d20")(Party(party.characters, npcs), NoRulings()))
    assert table.menu("Start a fight", "Done").view.choices == ("Beast 0007", "Find by name", "None")
    table.pick("Find", "Beast 1500", "Beast 1532", "Beast 1540", "Beast 1541", "4", "No more", "The GM")
    table.roll("9", "8", "7", "6", "5").press("ok").throw("d20=15 d8=1")
    walks.clear()
    assert table.confirm("victim") == ("m1541#1",)
    table.hold("ok").press("back up").throw("d20=2").confirm()
    assert walks == []
    assert table.menu("End the fight").press("ok").menu("Start", "Done").view.choices[:2] == (
        "Beast 0007",
        "Beast 1541",
    )


def test_the_gms_history_has_the_secret_figures_and_any_change_to_them():
    table = fight_in("d20", "ada", "goblin", initiative=(15, 5)).menu("Hide NPC figures").press("ok")
    table.option("AC +/-", "2").throw("d20=9").confirm()
    assert table.facts[-1].summary == "Ada misses Goblin with Sword (9+5 = 14)"
    assert table.facts[-1].gm_summary == "Ada misses Goblin with Sword (9+5 = 14 v AC 15)"
