"""A button keeps its meaning from one press to the next, and the bottom line says what that is."""

import pytest

from device.flow.events import Button, Press, StartAction
from device.flow.screens.router import screen_of
from device.flow.screens.web_actions import taps_of
from rules.plain import plain_action
from rules.viewer import GM, TABLE, Viewer
from tests.device.flow.screens import GM as GMS_DICE
from tests.device.flow.screens import PLAYER, SCREENS, declared, duel, tray_menu, verdict
from tests.table import Table


@pytest.mark.parametrize("name", SCREENS)
def test_up_and_down_go_on_doing_what_they_did(name):
    start = SCREENS[name]()
    state, kinds = start.state, {"more", "injury"}  # both step through the same stops of a verdict
    for button in ("down",) if start.view.up_only else ("up", "down"):
        start.state = state
        labels = {start.press(button).view.turn for _ in range(4)} | {start.view.turn}
        assert len(labels) == 1 or labels <= kinds


def test_a_dial_stays_on_the_difficulty_when_that_completes_the_pool():
    table = Table().press("up " * 5).throw(PLAYER).throw(GMS_DICE).press("down")
    assert (table.view.ok, table.view.turn) == ("confirm", "difficulty")
    assert table.press("down").view.turn == "difficulty"
    assert table.confirm("difficulty") == (4,)


def test_up_answers_a_ruling_only_until_the_cursor_has_moved():
    table = declared().roll("6 5 4")
    assert "\u2191fails" in table.screen
    facts, lines = len(table.facts), len(table.view.choices)
    table.send(Press(Button.UP, table.state.screen.number, held=True)).send(Press(Button.UP, -1))
    assert len(table.press("down " * lines).press("up").facts) == facts
    assert not declared().roll("6 5 4").press("up").last["success"]


def test_which_die_says_whose_each_is():
    labels = [tap.action.label for tap in taps_of(verdict().pick("Correct").state)]
    assert {"GM's d8: 2", "Player's d6: 3"} <= set(labels)


def test_the_gms_code_is_renewed_from_the_trays_menu_and_then_shown():
    assert tray_menu("Renew").press("ok").view.code


def test_an_attack_that_became_a_pass_has_no_die_to_reopen():
    table = duel().roll("2 2 2 5 7").option("Ada's action", "Pass").press("ok")
    assert not any("Reopen" in choice for choice in table.hold("ok").view.choices)


@pytest.mark.parametrize("audience", [GM, Viewer.player("ada")])
def test_the_table_sees_the_same_of_any_private_roll_and_can_still_confirm_it(audience):
    def views(roll, label, dice):
        table = Table().send(StartAction(plain_action(roll, label), audience=audience))
        seen = [table.view, table.throw(dice).view, table.menu("Options").view]
        assert label in screen_of(table.press("back back").state, audience).view.title
        assert table.confirm("summary") == ("A secret roll",)
        return [*seen, screen_of(table.hold("back").state, TABLE).view]

    assert views("1d20", "Stealth", "d20=17") == views("2d6+3", "Poison", "d6=1 d6=2")
