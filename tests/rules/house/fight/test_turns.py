"""The order, conditions that run out, and how many presses they take."""

import pytest

from tests.rules.house.table import fight_in, sheet


def skirmish(goblins=2, **how):
    """Ada, the goblins, and then Dov."""
    return fight_in("d20", "ada", f"goblin*{goblins}", "dov", initiative=(15, 10, 3), **how)


def miss(table, turns=1):
    for _ in range(turns):
        table.throw(" ".join(["d20=1"] * len(table.state.progress.next.pool))).confirm()
    return table


def test_ties_go_to_the_higher_modifier_and_then_to_the_party():
    sheets = [("npc", "Imp", 2), ("character", "Ada", 2), ("character", "Brom", 3), ("npc", "Elk", 4)]
    party = "".join(sheet(kind, name, f'rolls = {{ Initiative = "d20+{plus}" }}') for kind, name, plus in sheets)
    table = fight_in("d20", "imp*2", "ada", "brom", "elk", party=party, initiative=(10, 10, 9, 8))
    assert table.order == ["elk#1", "brom", "ada", "imp#1", "imp#2"]


def test_someone_can_delay_join_or_be_moved():
    table = skirmish().option("Delay", "Goblin 1").press("ok")
    assert (table.order, table.acting) == (["goblin#1", "ada", "goblin#2", "dov"], "goblin#1")
    miss(table, 2).menu("Cyra arrives").roll("20").confirm()
    table.menu("Change the order", "Dov", "After Ada").confirm()
    assert (table.order, table.acting) == (["cyra", "goblin#1", "ada", "dov", "goblin#2"], "dov")
    assert miss(table, 2).acting == "cyra"


def test_someone_who_gets_up_after_their_turn_has_passed_waits_for_the_next_round():
    table = skirmish().menu("Damage", "Goblin 1", "9").press("ok")
    miss(table).menu("Healing", "Goblin 1", "2").press("ok")
    assert [table.acting, miss(table, 3).acting] == ["goblin#2", "goblin#1"]


@pytest.mark.parametrize(
    ("until", "turns"),
    [
        ("Goblin 1's turn ends", 1),
        ("Dov's turn starts", 2),
        ("Dov's turn ends", 3),
        ("Ada's turn starts", 3),
        ("Ada's turn ends", 4),
        ("1 round", 4),
        ("Goblin 1's next turn ends", 5),
        ("2 rounds", 8),
    ],
)
def test_a_condition_lasts_for_as_long_as_the_gm_said(until, turns):
    table = miss(skirmish()).menu("Condition", "Goblin 2", "Charmed", until)
    assert miss(table, turns - 1).conditions("goblin#2") == ["Charmed"]
    assert miss(table).conditions("goblin#2") == []
    assert "Charmed ends" in table.last["summary"]


def test_a_condition_ends_on_time_though_its_source_has_fallen():
    table = skirmish().menu("Condition", "Dov", "Charmed", "Goblin 1's turn ends").menu("Damage", "Goblin 1", "9")
    assert table.press("ok").conditions("dov") == ["Charmed"]
    assert miss(table).conditions("dov") == []


def test_a_save_at_the_end_of_each_turn_can_end_a_condition():
    table = skirmish().menu("Condition", "Dov", "Stunned", "A save", "Wisdom save", "15").press("ok")
    assert miss(table, 3).roll("9").press("ok").conditions("dov") == ["Stunned"]
    assert "loses the turn" in table.last["summary"]
    assert miss(table, 3).roll("10").press("ok").conditions("dov") == []


def test_only_timed_conditions_end_with_the_fight():
    table = skirmish().menu("Condition", "Ada", "Prone", "10 rounds").menu("Condition", "Ada", "Poisoned", "The GM")
    assert table.menu("End the fight").press("ok").conditions("ada") == ["Poisoned"]
    assert table.menu("Condition", "Ada", "End Poisoned").conditions("ada") == []


@pytest.mark.parametrize("number", range(1, 7))
def test_any_of_six_targets_takes_at_most_4_presses_before_or_after_the_throw(number):
    before = skirmish(6).turn_to(f"Ada attacks Goblin {number}").throw("d20=15 d8=1")
    after = skirmish(6).throw("d20=15 d8=1").turn_to(f"Ada attacks Goblin {number}")
    for table in before, after:
        assert table.confirm("victim") == (f"goblin#{number}",)
        assert table.presses <= 4


def test_another_weapon_takes_at_most_4_presses_and_is_remembered():
    table = skirmish().option("Bow").throw("d20=15 d6=1")
    assert (table.confirm("weapon"), table.presses) == (("Bow",), 3)
    assert miss(table, 4).last["weapon"] == "Bow"


@pytest.mark.parametrize("condition", ["Prone", "Poisoned", "Concentrating"])
@pytest.mark.parametrize("until", ["Ada's turn starts", "Ada's turn ends", "The GM says"])
def test_a_condition_on_the_last_target_takes_at_most_8_presses(condition, until):
    table = miss(skirmish(6))
    table.presses = 0
    assert table.menu("Goblin 1's condition", condition, until).conditions("goblin#1") == [condition]
    assert table.presses <= 8


def test_the_tray_rolls_an_npcs_whole_attack():
    table = fight_in("d20", "ada", "goblin", initiative=[15], tray_rolls=True).throw("d20=2")
    table.loaded_dice = [20, 3, 4]
    assert table.press("ok").confirm("who", "outcome", "damage") == ("goblin#1", "critical", 8)


def test_an_attack_out_of_turn_costs_nobody_their_turn():
    table = skirmish().menu("Out of turn", "Dov", "Mace").throw("d20=15 d6=1")
    assert (table.confirm("who", "damage"), table.acting) == (("dov", 3), "ada")
