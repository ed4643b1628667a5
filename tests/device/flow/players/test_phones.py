"""With the example parties. In sets, Ada throws 2d6+3d8 and a thug 1d6+2d10."""

import pytest

from config.house.registry import SHIPPED
from device.flow.effects import InvitePlayer
from device.flow.events import Button, GmUrlChanged, Press, RefusedError, StaleError, StartAction
from device.flow.machine import advance
from device.flow.model.player_events import PlayerInvited, PlayerPhoto, RequestAnswered
from device.web.serializers import table_view
from rules.plain import plain_action
from rules.registry import GAMES
from rules.steps import ThrowPool
from rules.viewer import Viewer
from tests.device.flow.players.phone import Phone
from tests.rules.house.table import table_for
from tests.table import Table, game, seen
from vision.sighting import Throw


def seated(table, *characters):
    return table, *(Phone(table, character) for character in characters)


def duel():
    return Table(game()).fight("Thug", without=("Brom", "Cyra")).press("ok")


def attacked():
    """The thug has thrown 3x5 at Ada."""
    return duel().option("Pass").press("ok").roll("5 5 5")


def test_the_defender_chooses_on_their_phone_and_sees_the_dice_for_each():
    table, ada, brom = seated(attacked(), "ada", "brom")
    assert (table_view(table.state)["waiting_for"], brom.labels()) == (["ada"], [])
    [dodge] = [tap for tap in ada.view["taps"] if tap["label"].startswith("Dodge") and tap["place"] == "choice"]
    ada.tap("Dodge")
    assert dodge["stakes"] == f"Throw {table.state.progress.next.pool}"
    assert (ada.view["my_throw"], brom.view["my_throw"], ada.labels()) == (True, False, [])


def test_the_first_answer_wins():
    table, ada = seated(attacked(), "ada")
    late = ada.tap_on("No defence")
    answered = table.option("Dodge").state
    with pytest.raises(StaleError):
        table.send(late)
    assert (table.state, ada.labels()) == (answered, [])


def test_a_player_keeps_a_set_knowing_each_verdict_and_the_gm_confirms():
    table, ada = seated(duel().roll("2 2 7 7 5", "1 3 4"), "ada")
    facts, sets = len(table.facts), {tap["label"]: tap for tap in ada.view["taps"] if tap["stakes"]}
    assert {"2x2", "2x7"} <= set(sets)
    [other] = [label for label in ("2x2", "2x7") if sets[label]["role"] != "assumed"]
    ada.tap(other)
    assert (table.view.sides[0].kept, len(table.facts)) == (other, facts)
    assert sets[other]["stakes"].startswith(table.view.headline)


def test_the_target_cannot_be_changed_once_the_dice_are_seen():
    table, ada = seated(Table(game()).fight("Thug", 2, without=("Brom", "Cyra")).press("ok"), "ada")
    assert "Thug 2" in ada.labels()
    table.roll("1 2 3 4 5")
    assert "Thug 2" not in ada.labels()


def test_a_double_tap_does_nothing():
    table, ada = seated(Table(game()), "ada")
    table.send(tap := ada.tap_on("Edge")).press("back")
    with pytest.raises(StaleError):
        table.send(tap)


@pytest.mark.parametrize("name", [*GAMES, *SHIPPED])
def test_a_tapped_roll_is_asked_for_in_every_game(name):
    table = Table(game(name)) if name in GAMES else table_for(name, party=True)
    phone = Phone(table, table.game.party.characters[0].id)
    phone.tap(phone.labels("roll")[0])
    while not isinstance(table.state.progress.next, ThrowPool):
        table.press("ok")
    assert phone.view["my_throw"]
    assert phone.view["sheet"]["figures"]


def test_rolls_wait_in_line_while_the_tray_is_busy():
    table, ada, brom = seated(Table(game()).throw("d6=1 d6=1"), "ada", "brom")
    brom.tap("Strength")
    ada.tap("Edge")
    assert table.view.notice == "2 ask: see menu"
    table.throw("d8=2").press("ok")
    assert (brom.view["my_throw"], ada.labels("back")) == (True, [f"Withdraw {ada.view['requests'][0]['label']}"])
    assert table.roll("1 1 2 3 4 5").throw("d8=2").confirm("who") == ("brom",)
    assert ada.view["my_throw"]
    assert [len(phone.view["sheet"]["recent"]) for phone in (ada, brom)] == [0, 1]


def test_in_a_fight_a_roll_waits_for_the_gm_or_for_its_players_turn():
    table, brom = seated(Table(game()).fight("Thug").press("ok"), "brom")
    brom.tap("Strength")
    assert not brom.view["my_throw"]
    table.menu("Players ask", "Brom", "Roll it now")
    assert brom.view["my_throw"]


def test_a_change_to_a_track_is_only_a_proposal():
    table, ada = seated(Table(game()), "ada")
    ada.propose("trauma", 3).propose("trauma", 4)
    assert (table.facts, ada.view["sheet"]["proposed"]) == ([], {"trauma": 4})
    table.menu("Players ask", "Ada", "Accept")
    assert (table.level("ada", "trauma"), ada.view["requests"]) == (4, [])
    [request] = ada.propose("trauma", 0).view["requests"]
    table.send(RequestAnswered(request["number"], accepted=False))
    assert (table.level("ada", "trauma"), ada.view["requests"]) == (4, [])
    with pytest.raises(RefusedError, match="impossible"):
        ada.propose("trauma", -1)


def test_a_proposal_lapses_when_the_figure_changes():
    table, ada = seated(Table(game()), "ada")
    ada.propose("trauma", 3)
    table.set("ada", trauma=9)
    assert ada.view["requests"] == []


def test_a_busy_phone_does_not_make_the_gms_tap_stale():
    table, ada = seated(duel().roll("2 2 2 5 7", "4 4 6"), "ada")
    ada.propose("trauma", 1)
    screen = table.state.screen
    for level in range(2, 6):
        ada.propose("trauma", level).tap("Edge", "Withdraw")
    assert table.state.screen == screen


def test_everyone_declares_at_once_and_the_gm_confirms_each():
    table = Table(game("declaration")).fight("Raider").press("ok")
    phones = [Phone(table, sheet.id) for sheet in table.game.party.characters]
    for tap in [phone.tap_on("Defend only") for phone in phones]:
        table.send(tap)
    assert not [fact for fact in table.facts if fact.kind == "declare"]
    while len(declared := [fact.record for fact in table.facts if fact.kind == "declare"]) <= len(phones):
        assert all(question["assumed"] for phone in phones for question in phone.view["questions"])
        table.press("ok")
    assert [each["actions"] for each in declared if "#" not in each["who"]] == [["defend"]] * len(phones)


def test_ticks_are_kept_for_a_phone_that_is_reloaded():
    table = Table(game("declaration")).fight("Raider").press("ok")
    character = table.game.party.characters[0].id
    Phone(table, character).tap("[ ] Talk")
    assert "[x] Talk" in Phone(table, character).labels()


def test_a_player_elsewhere_types_their_own_dice_and_no_others():
    table, ada, brom = seated(duel(), "ada", "brom")
    for phone, faces in ((brom, "2 2 2 5 7"), (ada, "2 2 2 5 7 v 1 2 3")):
        with pytest.raises(RefusedError):
            phone.type(faces)
    ada.type("2 2 2 5 7")
    table.roll("4 4 6").press("ok")
    assert (table.recorded(0)[0], table.recorded(1)[0]) == ("2 phone", "4 camera")


def test_the_record_names_a_players_photo():
    table, ada = seated(duel(), "ada")
    throw = Throw(seen("d6=2 d6=2 d8=2 d8=5 d8=7"), 960, 540, source="photo")
    table.send(PlayerPhoto("ada", ada.view["revision"], throw, "f00d")).restart().roll("4 4 6").press("ok")
    assert {(die.source, die.photo) for die in table.facts[-1].pools[0].dice} == {("photo", "f00d")}


def test_a_result_for_one_players_eyes():
    table, ada, brom = seated(Table(game()), "ada", "brom")
    table.send(StartAction(plain_action("1d20", "Poison"), audience=Viewer.player("ada"))).throw("d20=17")
    assert "17" in ada.view["verdict"]["summary"]
    table.press("ok").restart()
    [fact] = ada.view["sheet"]["recent"]
    assert ("Poison: 17" in fact["summary"], fact["private"]) == (True, True)
    assert brom.view["recent"] == brom.view["sheet"]["recent"] == table_view(table.state)["recent"] == []


def test_the_oled_shows_a_characters_code_and_the_table_view_does_not():
    table = Table(game()).send(GmUrlChanged("http://10.0.0.2:8610/gm#secret"))
    table.menu("The tray", "Players' phones").turn_to("Brom")
    table.state, effects = advance(table.state, Press(Button.OK, table.state.screen.number))
    assert effects == [InvitePlayer("brom")]
    assert table.send(PlayerInvited("brom", "b" * 20)).view.code == f"http://10.0.0.2:8610/me#{'b' * 20}"
    assert "b" * 20 not in str(table_view(table.state))
