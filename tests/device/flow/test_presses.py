"""What the common jobs cost in presses, with four characters who have six Skills each."""

import re
from itertools import combinations

import pytest

from rules.steps import ThrowPool
from tests.table import Table, game

NAMES = ("Ada", "Brom", "Cyra", "Dain")
SKILLS = {name: [f"{letter}{name[0]}-craft" for letter in "QWERTY"] for name in NAMES}  # none is shared: the worst case
PARTY = (
    "".join(
        f"""
    [[character]]
    id = "{name}"
    name = "{name}"
    attributes = {{ Strength = {3 + index}, Edge = {3 + index}, Insight = 3, Charm = 2 }}
    skills = {{ {", ".join(f'{skill} = {{ rank = 1, attribute = "Insight" }}' for skill in SKILLS[name])} }}
    """
        for index, name in enumerate(NAMES)
    )
    + """
    [[npc]]
    id = "thug"
    name = "Thug"
    attributes = { Strength = 3, Edge = 1, Insight = 2 }
    """
)
PLAYER, GM = "d6=2 d10=2 d10=5", "d8=4 d8=7"


def counting(table):
    table.presses = 0
    return table


def check(table, name, skill):
    """The throw accepts the Skill under the cursor."""
    assert table.option(name).turn_to(skill).throw(PLAYER).throw(GM).confirm("who", "skill") == (name.lower(), skill)
    return table


def mid_evening():
    """Everyone is wounded and checks have been made, so the menu is at its longest."""
    table = Table(game(party=PARTY))
    for name in NAMES:
        check(table.set(name.lower(), trauma=6), name, SKILLS[name][0])
    return counting(table)


@pytest.mark.parametrize(("second", "kind"), [(GM, "check"), ("d6=1 d10=4", "opposed")])
def test_a_quick_check_or_opposed_test_takes_one(second, kind):
    table = mid_evening().throw(PLAYER).throw(second)
    assert (table.confirm("kind"), table.presses) == ((kind,), 1)


@pytest.mark.parametrize("name", NAMES[-2:])
def test_a_recent_check_takes_at_most_4(name):
    table = mid_evening().menu(f"{name}: ").throw(PLAYER).throw(GM)
    assert table.confirm("who") == (name.lower(),)
    assert table.presses <= 4


def test_any_check_by_name_takes_at_most_8():
    table = mid_evening()
    assert max(check(counting(table), name, skill).presses for name in NAMES for skill in SKILLS[name]) <= 8


def roll_under():
    """Its nine attributes make the list of what to roll the longest of any game."""
    party = re.sub(r"attributes = .*", "", PARTY).replace("rank", "level").replace("Insight", "Agility")
    return Table(game("roll-under", party))


@pytest.mark.parametrize(("start", "attribute"), [(mid_evening, "Charm"), (roll_under, "Health")])
def test_any_check_for_all_four_takes_at_most_12(start, attribute):
    table = start()
    for skill in [*(skill for name in NAMES for skill in SKILLS[name]), attribute]:
        counting(table).option("Everyone")
        table.pick([label for label in table.view.choices if label.split()[0].lower() <= skill.lower()][-1])
        known = skill in SKILLS["Ada"]  # the first to throw accepts the Skill under the cursor
        if start is mid_evening:
            table.turn_to(skill).throw(PLAYER if known else "d10=2 " * (2 if skill == attribute else 3))
        else:
            table.pick(skill)
        while isinstance(step := table.state.progress.next, ThrowPool) and step.pool:
            table.roll("2 " * len(step.pool))
        rolled, results = (table.throw(GM) if isinstance(step, ThrowPool) else table).confirm("skill", "results")
        assert (rolled, len(results)) == (skill, 4)
        assert table.presses <= 12


def test_a_rest_takes_at_most_4():
    table = mid_evening().menu("Rest the party").press("ok")
    assert [table.level(name.lower(), "trauma") for name in NAMES] == [0] * 4
    assert table.presses <= 4


@pytest.mark.parametrize("name", NAMES)
def test_healing_one_of_four_takes_at_most_8(name):
    table = mid_evening().menu("Heal someone", name).press("ok")
    assert [each for each in NAMES if not table.level(each.lower(), "trauma")] == [name]
    assert table.presses <= 8


def test_the_roster_shows_everyones_trauma_in_at_most_5():
    table = mid_evening().menu("Roster")
    assert "Ada Trauma 6/33 Brom Trauma 6/34 Cyra Trauma 6/35 Dain Trauma 6/36" in table.screen
    assert table.presses <= 5


def test_a_late_character_takes_at_most_4_and_a_late_npc_7():
    table = counting(mid_evening().fight("Thug", without=["Brom"]).press("ok"))
    assert table.menu("Brom arrives").confirm("joined") == (["brom"],)
    assert table.presses <= 4
    assert counting(table).menu("Late arrival", "Thug", "1", "No more").confirm("joined") == (["thug#2"],)
    assert table.presses <= 7


@pytest.mark.parametrize(("first", "second"), list(combinations(NAMES, 2)))
def test_an_opposed_test_between_two_named_characters_takes_at_most_8(first, second):
    table = mid_evening().option("Opposed test").turn_to(f"{first} v {second}").throw(PLAYER)
    table.roll("4 " * len(table.state.progress.next.pool))
    assert table.confirm("who", "skill") == (first.lower(), SKILLS[first][0])
    assert table.last["rival"] == second.lower()
    assert table.presses <= 8


def two_thugs():
    """Dain has attacked once, and it is his turn again."""
    table = mid_evening().fight("Thug", 2, without=NAMES[:3]).press("ok").roll("1 2 3 4 5 6", "1")
    while table.press("ok").acting != "dain" or table.state.action.has_dice:
        if not table.state.action.has_dice:
            table.option("Pass")
    return counting(table)


def test_a_repeated_attack_takes_one_and_its_injury_at_most_4_more():
    assert two_thugs().roll("2 2 2 2 5 6", "3").confirm("wound") == ("superficial",)
    plain = two_thugs().roll("2 2 2 2 5 6", "3").press("ok")
    injured = two_thugs().roll("2 2 2 2 5 6", "3").pick("Injury").press("ok")
    assert all(injured.confirm("injury", "impairment"))
    assert plain.presses == 1
    assert injured.presses <= 1 + 4


FOES = {"sets": "Thug", "roll-under": "Bandit", "skirmish": "Ghoul", "event-chart": "Boar"}


def first_attack(name):
    """Ada is about to attack one of four foes, whose dice the tray rolls."""
    table = Table(game(name))
    table.loaded_dice = [1, 2, 3, 4]
    table.fight(FOES[name], 4, roller="The tray")
    while table.state.action.name == "fight":
        throw_asked(table, 6) if isinstance(table.state.progress.next, ThrowPool) else table.press("ok")
    assert table.acting == "ada"
    return counting(table)


def throw_asked(table, face):
    return table.roll(" ".join(str(min(face, sides)) for sides in table.state.progress.next.pool.shapes))


def attack(table):
    """Throws whatever is asked for, damage included, and confirms."""
    while isinstance(table.state.progress.next, ThrowPool):
        throw_asked(table, 2)
    assert table.confirm("kind") == ("attack",)
    return table


@pytest.mark.parametrize("name", FOES)
def test_an_attack_with_its_damage_takes_one_and_at_another_target_at_most_4(name):
    assert attack(first_attack(name)).presses == 1
    targets = set()
    for presses in ("", "down", "down down", "down down down"):
        table = attack(first_attack(name).press(presses))
        targets.add(table.last.get("target_id") or table.last["target"])
        assert table.presses <= 4
    assert targets == {f"{FOES[name].lower()}#{number}" for number in range(1, 5)}


@pytest.mark.parametrize("name", FOES)
def test_an_attack_with_another_weapon_takes_at_most_4(name):
    for weapon in list(game(name).party.sheets["ada"].arms)[1:]:
        table = attack(first_attack(name).option(weapon))
        assert (table.last["weapon"], table.presses <= 4) == (weapon, True)
