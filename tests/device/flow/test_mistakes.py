"""Undo, redo, reopening, and a table that runs ahead of the GM. Thrown dice are never lost or given away."""

import pickle

import pytest

from device.flow.events import Button, Press, SecretRoll, Tap, WebPress
from device.flow.screens.web_actions import taps_of
from rules.dice import Die
from tests.table import Table, game

ADA, THUG_DEFENDS = "d6=2 d6=2 d8=2 d8=5 d8=7", "d6=4 d10=4 d10=6"
THUG, ADA_DEFENDS = "d6=1 d10=1 d10=1", "d6=3 d6=4 d8=5 d8=6 d8=8"
PLAYER, GM = "d6=3 d6=3 d10=3 d10=5", "d8=2 d8=2 d8=7 d8=8"


@pytest.fixture
def duel():
    """Ada acts first, then the thug."""
    return Table(game()).fight("Thug", without=("Brom", "Cyra")).press("ok")


def throwing(table, *throws):
    for dice in throws:
        table.throw(dice)
    return table


def values(table):
    """The faces of each pool of the action in progress."""
    return [[face.value for face in entry.faces] for entry in table.state.action.entries.values()]


def test_several_throws_wait_in_order_through_a_restart(duel):
    throwing(duel, ADA, THUG_DEFENDS, THUG, ADA_DEFENDS, ADA)
    assert duel.restart().view.notice == "3 throws wait for OK"
    assert (values(duel.press("ok")), duel.view.notice) == ([[1, 1, 1], [3, 4, 5, 6, 8]], "Dice wait for OK")
    assert values(duel.press("ok")) == [[2, 2, 2, 5, 7]]


def test_back_drops_only_the_last_waiting_throw(duel):
    throwing(duel, ADA, THUG_DEFENDS, THUG, ADA_DEFENDS).press("back")
    assert values(duel.press("ok")) == [[1, 1, 1]]


def test_a_waiting_throw_is_not_taken_for_a_retake(duel):
    throwing(duel, ADA, THUG_DEFENDS, THUG).pick("Retake: Thug").set("ada", trauma=1)
    assert values(duel) == [[2, 2, 2, 5, 7], []]
    assert values(duel.throw("d6=5 d10=5 d10=6").press("ok")) == [[1, 1, 1]]


def test_dropping_an_action_keeps_later_throws_out_of_later_turns(duel):
    throwing(duel, ADA, THUG_DEFENDS, THUG).menu("Drop this one")
    throwing(duel, ADA, THUG_DEFENDS).press("ok")
    assert (duel.acting, values(duel)) == ("thug#1", [])
    assert values(duel.restart().menu("Unconfirmed", "A later throw", "Use them now")) == [[1, 1, 1]]


def test_undo_holds_the_next_exchange_until_its_turn_comes_again(duel):
    throwing(duel, ADA, THUG_DEFENDS).press("ok")
    throwing(duel, THUG, ADA_DEFENDS).hold("back").press("ok")
    assert (duel.acting, values(duel), duel.view.notice) == ("ada", [], "Dice kept: see menu")
    throwing(duel.restart(), "d6=1 d6=1 d8=1 d8=2 d8=3", THUG_DEFENDS).press("ok")
    assert (duel.acting, values(duel)) == ("thug#1", [[1, 1, 1], [3, 4, 5, 6, 8]])


def test_undoing_a_sheet_edit_leaves_the_exchange_alone(duel):
    throwing(duel, ADA, THUG_DEFENDS).set("ada", trauma=2).hold("back").press("ok")
    assert (duel.level("ada", "trauma"), values(duel)) == (0, [[2, 2, 2, 5, 7], [4, 4, 6]])


def test_dice_are_not_given_to_the_next_fighter_when_their_thrower_leaves():
    table = Table(game()).fight("Thug", without=("Cyra",)).press("ok").throw(ADA)
    table.menu("Fled", "Ada").press("ok")
    assert (table.acting, values(table)) == ("brom", [])
    assert "Dice of Ada" in table.menu("Unconfirmed").view.choices


def test_checks_that_wait_are_still_there_after_a_fight():
    table = throwing(Table(game()), PLAYER, GM, PLAYER).press("back").throw(PLAYER).menu("Drop this one")
    table.fight("Thug").press("ok").menu("End").press("ok")
    assert table.menu("Unconfirmed", "Player wins").confirm("margin") == (1,)


def test_redo_puts_back_what_was_undone_in_order_even_after_a_restart(duel):
    throwing(duel, ADA, THUG_DEFENDS).press("ok").set("ada", trauma=3)
    notes, attack = duel.restart().state.notes, duel.facts[-2]
    duel.hold("back").press("ok").hold("back").press("ok").restart()
    assert duel.menu("Redo").confirm("summary", "replaces") == (attack.summary, attack.number)
    assert duel.menu("Redo").press("ok").restart().state.notes == notes
    assert "Redo" not in duel.hold("ok").view.choices


def test_a_new_fact_ends_redo(duel):
    duel.set("ada", trauma=3).hold("back").press("ok").set("ada", trauma=5)
    assert "Redo" not in duel.hold("ok").view.choices


def test_a_confirmed_attack_is_reopened_to_change_one_die(duel):
    throwing(duel, ADA, THUG_DEFENDS).press("ok")
    first = duel.facts[-1].number
    duel.throw(THUG).restart().menu("Reopen the last roll").pick("d8: 5", "d8: 2")
    assert duel.level("thug#1", "trauma") == 0
    assert duel.confirm("replaces", "attack") == (first, {"size": 4, "value": 2})
    assert duel.recorded(0) == ["2 camera", "2 camera", "2 camera", "2 corrected", "7 camera"]
    assert duel.level("thug#1", "trauma") == duel.last["trauma"]
    assert (duel.acting, values(duel)) == ("thug#1", [[1, 1, 1]])


def test_confirmed_is_not_shown_over_a_verdict_that_is_not(duel):
    assert throwing(duel, ADA, THUG_DEFENDS).set("ada", trauma=1).view.notice == ""
    assert duel.menu("Knocked down", "Thug").press("ok").view.notice == ""
    assert duel.throw(THUG).view.notice != "Confirmed"


def test_confirmed_is_not_shown_over_a_turn_that_the_tray_has_rolled():
    table = Table(game()).fight("Thug", without=("Brom", "Cyra"), roller="The tray").press("ok")
    assert table.throw(ADA).press("ok").state.action.has_dice
    assert table.view.notice == ""


@pytest.mark.parametrize("by_tap", [True, False])
def test_an_ok_meant_for_the_verdict_does_not_answer_an_undo_that_a_phone_opened(by_tap):
    table = throwing(throwing(Table(), PLAYER, GM).press("ok"), PLAYER, GM)
    screen = table.state.screen
    undo = [tap.action.role for tap in taps_of(table.state)].index("undo")
    table.send(Tap(screen.revision, undo) if by_tap else WebPress(screen.revision, Button.BACK, held=True))
    assert [fact.kind for fact in table.send(Press(Button.OK, screen.number)).facts] == ["check"]


def test_a_secret_roll_does_not_swallow_an_ok():
    table = throwing(Table(), PLAYER, GM)
    seen = table.state.screen.number
    table.send(SecretRoll((Die(6, 1),))).send(Press(Button.OK, seen))
    assert [fact.kind for fact in table.facts] == ["secret", "check"]


def test_a_die_test_outlasts_a_sheet_edit_from_a_phone():
    table = throwing(Table(game()).menu("The tray", "Test a die", "A d6"), "d6=1", "d6=4").set("ada", trauma=2)
    assert table.throw("d6=4").confirm("counts") == ((1, 0, 0, 2, 0, 0),)


def test_an_open_menu_is_plain_data():
    screen = throwing(Table(), PLAYER, GM).pick("Correct a die").press("ok").state.screen
    assert len(screen.overlays) == 2
    assert pickle.loads(pickle.dumps(screen)) == screen


def test_a_fight_waits_out_a_broken_party_while_quick_checks_work(duel):
    whole, duel.game = duel.game, Table().game
    assert throwing(duel.restart(), PLAYER, GM).confirm("kind") == ("check",)
    duel.game = whole
    assert duel.restart().acting == "ada"
