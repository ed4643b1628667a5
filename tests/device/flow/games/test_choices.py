"""A choice holds who was chosen, and each question says whom it asks."""

import pytest

from config.files.paths import example_party
from rules.steps import Outcome, ThrowPool
from tests.device.flow.games.test_declaration import two_against_two
from tests.device.flow.games.test_fights import duel, passing
from tests.table import Table, game


def three_thugs():
    """Cyra has thrown at the third thug, who has parried in vain."""
    table = Table(game())
    table.loaded_dice = [1, 2, 3]
    return passing(table.fight("Thug", 3).press("ok")).roll("2 2 2 5", "4 4 6")


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda table: table.set("thug#1", killed=True),
        lambda table: table.set("thug#1", killed=True).set("thug#2", killed=True),
        lambda table: table.menu("Fled", "Thug 2").press("ok"),
        lambda table: table.menu("Hide an NPC", "Thug 1").press("ok"),
        lambda table: table.menu("Late arrival", "Captain", "1", "No more").press("ok"),
    ],
)
def test_a_thrown_attack_stays_on_its_target_whatever_happens_to_others(meanwhile):
    table = meanwhile(three_thugs()).restart()
    assert table.confirm("victim", "hit") == ("thug#3", 3)
    assert table.recorded(1) == ["4 camera", "4 camera", "6 camera"]


def test_if_the_target_falls_first_the_gm_is_asked_and_the_attack_keeps_its_dice():
    table = three_thugs().set("thug#3", killed=True)
    assert table.view.title == "Target"
    assert table.pick("Thug 1").roll("4 4 6").confirm("victim", "hit") == ("thug#1", 3)


def test_a_choice_does_not_pass_to_the_only_one_left():
    table = Table(game()).set("ada", trauma=5).set("brom", trauma=5).menu("Heal someone", "Brom")
    assert not isinstance(table.set("brom", trauma=0).state.progress.next, Outcome)


def asked(table):
    """Whom each step so far asks, by title. The GM is an empty string."""
    steps = [*(step for step, _ in table.state.progress.answered), table.state.progress.next]
    return {step.title: step.whose for step in steps if not isinstance(step, Outcome | ThrowPool)}


def test_in_a_sets_fight_the_fighters_decide_and_the_gm_rules():
    table = duel().roll("4 4 1 5 7", "5 5 5").pick("Take 1 on a limb", "left arm")
    whom = asked(table)
    assert {whom[title] for title in ("Ada's action", "Ada's set", "Thug counters Ada", "Which limb?")} == {"ada"}
    assert {whom[title] for title in ("Defence", "Thug's set")} == {"thug#1"}
    assert {whom[title] for title in ("Ada: +/- dice", "Injury")} == {""}
    assert asked(Table(game()).fight("Thug").press("ok").option("Claim"))["Claim against"] == "ada"


@pytest.mark.parametrize(("name", "foe"), [("roll-under", "Bandit"), ("event-chart", "Boar"), ("skirmish", "Ghoul")])
def test_in_the_other_games_a_turn_is_its_fighters_to_decide(name, foe):
    table = Table(game(name)).fight(foe)
    while table.state.action.name == "fight":
        table.roll("3") if isinstance(table.state.progress.next, ThrowPool) else table.press("ok")
    [whose] = {whose for title, whose in asked(table).items() if title.endswith(("'s action", "Target"))}
    assert whose == table.acting


def test_in_declaration_everyone_has_their_question_at_once():
    table = two_against_two()
    early = {step.whose: step for step in table.game.early_questions(table.state.notes)}
    assert set(early) == {"ada", "brom", "raider#1", "raider#2"}
    assert table.pick("Brom").state.progress.next == early["brom"]
    assert "brom" not in {step.whose for step in table.game.early_questions(table.press("ok").state.notes)}


def test_a_character_called_gm_is_not_the_gm():
    table = Table(game(party=example_party("sets").read_text().replace("Ada Quill", "GM")))
    assert not table.option("GM", "Sword").state.progress.next.asks_gm
    assert table.roll("1 2 3 4 5").state.progress.next.asks_gm
