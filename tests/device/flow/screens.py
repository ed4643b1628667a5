"""One way to reach each screen."""

from device.flow.events import PartStatus
from device.flow.state import Capabilities
from tests.device.flow.throws.tracked_table import TrackedTable
from tests.rules.house.table import house_game
from tests.table import Table, game
from vision.sighting import Meter

PLAYER, GM = "d6=3 d6=3 d10=3 d10=5 d10=8", "d8=2 d8=2 d8=7 d8=8"


def verdict():
    return Table().throw(PLAYER).throw(GM)


def difficulty(count):
    return Table().press("up " * count).throw(PLAYER)


def not_saved():
    table = verdict()
    table.disk_works = False
    return table.press("ok")


def duel():
    return Table(game()).fight("Thug", without=("Brom", "Cyra")).press("ok")


def tray_menu(*choices):
    table, capabilities = (
        Table(),
        Capabilities(camera=True, power=True, address="http://192.168.100.200:8610/gm#" + "aB3_" * 5),
    )
    table.state = table.state.with_status(capabilities=capabilities)
    return table.menu("The tray", *choices)


def die_test(faces):
    table = tray_menu("Test a die", "A d6")
    for face in faces:
        table.throw(f"d6={face}")
    return table


def skirmish():
    table = Table(game("skirmish"))
    table.loaded_dice = [1]
    return table.fight("Ghoul").roll("6", "6").press("ok")


def declared():
    """Brom is about to roll against a raider who defends."""
    table = Table(game("declaration")).fight("Raider").press("ok")
    return table.pick("Ada", "Attack Raider only", "Defend only", "Attack Raider only")


def distances():
    return Table(game("declaration")).fight("Raider", 2).press("ok").menu("Set all distances", "3", "5", "2", "6")


def house(name):
    return TrackedTable(house_game(name, party=True))


def d20_fight():
    """Ada is about to attack a goblin."""
    return house("d20").named_fight("ada goblin*2").toss("d20=15").take().toss("d20=6").take().press("ok")


SCREENS = {
    "ready": Table,
    "sets": lambda: Table().throw(PLAYER),
    "difficulty-set": lambda: difficulty(4),
    "verdict": verdict,
    "verdict-opposed": lambda: Table().throw(PLAYER).throw("d6=1 d6=1 d10=1"),
    "verdict-tie": lambda: Table().throw("d6=2 d6=2").throw("d8=2 d8=2"),
    "verdict-large-pools": lambda: Table().throw(" ".join(f"d10={n % 10 + 1}" for n in range(99))).throw("d8=8 " * 100),
    "other-set": lambda: verdict().press("down"),
    "fixes": lambda: verdict().turn_to("Swap"),
    "why": lambda: verdict().pick("Why"),
    "whose-roll": lambda: verdict().pick("Whose"),
    "set-number": lambda: verdict().pick("Difficulty"),
    "confirmed": lambda: verdict().press("ok"),
    "not-saved": not_saved,
    "doubt": lambda: Table().throw("d6=3 d6=3 d10=10? d10=5 d10=8"),
    "doubt-no-die": lambda: Table().throw("d6=3 d6=6? d10=5").press("up"),
    "cocked": lambda: Table().throw("d6=3 d10=3/ d10=5"),
    "half-out": lambda: Table().throw("d6=3| d10=3 d10=5"),
    "knocked": lambda: Table().throw("d8=3 d8=3").throw("d8=1 d8=6 d8=3", knocked="d8=3"),
    "knocked-none": lambda: Table().throw("d8=3 d8=3").throw("d8=1 d8=6 d8=3", knocked="d8=3").press("up"),
    "handful": lambda: difficulty(7).throw(GM),
    "handful-options": lambda: difficulty(7).throw(GM).press("ok"),
    "wrong-dice": lambda: difficulty(3).throw("d8=1 d8=1 other"),
    "which-die": lambda: verdict().pick("Correct"),
    "correct-die": lambda: verdict().pick("Correct").press("ok"),
    "add-die": lambda: verdict().pick("Correct").press("up"),
    "options": lambda: Table().throw(PLAYER).press("ok"),
    "no-camera": lambda: Table().send(PartStatus("camera", working=False)),
    "entry": lambda: Table().press("ok").pick("Enter", "d10: 4", "d10: 7"),
    "entry-of-a-known-pool": lambda: difficulty(3).hold("ok").pick("Options", "Enter", "d8: 4"),
    "menu": lambda: verdict().press("ok").throw(PLAYER).throw(GM).throw("d6=1").hold("ok"),
    "one-unconfirmed": lambda: verdict().throw("d6=1"),
    "unconfirmed": lambda: verdict().throw("d6=1").hold("ok").press("ok"),
    "paused": lambda: Table().hold("ok").pick("Pause"),
    "undo": lambda: verdict().press("ok").hold("back"),
    "undone": lambda: verdict().press("ok").hold("back").press("ok"),
    "nothing-to-undo": lambda: Table().hold("back"),
    "party-menu": lambda: Table(game()).hold("ok"),
    "named-check": lambda: Table(game()).menu("Check by name", "Ada", "Sword"),
    "who-fights": lambda: Table(game()).menu("Start a fight"),
    "how-many": lambda: Table(game()).menu("Start a fight", "Done", "Thug"),
    "order": lambda: Table(game()).fight("Thug", 4),
    "attack": duel,
    "attack-options": lambda: duel().press("ok"),
    "claim": lambda: duel().option("Claim"),
    "defence": lambda: duel().roll("2 2 2 5 7"),
    "wound": lambda: duel().roll("2 2 2 5 7", "4 4 6"),
    "injury-line": lambda: duel().roll("2 2 2 5 7", "4 4 6").press("down"),
    "injury": lambda: duel().roll("2 2 2 5 7", "4 4 6").pick("Injury"),
    "injured": lambda: duel().roll("2 2 2 5 7", "4 4 6").pick("Injury").press("ok"),
    "opposed-pairs": lambda: Table(game()).option("Opposed"),
    "private": lambda: duel().menu("Hide an NPC"),
    "whose-dice": lambda: TrackedTable().toss("d6=3 d6=3").toss("d8=2 d8=7", pause=0.4),
    "whose-beside-cocked": lambda: TrackedTable().toss("d6=3 d6=2/").toss("d6=5", pause=3),
    "whose-second-pool": lambda: TrackedTable().toss("d6=3").toss("d8=2 d8=7").toss("d8=4:red d8=5:red", pause=3),
    "unaccounted": lambda: TrackedTable().toss(PLAYER).toss(GM).appear("d8=5"),
    "jumped-out": lambda: TrackedTable().toss(PLAYER, escaped=1),
    "thrown-again": lambda: TrackedTable().toss(PLAYER).take(8).toss("d10=3"),
    "parried": lambda: duel().roll("1 1 2 5 7", "6 6 6").pick("Dodge").roll("1 1 1 1 1"),
    "counter": lambda: duel().roll("4 4 1 5 7", "5 5 5"),
    "which-limb": lambda: duel().roll("1 1 1 1 1").option("Sacrifice"),
    "killing-wound": lambda: duel().set("thug#1", trauma=26).roll("1 1 1 1 1", "2 3 4"),
    "dice-wait": lambda: duel().roll("2 2 2 5 7", "4 4 6").throw("d6=1"),
    "roster": lambda: duel().menu("Roster"),
    "sheet": lambda: duel().set("ada", trauma=6).menu("Change a sheet", "Ada"),
    "end-of-fight": lambda: duel().menu("Fled", "Thug").press("ok"),
    "tray-menu": tray_menu,
    "aim": lambda: tray_menu("Set up").send(Meter(38, 60, 3, 52, ("Blurred: focus the lens",))),
    "measure": lambda: tray_menu("Set up").send(Meter(71, 60, 3, 52, ())).press("ok"),
    "teach": lambda: tray_menu("Teach", "d6s"),
    "gm-page": lambda: tray_menu("GM's page"),
    "renew-code": lambda: tray_menu("GM's page").press("ok"),
    "shut-down": lambda: tray_menu("Shut down"),
    "die-test-begun": lambda: die_test("123"),
    "die-test": lambda: die_test("123456" * 3 + "6" * 20),
    "roll-under-test": lambda: Table(game("roll-under")).menu("Test by name", "Ada", "Sword"),
    "roll-under-result": lambda: Table(game("roll-under")).throw("d6=1 d6=1 d6=1"),
    "skirmish-shot": skirmish,
    "skirmish-hit": lambda: skirmish().roll("2", "6"),
    "made-die": lambda: skirmish().option("Second move").press("ok"),
    "event-chart-attack": lambda: Table(game("event-chart")).fight("Boar").press("ok"),
    "declare": lambda: Table(game("declaration")).fight("Raider").press("ok ok"),
    "declaration-defence": lambda: declared().roll("6 5 4").pick("Succeeds").roll("1 2"),
    "declaration-distances": distances,
    "roll-under-bid": lambda: Table(game("roll-under", live_action=True)).menu("Test by name", "Ada", "Sword"),
    "skirmish-reload": lambda: skirmish().set("ada", **{"shots/Pistol": 0}),
    "d20-ready": lambda: house("d20"),
    "d20-roll": lambda: house("d20").option("Ada", "Dexterity").toss("d20=6").press("up " * 6),
    "d20-initiative": lambda: house("d20").named_fight("ada goblin*2"),
    "d20-attack": d20_fight,
    "d20-damage": lambda: d20_fight().toss("d20=11"),
    "d20-hit": lambda: d20_fight().toss("d20=11 d8=2"),
    "d20-miss": lambda: d20_fight().toss("d20=2"),
    "hits-opposed": lambda: house("hits").toss("d6=5 d6=6 d6=1").toss("d6=5 d6=2"),
    "hunger-roll": lambda: house("hunger").option("Ada", "Hunt"),
    "push": lambda: house("push").toss("d6=1 d6=3 d6=4"),
    "fudge": lambda: house("fudge").toss("dF=+ dF=+ dF=- dF=0"),
    "symbol-not-wanted": lambda: Table().throw("d6=3 dF=+"),
    "plain-roll": lambda: Table(game("skirmish")).throw("d20=17"),
    "group-check": lambda: Table(game()).menu("Group check", "Climb").roll("2 2 5 9", "1 2 3 4 5 6", "3 3 3").throw(GM),
}
