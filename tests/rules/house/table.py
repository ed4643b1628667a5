"""The flow's test table, for house games and dice with colours."""

from dataclasses import replace

from config.document import Document
from config.files.paths import example_party
from config.party import read_party_for
from device.flow.events import StartAction
from rules.fight import arrivals
from rules.fight.rounds import NAMED_FIGHT
from rules.party import Party
from tests.rules.house.manual import game_called
from tests.table import Table, seen
from vision.sighting import Throw


def house_game(name_or_class, party=False):
    """`party` is True for the example party, or the text of another."""
    kind = game_called(name_or_class) if isinstance(name_or_class, str) else name_or_class
    document = party and Document(example_party(kind.name), None if party is True else party)
    return kind(read_party_for(kind, document).party if document else Party(), kind.rulings_kind())


class HouseTable(Table):
    def throw(self, dice, knocked=""):
        """A die may have a colour, as in `d10=3:red`."""
        colours = [word.partition(":")[2] or None for word in dice.split()]
        coloured = tuple(replace(die, colour=colour) for die, colour in zip(seen(dice), colours, strict=True))
        return self.send(Throw(coloured, 960, 540, seen(knocked)))

    def entry(self, person):
        return next(entry for entry in self.game.roster(self.state.notes) if entry.id == person)

    def tracks(self, person):
        return self.entry(person).tracks

    def conditions(self, person):
        return self.entry(person).conditions

    def set_number(self, title, number):
        """Through the options, as for a number that UP and DOWN are not setting."""
        return self.option(title).pick(str(number))


def table_for(name_or_class, party=False):
    return HouseTable(house_game(name_or_class, party))


def fight_in(game, *fighters, party=True, initiative=(), tray_rolls=False):
    """A fight that has begun. `initiative` has a d20's face for each sheet, if the game throws for the order."""
    table = table_for(game, party)
    answers = arrivals.named(table.game.party, fighters) | ({"roller": "The tray"} if tray_rolls else {})
    table.loaded_dice = [1] * len(fighters) * tray_rolls
    table.send(StartAction(NAMED_FIGHT, answers=answers))
    table.roll(*map(str, initiative)).confirm()
    table.presses, table.loaded_dice = 0, []
    return table


def sheet(kind, name, *lines):
    """The text of one sheet of a party file."""
    return "\n".join([f"[[{kind}]]", f'id = "{name.lower()}"', f'name = "{name}"', *lines, ""])
