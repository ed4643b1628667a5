"""Four against six over three rounds of d20, by the four buttons alone."""

import json

from tests.rules.house.table import HouseTable, house_game

MISS = "d20=2"


def play(table):
    def turn(*throws, title=""):
        table.turn_to(title)
        for dice in throws:
            table.throw(dice)
        table.confirm()

    table.menu("Start a fight", "Done", "Goblin", "5", "Ash drake", "1", "No more", "The GM")
    turn(*(f"d20={face}" for face in (18, 10, 15, 3, 12, 6)))
    assert table.order == ["ada", "cyra", *(f"goblin#{n}" for n in range(1, 6)), "brom", "drake#1", "dov"]

    turn("d20=20 d8=5", "d8=4")  # Ada's critical hit fells goblin 1
    assert (table.last["outcome"], table.last["damage"], table.entry("goblin#1").down) == ("critical", 12, True)
    turn("d20=12 d10=1", title="Cyra attacks Goblin 3")
    table.menu("Condition", "Goblin 3", "Poisoned", "Cyra's turn ends")
    turn(MISS)
    turn("d20=15 d20=11 d6=6")  # goblin 3 is poisoned, and so has disadvantage
    assert (table.last["variant"], table.tracks("cyra")) == ("disadvantage", {"HP": 7})
    turn(MISS), turn("d20=14", "d6=2")
    turn("d20=12 d12=2", title="Brom attacks Goblin 2"), turn(MISS)  # Brom has two attacks
    turn(MISS), turn("d20=16 d6=5")  # the drake bites, and then claws
    assert (table.last["weapon"], table.tracks("brom")) == ("Claw", {"HP": 23})
    turn(MISS)

    turn(MISS)
    assert table.conditions("goblin#3") == ["Poisoned"]
    table.option("Blaze", "Done")
    turn("d6=3 d6=3 d6=2", "d20=4", "d20=17", "d20=5", "d20=11", "d20=3")
    assert [each["damage"] for each in table.last["results"]] == [8, 4, 8, 4, 4]
    assert table.conditions("goblin#3") == []
    turn("d20=20", "d6=4 d6=4")  # goblin 3 fells Cyra
    assert table.entry("cyra").down
    turn(MISS), turn(MISS)
    turn("d20=13 d12=1", title="Brom attacks Goblin 3"), turn("d20=13 d12=1", title="Brom attacks Goblin 4")
    turn(MISS), turn(MISS), turn(MISS)

    turn("d20=15 d8=6", title="Ada attacks Goblin 5")
    turn("d20=9")  # Cyra's death save
    assert table.tracks("cyra") == {"HP": 0, "Saves failed": 1}
    turn("d20=15 d12=12"), turn("d20=15 d12=6")
    turn(MISS), turn(MISS)
    table.option("Mend")
    turn("d8=5")
    assert (table.tracks("cyra"), table.entry("cyra").down) == ({"HP": 8}, False)
    assert (table.last["round"], table.tracks("drake#1")) == (3, {"HP": 8})
    return table


class RestartingTable(HouseTable):
    """It loses power after every press and throw, except inside a menu, which is not saved."""

    def send(self, event):
        super().send(event)
        if not (self.state.overlay or self.state.screen.cursor):
            before = self.state.progress.next
            assert self.restart().state.progress.next == before
        return self


def test_it_takes_at_most_70_presses_and_can_be_undone_step_by_step():
    class Remembering(HouseTable):
        def send(self, event):
            stood.setdefault(len(self.facts), json.dumps(self.state.notes, sort_keys=True))
            return super().send(event)

    stood = {}
    table = play(Remembering(house_game("d20", party=True)))
    assert table.presses <= 70
    for count in reversed(range(len(table.facts))):
        table.hold("back").press("ok")
        assert json.dumps(table.state.notes, sort_keys=True) == stood[count]
    assert table.state.notes == {}


def test_it_resumes_after_a_restart_at_every_prompt():
    play(RestartingTable(house_game("d20", party=True)))
