from dataclasses import asdict, replace

from device.flow.events import SecretRoll
from device.history.public_fact import PublicDie, public_fact
from rules.dice import Die
from tests.table import Table, game


def test_a_check_shows_its_dice_by_set_and_where_each_came_from():
    table = Table().throw("d6=3 d10=8 d10=3").throw("d8=2 d8=7").press("ok")
    fact = public_fact(table.facts[-1], table.game)
    assert (fact.summary, fact.record["margin"]) == (table.last["summary"], table.last["margin"])
    assert [(pool.who, pool.groups) for pool in fact.pools] == [("Player", ((3, 3), (8,))), ("GM", ((2,), (7,)))]
    assert fact.pools[0].dice[0] == PublicDie(6, 3, "camera")


def test_a_secret_roll_a_secret_edit_and_its_undo_have_no_public_form():
    table = Table(game()).menu("Hide NPC figures", "").fight("Captain").press("ok")
    before = len(table.facts)
    table.send(SecretRoll((Die(8, 3),))).set("captain#1", trauma=17).hold("back").press("ok")
    assert [fact.kind for fact in table.facts[before:]] == ["secret", "sheet", "undo"]
    assert [public_fact(fact) for fact in table.facts[before:]] == [None] * 3


def test_changes_to_sheets_and_the_gms_summary_are_left_out():
    table = Table(game()).set("ada", trauma=3)
    fact = table.facts[-1]
    marked = replace(fact, record={**fact.record, "target": 41}, gm_summary="HP 3 of 41")
    assert fact.changes
    assert asdict(public_fact(marked)) == {
        "number": 1,
        "kind": "sheet",
        "summary": fact.summary,
        "record": {"who": "ada"},
        "pools": (),
        "undoes": None,
        "replaces": None,
    }
