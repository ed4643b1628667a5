from config.files.paths import example_party
from device.flow.events import PartyReloaded
from tests.table import Table, game


def climb(table):
    return table.roll("2 2 5 9").throw("d8=4 d8=4 d8=7")


def test_the_tray_says_which_dice_to_pick_up_and_the_odds():
    table = Table(game()).menu("Check by name", "Ada", "Sword")
    assert table.view.headline == "Ada: 2d6+3d8"
    assert table.view.lines[-1].endswith("% to beat 4d8")
    assert table.press("up up").view.lines[-1].endswith("% to beat 2d8")


def test_a_check_as_recently_made_takes_at_most_four_presses():
    table = climb(Table(game()).menu("Check by name", "Ada", "Climb")).press("ok")
    table.presses = 0
    assert climb(table.menu("Ada: Climb")).confirm("who", "skill", "margin") == ("ada", "Climb", 2)
    assert table.presses <= 4


def test_a_skill_remembers_its_attribute_and_pursuit():
    table = Table(game()).menu("Check by name", "Ada", "Bluff", "Charm").option("Bluff: Pursuit", "Sailing")
    table.roll("1 2 3").throw("d8=4").press("ok")
    assert table.restart().menu("Ada: Bluff").view.headline == "Ada: 1d6+2d8"


def test_an_opposed_test():
    table = Table(game()).menu("Opposed test", "Ada", "Climb", "Brom", "Edge").roll("1 2 3 4", "6 6 9")
    assert table.confirm("winner", "rival") == ("second", "brom")


def test_impairments_and_the_gm_take_dice_but_never_the_last():
    table = Table(game()).set("ada", impairments=("Crippled -2",)).menu("Check by name", "Ada", "Edge")
    assert table.view.headline == "Ada: 3d10"
    assert table.option("Ada: +/- dice", "-9").view.headline == "Ada: 1d10"


def test_a_renamed_character_keeps_her_wounds_and_a_removed_one_gets_them_back():
    text = example_party("sets").read_text()
    table = Table(game()).set("ada", trauma=6).send(PartyReloaded(game(party=text.replace("Ada Quill", "Adelheid"))))
    ada, *_ = table.state.game.roster(table.state.notes)
    assert (ada.name, ada.gauges[0].level) == ("Adelheid", 6)
    table.send(PartyReloaded(game(party=text.replace('"ada"', '"ann"')))).send(PartyReloaded(game()))
    assert table.level("ada", "trauma") == 6


def test_the_gm_changes_a_sheet_by_button_and_heals():
    table = Table(game()).menu("Change a sheet", "Brom", "Trauma", "7").press("ok")
    assert table.level("brom", "trauma") == 7
    assert table.menu("Change a sheet", "Brom", "Heal in full").press("ok").level("brom", "trauma") == 0


def test_edge_may_be_0_and_still_throws_one_die():
    party = example_party("sets").read_text().replace("Strength = 6, Edge = 3", "Strength = 6, Edge = 0")
    assert Table(game(party=party)).menu("Check by name", "Brom", "Edge").view.headline == "Brom: 1d10"


def test_names_and_skills_keep_their_order_whatever_was_rolled_last():
    table = Table(game())
    names, skills = table.menu("Check by name").view.choices, table.pick("Cyra").view.choices
    table.pick("Dodge").roll("1 2 3 4").throw("d8=4 d8=5").press("ok")
    assert (table.menu("Check by name").view.choices, table.pick("Cyra").view.choices) == (names, skills)


def test_pursuit_dice_that_were_not_asked_for_are_offered_as_a_pursuit_this_once():
    table = Table(game()).menu("Check by name", "Ada", "Climb").throw("d6=2 d6=2 d8=5 d8=7")
    assert table.view.choices == ("Duelling", "Sailing")
    assert table.pick("Sailing").throw("d8=4 d8=7").confirm("pursuit", "margin") == ("Sailing", 2)
    assert table.menu("Ada: Climb").view.headline == "Ada: 2d6+2d10"


def test_someone_with_no_pursuit_has_thrown_the_wrong_dice():
    assert "wrong dice" in Table(game()).menu("Check by name", "Thug", "Edge").throw("d8=1 d8=2 d8=3").view.title


def test_the_record_keeps_full_names():
    party = example_party("sets").read_text().replace("Ada Quill", "Old Mother Hubbard")
    table = climb(Table(game(party=party)).menu("Check by name", "Old", "Climb"))
    assert table.view.headline == "OLD WINS"
    summary, pools = table.confirm("summary", "pools")
    assert summary == "Climb: Old Mother Hubbard wins, margin 2 (Old Mother Hubbard 2x2, GM 2x4)"
    assert pools[0]["who"] == "Old Mother Hubbard"
    assert table.fight("Thug").confirm("summary") == ("Fight: Old Mother Hubbard, Brom, Cyra of the Marsh, Thug",)


def test_a_rivals_dice_are_not_the_gms():
    table = Table(game())
    assert table.throw("d6=1 d6=1").throw("d6=2 d10=3").confirm("pools")[0][1]["who"] == "Rival"
    _, rival = table.throw("d6=1 d6=1").throw("d6=2 d10=3").pick("Who is the rival", "Cyra").confirm("pools")[0]
    assert (rival["id"], rival["who"]) == ("cyra", "Cyra of the Marsh")


def group_climb():
    return Table(game()).menu("Group check", "Climb").roll("2 2 5 9", "1 2 3 4 5 6", "3 3 3").throw("d8=4 d8=4 d8=7")


def test_in_a_group_check_those_without_the_skill_roll_its_attribute_against_one_difficulty():
    table = group_climb()
    assert (table.view.headline, *table.view.lines) == ("2 OF 3 PASS", "Pass: Ada by 2, Cyra by 3", "Fail: Brom by 1")
    results, pools = table.confirm("results", "pools")
    assert [(each["who"], each["success"]) for each in results] == [("ada", True), ("brom", False), ("cyra", True)]
    assert [[die["sides"] for die in pool["dice"]] for pool in pools[:3]] == [[6, 6, 10, 10], [10] * 6, [10] * 3]


def test_anyone_in_a_group_check_can_keep_another_set_or_sit_out():
    assert group_climb().pick("Ada's set", "1x5").view.headline == "1 OF 3 PASS"
    assert group_climb().pick("Who rolls", "[x] Brom", "Done").view.headline == "2 OF 2 PASS"


def test_a_group_check_asks_once_for_an_attribute_that_no_sheet_names():
    table = Table(game()).menu("Group check", "Bluff", "Charm").roll("1 2 3", "1 2", "1 2 3 4 5").throw("d8=4 d8=5")
    assert table.press("ok").menu("Group check", "Bluff").view.headline == "Ada: 1d6+2d10"


def test_a_rest_clears_trauma_but_not_injuries_or_death():
    table = (
        Table(game()).set("ada", trauma=9, bleeding=1, injuries=("Gash",)).set("brom", trauma=36).set("cyra", trauma=4)
    )
    table.menu("Rest the party").press("ok")
    assert table.game.party_status(table.state.notes) == [
        "Ada Quill: Injuries: Gash",
        "Brom: dead; Trauma 36",
        "Cyra of the Marsh: unhurt",
    ]
    assert [card.line for card in table.game.roster(table.state.notes)] == ["Ada injured", "Brom dead", "Cyra"]
    assert "Rest the party" not in table.hold("ok").view.choices


def test_both_sides_of_an_opposed_test_and_everyone_in_a_group_have_luck():
    table = Table(game()).throw("d6=1").throw("d6=2").press("ok")
    assert table.game.luck_by_pool(table.last) == {"first": (15 / 36, True), "second": (15 / 36, False)}
    luck = table.game.luck_by_pool(group_climb().press("ok").last)
    assert [(key, won) for key, (_, won) in luck.items()] == [
        ("group/ada", True),
        ("group/brom", False),
        ("group/cyra", True),
    ]


def test_in_an_opposed_test_of_a_pair_the_dice_say_which_skill_it_is():
    table = Table(game()).option("Opposed test", "Ada v Brom")
    assert (table.view.headline, table.view.lines[0]) == ("Ada: 2d6+3d8", "Sword, Edge, Duelling")
    table.throw("d6=1 d6=1 d10=3 d10=4").throw("d6=2 d6=3 d8=4")
    assert table.view.title == "Climb v Mend"
    assert table.confirm("who", "skill", "rival", "rival_skill", "winner") == ("ada", "Climb", "brom", "Mend", "first")


def test_in_an_opposed_test_of_a_pair_a_handful_is_not_taken_for_a_smaller_pool():
    table = Table(game()).option("Opposed test", "Ada v Brom").roll("1 1 2 3 4").throw("d10=1 d10=2 d10=3")
    assert table.view.headline == "3 of 6 dice"  # three d10s are also Brom's Edge


def test_in_an_opposed_test_of_a_pair_up_and_down_change_the_skill():
    table = Table(game()).option("Opposed test", "Ada v Cyra").press("down").roll("1 2 3 4 5")
    assert table.roll("1 2 3 4").confirm("skill", "rival_skill") == ("Dodge", "Dodge")
